package postgres

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/cortext/cortext/store"
)

// A conn runs the store's statements for database/sql. It differs from pgx's own
// driver in taking SQLite's parameters and hints, and in the values that it carries.
type conn struct {
	*pgx.Conn
	halfvec  uint32                                  // the OID of pgvector's type
	prepared map[string]*pgconn.StatementDescription // by the store's text
}

// maxPrepared bounds the statements of one connection, whose number varies with the filters that callers use.
const maxPrepared = 500

// Connect implements [driver.Connector].
func (b *backend) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := pgx.ConnectConfig(ctx, b.config)
	if deadline, has := ctx.Deadline(); err != nil && has && !time.Now().Before(deadline) {
		return nil, fmt.Errorf("%w: %w", context.DeadlineExceeded, err) // a dialler may notice before ctx does
	} else if err != nil {
		return nil, err
	}
	c := &conn{Conn: opened, prepared: map[string]*pgconn.StatementDescription{}}
	if err := c.setUp(ctx, b.schema); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Driver implements [driver.Connector].
func (b *backend) Driver() driver.Driver { return b }

// Open implements [driver.Driver].
func (b *backend) Open(string) (driver.Conn, error) { return b.Connect(context.Background()) }

// idlePatience is how long a transaction may be silent. One that is at work has a heartbeat.
var idlePatience = store.LockPatience * 3 / 4

// settings hold on every connection.
//
// The statements are written to be run as nested loops over indexes, in the
// order of their joins. Left to itself, the planner would keep for a large table
// the scan that it chose while that was small, or else plan afresh every time.
//
// A commit waits for the disk whatever the server's default, and a process that
// hangs or is cut off within a transaction loses its lock.
const settings = `
	SET plan_cache_mode = force_generic_plan; SET join_collapse_limit = 1; SET jit = off;
	SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
	SET lock_timeout = %d; SET idle_in_transaction_session_timeout = %d;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// setUp also finds pgvector, in whichever schema that was installed.
func (c *conn) setUp(ctx context.Context, schema string) error {
	if _, err := c.Exec(ctx, fmt.Sprintf(settings, store.LockPatience.Milliseconds(), idlePatience.Milliseconds())); err != nil {
		return err
	}
	err := c.QueryRow(ctx, `SELECT coalesce(t.oid, 0), set_config('search_path', concat_ws(', ', quote_ident($1), t.typnamespace::regnamespace), false)
		FROM (SELECT) one LEFT JOIN pg_type t ON t.typname = 'halfvec'`, schema).Scan(&c.halfvec, nil)
	if c.halfvec != 0 {
		c.TypeMap().RegisterType(&pgtype.Type{Name: "halfvec", OID: c.halfvec, Codec: pgtype.ByteaCodec{}})
	}
	return err
}

// sqlitisms finds quoted strings, which stay as they are, and what translate changes.
var sqlitisms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'[^']*'|\?\d*|INDEXED BY \w+|NOT INDEXED|CROSS JOIN \w+( \w+)?( INDEXED BY \w+| NOT INDEXED)?\s+(ON|USING) `)
})

// translate numbers a statement's parameters, and drops its hints to SQLite's planner.
func translate(query string) string {
	highest := 0
	return sqlitisms().ReplaceAllStringFunc(query, func(found string) string {
		switch found[0] {
		case '\'':
			return found
		case '?':
			n, err := strconv.Atoi(found[1:])
			if err != nil {
				n = highest + 1
			}
			highest = max(highest, n)
			return "$" + strconv.Itoa(n)
		case 'C':
			return translate(strings.TrimPrefix(found, "CROSS "))
		}
		return ""
	})
}

// bind prepares a statement, and returns its name and its arguments.
func (c *conn) bind(ctx context.Context, query string, args []driver.NamedValue) (name string, values []any, err error) {
	statement := c.prepared[query]
	if statement == nil {
		if len(c.prepared) >= maxPrepared {
			clear(c.prepared)
			if err := c.DeallocateAll(ctx); err != nil {
				return "", nil, err
			}
		}
		if statement, err = c.Conn.Prepare(ctx, "s"+strconv.Itoa(len(c.prepared)), translate(query)); err != nil {
			return "", nil, err
		}
		c.prepared[query] = statement
	}
	if len(args) != len(statement.ParamOIDs) {
		return "", nil, fmt.Errorf("a statement has %d parameters, and %d arguments", len(statement.ParamOIDs), len(args))
	}
	for i, arg := range args {
		values = append(values, c.encode(statement.ParamOIDs[i], arg.Value))
	}
	return statement.Name, values, nil
}

// commitPatience is how long a commit may outlast its context. Once sent it may happen, so the caller had better know.
const commitPatience = 5 * time.Second

func (c *conn) commit(ctx context.Context) error {
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(commitPatience, cancel) })()
	tag, err := c.Exec(patient, "COMMIT")
	if err == nil && tag.String() != "COMMIT" { // a statement failed, and nobody looked
		err = pgx.ErrTxCommitRollback
	}
	return c.blame(ctx, err)
}

// ExecContext runs one statement with arguments, or several without.
func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (_ driver.Result, err error) {
	if query == "COMMIT" {
		return driver.ResultNoRows, c.commit(ctx)
	}
	var values []any
	if len(args) == 0 {
		query = translate(query)
	} else if query, values, err = c.bind(ctx, query, args); err != nil {
		return nil, c.blame(ctx, err)
	}
	tag, err := c.Exec(ctx, query, values...)
	return driver.RowsAffected(tag.RowsAffected()), c.blame(ctx, err)
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	name, values, err := c.bind(ctx, query, args)
	if err != nil {
		return nil, c.blame(ctx, err)
	}
	result, err := c.Query(ctx, name, values...)
	if err != nil {
		return nil, c.blame(ctx, err)
	}
	return &rows{result, c, ctx, len(c.prepared[query].Fields)}, nil
}

// blame tells a cancelled call, and a connection that broke, from a refusal.
func (c *conn) blame(ctx context.Context, err error) error {
	switch {
	case err == nil || !c.IsClosed():
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return fmt.Errorf("%w: %w", driver.ErrBadConn, err)
}

// IsValid keeps a connection out of the pool unless it is idle.
func (c *conn) IsValid() bool { return !c.IsClosed() && c.PgConn().TxStatus() == 'I' }

func (c *conn) Close() error {
	_ = c.Conn.Close(context.Background()) // it fails only to say goodbye
	return nil
}

// The store begins its transactions with SQL, and keeps no statements.

func (*conn) Prepare(string) (driver.Stmt, error) { return nil, errors.ErrUnsupported }
func (*conn) Begin() (driver.Tx, error)           { return nil, errors.ErrUnsupported }

type rows struct {
	result  pgx.Rows
	conn    *conn
	ctx     context.Context
	columns int
}

// Columns has no names, which the store does not read.
func (r *rows) Columns() []string { return make([]string, r.columns) }

func (r *rows) Next(row []driver.Value) (err error) {
	if !r.result.Next() {
		return cmp.Or(r.Close(), io.EOF)
	}
	fields := r.result.FieldDescriptions()
	for i, raw := range r.result.RawValues() {
		if row[i], err = r.conn.decode(fields[i], raw); err != nil {
			return err
		}
	}
	return nil
}

func (r *rows) Close() error {
	r.result.Close()
	return r.conn.blame(r.ctx, r.result.Err())
}
