//go:build heavy

// Package sync tests and times syncing through real folders and a real S3 server.
package sync

import (
	"bytes"
	"compress/gzip"
	"io"
	"path/filepath"
	"testing"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/bucket/buckettest"
	"github.com/cortext/cortext/cortext"
)

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func device(t testing.TB) *cortext.Engine {
	e := must(cortext.Open(t.Context(), filepath.Join(t.TempDir(), "memory.db"), cortext.Options{}))(t)
	t.Cleanup(func() { e.Close() })
	return e
}

func sync(t testing.TB, e *cortext.Engine, remote *bucket.Bucket) cortext.Synced {
	t.Helper()
	return must(e.Sync(t.Context(), remote, cortext.SyncOptions{}))(t)
}

// contents returns all that the packs of a remote hold.
func contents(t *testing.T, remote *bucket.Bucket) (all []byte) {
	for _, name := range must(remote.List(t.Context(), ""))(t) {
		r := must(remote.Get(t.Context(), name))(t)
		all = append(all, must(io.ReadAll(must(gzip.NewReader(r))(t)))(t)...)
		r.Close()
	}
	return all
}

func TestDevicesShareABucket(t *testing.T) {
	ctx := t.Context()
	remote := must(bucket.Open(ctx, buckettest.S3(t)("family/cortext")))(t)
	defer remote.Close()
	laptop, phone, tablet := device(t), device(t), device(t)
	const moved = "The vet appointment moved to July 14 at 2pm."
	const cutShort = "sync/000000000009-aaaaaaaaaaaaaaaaaaaaaaaaaa.pack"
	must(laptop.RememberAll(ctx, []cortext.Note{{Text: "The vet appointment is on July 12 at 9am."}, {Text: "The safe opens with zqcode."}}))(t)
	must(phone.Remember(ctx, cortext.Note{Text: moved}))(t)
	sync(t, laptop, remote)
	if err := remote.Put(ctx, cutShort, bytes.NewReader([]byte{0x1f, 0x8b, 8})); err != nil {
		t.Fatal(err)
	}
	if s := sync(t, phone, remote); s.Received != 2 || len(s.Edges) != 1 || s.Waiting != 1 {
		t.Errorf("the phone's first sync: %+v", s)
	}
	if err := remote.Delete(ctx, cutShort); err != nil || !bytes.Contains(contents(t, remote), []byte("zqcode")) {
		t.Fatalf("the secret is not in the bucket; error %v", err)
	}

	secret := must(phone.Recall(ctx, cortext.Query{Text: "what opens the safe?"}))(t).Hits[0]
	must(phone.Forget(ctx, cortext.Filter{}, secret.ID))(t)
	if sync(t, phone, remote); bytes.Contains(contents(t, remote), []byte("zqcode")) {
		t.Error("the bucket keeps what was forgotten")
	}
	for _, e := range []*cortext.Engine{laptop, tablet} {
		sync(t, e, remote)
		var export bytes.Buffer
		err := e.Export(ctx, cortext.Filter{}, &export)
		hits := must(e.Recall(ctx, cortext.Query{Text: "when is the vet appointment?"}))(t).Hits
		if err != nil || len(hits) != 2 || hits[0].Text != moved || hits[1].SupersededBy == 0 || bytes.Contains(export.Bytes(), []byte("zqcode")) {
			t.Errorf("error %v, hits %+v, memories %s", err, hits, &export)
		}
	}
}
