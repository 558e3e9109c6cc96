// Package store keeps memories in one SQLite file that any number of processes
// may share.
//
// Start with [Open], then [Store.View] and [Store.Update]. Rows are the truth.
// The search index (package index) is derived from them, lives in the same
// file, and is brought up to date in the background; rows that it does not
// cover yet are indexed in memory by whoever searches.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mattn/go-sqlite3"
)

// pragmas hold on every connection. Erasing depends on secure_delete having
// been on since the file was made, and on no temporary file holding a copy.
const pragmas = `
	PRAGMA secure_delete = ON;
	PRAGMA temp_store = MEMORY;
	PRAGMA foreign_keys = ON;
	PRAGMA trusted_schema = OFF;
	PRAGMA fullfsync = ON;
	PRAGMA cache_size = -8000;
	PRAGMA journal_size_limit = 8388608;`

// A Store is an open file. It is safe for concurrent use.
type Store struct {
	db      *sql.DB
	path    string
	sizes   Sizes
	writer  chan struct{} // held by the one transaction of this process that may write
	views   viewCache
	outside Objects      // nil if new originals are kept in the file
	stalled atomic.Value // the stall of the last attempt to erase

	readOnly bool
	frozen   fs.FileInfo // the file as it was opened, if SQLite takes it never to change

	grown   chan struct{} // tells the indexer that rows were added
	indexer sync.WaitGroup
}

// InMemory is the path of a private store that has no file, and ends when it is closed.
const InMemory = ":memory:"

// Open opens the store at path, creating it and its folder if need be, and
// migrates it. A file that is not a store, or is from a newer version, is
// refused untouched. Zero sizes are the defaults.
func Open(ctx context.Context, path string, sizes Sizes) (_ *Store, err error) {
	if path != InMemory {
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		if err := create(path); err != nil {
			return nil, err
		}
	}
	s := newStore(connector{path, "rw"}, sizes)
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.closeRefused())
	}
	s.indexer.Go(s.keepIndexed)
	return s, nil
}

func newStore(c connector, sizes Sizes) *Store {
	s := &Store{
		db: sql.OpenDB(c), path: c.path, sizes: sizes.orDefault(),
		writer: make(chan struct{}, 1), grown: make(chan struct{}, 1),
	}
	// More connections than this would only add page caches. Callers beyond it wait.
	connections := 2*runtime.GOMAXPROCS(0) + 2
	if c.path == InMemory { // it lives in its one connection, so no transaction may wait for another
		connections = 1
	}
	s.db.SetMaxOpenConns(connections)
	s.db.SetMaxIdleConns(connections)
	return s
}

// Close lets the indexer finish and closes the file. No other call may be running.
func (s *Store) Close() error {
	close(s.grown)
	s.indexer.Wait()
	return s.db.Close()
}

// FileBytes returns the size of the file together with its log.
func (s *Store) FileBytes() (size int64) {
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(s.path + suffix); err == nil {
			size += info.Size()
		}
	}
	return size
}

// IsOwn reports whether a file is the store's, or one of SQLite's beside it.
func (s *Store) IsOwn(file fs.FileInfo) bool {
	return slices.ContainsFunc([]string{"", "-wal", "-shm"}, func(suffix string) bool {
		own, err := os.Stat(s.path + suffix)
		return err == nil && os.SameFile(own, file)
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

// A connector opens connections to the file at an absolute path, in the mode "rw", "ro" or [frozenMode], or to [InMemory].
type connector struct{ path, mode string }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	loadVec()
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(c.path), "/"),
		RawQuery: fmt.Sprintf("mode=%s&_mutex=no&_sync=FULL&_stmt_cache_size=64&_busy_timeout=%d", c.mode, lockPoll.Milliseconds()),
	}
	if c.path == InMemory {
		uri.Opaque = InMemory
	}
	return c.Driver().Open(uri.String())
}

func (connector) Driver() driver.Driver {
	return &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		_, err := conn.Exec(pragmas, nil)
		return errors.Join(err, addVectorFunctions(conn))
	}}
}
