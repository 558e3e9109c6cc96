package storetest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"testing"
	"testing/iotest"

	"github.com/cortext/cortext/cortext"
)

// Objects tests a place for originals, alone and under a new store at an address.
func Objects(t *testing.T, objects cortext.Objects, address string) {
	sum := sha256.Sum256(attachment)
	name := "0123456789abcdef/" + hex.EncodeToString(sum[:])
	for range 2 { // either may be repeated after a crash
		succeed(t, objects.Put(t.Context(), name, bytes.NewReader(attachment)))
	}
	if objects.Put(t.Context(), name, iotest.TimeoutReader(bytes.NewReader(attachment))) == nil {
		t.Error("Put succeeded, though its reader failed")
	}
	if got, err := read(t.Context(), objects, name); err != nil || !bytes.Equal(got, attachment) {
		t.Fatalf("got %d bytes back, error %v", len(got), err)
	}
	for range 2 {
		succeed(t, objects.Delete(t.Context(), name))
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
	must(read(t.Context(), objects, unsure.last))(t)
	must(e.Forget(t.Context(), in("first"), first))(t)
	originals(t, e)
	if _, err := read(t.Context(), objects, unsure.last); err == nil {
		t.Error("the original outlived its memories")
	}
}

// unsureObjects can lose the reply to a deletion that has happened.
type unsureObjects struct {
	cortext.Objects
	failing bool
	last    string // the name that was put last
}

func (o *unsureObjects) Put(ctx context.Context, name string, r io.Reader) error {
	o.last = name
	return o.Objects.Put(ctx, name, r)
}

func (o *unsureObjects) Delete(ctx context.Context, name string) error {
	if err := o.Objects.Delete(ctx, name); err != nil || !o.failing {
		return err
	}
	return errors.New("no reply")
}

func read(ctx context.Context, objects cortext.Objects, name string) ([]byte, error) {
	r, err := objects.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
