package storetest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"testing"

	"github.com/cortext/cortext/cortext"
)

// Objects tests a place for originals, alone and under a new store at an address.
func Objects(t *testing.T, objects cortext.Objects, address string) {
	sum := sha256.Sum256(attachment)
	hash := hex.EncodeToString(sum[:])
	for range 2 { // either may be repeated after a crash
		succeed(t, objects.Put(t.Context(), hash, bytes.NewReader(attachment)))
	}
	if got, err := read(t.Context(), objects, hash); err != nil || !bytes.Equal(got, attachment) {
		t.Fatalf("got %d bytes back, error %v", len(got), err)
	}
	for range 2 {
		succeed(t, objects.Delete(t.Context(), hash))
	}

	unsure := &unsureObjects{Objects: objects}
	e := open(t, address, cortext.Options{Objects: unsure})
	for _, scopes := range [][2]string{{"a", "a"}, {"a", "b"}} {
		id := attach(t, e, scopes[0])
		unsure.failing = true
		if _, err := e.Forget(t.Context(), in("/"), id); !errors.Is(err, cortext.ErrNotErased) {
			t.Errorf("forgetting while deletions fail: %v", err)
		}
		unsure.failing = false
		id = attach(t, e, scopes[1])
		if err := e.Original(t.Context(), in("/"), id, io.Discard); err != nil {
			t.Errorf("an original that is kept again in %s: %v", scopes[1], err)
		}
		must(e.Forget(t.Context(), in("/"), id))(t)
	}

	first := attach(t, e, "first")
	must(read(t.Context(), objects, hash))(t)
	must(e.Forget(t.Context(), in("first"), first))(t)
	originals(t, e)
	if _, err := read(t.Context(), objects, hash); err == nil {
		t.Error("the original outlived its memories")
	}
}

// unsureObjects can lose the reply to a deletion that has happened.
type unsureObjects struct {
	cortext.Objects
	failing bool
}

func (o *unsureObjects) Delete(ctx context.Context, hash string) error {
	if err := o.Objects.Delete(ctx, hash); err != nil || !o.failing {
		return err
	}
	return errors.New("no reply")
}

func read(ctx context.Context, objects cortext.Objects, hash string) ([]byte, error) {
	r, err := objects.Get(ctx, hash)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
