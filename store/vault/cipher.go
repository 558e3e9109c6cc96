package vault

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/cortext/cortext/internal/seal"
)

const (
	pageSize = 4096
	// reserved bytes end each page. SQLite leaves them zero, which makes room for a nonce and a tag.
	reserved = 12 + 16
	usable   = pageSize - reserved

	// The prefix of a file is the magic, the salt, and a check that tells a wrong key from damage.
	magic       = "Cortext AES1"
	checkSize   = 8
	prefixSize  = 36
	sqliteMagic = "SQLite format 3\x00"
)

var (
	errForeign = errors.New("the file is no database")
	// errUnexpected refuses what a later SQLite might do, rather than lose or show a byte.
	errUnexpected = errors.New("the access does not fit the format")
)

// ciphers are derived from a key and the salt of one database.
type ciphers struct {
	prefix       []byte
	pages, log   cipher.AEAD
	frameHeaders cipher.Block
}

func newCiphers(key *seal.Key, salt seal.Salt) (*ciphers, error) {
	c := &ciphers{prefix: slices.Concat([]byte(magic), salt[:], key.Derive(salt, "check")[:checkSize])}
	var errs [3]error
	c.pages, errs[0] = key.Cipher(salt, "pages")
	c.log, errs[1] = key.Cipher(salt, "log")
	c.frameHeaders, errs[2] = aes.NewCipher(key.Derive(salt, "frame headers"))
	return c, errors.Join(errs[:]...)
}

// unlock returns the ciphers of the file with a prefix, or none if it is plain and the key is nil.
func unlock(prefix []byte, key *seal.Key) (*ciphers, error) {
	plain := bytes.HasPrefix(prefix, []byte(sqliteMagic))
	switch {
	case plain && key == nil:
		return nil, nil
	case plain:
		return nil, seal.ErrNotSealed
	case !bytes.HasPrefix(prefix, []byte(magic)):
		return nil, errForeign
	case key == nil:
		return nil, seal.ErrNoKey
	}
	salt := seal.Salt(prefix[len(magic):])
	c, err := newCiphers(key, salt)
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(c.prefix, prefix) {
		return nil, seal.ErrWrongKey
	}
	key.Prefer(salt) // so that what the store seals costs its readers no second stretching
	return c, nil
}

// A sealer turns a page into nonce, ciphertext and tag, which are as long, and back.
// The tag covers the page's offset, so a page is valid nowhere else.
type sealer struct {
	sealed [pageSize]byte // as it is on disk
	place  [8]byte
}

func (s *sealer) at(offset int64) []byte {
	return binary.BigEndian.AppendUint64(s.place[:0], uint64(offset))
}

// seal encrypts page[start:] to s.sealed[start:].
func (s *sealer) seal(aead cipher.AEAD, page []byte, start int, offset int64) error {
	if len(page) != pageSize || !isZero(page[usable:]) {
		return errUnexpected
	}
	aead.Seal(s.sealed[start:start], nil, page[start:usable], s.at(offset))
	return nil
}

// open is the reverse of seal.
func (s *sealer) open(aead cipher.AEAD, page []byte, start int, offset int64) error {
	clear(page[usable:])
	if _, err := aead.Open(page[start:start], nil, s.sealed[start:], s.at(offset)); err != nil {
		return seal.ErrDamaged
	}
	return nil
}

func isZero(p []byte) bool { return !slices.ContainsFunc(p, func(b byte) bool { return b != 0 }) }
