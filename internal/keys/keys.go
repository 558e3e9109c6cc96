// Package keys keeps a server's credentials in one private folder: the owner's
// token, and keys that are confined to a scope.
//
// A key is a file named by the SHA-256 of its secret, which is kept nowhere.
// Every check reads the folder, so adding and revoking need no lock, and hold at
// once in every process. Start with [Folder].
package keys

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/private"
)

const (
	// Owner is the name that the token goes by.
	Owner = "owner"

	// prefix lets a scanner for leaked secrets tell one of ours.
	prefix        = "cortext_"
	keySuffix     = ".key"
	maxNameRunes  = 64
	minTokenBytes = 20
)

// ErrUnknown means that a secret is neither the token nor a key.
var ErrUnknown = errors.New("the key is wrong, or has been revoked")

// A Key says what the holder of a secret may do.
type Key struct {
	Name string `json:"name"`
	// Scope confines it to a scope and those below it.
	Scope    memory.Scope `json:"scope"`
	ReadOnly bool         `json:"read_only"`
	// Companion marks a read-only key for the companion view, and Asker is whom "I" means there.
	Companion bool      `json:"companion"`
	Asker     string    `json:"asker,omitempty"`
	Created   time.Time `json:"created,omitzero"`
}

// An ID stands for a secret, and does not give it away.
type ID [sha256.Size]byte

// IDOf returns the ID of a secret. A secret is random and long, so it needs no slow hash.
func IDOf(secret string) ID { return sha256.Sum256([]byte(secret)) }

// NewSecret returns a secret of 130 random bits.
func NewSecret() string { return prefix + rand.Text() }

// A Folder holds the credentials of one store.
type Folder string

// Beside returns the folder that goes with the store at path.
func Beside(path string) Folder { return Folder(path + "-server") }

// TokenFile returns the path of the owner's token.
func (f Folder) TokenFile() string { return filepath.Join(string(f), "token") }

func (f Folder) keyFile(id ID) string {
	return filepath.Join(string(f), hex.EncodeToString(id[:])+keySuffix)
}

// MakeToken makes the owner's token unless there is one, and returns it.
func (f Folder) MakeToken() (string, error) {
	content, err := private.Ensure(f.TokenFile(), func() ([]byte, error) { return []byte(NewSecret() + "\n"), nil })
	if err != nil {
		return "", fmt.Errorf("the token: %w", err)
	}
	return f.tokenIn(content)
}

func (f Folder) tokenIn(content []byte) (string, error) {
	token := bytes.TrimSpace(content)
	if len(token) < minTokenBytes {
		return "", fmt.Errorf("the token in %s is shorter than %d characters: delete the file to get a new one", f.TokenFile(), minTokenBytes)
	}
	return string(token), nil
}

// Find returns what a secret allows now, or [ErrUnknown].
func (f Folder) Find(id ID) (Key, error) {
	if content, err := os.ReadFile(f.TokenFile()); err == nil {
		// Hashes are compared, so the time that this takes says nothing of the token.
		if token, err := f.tokenIn(content); err == nil && IDOf(token) == id {
			return Key{Name: Owner, Scope: memory.ScopeOf(memory.Root)}, nil
		}
	}
	return read(f.keyFile(id))
}

func read(path string) (k Key, err error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Key{}, ErrUnknown
	} else if err != nil {
		return Key{}, err
	}
	if json.Unmarshal(content, &k) != nil || k.validate() != nil {
		return Key{}, fmt.Errorf("%s is damaged: delete it", path)
	}
	return k, nil
}

func (k Key) validate() error {
	switch {
	case strings.TrimSpace(k.Name) == "" || utf8.RuneCountInString(k.Name) > maxNameRunes ||
		!utf8.ValidString(k.Name) || strings.ContainsFunc(k.Name, unicode.IsControl):
		return fmt.Errorf("a key's name must be 1 to %d characters, on one line", maxNameRunes)
	case k.Name == Owner:
		return fmt.Errorf("the name %q is the token's", Owner)
	case k.Scope.IsZero():
		return errors.New("a key needs a scope")
	case k.Companion && !k.ReadOnly:
		return errors.New("a companion's key must be read-only")
	}
	return k.Scope.Validate()
}

// Add stores a key and returns its secret, which cannot be had again.
func (f Folder) Add(k Key) (secret string, err error) {
	if err := k.validate(); err != nil {
		return "", err
	}
	all, err := f.List()
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(all, func(other Key) bool { return other.Name == k.Name }) {
		return "", fmt.Errorf("there is a key named %q already", k.Name)
	}
	secret = NewSecret()
	_, err = private.Ensure(f.keyFile(IDOf(secret)), func() ([]byte, error) { return json.Marshal(k) })
	return secret, err
}

// List returns the keys, the oldest first.
func (f Folder) List() (all []Key, err error) {
	err = f.each(func(k Key, _ string) { all = append(all, k) })
	slices.SortFunc(all, func(a, b Key) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name)) })
	return all, err
}

// Revoke removes the key with a name, whatever is wrong with the others.
func (f Folder) Revoke(name string) error {
	if name == Owner {
		return fmt.Errorf("%s is the token, and no key: delete %s to revoke it", Owner, f.TokenFile())
	}
	found := false
	var failed error
	unread := f.each(func(k Key, path string) {
		if k.Name == name {
			found, failed = true, errors.Join(failed, private.Remove(path))
		}
	})
	if !found {
		return errors.Join(fmt.Errorf("there is no key named %q", name), unread)
	}
	return failed
}

// each calls fn on every key that can be read, and says why others cannot.
func (f Folder) each(fn func(k Key, path string)) error {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if path := filepath.Join(string(f), entry.Name()); strings.HasSuffix(path, keySuffix) {
			if k, readErr := read(path); readErr == nil {
				fn(k, path)
			} else if !errors.Is(readErr, ErrUnknown) { // which means revoked meanwhile
				err = errors.Join(err, readErr)
			}
		}
	}
	return err
}
