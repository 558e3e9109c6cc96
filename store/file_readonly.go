package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cortext/cortext/internal/seal"
)

// frozenMode reads a file without its log, and without locks.
const frozenMode = "ro&immutable=1"

var errThawed = errors.New("the store has been written since it was opened in a read-only folder: open it again")

// To see what other processes write, SQLite makes an empty log and the log's index
// beside the file. In a folder where it cannot, reads fail once the file changes.
func openFileReadOnly(ctx context.Context, path string, key *seal.Key, sizes Sizes) (*Store, error) {
	if path == InMemory { // which stays empty
		s, err := openFile(ctx, path, key, sizes)
		if err == nil {
			s.readOnly = true
		}
		return s, err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil { // the log lies beside the real file
		return nil, err
	}
	live := connector{path, "ro", key}
	s, err := openUnwritten(ctx, newFile(live), sizes)
	if err == nil || live.hasLog() {
		return s, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	f := newFile(connector{path, frozenMode, key})
	f.frozen = info
	return openUnwritten(ctx, f, sizes)
}

func openUnwritten(ctx context.Context, f *file, sizes Sizes) (*Store, error) {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	s := newStore(f, sizes, true)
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

// thawed fails if a frozen store has been written, since what was read of it may then be stale.
func (f *file) thawed() error {
	if f.frozen == nil {
		return nil
	}
	now, err := os.Stat(f.path)
	if err != nil || f.hasLog() || now.Size() != f.frozen.Size() || !now.ModTime().Equal(f.frozen.ModTime()) {
		return errThawed
	}
	return nil
}
