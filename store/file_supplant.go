package store

import (
	"errors"
	"io/fs"
	"os"

	"github.com/mattn/go-sqlite3"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/private"
	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store/vault"
)

// IsRuined reports whether an error says that a file is damaged, perhaps past being recognised.
func IsRuined(err error) bool {
	return errors.Is(err, memory.ErrDamaged) || errors.Is(err, errNotAStore)
}

// Supplant renames the file at a resolved path, with its log, to aside, and puts a closed store in its place.
// It is [ErrInUse] while anybody has the file open, who would go on writing to one that nobody reads.
func Supplant(path string, key *seal.Key, aside, replacement string) error {
	if (connector{path, "rw", key}).isOpen() {
		return ErrInUse
	}
	for _, suffix := range []string{"-shm", "-wal", vault.LogSuffix, ""} { // the old log must never meet the new file
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return private.Replace(replacement, path)
}

// isOpen asks SQLite for the file to itself. It takes that lock on finding a log, before it reads a page.
func (c connector) isOpen() bool {
	uri, release := c.uri()
	defer release()
	conn, err := c.Driver().Open(uri + "&_locking_mode=EXCLUSIVE&" + c.query())
	if err == nil {
		conn.Close()
	}
	return codeOf(err) == sqlite3.ErrBusy
}
