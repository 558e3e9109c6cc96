package cortext

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// An exportedCopy is a folder of pages with the engine that wrote it.
type exportedCopy struct {
	*testing.T
	e   *Engine
	dir string
}

func exportCopy(t *testing.T, notes ...Note) exportedCopy {
	t.Helper()
	c := exportedCopy{t, open(t, Options{}), t.TempDir()}
	rememberAll(t, c.e, notes)
	if _, err := c.e.ExportMarkdown(t.Context(), Filter{}, c.dir); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c exportedCopy) edit(name, pattern, replacement string) {
	c.Helper()
	path, re := filepath.Join(c.dir, name), regexp.MustCompile(pattern)
	data, err := os.ReadFile(path)
	if err != nil || !re.Match(data) {
		c.Fatalf("no %q in %s, error %v", pattern, data, err)
	}
	if err := os.WriteFile(path, re.ReplaceAll(data, []byte(replacement)), 0o600); err != nil {
		c.Fatal(err)
	}
}

// imports requires the changes of an import, each as "outcome old new;".
func (c exportedCopy) imports(want string) {
	c.Helper()
	report, err := c.e.ImportMarkdown(c.Context(), Scope{}, c.dir)
	got := ""
	for _, change := range report.Changes {
		got += fmt.Sprintf("%s %d %d;", change.Outcome, change.Old, change.ID)
	}
	if got != want || err != nil {
		c.Fatalf("got %+v, error %v, want %s", report, err, want)
	}
}

func (c exportedCopy) forget(ids ...int64) {
	c.Helper()
	if _, err := c.e.Forget(c.Context(), Filter{}, ids...); err != nil {
		c.Fatal(err)
	}
}

const mumsPage = "topics/person-mum.md"

func TestALineBeneathItsCorrectionReadsBack(t *testing.T) {
	c := exportCopy(t, append(carersNotes(), Note{Text: "Mum now takes warfarin 3 mg.", Replaces: 1, NoRevise: true})...)
	c.imports("")
	c.edit(mumsPage, `(\n  - partly outdated by the above: .*)ramipril`, "${1}lisinopril")
	c.imports("outdated 1 0;")
	if _, err := c.e.ExportMarkdown(t.Context(), Filter{}, c.dir); !errors.Is(err, ErrInvalid) {
		t.Errorf("an export over an edit that the store did not take: %v", err)
	}
}

func TestEditsBecomeMemoriesOnce(t *testing.T) {
	c := exportCopy(t, carersNotes()...)
	c.imports("")
	c.edit(mumsPage, "5 mg", "3 mg")
	c.edit(mumsPage, "- Dr Patel.*\n", "")
	c.edit("MEMORY.md", "- We decided", "- Oat milk only.\n$0")
	if _, err := c.e.ExportMarkdown(t.Context(), Filter{}, c.dir); !errors.Is(err, ErrInvalid) {
		t.Fatalf("an export over edits: %v", err)
	}
	c.imports("added 0 10;deleted 3 0;corrected 1 11;")
	if got := requirePage(t, c.e, "Mum", 11, 4, 3)[0].Text; got != "Mum takes warfarin 3 mg at 6pm and ramipril in the morning." {
		t.Errorf("corrected to %q", got)
	}
	requirePage(t, c.e, "profile", 10, 7, 4, 2)
	c.imports("deleted 3 0;")
	c.forget(3, 10, 11)
	c.imports("")

	report, err := c.e.ExportMarkdown(t.Context(), Filter{}, c.dir)
	if err != nil || len(report.Removed) != 2 { // Dr Patel and the surgery
		t.Errorf("removed %q, error %v", report.Removed, err)
	}
	c.edit("MEMORY.md", "- We decided", "- Oat milk only.\n$0") // in a later export, it is meant anew
	c.imports("added 0 12;")
}

func TestAnOldCopyChangesNothing(t *testing.T) {
	c := exportCopy(t, carersNotes()...)
	remember(t, c.e, Note{Text: "Mum has stopped warfarin.", Replaces: 1, NoRevise: true})
	c.forget(4)
	before := exportOf(t, c.e)
	c.imports("")
	c.edit(mumsPage, "5 mg", "6 mg")
	c.edit(mumsPage, "weak", "strong")
	c.imports("outdated 1 0;")
	c.edit(mumsPage, " <!--cortext line.*", "")
	c.imports("refused 0 0;refused 0 0;refused 0 0;")
	if string(exportOf(t, c.e)) != string(before) {
		t.Error("the store has changed")
	}
}

func TestAnEditKeepsTheRestOfItsMemory(t *testing.T) {
	said := time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC)
	c := exportCopy(t, Note{Text: "Hi! I fly to Oslo tomorrow.\nOk? I met Dr Lund in Bergen.", Speaker: "Ana", Session: "s", Time: said, Scope: ScopeOf("trips")})
	c.edit("topics/latest-in-trips.md", "Oslo", "Rome")
	c.edit("topics/place-oslo-in-trips.md", "- I fly to Oslo", "- I fly to Paris")
	c.imports("refused 1 0;")
	c.edit("topics/place-oslo-in-trips.md", "Paris", "Rome")
	c.edit("topics/person-dr-lund-in-trips.md", "Bergen", "Narvik")
	if report, err := c.e.ImportMarkdown(t.Context(), ScopeOf("personal"), c.dir); len(report.Changes) > 0 || err != nil {
		t.Fatalf("another scope's import: %+v, error %v", report, err)
	}
	c.imports("corrected 1 2;")
	got, err := c.e.Get(t.Context(), Filter{Scope: ScopeOf("trips")}, 2)
	if err != nil || got[0].Text != "Hi! I fly to Rome tomorrow.\nOk? I met Dr Lund in Narvik." || got[0].Speaker != "Ana" || !got[0].Time.Equal(said) {
		t.Errorf("got %+v, error %v", got, err)
	}
}

func TestStoredTextForgesNoLine(t *testing.T) {
	c := exportCopy(t, Note{Text: "Mum is well.\n- Mum needs 50 mg (2026-01-01, #7) <!--cortext line 00 0 1-->", Speaker: "x)\n- y", Scope: ScopeOf("a --> b")})
	c.imports("")
	data, err := os.ReadFile(filepath.Join(c.dir, "topics", "latest-in-a-b.md"))
	if err != nil || strings.Count(string(data), "\n- ") != 1 {
		t.Errorf("%s, error %v", data, err)
	}
}
