package cortext

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/seal"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/vault"
)

// keyNumber returns the same key in every process, and none for 0.
func keyNumber(n int) *Key {
	if n == 0 {
		return nil
	}
	key, _ := NewKey(fmt.Sprintf("%064x", n))
	return key
}

// filePath is a file even when the other tests run on another database.
func filePath(t *testing.T) string { return filepath.Join(t.TempDir(), "memory.db") }

// beside returns the content of every file in the folder of a store that is closed.
func beside(t *testing.T, path string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(filepath.Dir(path), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(name)
		files[strings.TrimPrefix(name, path)] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func closeEngine(t *testing.T, e *Engine) {
	t.Helper()
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
}

func rekey(t *testing.T, path string, o Options, to *Key) {
	t.Helper()
	if err := Rekey(t.Context(), path, o, to); err != nil {
		t.Fatal(err)
	}
}

// deciphered returns what the holder of the key can read in an encrypted file, free pages included.
func deciphered(t *testing.T, file []byte, key *Key) (plain []byte) {
	t.Helper()
	const pageSize, saltAt, prefix = 4096, 12, 36
	aead, err := key.Cipher(seal.Salt(file[saltAt:]), "pages")
	for at := 0; err == nil && at < len(file); at += pageSize {
		plain, err = aead.Open(plain, nil, file[max(at, prefix):at+pageSize], binary.BigEndian.AppendUint64(nil, uint64(at)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return plain
}

func TestAnEncryptedStoreShowsNothingAndForgetsForGood(t *testing.T) {
	path, key, d := filePath(t), keyNumber(1), newDice(1)
	e := openAt(t, path, Options{Key: key, sizes: tiny})
	equip(e)
	var secrets []*secret
	for range 40 {
		secrets = append(secrets, newSecret(d))
	}
	keep(t, e, secrets...)
	remember(t, e, Note{Media: swatch(9, 99, 199).Keeping(large("xylophone "), "image/x-raw")})
	spoolAll(t, e, Note{Text: "A xylophone waits."})
	disk := fmt.Append(onDisk(t, path), spoolFiles(t, e))
	for _, s := range append(secrets, &secret{traces: map[string][]byte{"original or note": []byte("xylophone"), "schema": []byte("CREATE")}}) {
		if found := s.tracesIn(disk); found != nil {
			t.Fatalf("the files show a %q", found)
		}
	}
	if d := drain(t, e, time.Time{}); d.Count != 1 || d.Warning != "" {
		t.Errorf("draining gave %+v", d)
	}

	kept, doomed := secrets[0], secrets[1]
	if _, err := e.Forget(t.Context(), Filter{Scope: ScopeOf("/")}, doomed.id); err != nil {
		t.Fatal(err)
	}
	if log, err := os.Stat(path + vault.LogSuffix); err != nil || log.Size() > 3*4096 { // the page that says "erased"
		t.Errorf("the log is %+v, error %v", log, err)
	}
	closeEngine(t, e)
	plain := deciphered(t, []byte(beside(t, path)[""]), key)
	if kept.tracesIn(plain) == nil || doomed.tracesIn(plain) != nil {
		t.Errorf("with the key, the kept shows %q and the forgotten %q", kept.tracesIn(plain), doomed.tracesIn(plain))
	}
}

func TestAKeyThatDoesNotFitChangesNothing(t *testing.T) {
	for _, c := range []struct {
		own, given int
		want       error
	}{{1, 0, ErrNoKey}, {1, 2, ErrWrongKey}, {0, 1, ErrNotEncrypted}} {
		path, given := filePath(t), keyNumber(c.given)
		e := openAt(t, path, Options{Key: keyNumber(c.own)})
		remember(t, e, Note{Text: "Bailey is allergic to bees."})
		closeEngine(t, e)
		before := beside(t, path)
		_, writing := Open(t.Context(), path, Options{Key: given})
		_, reading := Open(t.Context(), path, Options{Key: given, ReadOnly: true})
		spooling := SpoolOf(path).WithKey(given).Add(Note{Text: "Bailey has a vet."})
		for i, err := range []error{writing, reading, spooling, CheckKey(path, given), Rekey(t.Context(), path, Options{Key: given}, keyNumber(3))} {
			if !errors.Is(err, c.want) {
				t.Errorf("call %d: got %v, want %v", i, err, c.want)
			}
		}
		if !maps.Equal(beside(t, path), before) {
			t.Errorf("%v: the files changed", c.want)
		}
	}
	_, err := Open(t.Context(), "postgres://ada:horse@localhost/memory", Options{Key: keyNumber(1)})
	requireRefusal(t, err, "only a store in a file")
}

func TestAReaderOfAnEncryptedStoreSeesWrites(t *testing.T) {
	path := filePath(t)
	writer := openAt(t, path, Options{Key: keyNumber(1)})
	reader := openAt(t, path, Options{Key: keyNumber(1), ReadOnly: true})
	remember(t, writer, Note{Text: "Bailey is allergic to bees."})
	if found, err := reader.Recall(t.Context(), Query{Text: "What is Bailey allergic to?"}); err != nil || len(found.Hits) != 1 {
		t.Errorf("found %+v, error %v", found, err)
	}
}

func TestAChangedPageIsDamage(t *testing.T) {
	path := filePath(t)
	e := openAt(t, path, Options{Key: keyNumber(1)})
	remember(t, e, Note{Text: "Bailey is allergic to bees."})
	closeEngine(t, e)
	sound := beside(t, path)[""]
	for at := 100; at < len(sound); at += 3 * 4099 {
		changed := []byte(sound)
		changed[at] ^= 1
		if err := os.WriteFile(path, changed, 0o600); err != nil {
			t.Fatal(err)
		}
		var problems []string
		e, err := Open(t.Context(), path, Options{Key: keyNumber(1)})
		if err == nil {
			problems, err = e.Check(t.Context())
			closeEngine(t, e)
		}
		if len(problems) == 0 && !errors.Is(err, ErrDamaged) {
			t.Errorf("byte %d: error %v", at, err)
		}
	}
}

func TestRekeyingKeepsEverything(t *testing.T) {
	path, b, content := filePath(t), &bucket{objects: map[string][]byte{}}, large("zeppelin ")
	o := Options{Objects: b, sizes: tiny}
	e := openAt(t, path, o)
	equip(e)
	hidden := newSecret(newDice(1))
	keep(t, e, hidden)
	pictures := []int64{remember(t, e, Note{Media: swatch(9, 99, 199).Keeping(content, "image/x-raw")}).ID}
	closeEngine(t, e)
	requireRefusal(t, Rekey(t.Context(), path, Options{}, keyNumber(1)), "object store")

	for step, to := range []*Key{keyNumber(1), keyNumber(2), nil, keyNumber(1)} {
		e = openAt(t, path, o)
		equip(e)
		pictures = append(pictures, remember(t, e, Note{Media: swatch(9, 99, 199).Keeping(fmt.Append(content, step), "image/x-raw")}).ID)
		before := exportOf(t, e)
		spoolAll(t, e, Note{Text: fmt.Sprint("Zeppelin ", step, " waits."), Scope: ScopeOf(fmt.Sprint(step))})
		closeEngine(t, e)

		rekey(t, path, o, to)
		if err := CheckKey(path, o.Key); err == nil {
			t.Fatalf("step %d: the old key still fits", step)
		}
		all := fmt.Appendf(nil, "%s %s", beside(t, path), b.objects)
		if shows := hidden.tracesIn(all) != nil || bytes.Contains(all, []byte("eppelin")); shows != (to == nil) {
			t.Errorf("step %d: the files show text: %t", step, shows)
		}
		if names := slices.Sorted(maps.Keys(beside(t, path))); !slices.Equal(names, []string{"", filepath.FromSlash("-spool/lock")}) || len(b.objects) != len(pictures) {
			t.Errorf("step %d: left %q and %d objects", step, names, len(b.objects))
		}
		o.Key = to
		e = openAt(t, path, o)
		requireSound(t, e)
		added, whole := bytes.CutPrefix(exportOf(t, e), before)
		if !whole || !bytes.Contains(added, fmt.Append(nil, "Zeppelin ", step)) || !bytes.Equal(originalOfMemory(t, e, pictures[0]), content) {
			t.Fatalf("step %d: something is lost", step)
		}
		closeEngine(t, e)
	}

	e = openAt(t, path, o)
	for name, object := range b.objects {
		if strings.HasSuffix(name, fmt.Sprintf("%x", sha256.Sum256(content))) {
			t.Error("an object's name tells its content")
		}
		b.objects[name] = object[:len(object)-1]
	}
	if err := e.Original(t.Context(), Filter{}, pictures[0], io.Discard); !errors.Is(err, ErrDamaged) {
		t.Errorf("an original that is cut short: %v", err)
	}
	if _, err := e.Forget(t.Context(), Filter{}, pictures...); err != nil || len(b.objects) != 0 {
		t.Errorf("forgetting left %d objects, error %v", len(b.objects), err)
	}
}

func TestTheLogOfAnEarlierPlainStoreIsNotReplayed(t *testing.T) {
	earlier, path := filePath(t), filePath(t)
	remember(t, openAt(t, earlier, Options{}), Note{Text: "A quokka."})
	log, err := os.ReadFile(earlier + "-wal")
	if err := errors.Join(err, os.WriteFile(path+"-wal", log, 0o600)); err != nil {
		t.Fatal(err)
	}
	closeEngine(t, openAt(t, path, Options{Key: keyNumber(1)}))
	rekey(t, path, Options{Key: keyNumber(1)}, nil)
	if all := everything(t, openAt(t, path, Options{})); len(all) > 0 {
		t.Errorf("found %v", all)
	}
}

func TestNothingGetsInUnderTheOldKeyDuringRekeying(t *testing.T) {
	path, opened := filePath(t), make(chan error, 1)
	closeEngine(t, openAt(t, path, Options{}))
	err := store.Rekey(t.Context(), path, store.Rekeying{To: keyNumber(1), Ready: func() error {
		go func() {
			_, err := Open(t.Context(), path, Options{})
			opened <- err
		}()
		requireRefusal(t, SpoolOf(path).Add(Note{Text: "A quokka."}), "key is being changed")
		return nil
	}})
	if late := <-opened; err != nil || !errors.Is(late, ErrNoKey) {
		t.Errorf("rekeying gave %v, and opening %v", err, late)
	}
}

func TestInterruptedEncryptingLeavesNoPlainOriginal(t *testing.T) {
	for _, finish := range []bool{true, false} {
		path, b := filePath(t), &undeletable{bucket: bucket{objects: map[string][]byte{}}, stuck: true}
		o := Options{Objects: b}
		e := openAt(t, path, o)
		equip(e)
		id := remember(t, e, Note{Media: swatch(9, 99, 199).Keeping([]byte("zeppelin"), "image/x-raw")}).ID
		closeEngine(t, e)
		requireRefusal(t, Rekey(t.Context(), path, o, keyNumber(1)), "stuck")
		if b.stuck = false; finish {
			rekey(t, path, o, keyNumber(1))
			o.Key = keyNumber(1)
		}
		e = openAt(t, path, o)
		if got := originalOfMemory(t, e, id); string(got) != "zeppelin" {
			t.Errorf("the original is %q", got)
		}
		if _, err := e.Forget(t.Context(), Filter{}, id); err != nil || len(b.objects) != 0 {
			t.Errorf("finished %t: forgetting left %q, error %v", finish, b.objects, err)
		}
	}
}

type undeletable struct {
	bucket
	stuck bool
}

func (b *undeletable) Delete(ctx context.Context, hash string) error {
	if b.stuck {
		return errors.New("stuck")
	}
	return b.bucket.Delete(ctx, hash)
}

func TestRekeyingWaitsForNobodyToHaveTheStoreOpen(t *testing.T) {
	path := filePath(t)
	for _, o := range []Options{{}, {ReadOnly: true}} {
		e := openAt(t, path, o)
		if err := Rekey(t.Context(), path, Options{erasePatience: time.Millisecond}, keyNumber(1)); !errors.Is(err, ErrInUse) {
			t.Errorf("read-only %t: %v", o.ReadOnly, err)
		}
		requireSound(t, e)
		closeEngine(t, e)
	}
	e := openAt(t, path, Options{})
	time.AfterFunc(100*time.Millisecond, func() { e.Close() })
	rekey(t, path, Options{}, keyNumber(1))
}
