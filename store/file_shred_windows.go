package store

import (
	"io/fs"
	"os"
)

// shredAfter only unlinks, since Windows does that to no file that is open.
func shredAfter(_ string, unlink func() error) error { return unlink() }

// takeOwner leaves the file with the permissions of its folder.
func takeOwner(*os.File, fs.FileInfo) error { return nil }
