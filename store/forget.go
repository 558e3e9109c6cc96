package store

import (
	"cmp"
	"encoding/hex"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// Forgotten says what deleting some memories did.
type Forgotten struct {
	// IDs are the memories that are gone.
	IDs []int64 `json:"ids"`
	// Restored are the memories that only those had superseded, now current again.
	Restored []int64 `json:"restored"`
	// Copies are the memories that remain in the scope with the very same content.
	Copies []int64 `json:"copies"`
	// Spooled is for the caller: the number of notes that it dropped before they were stored.
	Spooled int `json:"spooled,omitempty"`
}

// Delete removes stored memories with all that is derived from them, and leaves
// tombstones. It looks for copies among the selected memories. Their bytes
// stay in the log until [Store.Erase].
func (tx *Tx) Delete(ids []int64, copiesIn memory.Selection) (f Forgotten, err error) {
	f.IDs = slices.Compact(slices.Sorted(slices.Values(ids)))
	if f.Copies, err = tx.copiesOf(copiesIn, f.IDs); err != nil {
		return f, err
	}
	superseded, err := collect(tx, column[int64],
		"SELECT DISTINCT old FROM edges WHERE new "+tx.inIDs()+" AND NOT undone ORDER BY old", idList(f.IDs))
	if err != nil {
		return f, err
	}
	if err := tx.buryPassages(f.IDs); err != nil {
		return f, err
	}
	err = tx.rewrite(f.IDs, true, func() error {
		for _, id := range f.IDs {
			if err := tx.deleteOne(id); err != nil {
				return err
			}
		}
		return tx.sweep(false)
	})
	if err != nil {
		return f, err
	}
	f.Restored, err = collect(tx, column[int64], "SELECT m.id "+tx.fromIDs()+"WHERE "+successor+" IS NULL"+tx.sql.InOrder, idList(superseded))
	return f, err
}

// deleteOne replaces a memory with its tombstone.
func (tx *Tx) deleteOne(id int64) error {
	m := memory.Memory{ID: id}
	var uid []byte
	var micros int64
	err := tx.row("SELECT uid, scope, key, time, speaker FROM memories WHERE id = ?", id).Scan(&uid, &m.Scope, &m.Key, &micros, &m.Speaker)
	if err != nil {
		return err
	}
	m.UID, m.Time = hex.EncodeToString(uid), timeOf(micros, 0)
	if err := cmp.Or(tx.entomb(&m), tx.touchNeighbours(id), tx.Tighten(m.UID)); err != nil {
		return err
	}
	return tx.unchain(&m, func() error { return tx.deleteRows(id) })
}

// deleteRows removes a memory's rows. What it superseded passes to its
// successors, so that taking a link out of a chain brings no stale fact back.
// Such an edge is as weak as the weaker of the two that it replaces.
func (tx *Tx) deleteRows(id int64) error {
	err := tx.exec(insertEdge+`SELECT a.old, b.new, a.shard, CASE WHEN 'judge' IN (a.origin, b.origin) THEN 'judge' ELSE 'caller' END,
			CASE WHEN a.confidence < b.confidence THEN a.confidence ELSE b.confidence END, false
		FROM edges a, edges b WHERE a.new = ?1 AND b.old = ?1 AND NOT a.undone AND NOT b.undone
			AND (a.origin <> 'key' OR b.origin <> 'key') ON CONFLICT DO NOTHING`, id)
	if err != nil {
		return err
	}
	if err := tx.deletePassages(id); err != nil {
		return err
	}
	return tx.exec("DELETE FROM memories WHERE id = ?", id)
}
