package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cortext/cortext/internal/memory"
)

// LockPatience is how long another process may hold the write lock.
const LockPatience = 2 * time.Minute

var errReadOnly = memory.Invalid("the store was opened read-only")

// A Tx is one consistent state of the store. It is valid only within the
// function that receives it, and only on that goroutine.
type Tx struct {
	*database
	shard string
	conn  *sql.Conn
	ctx   context.Context
	// running is the context that statements run under. SQLite's driver watches one at
	// the cost of a goroutine a statement, so only those that may take long have one: see slow.
	running  context.Context
	state    state
	grown    map[string]bool // the shards that have rows for the indexer
	supposed bool            // see Supposing
	reading  *sync.Mutex     // taken by the two threads of a search, in turn
}

// View runs fn on a snapshot. It neither blocks nor is blocked by a writer,
// but it delays erasing, so fn must not wait for the outside world.
func (s *Store) View(ctx context.Context, fn func(*Tx) error) error {
	return s.transact(ctx, Reading, fn)
}

// Update runs fn as the only writer and commits unless fn fails or panics.
// When it returns nil, the changes are on disk and survive a loss of power.
func (s *Store) Update(ctx context.Context, fn func(*Tx) error) error {
	return s.write(ctx, Writing, fn)
}

// Tidy is Update for work that will be done again if a loss of power undoes
// it. It need not wait for the disk.
func (s *Store) Tidy(ctx context.Context, fn func(*Tx) error) error {
	return s.write(ctx, Tidying, fn)
}

// turns let the writers of one process wait without holding a connection.
type turns struct {
	shards [64]chan struct{} // shards may share one
	// seats leave some connections to readers, however many writers wait for another process.
	seats chan struct{}
}

func newTurns(connections int) (t turns) {
	for i := range t.shards {
		t.shards[i] = make(chan struct{}, 1)
	}
	t.seats = make(chan struct{}, max(cmp.Or(connections, len(t.shards))*3/4, 1))
	return t
}

// of returns what a writer must take, in order.
func (t *turns) of(shard string) [2]chan struct{} {
	return [...]chan struct{}{t.shards[xxhash.Sum64String(shard)%uint64(len(t.shards))], t.seats}
}

func (s *Store) write(ctx context.Context, access Access, fn func(*Tx) error) error {
	if s.readOnly {
		return errReadOnly
	}
	for _, turn := range s.writers.of(s.shard) {
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	var done *Tx
	err := s.transact(ctx, access, func(tx *Tx) error {
		done, tx.grown = tx, map[string]bool{}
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
	for shard := range done.grown {
		s.indexer.wake(&Store{s.database, shard})
	}
	return nil
}

// transact passes over connections that broke while they were idle, as they all do when a server restarts.
func (s *Store) transact(ctx context.Context, access Access, fn func(*Tx) error) error {
	for tries := 0; ; tries++ {
		began := false
		err := s.connected(ctx, func(tx *Tx) error {
			return tx.atomically(access, s.shard, func(tx *Tx) error {
				began = true
				return fn(tx)
			})
		})
		if began || !errors.Is(err, driver.ErrBadConn) || tries >= s.db.Stats().MaxOpenConnections {
			return err
		}
	}
}

// atomically runs fn in a transaction that, if it writes, has locked a shard.
func (tx *Tx) atomically(access Access, locked string, fn func(*Tx) error) error {
	committed := false
	defer func() {
		if !committed {
			_, _ = tx.conn.ExecContext(tx.running, "ROLLBACK") // if this fails, it has happened, or the connection is dropped
		}
	}()
	if err := cmp.Or(tx.ctx.Err(), tx.backend.Begin(tx.ctx, tx.conn, access, locked)); err != nil {
		return err
	}
	if tx.sql.Heartbeat > 0 {
		defer tx.beat()()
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

// beat keeps the transaction alive while it waits for a model or an object store, until stop is called.
func (tx *Tx) beat() (stop func()) {
	stopped := make(chan struct{})
	first := time.AfterFunc(tx.sql.Heartbeat, func() {
		for {
			_ = tx.exec("SELECT 1") // fails, and does no harm, while a query's rows are open
			select {
			case <-stopped:
				return
			case <-time.After(tx.sql.Heartbeat):
			}
		}
	})
	return func() {
		first.Stop()
		close(stopped)
	}
}

// connected runs fn on a connection, outside any transaction.
func (s *Store) connected(ctx context.Context, fn func(*Tx) error) error {
	tx := &Tx{database: s.database, shard: s.shard, ctx: ctx, running: context.Background(), reading: new(sync.Mutex)}
	if s.sql.Remote {
		tx.running = ctx
	}
	err := whileBusy(ctx, func() (err error) {
		tx.conn, err = s.db.Conn(ctx)
		return err
	})
	if err != nil {
		return s.backend.Explain(err)
	}
	defer tx.conn.Close()
	return s.backend.Explain(fn(tx))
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

// atMost ends a query with a limit. SQLite plans a statement anew whenever it is run, if a bare parameter is its
// limit, or is 0 or 1 in an equation, or is equated with a column in the condition of a partial index. A cast hides it.
const atMost = " LIMIT CAST(? AS BIGINT)"

// idList renders IDs as a JSON array: one parameter, for [Dialect.IDs] to read.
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
