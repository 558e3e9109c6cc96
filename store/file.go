package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/seal"
)

// InMemory is the path of a private store that has no file, and ends when it is closed.
const InMemory = ":memory:"

// A file is the [Backend] for SQLite.
type file struct {
	connector
	db      *sql.DB
	stalled atomic.Value // the stall of the last attempt to erase
	frozen  fs.FileInfo  // the file as it was opened, if SQLite takes it never to change
}

// openFile also creates the file's folder.
func openFile(ctx context.Context, path string, key *seal.Key, sizes Sizes) (_ *Store, err error) {
	if path != InMemory {
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		if err := create(path); err != nil {
			return nil, err
		}
	}
	f := newFile(connector{path, "rw", key})
	s := newStore(f, sizes, false)
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, f.closeRefused())
	}
	if path != InMemory {
		f.sweep()
	}
	return s, nil
}

// sweep removes what does not belong beside a file that has been opened as a store.
func (f *file) sweep() {
	path := addr.Resolved(f.path)
	discardCopy(path)
	if f.key != nil {
		// The log of a plain store that once had this name would be replayed after decrypting.
		_ = os.Remove(path + "-wal")
	}
}

func newFile(c connector) *file {
	f := &file{connector: c, db: sql.OpenDB(c)}
	// More connections than this would only add page caches. Callers beyond it wait.
	connections := 2*runtime.GOMAXPROCS(0) + 2
	if c.path == InMemory { // it lives in its one connection, so no transaction may wait for another
		connections = 1
	}
	f.db.SetMaxOpenConns(connections)
	f.db.SetMaxIdleConns(connections)
	return f
}

func (f *file) DB() *sql.DB { return f.db }

func (*file) Dialect() Dialect {
	const lastID = "coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'memories'), 0)"
	return Dialect{
		TellsID:    true,
		IDs:        "json_each(?) wanted",
		Elements:   "json_each(?)",
		Strings:    "json_each(%s)",
		PassagesOf: "p.id >= %[1]s << %[2]d AND p.id < (%[1]s + 1) << %[2]d",
		UnderPath:  "json_type(m.meta, '$.path') = 'text' AND instr(m.meta ->> 'path' || '/', ? || '/') = 1",
		WithMeta:   "EXISTS (SELECT 1 FROM json_each(m.meta) j WHERE j.key = ? AND iif(j.type = 'text', j.atom, m.meta -> j.fullkey) = ?)",
		Part:       "m.meta ->> 'part'",
		TextBytes:  "octet_length(m.text)",
		Distance:   "vec_distance_cosine(vec_int8(p.vector), vec_int8(?))",
		LastID:     lastID,
		NextID:     "iif(?1 > " + lastID + ", ?1, NULL)",
		Era:        "''",
		Checks: []string{
			"SELECT 'SQLite: ' || integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
			`SELECT 'a row of ' || "table" || ' refers to no memory' FROM pragma_foreign_key_check WHERE "table" NOT IN ('edges', 'links')`,
		},
		Reindex: "REINDEX",
	}
}

var beginnings = [...]string{
	Reading: "BEGIN",
	Writing: "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
	Tidying: "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
}

func (*file) Begin(ctx context.Context, conn *sql.Conn, access Access, _ string) error {
	return whileBusy(ctx, func() error {
		_, err := conn.ExecContext(context.Background(), beginnings[access])
		return err
	})
}

func (f *file) Explain(err error) error { return cmp.Or(f.thawed(), explain(err)) }

// Size is that of the file together with its log.
func (f *file) Size(context.Context) (size int64) {
	for _, name := range []string{f.path, f.log()} {
		if info, err := os.Stat(name); err == nil {
			size += info.Size()
		}
	}
	return size
}

// IsOwn reports whether a file is the store's, or one of SQLite's beside it.
func (s *Store) IsOwn(other fs.FileInfo) bool {
	f, isFile := s.backend.(*file)
	return isFile && slices.ContainsFunc([]string{f.path, f.log(), f.path + "-shm"}, func(name string) bool {
		own, err := os.Stat(name)
		return err == nil && os.SameFile(own, other)
	})
}

// creating keeps SQLite away from a file that create has open: closing any
// descriptor of a file drops every lock that the process holds on it.
var creating sync.Mutex

// create makes an empty file that only its owner can read. SQLite would let
// everyone read it, but gives the log the mode that it finds on the file.
func create(path string) error {
	creating.Lock()
	defer creating.Unlock()
	switch info, err := os.Stat(path); {
	case err != nil:
	case info.IsDir():
		return errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular() || info.Size() == 1: // SQLite takes one byte for none, and overwrites it
		return errNotAStore
	case info.Size() == 0:
		_ = os.Chmod(path, 0o600) // as mktemp or touch left it; if it is another user's, they chose the mode
		return nil
	default:
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot create it: %w", errors.Unwrap(err))
	}
	return f.Close()
}
