package store

import (
	"database/sql"
	"errors"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store/index"
)

// Search gathers the candidates for a query. With exact, it finds the nearest
// vectors by comparing them all. It must not follow a write in one transaction.
func (tx *Tx) Search(r index.Request, exact bool) (*memory.Pool, error) {
	v, err := tx.view()
	if err != nil {
		return nil, err
	}
	if r.Selection = tx.worded(r.Selection); exact {
		r.Parallel = false
		r.Exact = func(to memory.Vector, n int) ([]int64, error) { return tx.exactNearest(r.Selection, to, n) }
	}
	return v.Search(source{tx}, r)
}

// Nearest returns the n selected memories nearest to a vector, passages of
// files aside. It must not follow a write in one transaction.
func (tx *Tx) Nearest(s memory.Selection, to memory.Vector, n int) ([]index.Neighbour, error) {
	v, err := tx.view()
	if err != nil {
		return nil, err
	}
	return v.Nearest(source{tx}, tx.Stated(tx.worded(s)), to, n)
}

// Count returns the number of selected memories, from the index. It must not
// follow a write in one transaction.
func (tx *Tx) Count(s memory.Selection) (int, error) {
	v, err := tx.view()
	if err != nil {
		return 0, err
	}
	return v.Count(source{tx}, s)
}

// inOrder is [Dialect.InOrder], followed by more to order by if the database needs telling.
func (tx *Tx) inOrder(more string) string {
	if tx.sql.InOrder == "" {
		return ""
	}
	return tx.sql.InOrder + more
}

// A source lets the index read through a transaction.
type source struct{ *Tx }

func (s source) Block(segment int64, n int) ([]byte, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	var data any // takes the driver's copy rather than another
	err := s.row("SELECT data FROM blocks WHERE id = ?", segment<<partBits|int64(n)).Scan(keep{&data})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	bytes, _ := data.([]byte)
	return bytes, err
}

// keep is a [sql.Scanner] that keeps the value it is given. The drivers
// make a new one for every row.
type keep struct{ value *any }

func (k keep) Scan(value any) error {
	*k.value = value
	return nil
}

func (s source) Codes(ids []int64) (map[int64][]int8, int, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	codes, err := s.codes("SELECT p.id, p.vector FROM "+s.sql.IDs+" CROSS JOIN passages p ON "+s.passagesOf("value")+s.inOrder(", p.id"), idList(ids))
	if i := slices.IndexFunc(ids, func(id int64) bool { return codes[id] == nil }); err == nil && i >= 0 {
		err = errBadVector(ids[i])
	}
	return codes, s.state.Dimensions, err
}
