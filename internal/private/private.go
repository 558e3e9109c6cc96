// Package private keeps small files that only their owner may read.
package private

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// Ensure returns the content of a file, and first makes it, with its folder, if it
// is not there. Processes that race all get the same. It refuses a file that others can read.
func Ensure(path string, content func() ([]byte, error)) ([]byte, error) {
	// Any failure is looked at again under the lock: Windows refuses a file that is being moved into place.
	if found, err := read(path); err == nil {
		return found, nil
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	if found, err := read(path); !errors.Is(err, fs.ErrNotExist) {
		return found, err
	}
	made, err := content()
	if err != nil {
		return nil, err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(made)); err != nil { // with mode 0600
		return nil, err
	}
	Settle(folder)
	return made, nil
}

// Create writes a new file, with its folder, so that it survives a loss of power. It refuses one that exists.
func Create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	Settle(filepath.Dir(path))
	return nil
}

// Replace renames a file over another, so that a loss of power does not undo that.
func Replace(from, to string) error {
	defer Settle(filepath.Dir(to))
	return atomic.ReplaceFile(from, to)
}

func read(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		return nil, fmt.Errorf("other users have access to %s: give it mode 0600", path)
	}
	return os.ReadFile(path)
}

// Remove deletes a file, so that a loss of power does not bring it back.
func Remove(path string) error {
	defer Settle(filepath.Dir(path))
	return os.Remove(path)
}

// Settle writes a folder's entries to disk, on systems that can.
func Settle(folder string) {
	if f, err := os.Open(folder); err == nil {
		_ = f.Sync()
		f.Close()
	}
}
