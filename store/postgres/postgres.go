// Package postgres keeps a store in PostgreSQL with pgvector, for several
// machines to share. Importing it is all that a program need do:
//
//	import _ "github.com/cortext/cortext/store/postgres"
//
//	engine, err := cortext.Open(ctx, "postgres://user@host/database", cortext.Options{})
//
// The URL is libpq's, as are the PG* variables and ~/.pgpass. Its search_path
// names the store's schema, and its pool_max_conns bounds the connections.
//
// The logic, the SQL and the index are those of package store. Here are only
// the tables, the phrases that differ, and the connections.
package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

func init() {
	store.Register("postgres", open)
	store.Register("postgresql", open)
}

const (
	defaultSchema  = "cortext"
	connectTimeout = 10 * time.Second
)

// A backend is one schema of a database.
type backend struct {
	db     *sql.DB
	config *pgx.ConnConfig
	schema string
}

func open(ctx context.Context, url string, readOnly bool) (store.Backend, error) {
	config, err := pgx.ParseConfig(url)
	if parsing, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		parsing.ConnString = addr.Redacted(url)
	}
	if err != nil {
		return nil, memory.Invalid("%v", err)
	}
	take := func(name, otherwise string) string {
		defer delete(config.RuntimeParams, name)
		return cmp.Or(config.RuntimeParams[name], otherwise)
	}
	b := &backend{config: config, schema: take("search_path", defaultSchema)}
	connections, err := strconv.Atoi(take("pool_max_conns", strconv.Itoa(2*runtime.GOMAXPROCS(0)+6)))
	if err != nil || connections < 1 {
		return nil, memory.Invalid("pool_max_conns must be a number from 1")
	}
	config.RuntimeParams["application_name"] = take("application_name", "cortext")
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)

	b.db = sql.OpenDB(b)
	b.db.SetMaxOpenConns(connections)
	b.db.SetMaxIdleConns(connections)
	if err := b.migrate(ctx, readOnly); err != nil {
		return nil, errors.Join(b.Explain(err), b.db.Close())
	}
	return b, nil
}

func (b *backend) DB() *sql.DB { return b.db }

func (*backend) Dialect() store.Dialect {
	return store.Dialect{
		Remote:     true,
		Heartbeat:  idlePatience / 3,
		Sharded:    true,
		IDs:        "unnest(translate(?, '[]', '{}')::bigint[]) WITH ORDINALITY wanted (value, place)",
		InOrder:    " ORDER BY wanted.place",
		Elements:   "json_array_elements(?)",
		Strings:    "json_strings(%s)",
		PassagesOf: "p.id >> %[2]d = %[1]s",
		UnderPath:  "json_typeof(m.meta -> 'path') = 'string' AND starts_with(m.meta ->> 'path' || '/', ? || '/')",
		WithMeta:   "json_spelling(m.meta, ?) = ?",
		Part:       "json_integer(m.meta -> 'part')",
		TextBytes:  "text_bytes(m.text)",
		Distance:   "p.vector <=> ?",
		LastID:     "last_memory_id()",
		NextID:     "next_memory_id(?1)",
		Era:        "concat(pg_postmaster_start_time(), pg_relation_filenode('state'))", // a failover, or a dump that is loaded
	}
}

// Begin never skips the wait for the disk: a process outlives the database's
// crash, and would remember parts of the index that the database had lost.
func (b *backend) Begin(ctx context.Context, conn *sql.Conn, access store.Access, shard string) error {
	// A writer's statements each see the latest commits, which its lock keeps still.
	const writing = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT "
	begin := "BEGIN ISOLATION LEVEL REPEATABLE READ"
	switch {
	case access == store.Reading:
	case shard == "":
		begin = fmt.Sprintf(writing+"pg_advisory_xact_lock(%d)", b.lock(""))
	default:
		begin = fmt.Sprintf(writing+"pg_advisory_xact_lock_shared(%d); SELECT pg_advisory_xact_lock(%d)", b.lock(""), b.lock(shard))
	}
	_, err := conn.ExecContext(ctx, begin)
	return err
}

// lock returns the number of the advisory lock on a shard, or on the whole store.
func (b *backend) lock(shard string) int64 {
	return int64(xxhash.Sum64String("cortext\x00"+b.schema+"\x00"+shard) >> 1)
}

// Erase can do nothing: dead rows and the log are the server's.
func (*backend) Erase(context.Context, *sql.Conn, int64) error { return nil }

func (b *backend) Size(ctx context.Context) (size int64) {
	_ = b.db.QueryRowContext(ctx, `SELECT sum(pg_total_relation_size(c.oid)) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relkind = 'r' AND nspname = ?`, b.schema).Scan(&size)
	return size
}

func (*backend) Explain(err error) error {
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	// A server that answers a connection is there, unless it says that it is starting, stopping or full.
	if _, failed := errors.AsType[*pgconn.ConnectError](err); failed && (!refused || refusal.Code[0] == '5') ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) {
		return fmt.Errorf("%w: %w", memory.ErrUnavailable, err)
	}
	if !refused {
		return err
	}
	switch refusal.Code {
	case "53100":
		return errors.New("the database's disk is full")
	case "54000": // not ErrInvalid, which would blame every note that shared the transaction
		return errors.New("a scope with its key, session, kind or path is too long for PostgreSQL to index, at about 2,600 bytes")
	case "55P03":
		return fmt.Errorf("another process has kept the store locked for %v", store.LockPatience)
	case "XX001", "XX002":
		return fmt.Errorf("%w: %s", memory.ErrDamaged, refusal.Message)
	}
	return err
}
