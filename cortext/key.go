package cortext

import (
	"github.com/cortext/cortext/internal/private"
	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store"
)

// A Key encrypts a store and what leaves it. It never prints its secret.
type Key = seal.Key

// Errors of encryption, to test for with [errors.Is]. Each leaves the store untouched.
var (
	// ErrNoKey means that something is encrypted, and [Options.Key] is nil.
	ErrNoKey = seal.ErrNoKey
	// ErrWrongKey means that something is encrypted with another key.
	ErrWrongKey = seal.ErrWrongKey
	// ErrNotEncrypted means that a key was given for something plain.
	ErrNotEncrypted = seal.ErrNotSealed
)

// GenerateKey returns a new random key, as text for a key file or [NewKey].
func GenerateKey() string { return seal.Generate() }

// NewKey takes a passphrase, or what [GenerateKey] gave. Space around it does not count.
// A passphrase is stretched when a store is opened, which takes 64 MB and a moment.
func NewKey(passphrase string) (*Key, error) { return seal.NewKey(passphrase) }

// ReadKey reads a file that holds what [NewKey] takes, or any bytes that are not text.
func ReadKey(path string) (*Key, error) { return seal.ReadKey(path) }

// MakeKeyFile writes a new random key to a file that only its owner can read. It never replaces one.
func MakeKeyFile(path string) error { return private.Create(path, []byte(GenerateKey()+"\n")) }

// CheckKey returns [ErrNoKey], [ErrWrongKey] or [ErrNotEncrypted] if a key, which may be
// nil, does not fit the store at path. Any key fits where there is no store. It changes nothing.
func CheckKey(path string, key *Key) error { return store.CheckKey(path, key) }
