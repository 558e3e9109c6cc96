// Package keys keeps a server's credentials: the owner's token, keys that are
// confined to a scope, and the sessions that stand in for them in browsers.
//
// Each is a record named by the SHA-256 of its secret. Every check reads the
// records, so adding and revoking need no lock, and hold at once in every
// process. Start with [Local] or [Shared].
package keys

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/memory"
)

const (
	// Owner is the name that the token goes by.
	Owner = "owner"

	// prefix lets a scanner for leaked secrets tell one of ours.
	prefix       = "cortext_"
	maxNameRunes = 64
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
type ID string

// IDOf returns the ID of a secret. A secret is random and long, so it needs no slow hash.
func IDOf(secret string) ID {
	sum := sha256.Sum256([]byte(secret))
	return ID(hex.EncodeToString(sum[:]))
}

// NewSecret returns a secret of 130 random bits.
func NewSecret() string { return prefix + rand.Text() }

// A Ring holds the credentials of one store. It is safe for concurrent use.
type Ring struct {
	Folder
	keys, sessions Records
	shared         bool
}

// Local returns a ring whose keys are files in a folder, and whose sessions end with the process.
func Local(f Folder) *Ring { return &Ring{Folder: f, keys: files(f), sessions: new(transient)} }

// Shared returns a ring that is all in records, which other machines may share. The folder gets only the token's file.
func Shared(f Folder, records Records) *Ring {
	return &Ring{Folder: f, keys: records, sessions: records, shared: true}
}

// Find returns what a secret allows now, or [ErrUnknown].
func (r *Ring) Find(ctx context.Context, id ID) (Key, error) {
	switch record, err := r.keys.Get(ctx, keyKind, string(id)); {
	case err != nil:
		return Key{}, err
	case record != "":
		return r.keyOf(string(id), record)
	}
	// Hashes are compared, so the time that this takes says nothing of the token.
	if token, err := r.keys.Get(ctx, tokenKind, ""); err != nil || token == "" || ID(token) != id {
		return Key{}, cmp.Or(err, ErrUnknown)
	}
	return Key{Name: Owner, Scope: memory.ScopeOf(memory.Root)}, nil
}

func (r *Ring) keyOf(id, record string) (k Key, err error) {
	switch {
	case json.Unmarshal([]byte(record), &k) == nil && k.validate() == nil:
		return k, nil
	case r.shared:
		return Key{}, fmt.Errorf("the row %s of the table credentials is damaged: delete it", id)
	}
	return Key{}, fmt.Errorf("%s is damaged: delete it", files(r.Folder).path(keyKind, id))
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
func (r *Ring) Add(ctx context.Context, k Key) (secret string, err error) {
	if err := k.validate(); err != nil {
		return "", err
	}
	all, err := r.List(ctx)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(all, func(other Key) bool { return other.Name == k.Name }) {
		return "", fmt.Errorf("there is a key named %q already", k.Name)
	}
	return add(ctx, r.keys, keyKind, k)
}

// add stores a value under the ID of a new secret, which it returns.
func add(ctx context.Context, to Records, kind string, value any) (secret string, err error) {
	record, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	secret = NewSecret()
	return secret, to.Add(ctx, kind, string(IDOf(secret)), string(record))
}

// List returns the keys, the oldest first.
func (r *Ring) List(ctx context.Context) (all []Key, err error) {
	err = r.each(ctx, func(k Key, _ string) { all = append(all, k) })
	slices.SortFunc(all, func(a, b Key) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name)) })
	return all, err
}

// Revoke removes the key with a name, whatever is wrong with the others. The name [Owner] is the token's.
func (r *Ring) Revoke(ctx context.Context, name string) error {
	if name == Owner {
		if found, err := r.keys.Remove(ctx, tokenKind, ""); !found {
			return cmp.Or(err, errors.New("there is no token"))
		}
		return nil
	}
	found := false
	var failed error
	unread := r.each(ctx, func(k Key, id string) {
		if k.Name == name {
			_, err := r.keys.Remove(ctx, keyKind, id)
			found, failed = true, errors.Join(failed, err)
		}
	})
	switch {
	case found:
		return failed
	case unread != nil:
		return fmt.Errorf("found no key named %q: %w", name, unread)
	}
	return fmt.Errorf("there is no key named %q", name)
}

// each calls fn on every key that can be read, and says why others cannot.
func (r *Ring) each(ctx context.Context, fn func(k Key, id string)) error {
	records, err := r.keys.All(ctx, keyKind)
	for id, record := range records {
		if k, damage := r.keyOf(id, record); damage == nil {
			fn(k, id)
		} else {
			err = errors.Join(err, damage)
		}
	}
	return err
}
