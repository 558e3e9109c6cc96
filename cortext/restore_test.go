package cortext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/store"
)

func forgetIn(t *testing.T, e *Engine, ids ...int64) {
	t.Helper()
	if _, err := e.Forget(t.Context(), Filter{Scope: ScopeOf("/")}, ids...); err != nil {
		t.Fatal(err)
	}
}

// If nothing but forgetting has happened since a backup, restoring it changes nothing, not even an edge.
func TestWhatWasForgottenStaysForgotten(t *testing.T) {
	for seed := range 6 {
		d, path := newDice(seed), newAddress(t)
		e := openAt(t, path, Options{sizes: tiny})
		for i := range 50 {
			n := d.note(d.coin())
			n.Replaces = oneIn(d, 2, int64(d.IntN(i+1)))
			_, _ = e.Remember(t.Context(), n) // many may not replace what they name
			if all := everything(t, e); i == 25 {
				forgetIn(t, e, all[d.IntN(len(all))].ID)
			}
		}
		backup, all := backupOf(t, e, BackupOptions{}), everything(t, e)
		var doomed []int64
		for _, i := range d.Perm(len(all))[:len(all)/3] {
			doomed = append(doomed, all[i].ID)
		}
		forgetIn(t, e, doomed...)
		want := exportOf(t, e)
		report := restoreAt(t, path, backup, RestoreOptions{Force: true, Options: Options{sizes: tiny}})
		if got := exportOf(t, e); !bytes.Equal(got, want) || report.Forgotten != len(doomed) || report.Dropped != 0 {
			t.Errorf("seed %d: %+v\n%s", seed, report, firstDifference(string(got), string(want)))
		}
	}
}

func TestARestoreLeavesNoByteOfWhatItLeavesOut(t *testing.T) {
	path := newPath(t)
	e := openAt(t, path, Options{})
	equip(e)
	rememberAll(t, e, []Note{
		{Text: "This stays."},
		{Text: "zqsecret", Key: "zqkey", Speaker: "zqspeaker", Media: swatch(1, 2, 3).Keeping([]byte("zqoriginal"), "image/x-raw")},
	})
	indexAll(t, e, documentOf("/a", dawn, "A first part.", "The zqpassword is in this line."))
	backup := backupOf(t, e, BackupOptions{})

	// The passage is forgotten under another UID than it has in the backup.
	edited := documentOf("/a", dawn, "A first part.", "The zqpassword is in this line.\nOne more line.")
	edited.Stamp.Version = "2"
	indexAll(t, e, edited)
	forgetIn(t, e, 2, 5)
	remember(t, e, Note{Text: "zqlater"})
	if report := restoreAt(t, path, backup, RestoreOptions{Force: true}); report.Memories != 2 || report.Forgotten != 2 || report.Dropped != 1 {
		t.Errorf("got %+v", report)
	}
	for _, word := range []string{"zqsecret", "zqkey", "zqspeaker", "zqoriginal", "zqpassword", "zqlater"} {
		if bytes.Contains(onDisk(t, path), []byte(word)) {
			t.Errorf("%s is on the disk", word)
		}
	}
}

func TestGoingBackAndForthLosesNothing(t *testing.T) {
	path := newAddress(t)
	e := openAt(t, path, Options{})
	rememberAll(t, e, []Note{version("one", 1), version("two", 2)})
	forgetIn(t, e, 1)
	older := backupOf(t, e, BackupOptions{})
	remember(t, e, version("three", 3)) // under a key that has a tombstone
	newer := backupOf(t, e, BackupOptions{})
	for i, want := range []string{"two", "three"} {
		restoreAt(t, path, [][]byte{older, newer}[i], RestoreOptions{Force: true})
		if got := currentTexts(t, e); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if all := everything(t, e); all[0].ID != 4 || all[1].ID != 2 {
		t.Errorf("got %+v: an ID that was given up must not be used again", all)
	}
}

func TestWhatWasOnlyEvictedComesBack(t *testing.T) {
	path := newAddress(t)
	e := openAt(t, path, Options{Capacity: 1})
	hear := func(text string) Packet {
		p, err := e.Process(t.Context(), Signal{Note: Note{Text: text}})
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	hear("Anna started at the violin school in Lyon.")
	backup := backupOf(t, e, BackupOptions{})
	if hear("The boiler was serviced in March by Mr Okafor."); len(everything(t, e)) != 1 || everything(t, e)[0].ID != 2 {
		t.Fatal("nothing was evicted")
	}
	if report := restoreAt(t, path, backup, RestoreOptions{Force: true}); report.Memories != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestRestoringAScopeTouchesNoOther(t *testing.T) {
	exportIn := func(e *Engine, scopes ...string) string {
		var out strings.Builder
		for _, scope := range scopes {
			if err := e.Export(t.Context(), Filter{Scope: ScopeOf(scope)}, &out); err != nil {
				t.Fatal(err)
			}
		}
		return out.String()
	}
	path, work, d := newAddress(t), ScopeOf("work"), newDice(3)
	e := openAt(t, path, Options{sizes: tiny})
	furnish(t, e)
	whole, part, wantWork := backupOf(t, e, BackupOptions{}), backupOf(t, e, BackupOptions{Scope: work}), exportIn(e, "work")
	if text := linesOf(t, part); strings.Contains(text, "personal") || strings.Contains(text, "workshop") {
		t.Error("the backup of a scope has another's")
	}
	for _, o := range []struct {
		backup []byte
		scope  Scope
	}{{whole, work}, {part, Scope{}}, {part, ScopeOf("/")}} {
		for range 20 {
			_, _ = e.Remember(t.Context(), d.note(d.prose(5)))
		}
		wantRest := exportIn(e, "personal", "workshop")
		report := restoreAt(t, path, o.backup, RestoreOptions{Scope: o.scope, Force: true, Options: Options{sizes: tiny}})
		if report.Scope != work || report.Dropped == 0 || exportIn(e, "work") != wantWork || exportIn(e, "personal", "workshop") != wantRest {
			t.Errorf("from %s: %+v", o.scope, report)
		}
		if stamps, err := e.Stamps(t.Context(), Scope{}, "/"); len(stamps) != 1 {
			t.Errorf("the stamps are %v, error %v", stamps, err)
		}
		requireSound(t, e)
	}
	if _, err := Restore(t.Context(), path, bytes.NewReader(part), RestoreOptions{Scope: ScopeOf("personal"), Force: true}); !errors.Is(err, ErrInvalid) {
		t.Errorf("a scope that the backup lacks: error %v", err)
	}

	// Another store keeps what the backup knows as forgotten, and needs no Force for a scope that it lacks.
	otherPath := newAddress(t)
	restoreAt(t, otherPath, whole, RestoreOptions{Scope: ScopeOf("personal")})
	other := openAt(t, otherPath, Options{})
	want := exportIn(other, "personal")
	forgetIn(t, e, 1)
	restoreAt(t, otherPath, backupOf(t, e, BackupOptions{Scope: work}), RestoreOptions{})
	if exportIn(other, "personal") != want || strings.Count(exportIn(other, "work"), "\n") != strings.Count(wantWork, "\n") {
		t.Error("the other store has lost something")
	}
}

func TestARestoreBringsItsModelOnlyToAStoreThatItEmpties(t *testing.T) {
	path := newAddress(t)
	e := openAt(t, path, Options{})
	remember(t, e, Note{Text: "Elsewhere", Scope: ScopeOf("work")})
	foreign := packed(strings.ReplaceAll(linesOf(t, smallBackup(t, nil)), `"model":"text","fingerprint":"`, `"model":"other","fingerprint":"0`))
	if _, err := Restore(t.Context(), path, bytes.NewReader(foreign), RestoreOptions{Scope: ScopeOf("personal")}); !errors.Is(err, ErrOtherModel) {
		t.Errorf("error %v", err)
	}
	restoreAt(t, path, foreign, RestoreOptions{Force: true})
	if stats, err := e.Stats(t.Context(), Filter{}); err != nil || stats.Model != "other" {
		t.Errorf("got %+v, error %v", stats, err)
	}
}

func TestARestoreIsWholeOrNotAtAll(t *testing.T) {
	path := newAddress(t)
	e := openAt(t, path, Options{sizes: tiny})
	furnish(t, e)
	backup := backupOf(t, e, BackupOptions{})
	remember(t, e, Note{Text: "One more."})
	want := backedUpOf(t, e)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := RestoreOptions{Force: true}
	o.Progress = func(_ string, done, total int64) {
		if done == total/2 && backedUpOf(t, e) != want {
			t.Error("a reader saw a restore that was under way")
		}
		if done == total {
			cancel()
		}
	}
	if _, err := Restore(ctx, path, bytes.NewReader(backup), o); !errors.Is(err, context.Canceled) || backedUpOf(t, e) != want {
		t.Errorf("error %v, or the store has changed", err)
	}
}

func TestOriginalsOutsideAreBackedUpAndMended(t *testing.T) {
	path, content, outside := newAddress(t), large("zeppelin "), &bucket{objects: map[string][]byte{}}
	o := RestoreOptions{Options: Options{Objects: outside}, Force: true}
	e := openAt(t, path, o.Options)
	equip(e)
	remember(t, e, Note{Media: swatch(1, 2, 3).Keeping(content, "image/x-raw")})
	backup := backupOf(t, e, BackupOptions{})
	clear(outside.objects)
	if _, err := Restore(t.Context(), path, bytes.NewReader(backup), RestoreOptions{Force: true}); err == nil || !strings.Contains(err.Error(), "object store") {
		t.Errorf("a restore without the object store: error %v", err)
	}
	remember(t, e, Note{Media: swatch(4, 5, 6)})
	if restoreAt(t, path, backup, o); !bytes.Equal(originalOfMemory(t, e, 1), content) || len(outside.objects) != 1 {
		t.Errorf("the original differs, or there are %d", len(outside.objects))
	}

	moved := newAddress(t)
	restoreAt(t, moved, backup, RestoreOptions{})
	inside := openAt(t, moved, Options{})
	if !bytes.Equal(originalOfMemory(t, inside, 1), content) {
		t.Error("the original did not move inside")
	}
	clear(outside.objects)
	if restoreAt(t, moved, backup, o); len(outside.objects) != 1 {
		t.Error("the original did not move outside")
	}
}

func TestALostOriginalCostsABackupNothingElse(t *testing.T) {
	path, outside := newAddress(t), newDrive()
	o := RestoreOptions{Options: Options{Objects: outside}, Force: true}
	e := openAt(t, path, o.Options)
	equip(e)
	for _, text := range []string{"missing", "damaged", "sound"} {
		remember(t, e, Note{Text: text, Media: swatch(1, 2, 3).Keeping([]byte(text), "image/x-raw")})
	}
	sound := maps.Clone(outside.files)
	for name, content := range sound {
		if outside.files[name] = bytes.ReplaceAll(content, []byte("dam"), []byte("man")); string(content) == "missing" {
			delete(outside.files, name)
		}
	}
	var backup bytes.Buffer
	info, err := e.Backup(t.Context(), &backup, BackupOptions{})
	if err != nil || !slices.Equal(info.Lacking, []int64{1, 2}) {
		t.Fatalf("got %+v, error %v", info, err)
	}

	other := RestoreOptions{Options: Options{Objects: newDrive()}}
	otherPath := newAddress(t)
	report := restoreAt(t, otherPath, backup.Bytes(), other)
	restored := openAt(t, otherPath, other.Options)
	if requireAlike(t, e, restored); !slices.Equal(report.Backup.Lacking, info.Lacking) || string(originalOfMemory(t, restored, 3)) != "sound" {
		t.Errorf("got %+v", report)
	}
	if err := restored.Original(t.Context(), Filter{}, 2, io.Discard); !isLost(err) {
		t.Errorf("the damaged original: error %v", err)
	}

	maps.Copy(outside.files, sound)
	if restoreAt(t, path, backup.Bytes(), o); !maps.EqualFunc(outside.files, sound, bytes.Equal) {
		t.Errorf("a restore spoilt originals that had turned up again: %q", outside.files)
	}
	outside.failAt(1, failsOnce)
	if _, err := e.Backup(t.Context(), io.Discard, BackupOptions{}); !errors.Is(err, errInjected) {
		t.Errorf("a place that fails has lost nothing, but gave error %v", err)
	}
}

func TestADamagedFileIsReplaced(t *testing.T) {
	const page = 4096
	for _, key := range []*Key{nil, newBackupKey(t)} {
		o := RestoreOptions{Options: Options{Key: key}, Force: true}
		source := newPath(t)
		e := openAt(t, source, o.Options)
		rememberAll(t, e, []Note{{Text: "This stays."}, {Text: "This was forgotten."}})
		backup, part := backupOf(t, e, BackupOptions{}), backupOf(t, e, BackupOptions{Scope: ScopeOf("personal")})
		forgetIn(t, e, 2)
		closeErr := e.Close()
		sound, err := os.ReadFile(source)
		if err := errors.Join(closeErr, err); err != nil {
			t.Fatal(err)
		}
		copies := [][]byte{sound[:len(sound)/2]}
		for at := 0; at < len(sound); at += page {
			if bad := slices.Clone(sound); key == nil || at > 0 && at%(5*page) == 0 { // its first page says which key fits
				copy(bad[at:], bytes.Repeat([]byte{0xa5}, page))
				copies = append(copies, bad)
			}
		}
		outcomes := map[string]int{}
		for i, bad := range copies {
			path := newPath(t)
			if err := os.WriteFile(path, bad, 0o600); err != nil {
				t.Fatal(err)
			}
			if i == 0 {
				_, unforced := Restore(t.Context(), path, bytes.NewReader(backup), RestoreOptions{Options: o.Options})
				if _, err := Restore(t.Context(), path, bytes.NewReader(part), o); !errors.Is(err, ErrDamaged) || !errors.Is(unforced, ErrOccupied) {
					t.Errorf("with one scope: error %v; without Force: error %v", err, unforced)
				}
			}
			report := restoreAt(t, path, backup, o)
			restored := openAt(t, path, o.Options)
			if got := currentTexts(t, restored); !slices.Contains(got, "This stays.") || len(got) > 1 != report.TombstonesLost {
				t.Errorf("copy %d: got %q and %+v", i, got, report)
			}
			if kept, _ := os.ReadFile(report.SetAside); report.SetAside != "" && !bytes.Equal(kept, bad) {
				t.Errorf("copy %d was not kept as it was", i)
			}
			requireSound(t, restored)
			restored.Close()
			outcomes[fmt.Sprint(report.SetAside != "", report.TombstonesLost)]++
		}
		if outcomes["true false"] == 0 || outcomes["true true"] == 0 {
			t.Errorf("want some with their tombstones and some without, got %v", outcomes)
		}
	}
}

func TestADamagedFileIsNotReplacedUnderItsUsers(t *testing.T) {
	path := newPath(t)
	e, err := Open(t.Context(), path, Options{erasePatience: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	rememberAll(t, e, []Note{{Text: "One."}, {Text: "Two."}})
	backup := backupOf(t, e, BackupOptions{})
	forgetIn(t, e, 2) // which empties the log
	// Closing a file would drop the locks that this process has on it.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.Write(make([]byte, 3*4096)); err != nil {
		t.Fatal(err)
	}
	if _, err := Restore(t.Context(), path, bytes.NewReader(backup), RestoreOptions{Force: true}); !errors.Is(err, store.ErrInUse) {
		t.Errorf("error %v", err)
	}
	if left, _ := filepath.Glob(path + "-[dr]*"); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
