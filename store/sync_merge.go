package store

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// A SharedEdge names its ends by UID, which means the same in every store.
//
// Stores share all edges but those that follow from the versions of a key. An edge is
// loose, and kept in a table of its own, while an end has yet to arrive or may not be joined.
type SharedEdge struct {
	Old        string        `json:"old"`
	New        string        `json:"new"`
	Origin     memory.Origin `json:"origin"`
	Confidence float64       `json:"confidence"`
	Undone     bool          `json:"undone,omitempty"`
}

// outweighs orders the states of one edge. Whatever happens to an edge raises it in this order.
func (e SharedEdge) outweighs(other SharedEdge) bool {
	if e.Undone != other.Undone {
		return e.Undone
	}
	origins := []memory.Origin{memory.ByKey, memory.ByJudge, memory.ByCaller}
	return cmp.Or(slices.Index(origins, e.Origin)-slices.Index(origins, other.Origin), cmp.Compare(e.Confidence, other.Confidence)) > 0
}

func scanSharedEdge(rows *sql.Rows) (e SharedEdge, err error) {
	var older, newer []byte
	err = rows.Scan(&older, &newer, &e.Origin, &e.Confidence, &e.Undone)
	e.Old, e.New = hex.EncodeToString(older), hex.EncodeToString(newer)
	return e, err
}

const selectLoose = "SELECT old, new, origin, confidence, undone FROM loose_edges "

func (tx *Tx) looseEdges(uid string) ([]SharedEdge, error) {
	return collect(tx, scanSharedEdge, selectLoose+"WHERE old = ? OR new = ?", rawUID(uid), rawUID(uid))
}

// SharedEdges returns the edges from and to a memory that stores share, loose ones included, in order.
func (tx *Tx) SharedEdges(m *memory.Memory) ([]SharedEdge, error) {
	// Given an OR of the two ends, SQLite reads every edge.
	edges, err := collect(tx, scanSharedEdge, `SELECT o.uid, n.uid, e.origin, e.confidence, e.undone
		FROM (SELECT * FROM edges WHERE old = ? UNION ALL SELECT * FROM edges WHERE new = ?) e CROSS JOIN memories o CROSS JOIN memories n
		WHERE o.id = e.old AND n.id = e.new AND (e.undone OR e.origin <> 'key')`, m.ID, m.ID)
	loose, looseErr := tx.looseEdges(m.UID)
	edges = append(edges, loose...)
	slices.SortStableFunc(edges, func(a, b SharedEdge) int { return cmp.Or(cmp.Compare(a.Old, b.Old), cmp.Compare(a.New, b.New)) })
	return edges, cmp.Or(err, looseErr)
}

// Living returns the UID under which a memory lives on, which is "" if it was forgotten.
func (tx *Tx) Living(uid string) (string, error) {
	t, err := tx.Tombstone(uid)
	switch {
	case t.Forgotten():
		return "", err
	case t == nil:
		return uid, err
	}
	return cmp.Or(t.Heir, uid), err
}

// MergeEdge takes in an edge from another store. The outcome does not depend on
// the order in which edges and their ends arrive.
func (tx *Tx) MergeEdge(e SharedEdge) error {
	var oldErr, newErr error
	e.Old, oldErr = tx.Living(e.Old)
	e.New, newErr = tx.Living(e.New)
	if err := cmp.Or(oldErr, newErr); err != nil || e.Old == "" || e.New == "" || e.Old == e.New {
		return err
	}
	older, oldErr := tx.IDOf(e.Old)
	newer, newErr := tx.IDOf(e.New)
	held, err := collect(tx, scanSharedEdge, selectLoose+`WHERE old = ? AND new = ?
		UNION ALL SELECT NULL, NULL, origin, confidence, undone FROM edges WHERE old = ? AND new = ?`, rawUID(e.Old), rawUID(e.New), older, newer)
	if err := cmp.Or(oldErr, newErr, err); err != nil || slices.ContainsFunc(held, func(h SharedEdge) bool { return !e.outweighs(h) }) {
		return err
	}
	if err := cmp.Or(tx.dropLoose(e), tx.exec("DELETE FROM edges WHERE old = ? AND new = ?", older, newer)); err != nil {
		return err
	}
	if linked, err := tx.Link(memory.Edge{Old: older, New: newer, Origin: e.Origin, Confidence: e.Confidence, Undone: e.Undone}); linked || err != nil {
		return err
	}
	return cmp.Or(tx.touch(older, newer), tx.exec("INSERT INTO loose_edges (old, new, origin, confidence, undone) VALUES (?, ?, ?, ?, ?)",
		rawUID(e.Old), rawUID(e.New), string(e.Origin), e.Confidence, e.Undone))
}

func (tx *Tx) dropLoose(e SharedEdge) error {
	return tx.exec("DELETE FROM loose_edges WHERE old = ? AND new = ?", rawUID(e.Old), rawUID(e.New))
}

// Tighten merges the loose edges of a UID again, now that it has arrived, moved or gone.
func (tx *Tx) Tighten(uid string) error {
	edges, err := tx.looseEdges(uid)
	for i := 0; err == nil && i < len(edges); i++ {
		older, oldErr := tx.IDOf(edges[i].Old)
		newer, newErr := tx.IDOf(edges[i].New)
		err = cmp.Or(oldErr, newErr, tx.touch(older, newer), tx.dropLoose(edges[i]), tx.MergeEdge(edges[i]))
	}
	return err
}

// detached takes away a memory's edges, runs fn, and merges the shared ones again.
func (tx *Tx) detached(m *memory.Memory, fn func() error) error {
	edges, err := tx.SharedEdges(m)
	if err != nil {
		return err
	}
	err = cmp.Or(tx.touchNeighbours(m.ID), tx.exec("DELETE FROM edges WHERE old = ? OR new = ?", m.ID, m.ID), fn(), tx.Tighten(m.UID))
	for i := 0; err == nil && i < len(edges); i++ {
		err = tx.MergeEdge(edges[i])
	}
	return err
}

// Absorb lets a stored memory take the place of another UID for the same record, with
// its edges. If a memory has that UID, the transaction must go on to delete it.
func (tx *Tx) Absorb(heir *memory.Memory, uid string) error {
	id, idErr := tx.IDOf(uid)
	earlier, err := tx.Absorbed(uid)
	if err := cmp.Or(idErr, err); err != nil {
		return err
	}
	return tx.detached(&memory.Memory{ID: id, UID: uid}, func() error {
		for _, uid := range append(earlier, uid) {
			if err := tx.AddTombstone(Tombstone{UID: uid, Heir: heir.UID}); err != nil {
				return err
			}
		}
		return tx.touch(heir.ID)
	})
}

// Redate gives a stored memory the time that a record of it has in another store.
func (tx *Tx) Redate(m *memory.Memory, r *Record) error {
	_, zone := r.Time.Zone()
	move := func() error {
		err := tx.unchain(m, func() error {
			return tx.exec("UPDATE memories SET time = ?, zone = ?, claimed = ? WHERE id = ?",
				r.Time.UnixMicro(), zone, sql.Null[int64]{V: r.Claimed.UnixMicro(), Valid: !r.Claimed.IsZero()}, m.ID)
		})
		if m.Time = r.Time; err == nil {
			_, err = tx.Chain(m)
		}
		return cmp.Or(err, tx.touch(m.ID))
	}
	return tx.rewrite([]int64{m.ID}, false, func() error { return tx.detached(m, move) })
}

// Amend is [Tx.Complete] for a memory that need not be pending.
func (tx *Tx) Amend(r *Record, passages []memory.Passage) error {
	return cmp.Or(tx.exec("UPDATE memories SET media = ? WHERE id = ?", `{"pending":true}`, r.ID), tx.Complete(r, passages))
}

// HasOriginal reports whether the store keeps the original with a hash where a memory of a scope can share it.
func (tx *Tx) HasOriginal(scope, hash string) (has bool, err error) {
	err = tx.row("SELECT EXISTS (SELECT 1 FROM media WHERE payload = ? AND shard = ?)", hash, tx.shardOf(scope)).Scan(&has)
	return has, err
}

// UnrevisedID returns the ID of the memory with a UID if the judge has yet to see it, or else 0.
func (tx *Tx) UnrevisedID(uid string) (int64, error) {
	return tx.firstID("SELECT m.id FROM memories m WHERE m.uid = ? AND "+isUnrevised, rawUID(uid))
}
