package bucket_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/bucket/buckettest"
)

func open(t *testing.T, place string) *bucket.Bucket {
	t.Helper()
	b, err := bucket.Open(t.Context(), place)
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// behaves checks the promises that every kind of bucket makes.
func behaves(t *testing.T, b *bucket.Bucket) {
	ctx := t.Context()
	holds := func(name string, want []byte) {
		t.Helper()
		r, err := b.Get(ctx, name)
		must(t, err)
		defer r.Close()
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s holds %d bytes %.20q, error %v; want %d bytes %.20q", name, len(got), got, err, len(want), want)
		}
	}
	lists := func(prefix string, want ...string) {
		t.Helper()
		if got, err := b.List(ctx, prefix); err != nil || !slices.Equal(got, want) {
			t.Errorf("List(%q) = %q, %v; want %q", prefix, got, err, want)
		}
	}
	for _, name := range []string{"a/b/c", "a-b", "a/d", "ab é", "empty"} {
		must(t, b.Put(ctx, name, strings.NewReader(name)))
	}
	must(t, b.Put(ctx, "empty", strings.NewReader("")))
	holds("empty", nil)
	lists("", "a-b", "a/b/c", "a/d", "ab é", "empty")
	lists("a", "a-b", "a/b/c", "a/d", "ab é")
	lists("a/", "a/b/c", "a/d")
	lists("a/b", "a/b/c")
	lists("none/")

	large, broken := make([]byte, 40<<20), errors.New("broken")
	_, _ = rand.NewChaCha8([32]byte{}).Read(large)
	for _, size := range []int{10, len(large)} {
		if err := b.Put(ctx, "a/d", io.MultiReader(bytes.NewReader(large[:size]), iotest.ErrReader(broken))); !errors.Is(err, broken) {
			t.Errorf("a reader that fails after %d bytes gave %v", size, err)
		}
		holds("a/d", []byte("a/d"))
	}
	must(t, b.Create(ctx, "large", bytes.NewReader(large)))
	holds("large", large)

	var winners atomic.Int32
	var racers sync.WaitGroup
	for i := range 8 {
		racers.Go(func() {
			if err := b.Create(ctx, "once", strings.NewReader(fmt.Sprint(i))); err == nil {
				winners.Add(1)
			} else if !errors.Is(err, fs.ErrExist) {
				t.Error(err)
			}
		})
	}
	if racers.Wait(); winners.Load() != 1 {
		t.Errorf("%d writers created one name", winners.Load())
	}

	must(t, b.Delete(ctx, "a/d"))
	must(t, b.Delete(ctx, "a/d"))
	if _, err := b.Get(ctx, "a/d"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a deleted object gave %v", err)
	}
	for _, name := range []string{"", ".", "../x", "/x", "x/", "a//b", "a/.x", `..\x`} {
		if b.Put(ctx, name, strings.NewReader("")) == nil {
			t.Errorf("took the name %q", name)
		}
	}
	lists("", "a-b", "a/b/c", "ab é", "empty", "large", "once")
}

func TestFolder(t *testing.T) {
	root := filepath.Join(t.TempDir(), "new")
	b := open(t, root)
	if _, err := b.List(t.Context(), ""); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a folder that is not made yet: error %v", err)
	}
	behaves(t, b)

	left, long := filepath.Join(root, ".unfinished", "1.cortext"), time.Now().Add(-2*time.Hour)
	must(t, errors.Join(os.MkdirAll(filepath.Dir(left), 0o700), os.WriteFile(left, nil, 0o600), os.Chtimes(left, long, long)))
	_, err := b.List(t.Context(), "a/")
	must(t, err)
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && (info.Mode().Perm()&0o077 != 0 || info.Name()[0] == '.') {
			t.Errorf("found %s with mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestAFolderSweepsOnlyItsOwnDrafts(t *testing.T) {
	root, long := t.TempDir(), time.Now().AddDate(0, 0, -2)
	novel := filepath.Join(root, ".unfinished", "novel.txt")
	must(t, errors.Join(os.Mkdir(filepath.Dir(novel), 0o700), os.WriteFile(novel, nil, 0o600), os.Chtimes(novel, long, long)))
	must(t, open(t, root).Put(t.Context(), "x", strings.NewReader("")))
	must(t, os.Remove(novel))
}

func TestAFolderOnAMissingDiskIsNeitherMadeNorEmpty(t *testing.T) {
	ctx, b := t.Context(), open(t, filepath.Join(t.TempDir(), "disk", "cortext"))
	putErr := b.Put(ctx, "x", strings.NewReader(""))
	_, getErr := b.Get(ctx, "x")
	_, listErr := b.List(ctx, "")
	for _, err := range []error{putErr, getErr, listErr, b.Delete(ctx, "x")} {
		if err == nil || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "disk: is its disk connected?") {
			t.Errorf("got error %v", err)
		}
	}
}

func TestAFolderFollowsNoLinkOutOfIt(t *testing.T) {
	ctx, home, long := t.Context(), t.TempDir(), time.Now().AddDate(0, 0, -2)
	will := filepath.Join(home, "will.cortext")
	must(t, errors.Join(os.WriteFile(will, []byte("mine"), 0o600), os.Chtimes(will, long, long)))
	for _, link := range [][2]string{{".unfinished", home}, {".unfinished", "nowhere"}, {"sync", home}} {
		root := t.TempDir()
		must(t, os.Symlink(link[1], filepath.Join(root, link[0])))
		b := open(t, root)
		names, _ := b.List(ctx, "sync/")
		if _, err := b.Get(ctx, "sync/will.cortext"); err == nil || len(names) > 0 || b.Put(ctx, "sync/will.cortext", strings.NewReader("")) == nil {
			t.Errorf("%v: read, listed or wrote through the link", link)
		}
		_ = b.Delete(ctx, "sync/will.cortext")
		if got, err := os.ReadFile(will); string(got) != "mine" {
			t.Fatalf("%v: the file outside holds %q, error %v", link, got, err)
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	buckettest.Credentials(t)
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	for place, want := range map[string]string{
		"":                                   "no folder",
		"s3://":                              "has the form",
		"s3://me:hush@b":                     "no credentials in it",
		"s3://b/x/../y":                      "a prefix",
		"s3://b?secret=hush":                 `the option "secret"`,
		"s3://b?endpoint=http://127.0.0.1:1": "set AWS_ACCESS_KEY_ID",
		"ftp://b":                            "s3://",
	} {
		if _, err := bucket.Open(t.Context(), place); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("Open(%q) gave %v; want %q", place, err, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for object, want := range map[string][2]string{
		"x":                         {".", "x"},
		"a/b/":                      {"a/b", ""},
		"s3://b":                    {"s3://b", ""},
		"s3://b/p/x?endpoint=h://y": {"s3://b/p/?endpoint=h://y", "x"},
	} {
		if place, name := bucket.Split(object); [2]string{place, name} != want {
			t.Errorf("Split(%q) = %q, %q; want %q", object, place, name, want)
		}
	}
}
