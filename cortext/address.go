package cortext

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// DefaultPath returns cortext/memory.db in the user's data folder.
func DefaultPath() (string, error) {
	var folder string
	var err error
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		folder, err = os.UserConfigDir()
	} else if folder = os.Getenv("XDG_DATA_HOME"); !filepath.IsAbs(folder) {
		folder, err = os.UserHomeDir()
		folder = filepath.Join(folder, ".local", "share")
	}
	if err != nil {
		return "", fmt.Errorf("find the data folder: %w", err)
	}
	return filepath.Join(folder, "cortext", "memory.db"), nil
}

// IsURL reports whether the address of a store names a database server, and not a file.
func IsURL(address string) bool { return store.IsURL(address) }

// Redacted returns the address of a store without any password, fit to be shown.
func Redacted(address string) string { return store.Redacted(address) }

// LocalPath returns the path that this machine's files for a store, such as its
// [Spool], are named after: the store's own, or for a URL one in the user's data folder.
func LocalPath(address string) (string, error) {
	if !IsURL(address) {
		return address, checkAddress(address)
	}
	path, err := DefaultPath()
	return filepath.Join(filepath.Dir(path), fmt.Sprintf("remote-%.8x", sha256.Sum256([]byte(Redacted(address))))), err
}

// checkAddress refuses, without quoting it, a path that was meant for a database.
// It would make a file, perhaps with a password in its name.
func checkAddress(address string) error {
	if IsURL(address) {
		return nil
	}
	for _, sign := range []string{"postgres:/", "postgresql:/", "postgres//", "postgresql//", "password=", "dbname="} {
		if strings.Contains(strings.ToLower(filepath.ToSlash(address)), sign) {
			return memory.Invalid("the store's path looks like the address of a database, which must have the form postgres://USER@HOST/DATABASE")
		}
	}
	return nil
}
