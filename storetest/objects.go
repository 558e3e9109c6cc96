package storetest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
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

	e := open(t, address, cortext.Options{Objects: objects})
	first := attach(t, e, "first")
	must(read(t.Context(), objects, hash))(t)
	must(e.Forget(t.Context(), in("first"), first))(t)
	originals(t, e)
	if _, err := read(t.Context(), objects, hash); err == nil {
		t.Error("the original outlived its memories")
	}
}

func read(ctx context.Context, objects cortext.Objects, hash string) ([]byte, error) {
	r, err := objects.Get(ctx, hash)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
