package store

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// ErasePatience is how long [Store.Erase] waits for readers.
const ErasePatience = 10 * time.Second

// Forgotten says what deleting some memories did.
type Forgotten struct {
	// IDs are the memories that are gone.
	IDs []int64 `json:"ids"`
	// Restored are the memories that only those had superseded, now current again.
	Restored []int64 `json:"restored"`
	// Copies are the memories that remain in the scope with the very same text.
	Copies []int64 `json:"copies"`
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
	if err := tx.bury(f.IDs); err != nil {
		return f, err
	}
	for _, id := range f.IDs {
		if err := tx.deleteRows(id); err != nil {
			return f, err
		}
	}
	f.Restored, err = collect(tx, column[int64], "SELECT m.id "+fromIDs+"WHERE "+successor+" IS NULL", idList(superseded))
	if err != nil {
		return f, err
	}

	spans, err := tx.spans()
	if err != nil {
		return f, err
	}
	for _, s := range spans {
		if i, _ := slices.BinarySearch(f.IDs, s.after+1); i < len(f.IDs) && f.IDs[i] <= s.last {
			if err := tx.rebuild(s); err != nil {
				return f, err
			}
		}
	}
	return f, tx.exec("UPDATE state SET layout = layout + 1, epoch = epoch + 1, unerased = epoch + 1")
}

// deleteRows removes one memory. What it superseded passes to its successors,
// so that taking a link out of a chain brings no stale fact back. The versions
// of a key that were unlinked stay so.
func (tx *Tx) deleteRows(id int64) error {
	err := tx.exec(`INSERT OR IGNORE INTO edges
		SELECT a.old, b.new, b.origin, min(a.confidence, b.confidence), a.undone OR b.undone
		FROM edges a, edges b WHERE a.new = ?1 AND b.old = ?1
			AND (NOT a.undone AND NOT b.undone OR a.origin = 'key' AND b.origin = 'key')`, id)
	if err != nil {
		return err
	}
	if err := tx.deletePassages(id); err != nil {
		return err
	}
	return tx.exec("DELETE FROM memories WHERE id = ?", id)
}

func (tx *Tx) bury(ids []int64) error {
	return tx.each(func(rows *sql.Rows) error {
		var uid []byte
		var scope, key string
		if err := rows.Scan(&uid, &scope, &key); err != nil {
			return err
		}
		hash, err := tx.keyHash(scope, key)
		if err != nil {
			return err
		}
		return tx.exec("INSERT OR IGNORE INTO tombstones VALUES (?, ?)", uid, hash)
	}, "SELECT m.uid, m.scope, m.key "+fromIDs, idList(ids))
}

// keyHash names a key without holding it. It is NULL for no key.
func (tx *Tx) keyHash(scope, key string) (hash sql.Null[[]byte], err error) {
	if key == "" {
		return hash, nil
	}
	var salt []byte
	err = tx.row("SELECT salt FROM state").Scan(&salt)
	mac := hmac.New(sha256.New, salt)
	mac.Write([]byte(scope + "\x00" + key))
	return sql.Null[[]byte]{V: mac.Sum(nil), Valid: true}, err
}

// WasForgotten reports whether a memory with m's UID, or its scope and key, was deleted.
func (tx *Tx) WasForgotten(m *memory.Memory) (forgotten bool, err error) {
	uid, err := ParseUID(m.UID)
	if err != nil {
		return false, err
	}
	hash, err := tx.keyHash(m.Scope, m.Key)
	if err != nil {
		return false, err
	}
	err = tx.row("SELECT EXISTS (SELECT 1 FROM tombstones WHERE uid = ? OR key_hash = ?)", uid, hash).Scan(&forgotten)
	return forgotten, err
}

// Erase leaves no byte of deleted memories in the file or its log. If readers
// prevent that for the whole of patience, it returns [memory.ErrNotErased], and
// every later write tries again.
func (s *Store) Erase(ctx context.Context, patience time.Duration) error {
	var epoch int64
	err := s.View(ctx, func(tx *Tx) error {
		epoch = tx.state.unerased
		return nil
	})
	if err == nil && epoch != 0 {
		err = s.erase(ctx, epoch, patience)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", memory.ErrNotErased, err)
	}
	return nil
}

// erase copies the log, in which the deleted bytes were overwritten, into the
// file, and empties it. That has to wait for readers of older snapshots.
func (s *Store) erase(ctx context.Context, epoch int64, patience time.Duration) error {
	return s.connected(ctx, func(tx *Tx) error {
		err := whileBusy(ctx, patience, func() error {
			// A passive checkpoint waits for nobody, so a write that finds the
			// reader still there loses no time, nor makes other writers wait.
			for _, mode := range []string{"PASSIVE", "TRUNCATE"} {
				var busy, logged, copied int
				if err := tx.row("PRAGMA wal_checkpoint("+mode+")").Scan(&busy, &logged, &copied); err != nil {
					return err
				}
				if busy != 0 || copied < logged && patience == 0 {
					return errBusy
				}
			}
			return nil
		})
		if codeOf(err) == errBusy.Code {
			return fmt.Errorf("a reader has held the store for %v; the next write will finish", patience)
		}
		if err == nil {
			// If this fails, the next write merely erases again.
			_ = tx.exec("UPDATE state SET unerased = 0 WHERE unerased = ?", epoch)
		}
		return err
	})
}
