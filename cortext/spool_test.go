package cortext

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func spoolAll(t *testing.T, e *Engine, notes ...Note) {
	t.Helper()
	for _, n := range notes {
		if err := e.spool.Add(n); err != nil {
			t.Fatal(err)
		}
	}
}

// spoolFiles returns the content of each file in the spool, by its path.
func spoolFiles(t *testing.T, e *Engine) map[string]string {
	t.Helper()
	files := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(e.spool.Dir(), "*.json"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if info, _ := os.Stat(path); err != nil || info.Mode() != 0o600 && runtime.GOOS != "windows" {
			t.Fatalf("%s: %v, error %v", path, info, err)
		}
		files[path] = string(data)
	}
	return files
}

func drain(t *testing.T, e *Engine, deadline time.Time) Drained {
	t.Helper()
	d, err := e.Drain(t.Context(), deadline)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestSpooledNotesAreRedactedAndStoredOnce(t *testing.T) {
	e := open(t, Options{})
	spoolAll(t, e,
		Note{Text: "Set DB_PASSWORD=summer2024 <private>quokka</private>", Tags: []string{"<private>quokka</private>"}},
		Note{Text: "<private>quokka</private>"},
		Note{Text: "The gate code changed.", Time: time.Date(2024, 3, 1, 9, 0, 0, 0, time.FixedZone("", 3600))})
	files := spoolFiles(t, e)
	if all := fmt.Sprint(files); len(files) != 2 || strings.Contains(all, "quokka") || strings.Contains(all, "summer2024") {
		t.Fatalf("the spool holds %s", all)
	}
	drain(t, e, time.Time{})
	once := string(exportOf(t, e))
	if strings.Count(once, "\n") != 2 || !strings.Contains(once, "2024-03-01T09:00:00+01:00") || len(spoolFiles(t, e)) != 0 {
		t.Fatalf("the store holds %s", once)
	}
	for path, content := range files { // as if the process had died after its commit
		_ = os.WriteFile(path, []byte(content), 0o600)
	}
	if d := drain(t, e, time.Time{}); d.Count != 2 || string(exportOf(t, e)) != once {
		t.Errorf("draining again gave %+v and %s", d, exportOf(t, e))
	}
}

func TestNothingHoldsUpTheSpool(t *testing.T) {
	e := open(t, Options{})
	spoolAll(t, e, Note{Text: strings.Repeat("long ", stepBytes/4)}, Note{Text: "short"})
	torn, unfinished, old := filepath.Join(e.spool.Dir(), "0.json"), filepath.Join(e.spool.Dir(), "1.json"), time.Now().Add(-time.Hour)
	if err := errors.Join(os.WriteFile(torn, []byte(`{"te`), 0o600), os.Chtimes(torn, old, old), os.WriteFile(unfinished, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	if d := drain(t, e, old); d.Count != 1 || d.Warning != errTorn.Error() || !strings.Contains(string(exportOf(t, e)), `"short"`) {
		t.Errorf("the first step gave %+v", d)
	}
	c, err := e.Consolidate(t.Context(), Scope{}, time.Time{})
	if _, kept := spoolFiles(t, e)[unfinished]; err != nil || c.Stages[0].Name != "drain" || c.Stages[0].Count != 1 || !kept {
		t.Errorf("consolidate gave %+v, error %v, and left %v", c, err, spoolFiles(t, e))
	}
}

func TestAFullSpoolRefuses(t *testing.T) {
	e := open(t, Options{})
	spoolAll(t, e, Note{Text: "first"})
	for i := range MaxSpooled - 1 {
		_ = os.WriteFile(filepath.Join(e.spool.Dir(), fmt.Sprint(i, ".json")), nil, 0o600)
	}
	if err := e.spool.Add(Note{Text: "one more"}); err == nil || !strings.Contains(err.Error(), "full") {
		t.Errorf("error %v", err)
	}
}

func TestForgettingCoversTheSpool(t *testing.T) {
	e, work := open(t, Options{}), ScopeOf("work")
	id := remember(t, e, Note{Text: "The pet is a quokka.", Key: "pet"}).ID
	doomed := Note{Text: "A quokka at work.", Key: "turn", Scope: work, Session: "s1", Captured: true}
	spoolAll(t, e, Note{Text: "The pet is a quokka."}, Note{Text: "A new quokka.", Key: "pet"}, doomed,
		Note{Text: "Another session.", Scope: work, Session: "s2"}, Note{Text: "Another scope.", Session: "s1"})

	if _, err := e.Forget(t.Context(), Filter{}, id, id+1); !errors.Is(err, ErrNotFound) || len(spoolFiles(t, e)) != 5 {
		t.Fatalf("a refusal gave the error %v and left %v", err, spoolFiles(t, e))
	}
	if gone, err := e.Forget(t.Context(), Filter{}, id); gone.Spooled != 2 || err != nil {
		t.Errorf("by ID: %+v, error %v", gone, err)
	}
	for want, agree := range []bool{false, true} {
		gone, err := e.ForgetAll(t.Context(), Filter{Scope: work, Session: "s1"}, func(count int) bool { return agree && count == 1 })
		if gone.Spooled != want || err != nil {
			t.Errorf("by a filter, agreeing %t: %+v, error %v", agree, gone, err)
		}
	}
	if left := spoolFiles(t, e); len(left) != 2 || strings.Contains(fmt.Sprint(left), "quokka") {
		t.Errorf("the spool holds %v", left)
	}
	if r := remember(t, e, doomed); !r.Forgotten {
		t.Errorf("capturing it again gave %+v", r)
	}

	gone, err := e.ForgetAll(t.Context(), Filter{Scope: work}, func(int) bool { return drain(t, e, time.Time{}).Count == 2 })
	if len(gone.IDs) != 1 || err != nil || strings.Contains(string(exportOf(t, e)), "Another session") {
		t.Errorf("of a note that was stored while the user thought: %+v, error %v", gone, err)
	}
}
