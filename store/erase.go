package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// A deletion marks its shard as unerased. Until its bytes are wiped, each write to the shard tries again.

// ErasePatience is how long [Store.Erase] is meant to wait for readers.
const ErasePatience = 10 * time.Second

var errHeld = errors.New("a reader still holds the store; the next write will finish")

// Erase leaves no byte of deleted memories in the file, its log or the object
// store. If that fails, or readers prevent it for the whole of patience, it
// returns [memory.ErrNotErased].
func (s *Store) Erase(ctx context.Context, patience time.Duration) error {
	// Others write during the pause, and may finish the job themselves.
	for deadline := time.Now().Add(patience); ; time.Sleep(lockPoll) {
		err := s.finishErasing(ctx)
		if err == nil {
			return nil
		}
		if !errors.Is(err, errHeld) || time.Now().After(deadline) {
			return fmt.Errorf("%w: %w", memory.ErrNotErased, err)
		}
	}
}

// finishErasing makes one attempt. An object store that fails does not keep the
// file from being erased, but leaves the marks set, for the next write to try again.
func (s *Store) finishErasing(ctx context.Context) error {
	return s.connected(ctx, func(tx *Tx) error {
		// Reading the marks first leaves them set by any deletion that comes after the erasing.
		type mark struct {
			shard string
			epoch int64
		}
		var marks []mark
		err := whileBusy(ctx, func() (err error) {
			marks, err = collect(tx, func(rows *sql.Rows) (m mark, err error) {
				err = rows.Scan(&m.shard, &m.epoch)
				return m, err
			}, "SELECT shard, unerased FROM shards WHERE unerased <> 0 AND "+tx.own("?"), tx.shard)
			return err
		})
		if err != nil || len(marks) == 0 {
			return err
		}
		if err := errors.Join(tx.sweepOutside(), s.backend.Erase(ctx, tx.conn, marks[0].epoch)); err != nil {
			return err
		}
		for _, m := range marks { // if this fails, the next write merely erases again
			_ = tx.exec("UPDATE shards SET unerased = 0 WHERE shard = ? AND unerased = ?", m.shard, m.epoch)
		}
		return nil
	})
}

// sweepOutside deletes the originals of deleted memories from the object store. It keeps
// out the writers of every shard, so that nobody keeps the same original again meanwhile.
func (tx *Tx) sweepOutside() error {
	var due bool
	if err := tx.row("SELECT EXISTS (SELECT 1 FROM payloads p WHERE outside AND "+tx.own("?")+" AND "+unused+")", tx.shard).Scan(&due); !due {
		return err
	}
	return tx.atomically(Writing, "", func(tx *Tx) error { return tx.sweep(true) })
}
