package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// workDir, inside the cache, holds an empty lock file for each name and a folder for each
	// file being made. A folder belongs to whoever holds its lock. Lock files are never removed,
	// since two processes could then lock different files of the same name.
	workDir    = ".work"
	lockSuffix = ".lock"
	// lockPoll is short beside making any file, and long enough to cost nothing.
	lockPoll = 20 * time.Millisecond
)

// Derive returns the path of the file called name in the cache, calling write to make it if it
// is not there. The name must therefore say everything that the content depends on. While one
// caller writes, others in any process wait for its result. The file appears whole and synced
// or not at all. A file that is there costs one stat. If the folder cannot be written to,
// the error is the operating system's and write has not been called.
func (c Cache) Derive(ctx context.Context, name string, write func(io.Writer) error) (string, error) {
	if !filepath.IsLocal(name) || name != filepath.Base(name) || strings.HasPrefix(name, ".") {
		return "", fmt.Errorf("%q is not a plain file name", name)
	}
	path, err := c.create(ctx, name, func(w io.Writer, _ string) error { return write(w) })
	if err != nil {
		return "", fmt.Errorf("make %s: %w", name, err)
	}
	return path, nil
}

// create is Derive with an empty scratch folder for write, on the same disk as the cache.
func (c Cache) create(ctx context.Context, name string, write func(w io.Writer, scratch string) error) (string, error) {
	if c.Dir == "" {
		return "", errors.New("the cache has no folder")
	}
	path := filepath.Join(c.Dir, name)
	if present(path) {
		return path, nil
	}
	work := filepath.Join(c.Dir, workDir, name)
	if err := os.MkdirAll(filepath.Dir(work), 0o755); err != nil {
		return "", err
	}
	sweep(filepath.Dir(work))

	lock := flock.New(work + lockSuffix)
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return "", err
	}
	defer lock.Close()
	defer os.RemoveAll(work) // before the lock goes; the next sweep takes what this cannot
	if present(path) {
		return path, nil
	}
	if err := publish(ctx, path, work, write); err != nil {
		return "", err
	}
	return path, nil
}

// publish writes a file in the folder work and moves it to path.
func publish(ctx context.Context, path, work string, write func(w io.Writer, scratch string) error) error {
	scratch := filepath.Join(work, "scratch")
	// The previous holder of the lock may have died while we waited.
	if err := os.RemoveAll(work); err != nil {
		return err
	}
	if err := os.MkdirAll(scratch, 0o755); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(work, "partial"))
	if err != nil {
		return err
	}
	defer file.Close()
	if err := write(contextWriter{ctx, file}, scratch); err != nil {
		return err
	}
	// Once path exists nobody may come here again to sweep, so the bulk goes first.
	// On Windows that fails while another program has a file open, which is no reason to lose the work.
	_ = os.RemoveAll(scratch)
	if err := file.Sync(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	// The folder is not synced: a rename lost to a power cut only means making the file again.
	return os.Rename(file.Name(), path)
}

// sweep removes the folders of processes that were killed, as far as it can.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		work := filepath.Join(dir, entry.Name())
		lock := flock.New(work + lockSuffix)
		if abandoned, _ := lock.TryLock(); abandoned {
			_ = os.RemoveAll(work)
			_ = lock.Close()
		}
	}
}

func present(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// A contextWriter lets a long conversion be cancelled.
type contextWriter struct {
	ctx context.Context
	w   io.Writer
}

func (c contextWriter) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}
