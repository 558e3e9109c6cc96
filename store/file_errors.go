package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/cortext/cortext/internal/memory"
)

// lockPoll is how long SQLite waits for a lock before the context is looked at again.
const lockPoll = 50 * time.Millisecond

func codeOf(err error) sqlite3.ErrNo {
	e, _ := errors.AsType[sqlite3.Error](err)
	return e.Code
}

// whileBusy repeats try while another connection is in its way.
func whileBusy(ctx context.Context, try func() error) error {
	for deadline := time.Now().Add(LockPatience); ; time.Sleep(time.Millisecond) {
		if err := try(); codeOf(err) != sqlite3.ErrBusy || !time.Now().Before(deadline) {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

// noRoom are the ways in which a disk, a quota or a limit on file sizes runs out.
var noRoom = []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}

// explain puts SQLite's commoner complaints in a user's terms.
func explain(err error) error {
	switch codeOf(err) {
	case sqlite3.ErrNotADB:
		return errNotAStore
	case sqlite3.ErrCorrupt:
		return fmt.Errorf("%w: %v", memory.ErrDamaged, err) //nolint:errorlint // explained once, so the code must not show through
	case sqlite3.ErrFull:
		return errors.New("the disk is full")
	case sqlite3.ErrIoErr:
		if e, _ := errors.AsType[sqlite3.Error](err); slices.Contains(noRoom, e.SystemErrno) {
			return fmt.Errorf("the disk is full: %w", e.SystemErrno)
		}
	case sqlite3.ErrReadonly, sqlite3.ErrCantOpen:
		return errors.New("the file or its folder is read-only or cannot be read")
	case sqlite3.ErrBusy:
		return fmt.Errorf("another process has kept the store locked for %v", LockPatience)
	}
	return err
}
