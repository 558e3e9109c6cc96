package store

import (
	"cmp"
	"database/sql"
	"fmt"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store/index"
)

// A passage's ID is its memory's ID followed by partBits bits of its number,
// and likewise for a segment's blocks. The parts of one whole are then one
// range of one table, and need no second index.
const partBits = 20

// partsOf returns the bounds of the parts of the wholes from first to last.
func partsOf(first, last int64) (low, high int64) {
	return first << partBits, last<<partBits | (1<<partBits - 1)
}

// A Model identifies one that made a store's vectors.
type Model struct {
	// Name is a name from the catalogue, or a path.
	Name        string `json:"model"`
	Fingerprint string `json:"fingerprint"`
	Dimensions  int    `json:"dimensions"`
}

// Model returns the pinned text model, which is zero until the first write.
func (tx *Tx) Model() Model { return tx.state.Model }

// Accept refuses any model but m, unless m is zero.
func (m Model) Accept(other Model) error {
	if m.Fingerprint != "" && m.Fingerprint != other.Fingerprint {
		return fmt.Errorf("%w: %s, not %s", memory.ErrOtherModel, describe(m), describe(other))
	}
	return nil
}

func describe(m Model) string { return fmt.Sprintf("%s (%.8s)", m.Name, m.Fingerprint) }

// Pin records the model of the store's vectors.
func (tx *Tx) Pin(m Model) error {
	if m == tx.state.Model {
		return nil
	}
	// The writer of another shard may have pinned one since this transaction began.
	changed, err := tx.changed("UPDATE state SET model = ?1, fingerprint = ?2, dimensions = ?3 WHERE fingerprint IN (?2, ?4)",
		m.Name, m.Fingerprint, m.Dimensions, tx.state.Fingerprint)
	if err == nil && !changed {
		return cmp.Or(tx.readState(), tx.state.Accept(m))
	}
	tx.state.Model = m
	return err
}

func (tx *Tx) insertPassages(m *memory.Memory, passages []memory.Passage) error {
	for n, p := range passages {
		err := tx.exec(`INSERT INTO passages (id, shard, start, "end", vector) VALUES (?, ?, ?, ?, ?)`,
			m.ID<<partBits|int64(n), tx.shardOf(m.Scope), p.Start, p.End, index.Cast[byte](p.Vector.Code))
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) deletePassages(id int64) error {
	return tx.exec("DELETE FROM passages AS p WHERE "+tx.passagesOf("?1"), id)
}

// SetPassages replaces a memory's passages. The transaction must then rebuild their index.
func (tx *Tx) SetPassages(m *memory.Memory, passages []memory.Passage) error {
	if err := tx.deletePassages(m.ID); err != nil {
		return err
	}
	return tx.insertPassages(m, passages)
}

// Passages returns a memory's passages, in order.
func (tx *Tx) Passages(id int64) ([]memory.Passage, error) {
	return collect(tx, func(rows *sql.Rows) (p memory.Passage, err error) {
		var code []byte
		if err := rows.Scan(&p.Start, &p.End, &code); err != nil {
			return p, err
		}
		if len(code) != tx.state.Dimensions {
			return p, errBadVector(id)
		}
		p.Vector = index.VectorOf(index.Cast[int8](code))
		return p, nil
	}, `SELECT start, "end", vector FROM passages p WHERE `+tx.passagesOf("?1")+" ORDER BY id", id)
}

// Openings returns the vector of the first passage of each of the memories that still exists.
func (tx *Tx) Openings(ids []int64) (map[int64]memory.Vector, error) {
	codes, err := tx.codes("SELECT p.id, p.vector FROM "+tx.sql.IDs+" CROSS JOIN passages p ON "+tx.passagesOf("value")+" AND p.id = value << ?", idList(ids), partBits)
	vectors := make(map[int64]memory.Vector, len(codes))
	for id, code := range codes {
		vectors[id] = index.VectorOf(code)
	}
	return vectors, err
}

func errBadVector(id int64) error {
	return fmt.Errorf("%w: memory %d has no usable vector", memory.ErrDamaged, id)
}

// codes runs a query for the IDs and vectors of passages, in order, and joins
// the vectors of each memory.
func (tx *Tx) codes(query string, args ...any) (map[int64][]int8, error) {
	codes := map[int64][]int8{}
	var id int64
	var code sql.RawBytes
	return codes, tx.each(func(rows *sql.Rows) error {
		if err := rows.Scan(&id, &code); err != nil {
			return err
		}
		if id >>= partBits; len(code) != tx.state.Dimensions {
			return errBadVector(id)
		}
		codes[id] = append(codes[id], index.Cast[int8](code)...)
		return nil
	}, query, args...)
}

// exactNearest returns the memories of the n selected passages nearest to v,
// by comparing every one in SQL. It shares nothing with the index.
func (tx *Tx) exactNearest(s memory.Selection, v memory.Vector, n int) ([]int64, error) {
	condition, args := tx.where(s, index.Cast[byte](v.Code), n)
	return collect(tx.slow(), column[int64], `SELECT m.id FROM memories m CROSS JOIN passages p ON `+tx.passagesOf("m.id")+`
		WHERE `+condition+" ORDER BY "+tx.sql.Distance+", m.id DESC"+atMost, args...)
}

// passagesOf is true of the passages p of the memory whose ID is an SQL expression.
func (tx *Tx) passagesOf(id string) string { return fmt.Sprintf(tx.sql.PassagesOf, id, partBits) }
