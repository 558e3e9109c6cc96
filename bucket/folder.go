package bucket

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/ctxio"
	"github.com/cortext/cortext/internal/private"
)

// A folder keeps each object as a file that only its owner may read. It does
// not use gocloud.dev's driver for files, which never waits for the disk.
type folder string

const (
	// unfinished is the folder in which files are written, before they get their names.
	unfinished = ".unfinished"
	// abandoned is how long an unfinished file lies untouched before its writer counts as dead.
	abandoned = 24 * time.Hour
)

func (f folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func (f folder) put(ctx context.Context, name string, r io.Reader, replace bool) error {
	target := f.path(name)
	if info, err := os.Lstat(target); err == nil && !info.Mode().IsRegular() {
		return errors.New("something other than a plain file has that name")
	} else if err == nil && !replace {
		return fs.ErrExist
	}
	if err := makeFolder(filepath.Dir(target)); err != nil {
		return err
	}
	file, err := f.begin()
	if err != nil {
		return err
	}
	defer os.Remove(f.path(unfinished)) // unless another writer is at work there
	defer os.Remove(file.Name())
	_, err = io.Copy(file, ctxio.Reader(ctx, r))
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	defer private.Settle(filepath.Dir(target))
	if !replace {
		if os.Link(file.Name(), target) == nil {
			return nil
		}
		if exists(target) { // else the file system has no links
			return fs.ErrExist
		}
	}
	return os.Rename(file.Name(), target)
}

// begin makes an unfinished file, and clears away those of writers that were killed.
func (f folder) begin() (*os.File, error) {
	dir := f.path(unfinished)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	for {
		if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		if file, err := os.CreateTemp(dir, ""); !errors.Is(err, fs.ErrNotExist) { // else a writer has just finished
			return file, err
		}
	}
}

func (f folder) get(_ context.Context, name string) (io.ReadCloser, error) {
	// A pipe would block, and a folder is no object.
	if info, err := os.Stat(f.path(name)); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return os.Open(f.path(name))
}

func (f folder) delete(_ context.Context, name string) error {
	defer private.Settle(filepath.Dir(f.path(name)))
	return os.Remove(f.path(name))
}

func (f folder) list(ctx context.Context, prefix string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(string(f)), path.Dir(prefix), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // not made yet, or just deleted
		case err != nil:
			return err
		case entry.Type().IsRegular() && strings.HasPrefix(name, prefix):
			names = append(names, name)
		case entry.IsDir() && name != path.Dir(prefix) && (!valid(name) || !strings.HasPrefix(name, prefix)):
			return fs.SkipDir
		}
		return ctx.Err()
	})
	return names, err
}

func (folder) close() error { return nil }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// makeFolder makes a folder and those above it, so that they outlast a loss of power.
func makeFolder(dir string) error {
	parent := filepath.Dir(dir)
	if exists(dir) || parent == dir {
		return nil
	}
	if err := makeFolder(parent); err != nil {
		return err
	}
	defer private.Settle(parent)
	return os.MkdirAll(dir, 0o700)
}
