// Package addr reads the address of a store: the path of a file, or the URL of a
// database, which may hold a password.
package addr

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"github.com/cortext/cortext/internal/memory"
)

// Default returns cortext/memory.db in the user's data folder.
func Default() (string, error) {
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

// A scheme has at least two letters, unlike a drive on Windows.
var schemePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`) })

// IsURL reports whether the address of a store is a URL, and not the path of a file.
func IsURL(address string) bool { return schemePattern().MatchString(address) }

// Parse reads a URL. It also fails if a password seems to have spilt out of its place, and could be anywhere.
func Parse(address string) (*url.URL, bool) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, false
	}
	firstName, _, _ := strings.Cut(u.RawQuery, "=")
	return u, u.Fragment == "" && !strings.Contains(u.Path+firstName, "@")
}

// Redacted returns the address of a store without any password, fit to be shown.
func Redacted(address string) string {
	if !IsURL(address) {
		return address
	}
	u, ok := Parse(address)
	if !ok {
		return schemePattern().FindString(address) + "..."
	}
	if u.User != nil {
		u.User = url.User(u.User.Username())
	}
	query := u.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return strings.Contains(strings.ToLower(name), "password") })
	u.RawQuery = query.Encode()
	return u.String()
}

// Local returns the path that this machine's files for a store, such as its
// spool, are named after: the store's own, or for a URL one in the user's data folder.
func Local(address string) (string, error) {
	if !IsURL(address) {
		return address, Check(address)
	}
	path, err := Default()
	return filepath.Join(filepath.Dir(path), fmt.Sprintf("remote-%.8x", sha256.Sum256([]byte(Redacted(address))))), err
}

// Resolved returns the absolute path of the file itself, beside which lie its log and its spool, as far as that can be had.
func Resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}

// Check refuses, without quoting it, a path that was meant for a database.
// It would make a file, perhaps with a password in its name. It also refuses one that would make a folder named ~.
func Check(address string) error {
	if IsURL(address) {
		return nil
	}
	if strings.HasPrefix(filepath.ToSlash(address), "~/") {
		return memory.Invalid("the store's path starts with ~, which only a shell expands: give the home folder in full")
	}
	for _, sign := range []string{"postgres:/", "postgresql:/", "postgres//", "postgresql//", "password=", "dbname="} {
		if strings.Contains(strings.ToLower(filepath.ToSlash(address)), sign) {
			return memory.Invalid("the store's path looks like the address of a database, which must have the form postgres://USER@HOST/DATABASE")
		}
	}
	return nil
}
