package cortext

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store"
)

// A Spool is the folder beside a store in which captured notes wait to be
// stored, a file each. Adding one needs no lock, no model and no sound store, so
// a caller that is short of time adds first and then tries [Engine.Drain].
// Forgetting covers the notes that wait.
type Spool struct {
	dir string
	key *Key
}

const spoolSuffix = "-spool"

// SpoolOf returns the spool of the store at path. It creates nothing.
func SpoolOf(path string) Spool {
	if path == InMemory {
		return Spool{}
	}
	path, err := addr.Local(path)
	if err != nil {
		return Spool{}
	}
	return Spool{dir: addr.Resolved(path) + spoolSuffix}
}

// WithKey returns the spool of an encrypted store, whose notes are sealed.
func (s Spool) WithKey(key *Key) Spool { return Spool{s.dir, key} }

// Dir returns the folder, which need not exist.
func (s Spool) Dir() string { return s.dir }

// Len returns the number of notes that wait.
func (s Spool) Len() (int, error) {
	names, err := s.names()
	return len(names), err
}

// Add leaves a note to be stored as Captured, with the present time unless it
// has one. Its private parts and secrets never reach the disk. It survives a
// crash, but Add does not wait for the disk. A full spool refuses it, as does
// one whose key does not fit the store.
func (s Spool) Add(n Note) error {
	if s.dir == "" {
		return memory.Invalid("a store with no file has no spool")
	}
	if n.Media != nil || n.Replaces != 0 {
		return memory.Invalid("a note with media, or one that replaces another, cannot be spooled")
	}
	now := time.Now()
	n.Captured, n.Time = true, cmp.Or(n.Time, now)
	d := newDraft(n, new(Receipt))
	if err := d.admit(); err != nil || d.receipt.Private {
		return err
	}
	n.Text, n.Key, n.Source, n.Speaker, n.Session = d.Text, d.Key, d.Source, d.Speaker, d.Session
	n.Kind, n.Tags, n.Meta, n.Time = d.Kind, d.Tags, d.Meta, d.Time
	data, err := json.Marshal(n)
	if err != nil {
		return err
	}
	if len(data) > maxSpooledBytes {
		return memory.Invalid("the note has %d bytes, and the spool's limit is %d", len(data), maxSpooledBytes)
	}
	switch count, err := s.Len(); {
	case err != nil:
		return err
	case count >= MaxSpooled:
		return fmt.Errorf("the spool is full, with %d notes", count)
	}
	// Names sort in the order of adding.
	return s.write(filepath.Join(s.dir, fmt.Sprintf("%020d-%08x.json", now.UnixNano(), rand.Uint32())), data)
}

// write checks the key again afterwards. [Rekey] looks for notes once it has
// begun, so either it finds this one, or this finds that it has begun.
func (s Spool) write(path string, note []byte) error {
	if err := s.checkKey(); err != nil {
		return err
	}
	data, err := s.key.SealBytes(note)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	if err := s.checkKey(); err != nil {
		return errors.Join(err, unlessGone(os.Remove(path)))
	}
	return nil
}

func (s Spool) checkKey() error {
	path := strings.TrimSuffix(s.dir, spoolSuffix)
	if store.IsRekeying(path) {
		return errors.New("the store's key is being changed")
	}
	if err := store.CheckKey(path, s.key); err != nil {
		return fmt.Errorf("the store: %w", err)
	}
	return nil
}

func (s Spool) names() ([]fs.DirEntry, error) {
	if s.dir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return !e.Type().IsRegular() || !strings.HasSuffix(e.Name(), ".json")
	}), err
}

// locked runs fn on the spool's files, the oldest first, while nobody else may
// store or remove any. Else a note could be read, forgotten and then stored.
func (s Spool) locked(ctx context.Context, fn func([]fs.DirEntry) error) error {
	entries, err := s.names()
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return fn(nil)
	}
	lock := flock.New(filepath.Join(s.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return fmt.Errorf("lock the spool: %w", err)
	}
	defer lock.Close()
	if entries, err = s.names(); err != nil {
		return err
	}
	return fn(entries)
}

// A spooled note is one that has been read from its file.
type spooled struct {
	Note
	path string
}

var errTorn = errors.New("a spooled note was cut short by a crash or a full disk, or has another key, and is lost")

// read returns nil for a file that is gone or still being written. One that has
// stayed unreadable it removes, and returns errTorn.
func (s Spool) read(entry fs.DirEntry) (*spooled, error) {
	const longestWrite = time.Minute
	n := &spooled{path: filepath.Join(s.dir, entry.Name())}
	data, err := os.ReadFile(n.path)
	if err != nil {
		return nil, unlessGone(err)
	}
	if seal.IsSealed(data) { // a plain one may be from before the store was made
		data, _ = s.key.OpenBytes(data) // which leaves no JSON if it fails
	}
	if json.Unmarshal(data, &n.Note) == nil {
		return n, nil
	}
	if info, err := entry.Info(); err != nil || time.Since(info.ModTime()).Abs() < longestWrite {
		return nil, unlessGone(err)
	}
	return nil, cmp.Or(n.remove(), errTorn)
}

func (n *spooled) remove() error { return unlessGone(os.Remove(n.path)) }

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
