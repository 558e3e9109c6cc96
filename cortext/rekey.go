package cortext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cortext/cortext/internal/addr"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

var errSpooling = errors.New("notes keep arriving in the store's spool")

// Rekey takes the store at path from the key in o to another. Nil is none, so it also encrypts
// and decrypts. It writes every page anew to a copy, which replaces the file, and so after a
// crash the store is whole under one key or the other. It first stores what waits in the
// [Spool], and to encrypt a store that has originals in [Options.Objects], it needs those.
func Rekey(ctx context.Context, path string, o Options, to *Key) error {
	if o.ReadOnly {
		return memory.Invalid("a store cannot be rekeyed read-only")
	}
	spool := SpoolOf(path)
	// A note under the old key would be unreadable afterwards, or stay plain.
	drained := func() error {
		count, err := spool.Len()
		if count > 0 {
			return errSpooling
		}
		return err
	}
	r := store.Rekeying{From: o.Key, To: to, Outside: o.Objects, Patience: cmp.Or(o.erasePatience, store.RekeyPatience), Ready: drained}
	for attempts := 3; ; attempts-- {
		err := store.Rekey(ctx, path, r)
		if errors.Is(err, errSpooling) && attempts > 0 {
			if err = drainAt(ctx, path, o); err == nil {
				continue
			}
		}
		if err != nil {
			err = fmt.Errorf("rewrite %s: %w", addr.Redacted(path), err)
		}
		return err
	}
}

func drainAt(ctx context.Context, path string, o Options) error {
	e, err := Open(ctx, path, o)
	if err != nil {
		return err
	}
	_, err = e.Drain(ctx, time.Time{})
	return errors.Join(err, e.Close())
}
