package store

import (
	"context"
	"errors"
	"fmt"
	"io"
)

var errOutside = errors.New("its original lies in an object store, and the store was opened without that")

// ownObjects are those under one store's prefix. Without it, stores that share
// a place would share an original, and forgetting it in one would lose it for all.
type ownObjects struct {
	all    Objects
	prefix string
}

func (tx *Tx) ownObjects() (Objects, error) {
	if tx.outside == nil {
		return nil, errOutside
	}
	var salt []byte // outside a transaction, the state has not been read
	err := tx.row("SELECT salt FROM state").Scan(&salt)
	return ownObjects{tx.outside, fmt.Sprintf("%.8x/", saltedWith(salt, "\x00objects"))}, err
}

func (o ownObjects) Put(ctx context.Context, name string, r io.Reader) error {
	return o.all.Put(ctx, o.prefix+name, r)
}

func (o ownObjects) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	return o.all.Get(ctx, o.prefix+name)
}

func (o ownObjects) Delete(ctx context.Context, name string) error {
	return o.all.Delete(ctx, o.prefix+name)
}
