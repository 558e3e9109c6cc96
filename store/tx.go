package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/cortext/cortext/internal/memory"
)

const (
	// lockPoll is how long SQLite waits for a lock before the context is looked at again.
	lockPoll = 50 * time.Millisecond
	// lockPatience is how long another process may hold the write lock.
	lockPatience = 2 * time.Minute
)

// A Tx is one consistent state of the store. It is valid only within the
// function that receives it, and only on that goroutine.
type Tx struct {
	store *Store
	conn  *sql.Conn
	ctx   context.Context
	// running is the context that statements run under. Watching one costs a
	// goroutine a statement, so only those that may take long do: see slow.
	running context.Context
	state   state
	grew    bool
	reading *sync.Mutex // taken by the two threads of a search, in turn
}

// state is the row of the state table, with the ID of the last memory and whether there are media.
type state struct {
	Model
	salt                    string
	layout, epoch, unerased int64
	lastID                  int64
	hasMedia, hasDocuments  bool
	hasAliases              bool
}

// View runs fn on a snapshot. It neither blocks nor is blocked by a writer,
// but it delays erasing, so fn must not wait for the outside world.
func (s *Store) View(ctx context.Context, fn func(*Tx) error) error {
	return s.transact(ctx, "BEGIN", fn)
}

// Update runs fn as the only writer and commits unless fn fails or panics.
// When it returns nil, the changes are on disk and survive a loss of power.
func (s *Store) Update(ctx context.Context, fn func(*Tx) error) error {
	return s.write(ctx, "FULL", fn)
}

// Tidy is Update for work that will be done again if a loss of power undoes
// it. It does not wait for the disk.
func (s *Store) Tidy(ctx context.Context, fn func(*Tx) error) error {
	return s.write(ctx, "NORMAL", fn)
}

func (s *Store) write(ctx context.Context, synchronous string, fn func(*Tx) error) error {
	if s.readOnly {
		return errReadOnly
	}
	select {
	case s.writer <- struct{}{}:
		defer func() { <-s.writer }()
	case <-ctx.Done():
		return ctx.Err()
	}
	var done *Tx
	err := s.transact(ctx, "PRAGMA synchronous = "+synchronous+"; BEGIN IMMEDIATE", func(tx *Tx) error {
		done = tx
		return fn(tx)
	})
	if err != nil {
		return err
	}
	if done.state.unerased != 0 {
		// Finish what a Forget could not, before waking the indexer makes
		// another reader. This write stands either way.
		_ = s.finishErasing(ctx)
	}
	if done.grew {
		select {
		case s.grown <- struct{}{}:
		default:
		}
	}
	return nil
}

func (s *Store) transact(ctx context.Context, begin string, fn func(*Tx) error) error {
	return s.connected(ctx, func(tx *Tx) error { return tx.atomically(begin, fn) })
}

func (tx *Tx) atomically(begin string, fn func(*Tx) error) error {
	committed := false
	defer func() {
		if !committed {
			_, _ = tx.conn.ExecContext(tx.running, "ROLLBACK") // fails if SQLite has rolled back already
		}
	}()
	if err := whileBusy(tx.ctx, func() error { return tx.exec(begin) }); err != nil {
		return err
	}
	if err := whileBusy(tx.ctx, tx.readState); err != nil {
		return err
	}
	if err := fn(tx); err != nil {
		return err
	}
	err := tx.exec("COMMIT")
	committed = err == nil
	return err
}

// connected runs fn on a connection, outside any transaction.
func (s *Store) connected(ctx context.Context, fn func(*Tx) error) error {
	tx := &Tx{store: s, ctx: ctx, running: context.Background(), reading: new(sync.Mutex)}
	err := whileBusy(ctx, func() (err error) {
		tx.conn, err = s.db.Conn(ctx)
		return err
	})
	if err != nil {
		return explain(err)
	}
	defer tx.conn.Close()
	err = fn(tx)
	return cmp.Or(s.thawed(), explain(err))
}

func (tx *Tx) readState() error {
	s := &tx.state
	return tx.row(`SELECT model, fingerprint, dimensions, salt, layout, epoch, unerased,
		(SELECT coalesce(max(id), 0) FROM memories), EXISTS (SELECT 1 FROM media), EXISTS (SELECT 1 `+fromPassages+`),
		EXISTS (SELECT 1 `+fromAliases+`) FROM state`,
	).Scan(&s.Name, &s.Fingerprint, &s.Dimensions, &s.salt, &s.layout, &s.epoch, &s.unerased, &s.lastID, &s.hasMedia, &s.hasDocuments, &s.hasAliases)
}

func codeOf(err error) sqlite3.ErrNo {
	e, _ := errors.AsType[sqlite3.Error](err)
	return e.Code
}

// whileBusy repeats try while another connection is in its way.
func whileBusy(ctx context.Context, try func() error) error {
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(time.Millisecond) {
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
		return fmt.Errorf("another process has kept the store locked for %v", lockPatience)
	}
	return err
}

// slow returns tx with statements that stop when its context is done.
func (tx *Tx) slow() *Tx {
	slow := *tx
	slow.running = tx.ctx
	return &slow
}

func (tx *Tx) exec(query string, args ...any) error {
	if err := tx.ctx.Err(); err != nil {
		return err
	}
	_, err := tx.conn.ExecContext(tx.running, query, args...)
	return err
}

func (tx *Tx) row(query string, args ...any) *sql.Row {
	return tx.conn.QueryRowContext(tx.running, query, args...)
}

// each calls fn on every row of a query's result.
func (tx *Tx) each(fn func(*sql.Rows) error, query string, args ...any) error {
	rows, err := tx.conn.QueryContext(tx.running, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := cmp.Or(tx.ctx.Err(), fn(rows)); err != nil {
			return err
		}
	}
	return rows.Err()
}

// collect returns every row of a query's result, as scan reads it.
func collect[T any](tx *Tx, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	var all []T
	err := tx.each(func(rows *sql.Rows) error {
		v, err := scan(rows)
		all = append(all, v)
		return err
	}, query, args...)
	return all, err
}

// column scans a row of one column.
func column[T any](rows *sql.Rows) (v T, err error) {
	err = rows.Scan(&v)
	return v, err
}

// idList renders IDs as a JSON array: one parameter, for json_each to read.
func idList(ids []int64) string {
	list := []byte{'['}
	for i, id := range ids {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, id, 10)
	}
	return string(append(list, ']'))
}
