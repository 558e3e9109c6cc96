//go:build unix

package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// shredAfter overwrites a file with zeros once unlink has taken its last name. It keeps
// its length: a process that opened it just before would take an empty one for a new store.
func shredAfter(path string, unlink func() error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := unlink(); err != nil {
		return err
	}
	info, err := f.Stat()
	if err == nil && info.Sys().(*syscall.Stat_t).Nlink == 0 { // a hard link is somebody's copy
		_, err = io.CopyN(f, zeros{}, info.Size())
		err = errors.Join(err, f.Sync())
	}
	if err != nil {
		return fmt.Errorf("the file is replaced, but its old bytes may still be on the disk: %w", err)
	}
	return nil
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

// takeOwner keeps a store its owner's when root rekeys it. Nobody else may give a file away.
func takeOwner(f *os.File, old fs.FileInfo) error {
	owner := old.Sys().(*syscall.Stat_t)
	if err := f.Chown(int(owner.Uid), int(owner.Gid)); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}
