package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// A deletion overwrites its bytes with zeros, but in the log: the file and the
// log's earlier frames still hold them. Erasing is a checkpoint that copies
// the log into the file and truncates it, which has to wait for every reader
// of the log. Until one succeeds, state.unerased is set and each write tries.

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
// file from being erased, but leaves the mark set, for the next write to try again.
func (s *Store) finishErasing(ctx context.Context) error {
	return s.connected(ctx, func(tx *Tx) error {
		// Reading the mark first leaves it set by any deletion that comes after the checkpoint.
		if err := whileBusy(ctx, tx.readState); err != nil || tx.state.unerased == 0 {
			return err
		}
		if err := errors.Join(tx.sweepOutside(), tx.erase()); err != nil {
			return err
		}
		// If this fails, the next write merely erases again.
		_ = tx.exec("UPDATE state SET unerased = 0 WHERE unerased = ?", tx.state.unerased)
		return nil
	})
}

// sweepOutside deletes the originals of deleted memories from the object store.
// It holds the write lock, so that nobody keeps the same original again meanwhile.
func (tx *Tx) sweepOutside() error {
	var due bool
	if err := tx.row("SELECT EXISTS (SELECT 1 FROM payloads p WHERE outside AND " + unused + ")").Scan(&due); !due {
		return err
	}
	return tx.atomically("BEGIN IMMEDIATE", func(tx *Tx) error { return tx.sweep(true) })
}

// A stall is the frame of the log at which a reader kept a deletion from being erased.
type stall struct{ epoch, frame int64 }

// erase empties the log, outside any transaction.
func (tx *Tx) erase() error {
	var busy bool
	var logged, copied int64
	if err := tx.row("PRAGMA wal_checkpoint(PASSIVE)").Scan(&busy, &logged, &copied); err != nil {
		return err
	}
	// A passive checkpoint waits for nobody, whereas a truncating one keeps
	// writers out while it waits. That is worth it for readers that come and
	// go, and not for one that has stayed where it was since the last attempt.
	now := stall{tx.state.unerased, copied}
	if last := tx.store.stalled.Swap(now); last == now && copied < logged {
		return errHeld
	}
	if err := tx.row("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &logged, &copied); err != nil {
		return err
	}
	if busy {
		return errHeld
	}
	return nil
}
