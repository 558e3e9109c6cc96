package cortext

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/cortext/cortext/store"
)

func originalOfMemory(t *testing.T, e *Engine, id int64) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := e.Original(t.Context(), Filter{Scope: ScopeOf("/")}, id, &out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// large is an original of several chunks.
func large(word string) []byte { return bytes.Repeat([]byte(word), 2_500_000/len(word)) }

func TestOriginalIsKeptOnceAndErasedWithItsLastMemory(t *testing.T) {
	path, content := newPath(t), large("xylophone ")
	e := openAt(t, path, Options{})
	equip(e)
	for _, scope := range []string{"a", "b", "c"} {
		remember(t, e, Note{Media: swatch(9, 99, 199).Keeping(content, "image/x-raw"), Scope: ScopeOf(scope)})
	}
	if err := e.Original(t.Context(), Filter{Scope: ScopeOf("a")}, 2, io.Discard); !errors.Is(err, ErrNotFound) {
		t.Errorf("another scope's original: error %v", err)
	}
	var record store.Record
	err := e.store.View(t.Context(), func(tx *store.Tx) error {
		m, err := one(tx, Filter{Scope: ScopeOf("c")}.Selection(), 3)
		if err == nil {
			record, err = tx.Record(*m)
		}
		return err
	})
	if _, forgetErr := e.Forget(t.Context(), Filter{Scope: ScopeOf("/")}, 1, 2); errors.Join(err, forgetErr) != nil {
		t.Fatal(err, forgetErr)
	}
	traces := secret{traces: map[string][]byte{"original": content[:40], "hash": []byte(record.Media.SHA256), "vector": record.Percept.Code}}
	if disk := onDisk(t, path); !bytes.Equal(originalOfMemory(t, e, 3), content) || len(disk) > 3*len(content)/2 || len(traces.tracesIn(disk)) != 3 {
		t.Errorf("the files have %d bytes, and should hold the original once", len(disk))
	}
	if _, err := e.Forget(t.Context(), Filter{Scope: ScopeOf("c")}, 3); err != nil {
		t.Fatal(err)
	}
	if found := traces.tracesIn(onDisk(t, path)); found != nil {
		t.Errorf("the files still hold its %q", found)
	}
}

type bucket struct {
	objects map[string][]byte
	down    error
}

func (b *bucket) Put(_ context.Context, hash string, r io.Reader) (err error) {
	if err = b.down; err == nil {
		b.objects[hash], err = io.ReadAll(r)
	}
	return err
}

func (b *bucket) Get(_ context.Context, hash string) (io.ReadCloser, error) {
	if b.objects[hash] == nil {
		return nil, fs.ErrNotExist
	}
	return io.NopCloser(bytes.NewReader(b.objects[hash])), b.down
}

func (b *bucket) Delete(_ context.Context, hash string) error {
	if b.down == nil {
		delete(b.objects, hash)
	}
	return b.down
}

func TestOriginalsOutsideTheFile(t *testing.T) {
	path, content, b := newPath(t), large("zeppelin "), &bucket{objects: map[string][]byte{}}
	e := openAt(t, path, Options{Objects: b})
	equip(e)
	id := remember(t, e, Note{Media: swatch(1, 2, 3).Keeping(content, "image/x-raw")}).ID
	if !bytes.Equal(originalOfMemory(t, e, id), content) || bytes.Contains(onDisk(t, path), content[:40]) {
		t.Error("the original should come back, and not from the file")
	}
	if err := openAt(t, path, Options{}).Export(t.Context(), Filter{}, io.Discard); err == nil || !strings.Contains(err.Error(), "object store") {
		t.Errorf("export without the object store: error %v", err)
	}
	for _, object := range b.objects {
		object[7]++
	}
	if err := e.Original(t.Context(), Filter{}, id, io.Discard); !errors.Is(err, ErrDamaged) {
		t.Errorf("a changed original: error %v", err)
	}

	b.down = errors.New("the bucket is down")
	if r, err := e.Remember(t.Context(), Note{Media: swatch(4, 5, 6)}); !errors.Is(err, b.down) || r.ID != 0 {
		t.Errorf("remember: %+v, %v", r, err)
	}
	if _, err := e.Forget(t.Context(), Filter{}, id); !errors.Is(err, ErrNotErased) {
		t.Errorf("forget: error %v", err)
	}
	b.down = nil
	if remember(t, e, Note{Text: "The next write finishes it."}); len(b.objects) != 0 {
		t.Errorf("%d objects are left", len(b.objects))
	}
}

func TestMediaSurviveExportAndImport(t *testing.T) {
	from := openEquipped(t, Options{})
	rememberAll(t, from, []Note{
		{Media: swatch(250, 0, 0).Keeping(bytes.Repeat(large("q"), 11), "image/x-raw"), Text: "longer than a line of text may be"},
		{Media: swatch(0, 250, 0)},
		{Media: speech("One sentence.", "And another."), Text: "A caption", Overheard: true},
		{Media: speech("Only the words.").Keeping(nil, "")},
	})
	exported := exportOf(t, from)
	to := open(t, Options{}) // it needs no media model
	if n, err := to.Import(t.Context(), bytes.NewReader(exported), nil); err != nil || n.Added != 4 || !bytes.Equal(exportOf(t, to), exported) {
		t.Fatalf("import: %+v, %v; or it exports something else", n, err)
	}
	equip(to)
	if ids, _ := hitsOf(t, to, Query{Text: "green"}); !slices.Equal(ids, []int64{2}) {
		t.Errorf("found %v", ids)
	}

	lines := strings.Split(string(exported), "\n")
	for _, bad := range []string{
		strings.Replace(lines[1], `"payload":"iVBO`, `"payload":"iVBP`, 1),
		strings.Replace(lines[1], `"dimensions":64`, `"dimensions":128`, 1),
		strings.Replace(lines[1], `"modality":"image"`, `"modality":"text"`, 1),
		strings.Replace(lines[1], `"model":"pictures"`, `"model":"/some/path"`, 1),
		strings.Replace(lines[2], `And another.`, `And.`, 1),
	} {
		if n, err := open(t, Options{}).Import(t.Context(), strings.NewReader(bad), nil); err != nil || n.Refused != 1 {
			t.Errorf("import of %.300s: %+v, %v", bad, n, err)
		}
	}
}

func TestStoresThatShareAPlaceKeepTheirOwnOriginals(t *testing.T) {
	o, remote, path := Options{Objects: &bucket{objects: map[string][]byte{}}}, newDrive(), newAddress(t)
	first, synced := openEquipped(t, o), open(t, o)
	remember(t, first, Note{Media: swatch(1, 2, 3).Keeping([]byte("the original"), "image/x-raw")})
	restoreAt(t, path, backupOf(t, first, BackupOptions{}), RestoreOptions{Options: o})
	syncAll(t, remote, first, synced)
	for _, e := range []*Engine{openAt(t, path, o), synced, first} {
		if got := originalOfMemory(t, e, 1); string(got) != "the original" {
			t.Errorf("got %q", got)
		}
		if _, err := e.Forget(t.Context(), Filter{}, 1); err != nil {
			t.Fatal(err)
		}
	}
	if left := o.Objects.(*bucket).objects; len(left) > 0 {
		t.Errorf("left %q", left)
	}
}
