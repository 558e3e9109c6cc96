package bucket

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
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

// A folder keeps each object as a file that only its owner may read. Others may write
// there too, so it follows no link that leads out of it. It does not use gocloud.dev's
// driver for files, which never waits for the disk.
type folder string

const (
	// unfinished is the folder in which files are written, before they get their names.
	unfinished  = ".unfinished"
	draftSuffix = ".cortext"
	// abandoned is how long an unfinished file lies untouched before its writer counts as dead.
	abandoned = time.Hour
)

// isUnmade reports whether the folder is missing from one that is there. If both are, their disk probably is.
func (f folder) isUnmade() bool {
	_, err := os.Lstat(string(f))
	_, aboveErr := os.Stat(filepath.Dir(string(f)))
	return errors.Is(err, fs.ErrNotExist) && aboveErr == nil
}

// within opens the folder for fn. That it is missing does not count as an object being so.
func (f folder) within(fn func(*os.Root) error) error {
	root, err := os.OpenRoot(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		missing := string(f)
		if !f.isUnmade() {
			missing = filepath.Dir(missing)
		}
		return fmt.Errorf("there is no folder %s: is its disk connected?", missing)
	} else if err != nil {
		return err
	}
	defer root.Close()
	return fn(root)
}

// settle makes a change to a name outlast a loss of power.
func (f folder) settle(name string) {
	for name != "." {
		name = path.Dir(name)
		private.Settle(filepath.Join(string(f), name))
	}
}

func (f folder) put(ctx context.Context, name string, r io.Reader, replace bool) error {
	if f.isUnmade() {
		if err := os.MkdirAll(string(f), 0o700); err != nil {
			return err
		}
		private.Settle(filepath.Dir(string(f)))
	}
	return f.within(func(root *os.Root) error {
		if info, err := root.Lstat(name); err == nil && !info.Mode().IsRegular() {
			return errors.New("something other than a plain file has that name")
		} else if err == nil && !replace {
			return fs.ErrExist
		}
		if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		}
		draft := path.Join(unfinished, rand.Text()+draftSuffix)
		file, err := begin(root, draft)
		if err != nil {
			return err
		}
		defer sweep(root)
		defer func() { _ = root.Remove(draft) }()
		_, err = io.Copy(file, ctxio.Reader(ctx, r))
		if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
			return err
		}
		defer f.settle(name)
		if !replace {
			if root.Link(draft, name) == nil {
				return nil
			}
			if _, err := root.Lstat(name); err == nil { // else the file system has no links
				return fs.ErrExist
			}
		}
		return root.Rename(draft, name)
	})
}

// begin makes an unfinished file.
func begin(root *os.Root, draft string) (*os.File, error) {
	for {
		if err := root.Mkdir(unfinished, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		if info, err := root.Lstat(unfinished); err == nil && !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder: remove it", filepath.Join(root.Name(), unfinished))
		}
		if file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); !errors.Is(err, fs.ErrNotExist) { // else a writer has just finished
			return file, err
		}
	}
}

// sweep clears away the unfinished files of writers that were killed, and their folder unless a writer is at work there.
func sweep(root *os.Root) {
	if info, err := root.Lstat(unfinished); err != nil || !info.IsDir() {
		return
	}
	entries, _ := fs.ReadDir(root.FS(), unfinished)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && path.Ext(entry.Name()) == draftSuffix && time.Since(info.ModTime()) > abandoned {
			_ = root.Remove(path.Join(unfinished, entry.Name()))
		}
	}
	_ = root.Remove(unfinished)
}

func (f folder) get(_ context.Context, name string) (r io.ReadCloser, err error) {
	err = f.within(func(root *os.Root) error {
		// A pipe would block, and a folder or a link is no object.
		if info, err := root.Lstat(name); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
			return fs.ErrNotExist
		}
		r, err = root.Open(name)
		return err
	})
	return r, err
}

func (f folder) delete(_ context.Context, name string) error {
	return f.within(func(root *os.Root) error {
		err := root.Remove(name)
		if err == nil {
			f.settle(name)
		}
		return err
	})
}

func (f folder) list(ctx context.Context, prefix string) (names []string, err error) {
	if f.isUnmade() {
		return nil, fs.ErrNotExist
	}
	err = f.within(func(root *os.Root) error {
		sweep(root) // they may hold something that has been forgotten since
		return fs.WalkDir(root.FS(), path.Dir(prefix), func(name string, entry fs.DirEntry, err error) error {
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
	})
	return names, err
}

func (folder) close() error { return nil }
