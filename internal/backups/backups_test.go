package backups

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cortext/cortext/bucket"
	"github.com/cortext/cortext/cortext"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func engineWith(t *testing.T, texts ...string) *cortext.Engine {
	e, err := cortext.Open(t.Context(), cortext.InMemory, cortext.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	for _, text := range texts {
		_, err := e.Remember(t.Context(), cortext.Note{Text: text, NoRevise: true})
		must(t, err)
	}
	return e
}

func bucketAt(t *testing.T, place string) *bucket.Bucket {
	b, err := bucket.Open(t.Context(), place)
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	return b
}

func restoreFrom(t *testing.T, path string, scope cortext.Scope) (cortext.Restored, error) {
	r, _, err := Open(t.Context(), path, scope)
	if err != nil {
		return cortext.Restored{}, err
	}
	defer r.Close()
	return cortext.Restore(t.Context(), filepath.Join(t.TempDir(), "memory.db"), r, cortext.RestoreOptions{})
}

// goesThereAndBack takes backups to the paths or URLs that at gives, and restores them.
func goesThereAndBack(t *testing.T, at func(path string) string) {
	ctx, one, two, work := t.Context(), engineWith(t, "one"), engineWith(t, "one", "two"), cortext.ScopeOf("work")
	write := func(e *cortext.Engine, path string, replace bool, scope cortext.Scope) error {
		_, _, err := Write(ctx, e, at(path), replace, cortext.BackupOptions{Scope: scope})
		return err
	}
	holds := func(path string, scope cortext.Scope, want int) {
		t.Helper()
		if report, err := restoreFrom(t, at(path), scope); err != nil || report.Memories != want {
			t.Errorf("%s gave %+v, error %v; want %d memories", path, report, err, want)
		}
	}
	var whole cortext.Scope
	must(t, write(one, "named", false, whole))
	if err := write(two, "named", false, whole); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second backup to one name: error %v", err)
	}
	if err := write(two, "named", true, cortext.ScopeOf("")); !errors.Is(err, cortext.ErrInvalid) {
		t.Errorf("a backup that fails: error %v", err)
	}
	holds("named", whole, 1)
	must(t, write(two, "named", true, whole))
	holds("named", whole, 2)

	if _, err := restoreFrom(t, at("series/"), whole); err == nil || !strings.Contains(err.Error(), "has no backup") {
		t.Errorf("an empty folder: error %v", err)
	}
	must(t, errors.Join(write(one, "series/", false, whole), write(two, "series/", false, whole), write(one, "series/", false, work)))
	holds("series/", whole, 2)
	holds("series/", work, 0)

	b := bucketAt(t, at(""))
	r, err := b.Get(ctx, "named")
	must(t, err)
	sound, err := io.ReadAll(r)
	must(t, errors.Join(err, r.Close()))
	flipped := slices.Clone(sound)
	flipped[len(sound)/2] ^= 4
	for _, bad := range [][]byte{flipped, sound[:len(sound)-1], sound[:len(sound)/2], nil} {
		must(t, b.Put(ctx, "bad", bytes.NewReader(bad)))
		if _, err := restoreFrom(t, at("bad"), whole); !errors.Is(err, cortext.ErrBadBackup) {
			t.Errorf("a bad copy of %d bytes: error %v", len(bad), err)
		}
	}
	if _, err := restoreFrom(t, at("none"), whole); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing backup: error %v", err)
	}
}

// keepsItsOwnNewest steps a schedule through some hours, starting it anew each time.
func keepsItsOwnNewest(t *testing.T, place string) {
	ctx, e, b := t.Context(), engineWith(t, "one"), bucketAt(t, place)
	hour := func(n int) time.Time { return time.Date(2026, time.March, 1, n, 0, 0, 0, time.UTC) }
	want := []string{
		"notes.txt", nameOf(cortext.Scope{}, hour(-9), suffix), nameOf(cortext.ScopeOf("work"), hour(-9), scheduledSuffix),
		nameOf(cortext.Scope{}, hour(9999), scheduledSuffix),
	}
	for _, name := range want {
		must(t, b.Put(ctx, name, strings.NewReader("not the schedule's to delete")))
	}
	for now := range 8 {
		s := &Schedule{Bucket: b, Every: 2 * time.Hour, Keep: 2, Log: log.New(io.Discard, "", 0)}
		due, err := s.step(ctx, e, hour(now))
		if newest, _ := s.Status(); err != nil || !due.Equal(hour(now/2*2+2)) || newest != hour(now/2*2).Unix() {
			t.Errorf("at hour %d the newest is of %d and the next is due at %v, error %v", now, newest, due, err)
		}
	}
	want = append(want, nameOf(cortext.Scope{}, hour(4), scheduledSuffix), nameOf(cortext.Scope{}, hour(6), scheduledSuffix))
	if got, err := b.List(ctx, ""); err != nil || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q, error %v", got, err)
	}
}

func TestInAFolder(t *testing.T) {
	dir := t.TempDir()
	goesThereAndBack(t, func(path string) string { return dir + "/" + path })
	keepsItsOwnNewest(t, t.TempDir())
}

func TestABackupThatLacksAnOriginalDisplacesNone(t *testing.T) {
	ctx, originals, b := t.Context(), bucketAt(t, t.TempDir()), bucketAt(t, t.TempDir())
	e, err := cortext.Open(ctx, cortext.InMemory, cortext.Options{Objects: originals, Offline: true})
	must(t, err)
	defer e.Close()
	_, err = e.Remember(ctx, cortext.Note{Media: cortext.Pixels(make([]byte, 3*64*64), 64, 64, 3)})
	names, listErr := originals.List(ctx, "")
	s := &Schedule{Bucket: b, Every: time.Hour, Keep: 1, Log: log.New(io.Discard, "", 0)}
	_, firstErr := s.step(ctx, e, time.Now())
	must(t, errors.Join(err, listErr, firstErr, originals.Delete(ctx, names[0])))
	_, err = s.step(ctx, e, time.Now().Add(2*time.Hour))
	names, listErr = b.List(ctx, "")
	if _, failures := s.Status(); errors.Join(err, listErr) != nil || len(names) != 2 || failures != 1 {
		t.Errorf("got %q and %d failures, errors %v and %v", names, failures, err, listErr)
	}
}

type lineWriter func(string)

func (w lineWriter) Write(p []byte) (int, error) {
	w(string(p))
	return len(p), nil
}

func TestAScheduleReportsFailuresAndRecovers(t *testing.T) {
	obstacle := filepath.Join(t.TempDir(), "backups")
	must(t, os.WriteFile(obstacle, nil, 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := &Schedule{Bucket: bucketAt(t, obstacle), Every: time.Millisecond, Keep: 1}
	var logged int
	s.Log = log.New(lineWriter(func(line string) {
		newest, failures := s.Status()
		if logged++; logged <= 2 && (!strings.HasPrefix(line, "backup failed") || newest != 0 || failures != int64(logged)) ||
			logged == 4 && (!strings.HasPrefix(line, "backed up") || newest == 0 || failures != 0) {
			t.Errorf("line %d is %q, with the newest at %d after %d failures", logged, line, newest, failures)
		}
		switch logged {
		case 2:
			must(t, os.Remove(obstacle))
		case 4:
			cancel()
		}
	}), "", 0)
	s.Run(ctx, engineWith(t, "one"))
}
