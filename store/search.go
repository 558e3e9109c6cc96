package store

import (
	"database/sql"
	"errors"
	"slices"
	"sync"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store/index"
)

// Search gathers the candidates for a query. With exact, it finds the nearest
// vectors by comparing them all. It must not follow a write in one transaction.
func (tx *Tx) Search(r index.Request, exact bool) (*memory.Pool, error) {
	v, err := tx.store.views.of(tx)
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
	v, err := tx.store.views.of(tx)
	if err != nil {
		return nil, err
	}
	return v.Nearest(source{tx}, tx.Stated(tx.worded(s)), to, n)
}

// Count returns the number of selected memories, from the index. It must not
// follow a write in one transaction.
func (tx *Tx) Count(s memory.Selection) (int, error) {
	v, err := tx.store.views.of(tx)
	if err != nil {
		return 0, err
	}
	return v.Count(source{tx}, s)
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

// keep is a [sql.Scanner] that keeps the value it is given. The SQLite driver
// makes a new one for every row.
type keep struct{ value *any }

func (k keep) Scan(value any) error {
	*k.value = value
	return nil
}

var codesByID = sync.OnceValue(func() string {
	return "SELECT p.id, p.vector FROM json_each(?) wanted CROSS JOIN passages p ON " + passagesOf("wanted.value")
})

func (s source) Codes(ids []int64) (map[int64][]int8, int, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	codes, err := s.codes(codesByID(), idList(ids))
	if i := slices.IndexFunc(ids, func(id int64) bool { return codes[id] == nil }); err == nil && i >= 0 {
		err = errBadVector(ids[i])
	}
	return codes, s.state.Dimensions, err
}

// maxTails bounds the segments that a view holds in memory only. There is one
// for each write that it has followed since the indexer last ran.
const maxTails = 64

// The caches hold the vectors of some 80,000 passages, of which a search reads a
// few, and of 350,000 pictures or sounds, of which it reads all that are selected.
const passageCacheBytes, mediaCacheBytes = 32 << 20, 256 << 20

// A view is the index of one state of the store.
type view struct {
	index.View
	state  state
	stored int // how many of the segments are in the file
}

// A viewCache keeps the latest view. Each transaction reads the store's state
// anyway, so that seeing another process's write costs no further query.
type viewCache struct {
	mu     sync.Mutex
	latest *view
}

func (c *viewCache) of(tx *Tx) (*view, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, old := tx.state, c.latest
	if old != nil && old.state == now {
		return old, nil
	}
	v, err := tx.newView(old)
	if err == nil && (old == nil || now.layout > old.state.layout || now.layout == old.state.layout && now.lastID >= old.state.lastID) {
		c.latest = v
	}
	return v, err
}

// newView builds the transaction's view, with what still holds of an old one.
func (tx *Tx) newView(old *view) (*view, error) {
	if old == nil {
		old = &view{state: state{layout: -1, epoch: -1}}
	}
	v := &view{state: tx.state, View: index.View{Vectors: old.Vectors, Media: old.Media}}
	if old.state.epoch != v.state.epoch {
		v.Vectors, v.Media = &index.VectorCache{Limit: passageCacheBytes}, &index.VectorCache{Limit: mediaCacheBytes}
	}

	after := old.state.lastID
	if old.state.layout == v.state.layout && after <= v.state.lastID && len(old.Segments) < old.stored+maxTails {
		v.Segments, v.stored = slices.Clip(old.Segments), old.stored
	} else {
		spans, err := tx.spans()
		if err != nil {
			return nil, err
		}
		if v.Segments, err = tx.open(spans, old.Segments[:old.stored]); err != nil {
			return nil, err
		}
		after, v.stored = lastOf(spans), len(spans)
	}
	for after < v.state.lastID {
		tail, err := tx.nextSpan(after)
		if err != nil {
			return nil, err
		}
		if tail.passages == 0 {
			return nil, errBadVector(v.state.lastID)
		}
		segment, err := tx.build(tail)
		if err != nil {
			return nil, err
		}
		if after = tail.last; segment != nil {
			v.Segments = append(v.Segments, segment)
		}
	}
	return v, nil
}

// open returns the segments of the spans, opening those that are not yet open.
func (tx *Tx) open(spans []span, open []*index.Segment) (segments []*index.Segment, err error) {
	byID := make(map[int64]*index.Segment, len(open))
	for _, segment := range open {
		byID[segment.ID()] = segment
	}
	segments = make([]*index.Segment, len(spans))
	for i, s := range spans {
		if segments[i] = byID[s.id]; segments[i] == nil {
			if segments[i], err = index.Open(source{tx}, s.id); err != nil {
				return nil, err
			}
		}
	}
	return segments, nil
}

// Release lets go of the index's cached blocks and vectors. Searches read again those that they touch.
func (s *Store) Release() {
	s.views.mu.Lock()
	defer s.views.mu.Unlock()
	s.views.latest = nil
}
