//go:build unix

package folder

import (
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// stat includes the time of the last change of any kind, which no program can set back.
func stat(name string) (state, error) {
	var s unix.Stat_t
	if err := unix.Lstat(name, &s); err != nil {
		return state{}, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return state{
		device: uint64(s.Dev), inode: s.Ino, size: s.Size, //nolint:unconvert // its type varies
		modified: time.Unix(s.Mtim.Unix()), changed: time.Unix(s.Ctim.Unix()),
	}, nil
}
