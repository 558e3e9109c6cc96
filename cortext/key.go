package cortext

import (
	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store"
)

// A Key encrypts a store and what leaves it. It never prints its secret.
type Key = seal.Key

// GenerateKey returns a new random key, as text for a key file or [NewKey].
func GenerateKey() string { return seal.Generate() }

// NewKey takes a passphrase, or what [GenerateKey] gave. Space around it does not count.
// A passphrase is stretched when a store is opened, which takes 64 MB and a moment.
func NewKey(passphrase string) (*Key, error) { return seal.NewKey(passphrase) }

// ReadKey reads a file that holds what [NewKey] takes, or any bytes that are not text.
func ReadKey(path string) (*Key, error) { return seal.ReadKey(path) }

// CheckKey returns [ErrNoKey], [ErrWrongKey] or [ErrNotEncrypted] if a key, which may be
// nil, does not fit the store at path. Any key fits where there is no store. It changes nothing.
func CheckKey(path string, key *Key) error { return store.CheckKey(path, key) }
