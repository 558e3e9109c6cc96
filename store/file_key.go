package store

import (
	"path/filepath"

	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store/vault"
)

// CheckKey returns [seal.ErrNoKey], [seal.ErrWrongKey] or [seal.ErrNotSealed] if a key,
// which may be nil, does not fit the file at path. Any key fits where there is no database.
func CheckKey(path string, key *seal.Key) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if real, err := filepath.EvalSymlinks(path); err == nil { // SQLite's VFS follows no link
		return vault.Check(real, key)
	}
	return nil
}
