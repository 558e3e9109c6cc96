package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cortext/cortext/internal/memory"
)

// frozenMode reads a file without its log, and without locks.
const frozenMode = "ro&immutable=1"

var (
	errReadOnly = memory.Invalid("the store was opened read-only")
	errThawed   = errors.New("the store has been written since it was opened in a read-only folder: open it again")
)

// OpenReadOnly opens a store that exists, and never writes to it. It sees what
// other processes write, for which SQLite makes an empty log and the log's index
// beside the file. In a folder where it cannot, reads fail once the file changes.
func OpenReadOnly(ctx context.Context, path string, sizes Sizes) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil { // the log lies beside the real file
		return nil, err
	}
	s, err := openUnwritten(ctx, connector{path, "ro"}, sizes)
	if err == nil || hasLog(path) {
		return s, err
	}
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if s, err = openUnwritten(ctx, connector{path, frozenMode}, sizes); err == nil {
		s.frozen = file
	}
	return s, err
}

func openUnwritten(ctx context.Context, c connector, sizes Sizes) (*Store, error) {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	s := newStore(c, sizes)
	s.readOnly = true
	err = s.connected(ctx, func(tx *Tx) error {
		return whileBusy(ctx, func() error {
			version, err := tx.version(len(names))
			if err == nil && version < len(names) {
				return fmt.Errorf("the store has format %d, and bringing it to %d would write to it", version, len(names))
			}
			return err
		})
	})
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func hasLog(path string) bool {
	log, err := os.Stat(path + "-wal")
	return err == nil && log.Size() > 0
}

// thawed fails if a frozen store has been written, since what was read of it may then be stale.
func (s *Store) thawed() error {
	if s.frozen == nil {
		return nil
	}
	now, err := os.Stat(s.path)
	if err != nil || hasLog(s.path) || now.Size() != s.frozen.Size() || !now.ModTime().Equal(s.frozen.ModTime()) {
		return errThawed
	}
	return nil
}
