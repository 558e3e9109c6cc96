//go:build heavy && unix

package postgres

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/pgtest"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/storetest"
)

var server *pgtest.Server

func TestMain(m *testing.M) {
	var err error
	if server, err = pgtest.Start(context.Background()); err != nil {
		log.Fatal(err)
	}
	defer func() { _ = server.Stop() }()
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// administer returns a plain connection, whose search path is the store's.
func administer(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url+",public")
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	return conn
}

func schemaOf(url string) string { return url[strings.LastIndex(url, "=")+1:] }

func engine(t *testing.T, url string) *cortext.Engine {
	t.Helper()
	e, err := cortext.Open(t.Context(), url, cortext.Options{})
	check(t, err)
	t.Cleanup(func() { check(t, e.Close()) })
	return e
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(*testing.T) string { return server.NewStore() })
}

func TestOriginalsInABucket(t *testing.T) {
	b, err := bucket.Open(t.Context(), t.TempDir())
	check(t, err)
	defer b.Close()
	storetest.Objects(t, b, server.NewStore())
}

// ofTheWholeStore are the tables that are not keyed by shard.
var ofTheWholeStore = []string{"cortext_format", "state", "parts", "salts", "loose_edges", "remotes", "outbox", "objects", "holdings", "credentials"}

// PostgreSQL refuses to partition a table unless each of its unique keys has the column.
func TestConformanceWithEveryTablePartitionedByShard(t *testing.T) {
	script, err := migrations.ReadFile("migrations/001_initial.sql")
	check(t, err)
	table := regexp.MustCompile(`(?s)CREATE TABLE (\w+) (\(.*?\));\n`)
	partitioned := table.ReplaceAllStringFunc(string(script), func(statement string) string {
		name := table.FindStringSubmatch(statement)[1]
		if slices.Contains(ofTheWholeStore, name) {
			return statement
		}
		statement = strings.TrimSuffix(statement, ";\n") + " PARTITION BY HASH (shard);"
		for n := range 2 {
			statement += fmt.Sprintf("CREATE TABLE %[1]s_%[2]d PARTITION OF %[1]s FOR VALUES WITH (MODULUS 2, REMAINDER %[2]d);", name, n)
		}
		return statement
	})
	engine(t, server.NewStore()) // for the extension
	storetest.Run(t, func(t *testing.T) string {
		url := server.NewStore()
		if !strings.Contains(t.Name(), "ReadOnly") { // which starts with no store
			_, err := administer(t, url).Exec(t.Context(), "CREATE SCHEMA "+schemaOf(url)+";"+partitioned+"UPDATE cortext_format SET version = 1")
			check(t, err)
		}
		return url
	})
}

func TestTablesAreThoseOfAFile(t *testing.T) {
	url, path := server.NewStore(), filepath.Join(t.TempDir(), "memory.db")
	check(t, errors.Join(engine(t, url).Close(), engine(t, path).Close()))
	file, err := sql.Open("sqlite3", path)
	check(t, err)
	defer file.Close()
	var got, want string
	check(t, file.QueryRowContext(t.Context(), `SELECT group_concat(t.name || '.' || c.name, ' ' ORDER BY t.name, c.name)
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name <> 'sqlite_sequence'`).Scan(&want))
	check(t, administer(t, url).QueryRow(t.Context(), `SELECT string_agg(table_name || '.' || column_name, ' ' ORDER BY table_name, column_name)
		FROM information_schema.columns WHERE table_schema = current_schema AND table_name <> 'cortext_format'`).Scan(&got))
	if got != want {
		t.Errorf("PostgreSQL has\n%s\nand a file\n%s", got, want)
	}
}

func TestAWriterWaitsOnlyForItsOwnShard(t *testing.T) {
	url := server.NewStore()
	e := engine(t, url)
	note := func(ctx context.Context, scopes ...string) error {
		var notes []cortext.Note
		for _, scope := range scopes {
			notes = append(notes, cortext.Note{Scope: cortext.ScopeOf(scope), Text: "A note."})
		}
		_, err := e.RememberAll(ctx, notes)
		return err
	}
	holder, err := store.Open(t.Context(), url, nil, store.Sizes{})
	check(t, err)
	defer holder.Close()
	check(t, holder.In("busy").Update(t.Context(), func(*store.Tx) error {
		for _, scopes := range [][]string{{"busy/below"}, {"idle", "other"}} {
			brief, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
			if err := note(brief, scopes...); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("writing to %v: %v", scopes, err)
			}
			cancel()
		}
		patient, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		return note(patient, "idle")
	}))
	check(t, note(t.Context(), "busy", "idle"))
}

func TestAnEngineOutlivesACrashOfTheDatabase(t *testing.T) {
	e := engine(t, server.NewStore())
	receipt, err := e.Remember(t.Context(), cortext.Note{Text: "The boiler code is 4711."})
	check(t, errors.Join(err, server.Kill()))
	_, err = e.Recall(t.Context(), cortext.Query{Text: "boiler code"})
	if check(t, server.Restart(t.Context())); !errors.Is(err, cortext.ErrUnavailable) {
		t.Errorf("with no database: %v", err)
	}
	for range 2 { // the second time, its idle connections are dead
		if result, err := e.Recall(t.Context(), cortext.Query{Text: "boiler code"}); err != nil || len(result.Hits) != 1 || result.Hits[0].ID != receipt.ID {
			t.Errorf("after a restart: %+v, error %v", result, err)
		}
		check(t, errors.Join(server.Kill(), server.Restart(t.Context())))
	}
}

func TestWhatIsNoStoreIsRefused(t *testing.T) {
	foreign, newer := server.NewStore(), server.NewStore()
	check(t, engine(t, newer).Close())
	_, err := administer(t, newer).Exec(t.Context(), "UPDATE cortext_format SET version = 99; CREATE SCHEMA "+schemaOf(foreign)+" CREATE TABLE orders ()")
	check(t, err)
	for url, want := range map[string]string{
		foreign:                               "not a Cortext store",
		newer:                                 "format 99, from a newer Cortext",
		server.URL() + "&pool_max_conns=none": "pool_max_conns",
		strings.Replace(server.URL(), "postgres@", "nobody:s3cret@", 1):                "nobody",
		strings.Replace(server.URL(), "postgres@", "nobody:s3/cr#et@", 1):              "percent-encoded",
		strings.Replace(server.URL(), "disable", "wrong", 1) + "&password=s3cret":      "sslmode",
		strings.Replace(server.URL(), "/postgres?", "/missing?", 1) + "&password=s3cr": "missing",
	} {
		if _, err := cortext.Open(t.Context(), url, cortext.Options{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3") {
			t.Errorf("%s: want an error with %q and no password, got %v", url, want, err)
		}
	}
}

// rowsRead counts the rows and index entries of memories and passages, once every engine is closed.
func rowsRead(t *testing.T, admin *pgx.Conn) (n int) {
	t.Helper()
	for open := true; open; { // a connection reports its counts as it ends
		check(t, admin.QueryRow(t.Context(), "SELECT count(*) > 0 FROM pg_stat_activity WHERE application_name = 'cortext'").Scan(&open))
	}
	check(t, admin.QueryRow(t.Context(), `SELECT sum(seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i WHERE i.relid = t.relid))::int
		FROM pg_stat_user_tables t WHERE schemaname = current_schema AND relname IN ('memories', 'passages')`).Scan(&n))
	return n
}

// So it is after a restore or an import, until the server's autovacuum comes by.
func TestRecallReadsLittleOfAStoreThatHasNoStatistics(t *testing.T) {
	const size, recalls = 3000, 20
	url := server.NewStore()
	e, admin := engine(t, url), administer(t, url)
	_, err := admin.Exec(t.Context(), "ALTER TABLE memories SET (autovacuum_enabled = off)")
	check(t, err)
	notes := make([]cortext.Note, size)
	for i := range notes {
		notes[i] = cortext.Note{Text: fmt.Sprint("parcel ", i), NoRevise: true}
	}
	_, err = e.RememberAll(t.Context(), notes)
	check(t, errors.Join(err, e.Close()))
	before := rowsRead(t, admin)
	e = engine(t, url)
	for range recalls {
		_, err := e.Recall(t.Context(), cortext.Query{Text: "parcel 7"})
		check(t, err)
	}
	check(t, e.Close())
	if read := rowsRead(t, admin) - before; read == 0 || read >= size {
		t.Errorf("%d rows were read", read)
	}
}

// Plans are made once, from statistics that a large shard dominates.
func TestWorkInASmallShardReadsLittleOfALargeOne(t *testing.T) {
	const large = 3000
	url := server.NewStore()
	e, small := engine(t, url), cortext.Filter{Scope: cortext.ScopeOf("small")}
	notes := []cortext.Note{{Scope: small.Scope, Key: "vet", Text: "The vet is on Monday."}}
	for i := range large {
		notes = append(notes, cortext.Note{Scope: cortext.ScopeOf("large"), Key: fmt.Sprint(i), Text: fmt.Sprint(i), NoRevise: true})
	}
	_, err := e.RememberAll(t.Context(), notes)
	check(t, errors.Join(err, e.Close()))
	admin := administer(t, url)
	_, err = admin.Exec(t.Context(), "ANALYZE memories, passages, unrevised")
	check(t, err)

	before := rowsRead(t, admin)
	e = engine(t, url)
	ctx, text := t.Context(), "The vet was moved to Friday."
	failure := func(_ any, err error) error { return err }
	receipt, err := e.Remember(ctx, cortext.Note{Scope: small.Scope, Key: "vet", Text: text})
	check(t, errors.Join(err,
		failure(e.Recall(ctx, cortext.Query{Filter: small, Text: text})),
		failure(e.Recall(ctx, cortext.Query{Filter: small, Text: text, Exact: true})),
		failure(e.Recall(ctx, cortext.Query{Filter: cortext.Filter{Scope: cortext.ScopeOf("empty")}, Text: text})),
		failure(e.Process(ctx, cortext.Signal{Note: cortext.Note{Scope: small.Scope, Text: "Anna drives us to the vet."}})),
		failure(e.Context(ctx, cortext.Prompt{Filter: small, Digest: true})),
		failure(e.List(ctx, small, "", 10)),
		failure(e.Stats(ctx, small)),
		failure(e.Topics(ctx, small, 10)),
		failure(e.Consolidate(ctx, small.Scope, time.Time{})),
		failure(e.Forget(ctx, small, receipt.ID)),
		e.Close()))
	if read := rowsRead(t, admin) - before; read == 0 || read >= large {
		t.Errorf("%d rows were read", read)
	}
}
