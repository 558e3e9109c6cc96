package seal

import (
	"bufio"
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"filippo.io/age"
)

// A sealed object is an age file (age-encryption.org/v1) with one stanza of our own: its
// body is the file key under AES-256-GCM, and its arguments are the salt and a checksum, which
// tells damage from a wrong key. age's own stanza would stretch a passphrase for every object.

// Magic is how every sealed object starts.
const Magic = "age-encryption.org/v1\n"

const stanzaType = "cortext"

// IsSealed reports whether an object is sealed, given at least len([Magic]) of its first bytes.
func IsSealed(start []byte) bool { return bytes.HasPrefix(start, []byte(Magic)) }

// Seal returns a writer that encrypts to w. The object is whole once that writer
// is closed, which leaves w open. A nil key writes plainly.
func (k *Key) Seal(w io.Writer) (io.WriteCloser, error) {
	if k == nil {
		return plainWriter{w}, nil
	}
	return age.Encrypt(w, wrapper{k})
}

// SealReader is [Key.Seal] for a consumer that reads. The key must not be nil.
func (k *Key) SealReader(content io.Reader) (io.Reader, error) {
	return age.EncryptReader(content, wrapper{k})
}

type plainWriter struct{ io.Writer }

func (plainWriter) Close() error { return nil }

// Open returns the content of what [Key.Seal] wrote. Every byte that it yields is authentic,
// and only a whole object ends in [io.EOF]; anything else is [ErrDamaged], or r's own error.
// A plain object is [ErrNotSealed]. A nil key reads one, and a sealed one is [ErrNoKey] to it.
func (k *Key) Open(r io.Reader) (io.Reader, error) {
	from := &source{Reader: r}
	buffered := bufio.NewReader(from)
	start, _ := buffered.Peek(len(Magic))
	switch {
	case from.failed != nil:
		return nil, from.failed
	case k == nil && IsSealed(start):
		return nil, ErrNoKey
	case k == nil:
		return buffered, nil
	case !bytes.HasPrefix([]byte(Magic), start):
		return nil, ErrNotSealed
	}
	content, err := age.Decrypt(buffered, wrapper{k})
	if err != nil {
		return nil, from.blame(err)
	}
	return opened{content, from}, nil
}

// OpenAt is [Key.Open] for reading at any place. The key must not be nil.
func (k *Key) OpenAt(r io.ReaderAt, size int64) (content io.ReaderAt, contentSize int64, err error) {
	return age.DecryptReaderAt(r, size, wrapper{k})
}

// SealBytes is [Key.Seal] for an object in memory.
func (k *Key) SealBytes(content []byte) ([]byte, error) {
	var object bytes.Buffer
	w, err := k.Seal(&object)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(content)
	err = errors.Join(err, w.Close())
	return object.Bytes(), err
}

// OpenBytes is [Key.Open] for an object in memory.
func (k *Key) OpenBytes(object []byte) ([]byte, error) {
	r, err := k.Open(bytes.NewReader(object))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return content, nil
}

// A source remembers its failure, so that a lost connection is not taken for damage.
type source struct {
	io.Reader
	failed error
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		s.failed = err
	}
	return n, err
}

// blame names the cause of an error of age's, whose own words may quote the object.
func (s *source) blame(err error) error {
	switch {
	case s.failed != nil:
		return s.failed
	case errors.Is(err, ErrWrongKey):
		return ErrWrongKey
	}
	return ErrDamaged
}

type opened struct {
	content io.Reader
	from    *source
}

func (o opened) Read(p []byte) (int, error) {
	n, err := o.content.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is an object cut short
		err = o.from.blame(err)
	}
	return n, err
}

// Cipher returns AES-256-GCM under a derived key. It draws a nonce for each message,
// which it puts first, and so takes none.
func (k *Key) Cipher(salt Salt, purpose string) (cipher.AEAD, error) {
	block, err := aes.NewCipher(k.Derive(salt, purpose))
	if err != nil {
		return nil, fmt.Errorf("make the cipher: %w", err)
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// A wrapper is the age recipient and identity of a key.
type wrapper struct{ key *Key }

func (w wrapper) Wrap(fileKey []byte) ([]*age.Stanza, error) {
	salt := w.key.Prefer(NewSalt())
	aead, err := w.key.Cipher(salt, "objects")
	if err != nil {
		return nil, err
	}
	wrapped := aead.Seal(nil, nil, fileKey, nil)
	return []*age.Stanza{{Type: stanzaType, Args: arguments(salt[:], wrapped), Body: wrapped}}, nil
}

func arguments(salt, wrapped []byte) []string {
	return []string{hex.EncodeToString(salt), fmt.Sprintf("%08x", crc32.ChecksumIEEE(slices.Concat(salt, wrapped)))}
}

func (w wrapper) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	if len(stanzas) != 1 || stanzas[0].Type != stanzaType || len(stanzas[0].Args) == 0 {
		return nil, ErrDamaged
	}
	salt, err := hex.DecodeString(stanzas[0].Args[0])
	if err != nil || len(salt) != len(Salt{}) || !slices.Equal(stanzas[0].Args, arguments(salt, stanzas[0].Body)) {
		return nil, ErrDamaged
	}
	aead, err := w.key.Cipher(Salt(salt), "objects")
	if err != nil {
		return nil, err
	}
	fileKey, err := aead.Open(nil, nil, stanzas[0].Body, nil)
	if err != nil {
		return nil, ErrWrongKey
	}
	w.key.Prefer(Salt(salt))
	return fileKey, nil
}
