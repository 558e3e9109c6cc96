package store

import (
	"context"
	"database/sql"
)

// A deletion overwrites its bytes with zeros, but in the log: the file and the
// log's earlier frames still hold them. Erasing is a checkpoint that copies
// the log into the file and truncates it, which has to wait for every reader
// of the log.

// A stall is the frame of the log at which a reader kept a deletion from being erased.
type stall struct{ epoch, frame int64 }

// Erase empties the log.
func (f *file) Erase(_ context.Context, conn *sql.Conn, epoch int64) error {
	var busy bool
	var logged, copied int64
	checkpoint := func(mode string) error {
		return conn.QueryRowContext(context.Background(), "PRAGMA wal_checkpoint("+mode+")").Scan(&busy, &logged, &copied)
	}
	if err := checkpoint("PASSIVE"); err != nil {
		return err
	}
	// A passive checkpoint waits for nobody, whereas a truncating one keeps
	// writers out while it waits. That is worth it for readers that come and
	// go, and not for one that has stayed where it was since the last attempt.
	now := stall{epoch, copied}
	if last := f.stalled.Swap(now); last == now && copied < logged {
		return errHeld
	}
	if err := checkpoint("TRUNCATE"); err != nil {
		return err
	}
	if busy {
		return errHeld
	}
	return nil
}
