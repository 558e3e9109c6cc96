package store

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/seal"
)

// An original that an encrypted store keeps outside has a random key of its own, in its
// row. So rekeying need not touch it, and erasing the row makes every copy of it unreadable.

// sealedObjects keeps one original under its key, by a name that tells nothing of its content.
type sealedObjects struct {
	Objects
	key *seal.Key
	// plainToo is for a plain store, where an interrupted sealOutside may have left the original as it was.
	plainToo bool
}

func (o sealedObjects) name(hash string) string { return o.key.Name(seal.Salt{}, hash) }

func (o sealedObjects) Put(ctx context.Context, hash string, r io.Reader) error {
	sealed, err := o.key.SealReader(r)
	if err != nil {
		return err
	}
	return o.Objects.Put(ctx, o.name(hash), sealed)
}

func (o sealedObjects) Get(ctx context.Context, hash string) (io.ReadCloser, error) {
	sealed, err := o.Objects.Get(ctx, o.name(hash))
	if err != nil {
		return nil, err
	}
	r, err := o.key.Open(sealed)
	if err != nil {
		return nil, errors.Join(asDamage(err), sealed.Close())
	}
	return openedObject{r, sealed}, nil
}

func (o sealedObjects) Delete(ctx context.Context, hash string) error {
	if o.plainToo {
		if err := o.Objects.Delete(ctx, hash); err != nil {
			return err
		}
	}
	return o.Objects.Delete(ctx, o.name(hash))
}

type openedObject struct {
	content io.Reader
	io.Closer
}

func (o openedObject) Read(p []byte) (int, error) {
	n, err := o.content.Read(p)
	return n, asDamage(err)
}

// asDamage keeps a changed object from being blamed on the user's key.
func asDamage(err error) error {
	if errors.Is(err, seal.ErrDamaged) || errors.Is(err, seal.ErrWrongKey) || errors.Is(err, seal.ErrNotSealed) {
		return fmt.Errorf("%w: an encrypted original is changed or cut short", memory.ErrDamaged)
	}
	return err
}

func (s *database) isEncrypted() bool {
	f, isFile := s.backend.(*file)
	return isFile && f.key != nil
}

// sealOutside seals the plain originals that lie outside a store that is about to be encrypted.
// Each is put, then noted, then deleted, so it can be interrupted and done again.
func (s *Store) sealOutside(ctx context.Context) error {
	var payloads []payload
	var own Objects
	err := s.connected(ctx, func(tx *Tx) (err error) {
		if err := tx.sweepOutside(); err != nil {
			return err
		}
		if payloads, err = collect(tx, scanPayload, "SELECT "+payloadColumns+" FROM payloads WHERE outside"); len(payloads) > 0 {
			own, err = tx.ownObjects()
		}
		return err
	})
	for i := 0; err == nil && i < len(payloads); i++ {
		if err = s.sealPayload(ctx, own, payloads[i]); err != nil {
			err = fmt.Errorf("encrypt the original %.12s: %w", payloads[i].hash, err)
		}
	}
	return err
}

func (s *Store) sealPayload(ctx context.Context, own Objects, p payload) error {
	if p.secret == "" {
		p.secret = seal.Generate()
		key, err := seal.NewKey(p.secret)
		if err != nil {
			return err
		}
		plain, err := own.Get(ctx, p.hash)
		if err != nil {
			return err
		}
		sealed := sealedObjects{Objects: own, key: key}
		if err := errors.Join(sealed.Put(ctx, p.hash, plain), plain.Close()); err != nil {
			return err
		}
		err = s.Update(ctx, func(tx *Tx) error { return tx.exec("UPDATE payloads SET secret = ? WHERE hash = ?", p.secret, p.hash) })
		if err != nil {
			return err
		}
	}
	return own.Delete(ctx, p.hash)
}
