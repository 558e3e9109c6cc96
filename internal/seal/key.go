// Package seal holds the key of a store, and encrypts whole objects with it.
//
// Start with [NewKey] or [ReadKey], then [Key.Seal] and [Key.Open].
package seal

import (
	"bytes"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

// Errors to test for with [errors.Is].
var (
	ErrNoKey     = errors.New("it is encrypted, and no key was given")
	ErrWrongKey  = errors.New("the key or passphrase is wrong")
	ErrNotSealed = errors.New("a key was given, but it is not encrypted")
	ErrDamaged   = errors.New("the encrypted data is damaged or cut short")
)

const (
	// secretSize is that of a random key and of every derived one, in bytes.
	secretSize = 32
	// maxKeySize bounds a key file or passphrase, in bytes.
	maxKeySize = 64 << 10

	// Argon2id's cost is the second choice of RFC 9106. It is part of the format.
	stretchPasses, stretchKiB, stretchLanes = 3, 64 << 10, 4
)

// A Salt makes what one key derives differ from use to use. It is not secret.
type Salt [16]byte

// NewSalt returns a random salt.
func NewSalt() (salt Salt) {
	_, _ = rand.Read(salt[:]) // never fails
	return salt
}

// A Key is a random key or a passphrase. It is safe for concurrent use, and
// never prints its secret. A passphrase is stretched once for each salt.
type Key struct {
	secret []byte
	random bool // the secret needs no stretching

	mu        sync.Mutex
	stretched map[Salt][]byte
	salt      *Salt // what Seal uses, once it is chosen
}

// Generate returns a new random key, as the text that [NewKey] takes.
func Generate() string {
	secret := make([]byte, secretSize)
	_, _ = rand.Read(secret) // never fails
	return hex.EncodeToString(secret)
}

// NewKey takes a passphrase, or 32 random bytes in hexadecimal or base64. Space
// around it, the kind of line ending and the way accents are composed do not count.
func NewKey(passphrase string) (*Key, error) { return parse([]byte(passphrase)) }

// ReadKey reads a file that holds what [NewKey] takes, in UTF-8 or, after a
// byte-order mark, UTF-16. If it is not text, every byte of it counts.
func ReadKey(path string) (*Key, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read the key file: %w", err)
	}
	defer f.Close()
	content, err := io.ReadAll(io.LimitReader(f, maxKeySize+1))
	if err != nil {
		return nil, fmt.Errorf("read the key file: %w", err)
	}
	key, err := parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}

func parse(content []byte) (*Key, error) {
	if len(content) > maxKeySize {
		return nil, fmt.Errorf("the key is longer than %d bytes", maxKeySize)
	}
	key := &Key{secret: tidy(content), stretched: map[Salt][]byte{}}
	if len(key.secret) == 0 {
		return nil, errors.New("the key is empty")
	}
	for _, decode := range []func(string) ([]byte, error){hex.DecodeString, base64.StdEncoding.DecodeString} {
		if raw, err := decode(string(key.secret)); err == nil && len(raw) == secretSize {
			key.secret, key.random = raw, true
			break
		}
	}
	return key, nil
}

// tidy undoes what editors and keyboards do to text, and leaves other bytes alone.
func tidy(content []byte) []byte {
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(content)
		if err == nil && !bytes.ContainsRune(text, utf8.RuneError) {
			content = text
		}
	}
	if !utf8.Valid(content) {
		return content
	}
	content = bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\ufeff")))
	return norm.NFC.Bytes(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
}

// Format keeps the secret out of logs.
func (*Key) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "(key)") }

// Derive returns 32 secret bytes that are the same wherever the key, the salt and the purpose are.
func (k *Key) Derive(salt Salt, purpose string) []byte {
	derived, err := hkdf.Key(sha256.New, k.stretch(salt), salt[:], "cortext "+purpose, secretSize)
	if err != nil {
		panic(err) // only for a length that HKDF cannot give
	}
	return derived
}

// Name returns a keyed hash of a name, in hexadecimal, which tells nothing without the key.
func (k *Key) Name(salt Salt, name string) string {
	return hex.EncodeToString(k.Derive(salt, "name "+name))
}

// stretch holds the lock while it works, so that callers neither repeat it nor add up its memory.
func (k *Key) stretch(salt Salt) []byte {
	if k.random {
		return k.secret
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.stretched[salt] == nil {
		k.stretched[salt] = argon2.IDKey(k.secret, salt[:], stretchPasses, stretchKiB, stretchLanes, secretSize)
	}
	return k.stretched[salt]
}

// Prefer makes [Key.Seal] use a salt unless it has one already, and returns the one that it
// uses. Objects that share a salt cost their reader one stretching of a passphrase in all.
func (k *Key) Prefer(salt Salt) Salt {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.salt == nil {
		k.salt = &salt
	}
	return *k.salt
}
