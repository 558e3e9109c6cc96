package store

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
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
		"SELECT DISTINCT old FROM edges WHERE new IN (SELECT value FROM json_each(?)) AND NOT undone ORDER BY old", idList(f.IDs))
	if err != nil {
		return f, err
	}
	if err := tx.buryPassages(f.IDs); err != nil {
		return f, err
	}
	for _, id := range f.IDs {
		if err := tx.deleteOne(id); err != nil {
			return f, err
		}
	}
	f.Restored, err = collect(tx, column[int64], "SELECT m.id "+fromIDs+"WHERE "+successor+" IS NULL", idList(superseded))
	if err := cmp.Or(err, tx.sweep(false), tx.rewritten(f.IDs)); err != nil {
		return f, err
	}
	return f, tx.exec("UPDATE state SET unerased = epoch")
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
	m.Time = timeOf(micros, 0)
	if err := tx.exec("INSERT OR IGNORE INTO tombstones VALUES (?, ?)", uid, tx.keyHash(m.Scope, m.Key)); err != nil {
		return err
	}
	return tx.unchain(&m, func() error { return tx.deleteRows(id) })
}

// Bury leaves a tombstone for the key of a memory that was never stored.
func (tx *Tx) Bury(m *memory.Memory) error {
	return tx.exec("INSERT INTO tombstones VALUES (randomblob(?), ?)", uidBytes, tx.keyHash(m.Scope, m.Key))
}

// deleteRows removes a memory's rows. What it superseded passes to its
// successors, so that taking a link out of a chain brings no stale fact back.
// Such an edge is as weak as the weaker of the two that it replaces.
func (tx *Tx) deleteRows(id int64) error {
	err := tx.exec(`INSERT OR IGNORE INTO edges
		SELECT a.old, b.new, iif('judge' IN (a.origin, b.origin), 'judge', 'caller'), min(a.confidence, b.confidence), false
		FROM edges a, edges b WHERE a.new = ?1 AND b.old = ?1 AND NOT a.undone AND NOT b.undone
			AND (a.origin <> 'key' OR b.origin <> 'key')`, id)
	if err != nil {
		return err
	}
	if err := tx.deletePassages(id); err != nil {
		return err
	}
	return tx.exec("DELETE FROM memories WHERE id = ?", id)
}

// salted names something without holding it.
func (tx *Tx) salted(name string) []byte {
	mac := hmac.New(sha256.New, []byte(tx.state.salt))
	mac.Write([]byte(name))
	return mac.Sum(nil)
}

// keyHash is NULL for no key.
func (tx *Tx) keyHash(scope, key string) sql.Null[[]byte] {
	return sql.Null[[]byte]{V: tx.salted(memory.ForgottenAs(scope, key)), Valid: key != ""}
}

// WasForgotten reports whether a memory with m's UID, if it has one, or its scope and key, was deleted.
func (tx *Tx) WasForgotten(m *memory.Memory) (forgotten bool, err error) {
	uid, err := ParseUID(m.UID)
	if err != nil && m.UID != "" {
		return false, err
	}
	err = tx.row("SELECT EXISTS (SELECT 1 FROM tombstones WHERE uid = ? OR key_hash = ?)", uid, tx.keyHash(m.Scope, m.Key)).Scan(&forgotten)
	return forgotten, err
}
