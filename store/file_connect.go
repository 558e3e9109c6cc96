package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store/vault"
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

// A connector opens connections to a file.
type connector struct {
	path string    // absolute, or [InMemory]
	mode string    // "rw", "ro" or [frozenMode]
	key  *seal.Key // nil for a plain file
}

// Connect reports a file as busy while [Rekey] replaces it. A connection holds a shared lock from
// its first read on, which keeps Rekey out, but the file may have been replaced before that read.
func (c connector) Connect(context.Context) (driver.Conn, error) {
	loadVec()
	if c.path == InMemory {
		return c.Driver().Open("file:" + InMemory + "?" + c.query())
	}
	busy := sqlite3.Error{Code: sqlite3.ErrBusy}
	if IsRekeying(c.path) { // on Windows, even trying would be in its way
		return nil, busy
	}
	before, _ := os.Stat(c.path) // if it is gone, opening says so
	uri, release := c.uri()
	defer release()
	conn, err := c.Driver().Open(uri + "&" + c.query())
	switch {
	case before != nil && isReplaced(c.path, before):
		if err == nil {
			conn.Close()
		}
		return nil, busy
	case codeOf(err) == sqlite3.ErrNotADB:
		return nil, cmp.Or(CheckKey(c.path, c.key), err)
	}
	return conn, err
}

// uri names the file with its key, until release is called.
func (c connector) uri() (uri string, release func()) {
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(c.path), "/")}
	u.RawQuery, release = vault.Query(c.key)
	return u.String(), release
}

func (c connector) query() string {
	return fmt.Sprintf("mode=%s&_mutex=no&_sync=FULL&_stmt_cache_size=64&_busy_timeout=%d", c.mode, lockPoll.Milliseconds())
}

func (connector) Driver() driver.Driver {
	return &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		_, err := conn.Exec(pragmas, nil)
		return errors.Join(err, addVectorFunctions(conn))
	}}
}

// log returns the path of the file's write-ahead log.
func (c connector) log() string {
	if c.key != nil {
		return c.path + vault.LogSuffix
	}
	return c.path + "-wal"
}

func (c connector) hasLog() bool {
	log, err := os.Stat(c.log())
	return err == nil && log.Size() > 0
}

// CheckKey returns [seal.ErrNoKey], [seal.ErrWrongKey] or [seal.ErrNotSealed] if a key,
// which may be nil, does not fit the file at path. Any key fits where there is no database.
func CheckKey(path string, key *seal.Key) error {
	path = addr.Resolved(path)
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() { // opening a pipe would wait
		return vault.Check(path, key)
	}
	return nil
}
