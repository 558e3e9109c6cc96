//go:build heavy

package backups

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/cortext/cortext/bucket/buckettest"
	"github.com/cortext/cortext/cortext"
)

func TestInS3(t *testing.T) {
	ctx, url := t.Context(), buckettest.S3(t)
	goesThereAndBack(t, func(path string) string { return url("by-hand/" + path) })
	keepsItsOwnNewest(t, url("scheduled"))

	// An original of several parts goes from one prefix, by way of a backup, to another.
	original := make([]byte, 40<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(original)
	from, err := cortext.Open(ctx, cortext.InMemory, cortext.Options{Objects: bucketAt(t, url("first"))})
	must(t, err)
	defer from.Close()
	_, err = from.Remember(ctx, cortext.Note{Media: cortext.Pixels(make([]byte, 3*64*64), 64, 64, 3).Keeping(original, "image/x-raw")})
	must(t, err)
	_, _, err = Write(ctx, from, url("large"), false, cortext.BackupOptions{})
	must(t, err)

	r, _, err := Open(ctx, url("large"), cortext.Scope{})
	must(t, err)
	second, path := bucketAt(t, url("second")), filepath.Join(t.TempDir(), "memory.db")
	_, err = cortext.Restore(ctx, path, r, cortext.RestoreOptions{Options: cortext.Options{Objects: second}})
	must(t, errors.Join(err, r.Close()))
	to, err := cortext.Open(ctx, path, cortext.Options{Objects: second})
	must(t, err)
	defer to.Close()
	var got bytes.Buffer
	must(t, to.Original(ctx, cortext.Filter{}, 1, &got))
	before, beforeErr := second.List(ctx, "")
	_, forgetErr := to.Forget(ctx, cortext.Filter{}, 1)
	after, afterErr := second.List(ctx, "")
	if must(t, errors.Join(beforeErr, forgetErr, afterErr)); !bytes.Equal(got.Bytes(), original) || len(before) != 1 || len(after) != 0 {
		t.Errorf("the original differs, or the bucket held %q and then %q", before, after)
	}
}
