package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/cortext/cortext/internal/memory"
)

// Objects keeps the originals of pictures and recordings, each under its SHA-256
// in hexadecimal. Put and Delete are called by one writer of the store at a time.
type Objects interface {
	// Put stores all that r holds, and returns once that is durable.
	Put(ctx context.Context, hash string, r io.Reader) error
	// Get opens what Put stored.
	Get(ctx context.Context, hash string) (io.ReadCloser, error)
	// Delete removes it. An object that is not there is no error.
	Delete(ctx context.Context, hash string) error
}

// KeepOutside has new originals kept in objects, and no longer in the file. It must precede any other call.
func (s *Store) KeepOutside(objects Objects) { s.outside = objects }

var errOutside = errors.New("its original lies in an object store, and the store was opened without that")

// objects returns the place of the originals that lie outside the file, or inside.
func (s *Store) objects(outside bool, inside chunks) (Objects, error) {
	switch {
	case !outside:
		return inside, nil
	case s.outside == nil:
		return nil, errOutside
	}
	return s.outside, nil
}

// Keep stores an original, unless the store has it. It refuses one that does not match its hash.
func (tx *Tx) Keep(hash string, r io.Reader) error {
	outside := tx.store.outside != nil
	if isNew, err := tx.changed("INSERT OR IGNORE INTO payloads VALUES (?, ?)", hash, outside); err != nil || !isNew {
		return err
	}
	objects, err := tx.store.objects(outside, chunks{tx: tx})
	if err != nil {
		return err
	}
	sum := sha256.New()
	if err := objects.Put(tx.ctx, hash, io.TeeReader(r, sum)); err != nil {
		return fmt.Errorf("keep the original: %w", err)
	}
	if hex.EncodeToString(sum.Sum(nil)) != hash {
		return cmp.Or(tx.discard(hash, outside), memory.Invalid("the file changed while it was being read"))
	}
	return nil
}

func (tx *Tx) discard(hash string, outside bool) error {
	objects, err := tx.store.objects(outside, chunks{tx: tx})
	if err != nil {
		return err
	}
	if err := objects.Delete(tx.ctx, hash); err != nil {
		return fmt.Errorf("delete an original: %w", err)
	}
	return tx.exec("DELETE FROM payloads WHERE hash = ?", hash)
}

// unused is true of a payload p that no memory has.
const unused = "NOT EXISTS (SELECT 1 FROM media WHERE payload = p.hash)"

// sweep discards the originals that no memory has, of those inside the file or
// outside. Those outside must wait until the deletion of their memories is
// committed, since a rollback would not bring them back.
func (tx *Tx) sweep(outside bool) error {
	hashes, err := collect(tx, column[string], "SELECT hash FROM payloads p WHERE outside = ? AND "+unused, outside)
	for i := 0; err == nil && i < len(hashes); i++ {
		err = tx.discard(hashes[i], outside)
	}
	return err
}

// Copy writes an original to w, and fails in the end if it does not match its hash.
// It holds no snapshot while it waits for w.
func (s *Store) Copy(ctx context.Context, w io.Writer, hash string) error {
	return s.copy(ctx, w, hash, func(fn func(*Tx) error) error { return s.connected(ctx, fn) })
}

func (s *Store) copy(ctx context.Context, w io.Writer, hash string, reading func(func(*Tx) error) error) error {
	var outside bool
	err := reading(func(tx *Tx) error { return tx.row("SELECT outside FROM payloads WHERE hash = ?", hash).Scan(&outside) })
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("its original: %w", memory.ErrNotFound)
	} else if err != nil {
		return err
	}
	objects, err := s.objects(outside, chunks{reading: reading})
	if err != nil {
		return err
	}
	r, err := objects.Get(ctx, hash)
	if err != nil {
		return fmt.Errorf("read the original: %w", err)
	}
	defer r.Close()
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(sum, w), r); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != hash {
		return fmt.Errorf("%w: the original %.12s does not match its hash", memory.ErrDamaged, hash)
	}
	return nil
}
