package cortext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
)

func backupOf(t testing.TB, e *Engine, o BackupOptions) []byte {
	t.Helper()
	var out bytes.Buffer
	if _, err := e.Backup(t.Context(), &out, o); err != nil {
		t.Fatalf("backup: %v", err)
	}
	return out.Bytes()
}

func restoreAt(t *testing.T, path string, backup []byte, o RestoreOptions) Restored {
	t.Helper()
	report, err := Restore(t.Context(), path, bytes.NewReader(backup), o)
	if err != nil {
		t.Fatalf("restore: %v", err)
	}
	return report
}

// linesOf reads a plain backup as zstd's own tool would.
func linesOf(t testing.TB, backup []byte) string {
	t.Helper()
	text, err := zstd.DecodeTo(nil, backup)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// packed returns a backup with a right checksum, whatever its lines are.
func packed(text string) []byte {
	var out bytes.Buffer
	_ = checksummed(&out, func(w io.Writer) error {
		_, err := w.Write(zstd.EncodeTo(nil, []byte(text)))
		return err
	})
	return out.Bytes()
}

// backedUpOf is all that a backup of a store holds, but for its header.
func backedUpOf(t *testing.T, e *Engine) string {
	t.Helper()
	_, rest, _ := strings.Cut(linesOf(t, backupOf(t, e, BackupOptions{})), "\n")
	return rest
}

// furnish gives a store some of everything that a backup carries.
func furnish(t *testing.T, e *Engine) {
	t.Helper()
	ctx, d := t.Context(), newDice(1)
	equip(e)
	rememberAll(t, e, []Note{
		{Text: "The vet appointment is on July 12 at 9am."},
		{Text: "Correction: the vet appointment was moved to July 14 at 2pm."},
		{Text: "Bailey is allergic to bees."},
		{Text: "Bailey is allergic to bees!", Time: dawn},
		{Text: "The safe opens with zqkumquat.", Key: "safe"},
		{Text: d.prose(600)},
		{Media: swatch(250, 0, 0).Keeping(large("xylophone "), "image/x-raw"), Text: "A red wall"},
		{Media: swatch(250, 0, 0).Keeping(large("xylophone "), "image/x-raw"), Scope: ScopeOf("work")},
		{Media: speech("One sentence.", "And another."), Text: "A caption", Overheard: true},
	})
	for range 40 {
		_, _ = e.Remember(ctx, d.note(d.prose(8))) // some may not supersede their key's version
	}
	indexAll(t, e, documentOf("/notes/a", dawn, "Bins go out on Tuesday.", "The boiler is in the loft."))
	_, forgetErr := e.Forget(ctx, Filter{}, 5)
	err := errors.Join(forgetErr, e.Feedback(ctx, Filter{}, Useful, 3))
	for _, text := range []string{"Anna started at the violin school in Lyon.", "She plays there every Friday.", "Is Bailey allergic to anything?"} {
		_, processErr := e.Process(ctx, Signal{Note: Note{Text: text, Speaker: "Ben"}})
		err = errors.Join(err, processErr)
	}
	_, consolidateErr := e.Consolidate(ctx, Scope{}, time.Time{})
	if err := errors.Join(err, consolidateErr); err != nil {
		t.Fatal(err)
	}
}

func TestARestoredStoreIsTheSame(t *testing.T) {
	from, path := open(t, Options{sizes: tiny}), newAddress(t)
	furnish(t, from)
	backup, want := backupOf(t, from, BackupOptions{}), backedUpOf(t, from)
	for _, part := range []string{"original", "file", "loop", "tombstones", "edges", "links", "use", "family", "retrieved", "percept", "vectors", "unit"} {
		if !strings.Contains(want, `"`+part+`":`) {
			t.Errorf("the backup has no %s", part)
		}
	}
	t.Run("with no model", func(t *testing.T) {
		t.Setenv("CORTEXT_MODEL_CACHE_DIR", t.TempDir())
		report := restoreAt(t, path, backup, RestoreOptions{Options: Options{Offline: true}})
		if n := len(everything(t, from)); report.Memories != n || report.Backup.Memories != n || report.Backup.Originals != 2 {
			t.Errorf("got %+v for %d memories", report, n)
		}
	})
	to := openAt(t, path, Options{sizes: tiny})
	equip(to)
	same := func() {
		t.Helper()
		if got := backedUpOf(t, to); got != want || !bytes.Equal(exportOf(t, to), exportOf(t, from)) {
			t.Errorf("the restored store differs:\n%s", firstDifference(got, want))
		}
		for _, text := range []string{"when is the vet?", "red", "where is the boiler?", "Bailey's allergy"} {
			q := Query{Text: text, Time: dawn.AddDate(5, 0, 0), MinScore: new(0.0), Top: 1}
			if got, want := idsOnly(hitsOf(t, to, q)), idsOnly(hitsOf(t, from, q)); !slices.Equal(got, want) {
				t.Errorf("%q finds %v, want %v", text, got, want)
			}
		}
		got, gotErr := to.Topics(t.Context(), Filter{}, 0)
		want, wantErr := from.Topics(t.Context(), Filter{}, 0)
		for _, topics := range [][]Topic{got.Topics, want.Topics} { // each store breaks ties by its own salt
			slices.SortFunc(topics, func(a, b Topic) int { return strings.Compare(a.Name, b.Name) })
		}
		if err := errors.Join(gotErr, wantErr); err != nil || len(want.Topics) == 0 || !reflect.DeepEqual(got.Topics, want.Topics) {
			t.Errorf("the topics are %+v, want %+v, error %v", got, want, err)
		}
	}
	same()
	importInto(t, to, []byte(`{"uid":"0123456789abcdef0123456789abcdef","scope":"personal","key":"safe","time":"2026-01-01T00:00:00Z","text":"x"}`), Imported{Forgotten: 1})

	// Going back, under an engine that has the store open and cached, leaves the IDs as they were.
	remember(t, to, Note{Text: "Correction: the vet appointment was moved to July 20 at 5pm."})
	if _, err := to.Consolidate(t.Context(), Scope{}, time.Time{}); err != nil {
		t.Fatal(err)
	}
	if _, err := Restore(t.Context(), path, bytes.NewReader(backup), RestoreOptions{}); !errors.Is(err, ErrOccupied) {
		t.Errorf("without Force: error %v", err)
	}
	if report := restoreAt(t, path, backup, RestoreOptions{Force: true}); report.Dropped != 1 || report.Forgotten != 0 {
		t.Errorf("got %+v", report)
	}
	same()
}

func idsOnly(ids []int64, _ []Hit) []int64 { return ids }

func firstDifference(got, want string) string {
	wanted := strings.Split(want, "\n")
	for i, line := range strings.Split(got, "\n") {
		if line != wanted[min(i, len(wanted)-1)] {
			return fmt.Sprintf("got  %.900s\nwant %.900s", line, wanted[min(i, len(wanted)-1)])
		}
	}
	return "one is shorter, or only the exports differ"
}

// A stalled writer runs a function before it takes its first byte.
type stalled struct {
	bytes.Buffer
	meanwhile func()
}

func (w *stalled) Write(p []byte) (int, error) {
	w.meanwhile()
	return w.Buffer.Write(p)
}

func TestASlowDestinationDoesNotHoldUpErasing(t *testing.T) {
	e := openEquipped(t, Options{erasePatience: time.Second})
	rememberAll(t, e, []Note{{Text: "This stays."}, {Media: swatch(1, 2, 3).Keeping(large("zeppelin "), "image/x-raw")}})
	w := &stalled{meanwhile: sync.OnceFunc(func() {
		if _, err := e.Forget(t.Context(), Filter{}, 2); err != nil {
			t.Error(err)
		}
	})}
	if _, err := e.Backup(t.Context(), w, BackupOptions{}); err != nil {
		t.Fatal(err)
	}
	path := newAddress(t)
	if report := restoreAt(t, path, w.Bytes(), RestoreOptions{}); report.Memories != 1 || report.Forgotten != 1 {
		t.Errorf("got %+v, want the picture that lost its original left out", report)
	}
	requireSound(t, openAt(t, path, Options{}))
}

func TestABackupIsOfOneMoment(t *testing.T) {
	path := newAddress(t)
	writer := openAt(t, path, Options{erasePatience: time.Millisecond})
	notes := make([]Note, 3*pageOfRows)
	for i := range notes {
		notes[i] = version(fmt.Sprint("version ", i), i)
	}
	rememberAll(t, writer, notes)
	want := exportOf(t, writer)
	e := openAt(t, path, Options{Progress: func(_ string, done, _ int64) {
		remember(t, writer, version(fmt.Sprint("a later one, ", done), int(done)+1))
		if _, err := writer.Forget(t.Context(), Filter{}, 3*pageOfRows-done/pageOfRows); err != nil && !errors.Is(err, ErrNotErased) {
			t.Error(err)
		}
	}})
	restored := newAddress(t)
	restoreAt(t, restored, backupOf(t, e, BackupOptions{}), RestoreOptions{})
	if got := exportOf(t, openAt(t, restored, Options{})); !bytes.Equal(got, want) || bytes.Equal(exportOf(t, writer), want) {
		t.Error(firstDifference(string(got), string(want)))
	}
}

func smallBackup(t testing.TB, key *Key) []byte {
	e, err := Open(t.Context(), InMemory, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	equip(e)
	_, err = e.RememberAll(t.Context(), []Note{version("one", 1), version("two", 2), {Text: "three"}, {Media: swatch(1, 2, 3).Keeping([]byte("original"), "image/x-raw")}})
	if _, forgetErr := e.Forget(t.Context(), Filter{}, 3); err != nil || forgetErr != nil {
		t.Fatal(err, forgetErr)
	}
	return backupOf(t, e, BackupOptions{Key: key})
}

func newBackupKey(t *testing.T) *Key {
	key, err := NewKey(GenerateKey())
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestAnyDamageIsRefusedBeforeAStoreIsMade(t *testing.T) {
	for _, key := range []*Key{nil, newBackupKey(t)} {
		backup, path, d := smallBackup(t, key), newPath(t), newDice(2)
		refused := func(what string, bad []byte) {
			t.Helper()
			if _, err := Restore(t.Context(), path, bytes.NewReader(bad), RestoreOptions{BackupKey: key, Force: true}); !errors.Is(err, ErrBadBackup) {
				t.Fatalf("%s of %d bytes: error %v", what, len(backup), err)
			}
		}
		for i := range backup {
			refused(fmt.Sprint("the first ", i), backup[:i])
			flipped := slices.Clone(backup)
			flipped[i] ^= 1 << d.IntN(8)
			refused(fmt.Sprint("a bit of byte ", i), flipped)
		}
		refused("one more", append(slices.Clone(backup), 0))
		refused("two", slices.Concat(backup, backup))
		if left, _ := os.ReadDir(filepath.Dir(path)); len(left) > 0 {
			t.Errorf("left %v", left)
		}
		restoreAt(t, path, backup, RestoreOptions{BackupKey: key})
	}
}

func TestARightChecksumDoesNotExcuseWrongContent(t *testing.T) {
	text := linesOf(t, smallBackup(t, nil))
	for _, change := range [][3]string{
		{`"cortext_backup":1`, `"cortext_backup":2,"new":1`, "newer Cortext"},
		{`"memories":3`, `"memories":4`, "header says"},
		{`"scope":"/"`, `"scope":"work"`, "outside the backup's scope"},
		{`"dimensions":384`, `"dimensions":64`, "backup's model"},
		{`"data":"b`, `"data":"c`, "hash"},
		{`{"end":"whole"}` + "\n", "", "no end"},
		{`"bytes":8`, `"bytes":9`, "original is missing"},
		{`"text":"two"`, `"text":"twos"`, "cover the text"},
		{`"id":2`, `"id":1`, "out of order"},
		{`"old":"0`, `"old":"1`, "lacks an end"},
		{`[{"uid":"0`, `[{"uid":"`, "hexadecimal"},
	} {
		bad := packed(strings.Replace(text, change[0], change[1], 1))
		if _, err := VerifyBackup(t.Context(), bytes.NewReader(bad), nil); err == nil || !strings.Contains(err.Error(), change[2]) {
			t.Errorf("with %s: error %v, want %q", change[1], err, change[2])
		}
	}
}

// FuzzRestore gets past the checksum. Whatever verifies must restore, into a store that is sound.
func FuzzRestore(f *testing.F) {
	f.Add(linesOf(f, smallBackup(f, nil)))
	f.Fuzz(func(t *testing.T, text string) {
		ctx := context.WithoutCancel(t.Context())
		v, err := verify(ctx, bytes.NewReader(packed(text)), nil, Spool{})
		if err != nil {
			return
		}
		defer v.close()
		e := openAt(t, InMemory, Options{})
		if _, err := v.restoreInto(ctx, e, RestoreOptions{Scope: v.Scope}); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAnEncryptedStoreHasOnlyEncryptedBackups(t *testing.T) {
	key, other := newBackupKey(t), newBackupKey(t)
	outside := &bucket{objects: map[string][]byte{}}
	e := openAt(t, newPath(t), Options{Key: key, Objects: outside})
	equip(e)
	remember(t, e, Note{Text: "zqkumquat", Media: swatch(1, 2, 3).Keeping(large("zeppelin "), "image/x-raw")})
	backup := backupOf(t, e, BackupOptions{})
	for want, key := range map[error]*Key{ErrNoKey: nil, ErrWrongKey: other, nil: key} {
		if _, err := VerifyBackup(t.Context(), bytes.NewReader(backup), key); !errors.Is(err, want) {
			t.Errorf("got error %v, want %v", err, want)
		}
	}
	path, elsewhere := newPath(t), &bucket{objects: map[string][]byte{}}
	o := RestoreOptions{Options: Options{Key: other, Objects: elsewhere}, BackupKey: key, Force: true}
	restoreAt(t, path, backup, o)
	restoreAt(t, path, backup, o)
	to := openAt(t, path, o.Options)
	if !bytes.Equal(exportOf(t, to), exportOf(t, e)) || bytes.Contains(onDisk(t, path), []byte("zqkumquat")) || len(elsewhere.objects) != 1 {
		t.Errorf("the store differs or is readable, or has %d objects", len(elsewhere.objects))
	}
	for _, object := range elsewhere.objects {
		if bytes.Contains(object, []byte("zeppelin")) {
			t.Error("the original is readable")
		}
	}
	// Neither a wrong key nor none is damage, which Force would set aside.
	for want, wrong := range map[error]*Key{ErrNoKey: nil, ErrWrongKey: key} {
		o.Key = wrong
		if _, err := Restore(t.Context(), path, bytes.NewReader(backup), o); !errors.Is(err, want) {
			t.Errorf("got error %v, want %v", err, want)
		}
	}
}
