package cortext

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// A drive is a remote in memory.
type drive struct {
	files map[string][]byte
	// truth, unless it is nil, is what all copies of a shared folder come to hold. Files is then one device's copy.
	truth map[string][]byte
	// before, unless it is nil, runs ahead of every call, and says how that is to go.
	before func() hitch
	calls  int
}

type hitch int

const (
	works     hitch = iota
	failsOnce       // with no effect
	failsLate       // having had its effect, or part of the way through a read
)

var errInjected = errors.New("the connection broke")

func newDrive() *drive { return &drive{files: map[string][]byte{}} }

func (d *drive) String() string { return "drive" }

func (d *drive) call(effect func()) error {
	f := works
	if d.calls++; d.before != nil {
		f = d.before()
	}
	if f != failsOnce {
		effect()
	}
	if f != works {
		return errInjected
	}
	return nil
}

func (d *drive) List(context.Context, string) (names []string, err error) {
	err = d.call(func() { names = slices.Collect(maps.Keys(d.files)) })
	return names, err
}

func (d *drive) Put(_ context.Context, name string, r io.Reader) error {
	content, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return d.call(func() {
		if d.files[name] = content; d.truth != nil {
			d.truth[name] = content
		}
	})
}

func (d *drive) Get(_ context.Context, name string) (io.ReadCloser, error) {
	var content []byte
	var found bool
	switch err := d.call(func() { content, found = d.files[name] }); {
	case err != nil && found:
		return io.NopCloser(io.MultiReader(bytes.NewReader(content[:len(content)/2]), iotest.ErrReader(err))), nil
	case !found:
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

func (d *drive) Delete(_ context.Context, name string) error {
	return d.call(func() {
		delete(d.files, name)
		delete(d.truth, name)
	})
}

// failAt makes the nth call from now go wrong.
func (d *drive) failAt(n int, f hitch) {
	d.before = func() hitch {
		if n--; n == 0 {
			return f
		}
		return works
	}
}

// holds reports whether a name or the content of any object has some bytes.
func (d *drive) holds(what string) bool {
	for name, content := range d.files {
		if z, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
			content, _ = io.ReadAll(z)
		}
		if strings.Contains(name, what) || bytes.Contains(content, []byte(what)) {
			return true
		}
	}
	return false
}

func syncWith(t *testing.T, e *Engine, r Remote, o SyncOptions) Synced {
	t.Helper()
	s, err := e.Sync(t.Context(), r, o)
	if err != nil {
		t.Fatalf("sync: %v", err)
	}
	return s
}

// syncAll syncs engines in turn.
func syncAll(t *testing.T, r Remote, engines ...*Engine) {
	t.Helper()
	for _, e := range engines {
		syncWith(t, e, r, SyncOptions{})
	}
}

// allMemories returns the memories of a store, by UID.
func allMemories(t *testing.T, e *Engine) (all []Memory) {
	t.Helper()
	err := e.store.View(t.Context(), func(tx *store.Tx) error {
		ids, err := tx.IDs(memory.Selection{})
		if err == nil {
			all, err = tx.Memories(memory.Selection{}, ids...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(all, func(a, b Memory) int { return strings.Compare(a.UID, b.UID) })
	return all
}

// portrait describes, with no local ID, each memory with its feedback, its successor and every edge.
func portrait(t *testing.T, e *Engine) (lines []string) {
	t.Helper()
	all, uids := allMemories(t, e), map[int64]string{}
	for _, m := range all {
		uids[m.ID] = m.UID
	}
	err := e.store.View(t.Context(), func(tx *store.Tx) error {
		for _, m := range all {
			r, recordErr := tx.Record(m)
			edges, err := tx.Edges(m.ID)
			for _, edge := range edges {
				lines = append(lines, fmt.Sprint(uids[edge.Old], " > ", uids[edge.New], " ", edge.Origin, edge.Confidence, edge.Undone))
			}
			successor, media := uids[m.SupersededBy], fmt.Sprint(m.Media)
			m.ID, m.SupersededBy, m.Media = 0, 0, nil
			if lines = append(lines, fmt.Sprint(m, media, r.Use, " until ", successor)); cmp.Or(recordErr, err) != nil {
				return cmp.Or(recordErr, err)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func requireAlike(t *testing.T, first *Engine, others ...*Engine) {
	t.Helper()
	want := portrait(t, first)
	for i, e := range others {
		if got := portrait(t, e); !slices.Equal(got, want) {
			only := func(a, b []string) string {
				return strings.Join(slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) }), "\n")
			}
			t.Fatalf("only store 0 has:\n%s\nonly store %d has:\n%s", only(want, got), i+1, only(got, want))
		}
	}
}

// requireCurrent checks the texts of the memories that nothing supersedes, in any order.
func requireCurrent(t *testing.T, e *Engine, want ...string) {
	t.Helper()
	var got []string
	for _, m := range allMemories(t, e) {
		if m.SupersededBy == 0 {
			got = append(got, m.Text)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Fatalf("current are %q, want %q", got, want)
	}
}

// idSaying returns the ID of the one memory with a text.
func idSaying(t *testing.T, e *Engine, text string) int64 {
	t.Helper()
	found := slices.DeleteFunc(allMemories(t, e), func(m Memory) bool { return m.Text != text })
	if len(found) != 1 {
		t.Fatalf("%d memories say %q", len(found), text)
	}
	return found[0].ID
}

var anyScope = Filter{Scope: ScopeOf("/")}

func forgetSaying(t *testing.T, e *Engine, text string) {
	t.Helper()
	if _, err := e.Forget(t.Context(), anyScope, idSaying(t, e, text)); err != nil {
		t.Fatal(err)
	}
}
