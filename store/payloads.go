package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/seal"
)

// Objects keeps the originals of pictures and recordings, each as STORE/HASH. STORE stands for the
// store, and HASH is the SHA-256 in hexadecimal, or if the original is sealed, a random name of that form.
// No Put is called while a Delete runs.
type Objects interface {
	// Put stores all that r holds, and returns once that is durable. If r fails, it changes nothing.
	Put(ctx context.Context, name string, r io.Reader) error
	// Get opens what Put stored.
	Get(ctx context.Context, name string) (io.ReadCloser, error)
	// Delete removes it. An object that is not there is no error.
	Delete(ctx context.Context, name string) error
}

// KeepOutside has new originals kept in objects, and no longer in the file. It must precede any other call.
func (s *Store) KeepOutside(objects Objects) { s.outside = objects }

// objects returns the place of an original, outside the file or inside.
func (tx *Tx) objects(p payload, inside chunks) (Objects, error) {
	if !p.outside {
		return inside, nil
	}
	own, err := tx.ownObjects()
	if err != nil || p.secret == "" {
		return own, err
	}
	key, err := seal.NewKey(p.secret)
	return sealedObjects{own, key, !tx.isEncrypted()}, err
}

// A payload is a row of its table. Each shard has its own, but they share what lies outside.
type payload struct {
	hash, shard string
	outside     bool
	secret      string // the key of one that lies outside, if it is sealed
}

const (
	payloadColumns = "hash, shard, outside, secret"
	insertPayload  = "INSERT INTO payloads (" + payloadColumns + ") VALUES (?, ?, ?, ?)"
)

func (p payload) values() []any { return []any{p.hash, p.shard, p.outside, p.secret} }

func scanPayload(rows *sql.Rows) (p payload, err error) {
	err = rows.Scan(&p.hash, &p.shard, &p.outside, &p.secret)
	return p, err
}

func (s *database) newPayload(hash, shard string) payload {
	p := payload{hash: hash, shard: shard, outside: s.outside != nil}
	if p.outside && s.isEncrypted() {
		p.secret = seal.Generate()
	}
	return p
}

// Keep stores an original for a scope, unless the store has it. It refuses one that does not match its hash.
func (tx *Tx) Keep(scope, hash string, r io.Reader) error {
	p := tx.newPayload(hash, tx.shardOf(scope))
	isNew, err := tx.changed(insertPayload+" ON CONFLICT DO NOTHING", p.values()...)
	if err == nil && !isNew { // a sweep that was cut off may have deleted the object, and left its row
		err = tx.row("SELECT outside, secret FROM payloads p WHERE hash = ? AND shard = ? AND outside AND "+unused, hash, p.shard).Scan(&p.outside, &p.secret)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	objects, shared, err := tx.placeOf(p)
	if err != nil || shared {
		return err
	}
	content := verifying(r, hash)
	switch err := objects.Put(tx.ctx, hash, content); {
	case content.mismatch != nil: // any object outside is another writer's
		return cmp.Or(chunks{tx: tx, shard: p.shard}.Delete(tx.ctx, hash), tx.deletePayload(p), memory.Invalid("the file changed while it was being read"))
	case err != nil:
		return fmt.Errorf("keep the original: %w", err)
	}
	return nil
}

// A verifier reads an original, and fails instead of ending if that does not match its hash.
type verifier struct {
	r        io.Reader
	sum      hash.Hash
	want     string
	mismatch error
}

func verifying(r io.Reader, want string) *verifier {
	return &verifier{r: r, sum: sha256.New(), want: want}
}

func (v *verifier) Read(p []byte) (int, error) {
	n, err := v.r.Read(p)
	if v.sum.Write(p[:n]); errors.Is(err, io.EOF) && hex.EncodeToString(v.sum.Sum(nil)) != v.want {
		v.mismatch = fmt.Errorf("%w: the original %.12s does not match its hash", memory.ErrDamaged, v.want)
	}
	return n, cmp.Or(v.mismatch, err)
}

// placeOf returns where a payload lies, and whether a memory of another shard has the same object there.
func (tx *Tx) placeOf(p payload) (objects Objects, shared bool, err error) {
	if objects, err = tx.objects(p, chunks{tx: tx, shard: p.shard}); err == nil && p.outside {
		err = tx.row("SELECT EXISTS (SELECT 1 FROM payloads p WHERE hash = ? AND shard <> ? AND outside AND NOT "+unused+")", p.hash, p.shard).Scan(&shared)
	}
	return objects, shared, err
}

func (tx *Tx) discard(p payload) error {
	objects, shared, err := tx.placeOf(p)
	if err != nil {
		return err
	}
	if !shared {
		if err := objects.Delete(tx.ctx, p.hash); err != nil {
			return fmt.Errorf("delete an original: %w", err)
		}
	}
	return tx.deletePayload(p)
}

func (tx *Tx) deletePayload(p payload) error {
	return tx.exec("DELETE FROM payloads WHERE hash = ? AND shard = ?", p.hash, p.shard)
}

// unused is true of a payload p that no memory has.
const unused = "NOT EXISTS (SELECT 1 FROM media a WHERE a.payload = p.hash AND a.shard = p.shard)"

// sweep discards the originals that no memory has, of those inside the database or
// outside. Those outside must wait until the deletion of their memories is
// committed, since a rollback would not bring them back.
func (tx *Tx) sweep(outside bool) error {
	payloads, err := collect(tx, scanPayload, "SELECT "+payloadColumns+" FROM payloads p WHERE outside = ? AND "+tx.own("?")+" AND "+unused, outside, tx.shard)
	for i := 0; err == nil && i < len(payloads); i++ {
		err = tx.discard(payloads[i])
	}
	return err
}

// Copy writes an original to w, and fails in the end if it does not match its hash.
// It holds no snapshot while it waits for w.
func (s *Store) Copy(ctx context.Context, w io.Writer, hash string) error {
	return s.copy(ctx, w, hash, func(fn func(*Tx) error) error { return s.connected(ctx, fn) })
}

func (s *database) copy(ctx context.Context, w io.Writer, hash string, reading func(func(*Tx) error) error) error {
	var objects Objects
	err := reading(func(tx *Tx) error {
		var p payload
		err := tx.row("SELECT shard, outside, secret FROM payloads WHERE hash = ? AND "+tx.own("?")+" LIMIT 1", hash, tx.shard).Scan(&p.shard, &p.outside, &p.secret)
		if err == nil {
			objects, err = tx.objects(p, chunks{shard: p.shard, reading: reading})
		}
		return err
	})
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("its original: %w", memory.ErrNotFound)
	} else if err != nil {
		return err
	}
	r, err := objects.Get(ctx, hash)
	if err != nil {
		return fmt.Errorf("read the original: %w", err)
	}
	defer r.Close()
	_, err = io.Copy(w, verifying(r, hash))
	return err
}
