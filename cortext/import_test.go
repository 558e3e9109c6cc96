package cortext

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func importInto(t *testing.T, e *Engine, export []byte, want Imported) {
	t.Helper()
	if got, err := e.Import(t.Context(), bytes.NewReader(export), nil); err != nil || got != want {
		t.Fatalf("import: got %+v, error %v, want %+v", got, err, want)
	}
}

// currentTexts returns the texts that nothing supersedes, the newest first.
func currentTexts(t *testing.T, e *Engine) (texts []string) {
	for _, m := range everything(t, e) {
		if m.SupersededBy == 0 {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

func version(text string, hour int) Note {
	return Note{Text: text, Key: "k", Time: dawn.Add(time.Duration(hour-100) * time.Hour), NoRevise: true}
}

func TestAnyOrderOfVersionsGivesTheSameCurrentOne(t *testing.T) {
	guess := version("C", 4)
	guess.Speaker = Assistant
	history := []Note{guess, version("A", 5), version("B", 6), version("A", 7)}
	for seed := range 12 {
		e := open(t, Options{})
		for _, i := range newDice(seed).Perm(len(history)) {
			remember(t, e, history[i])
		}
		if got := currentTexts(t, e); !slices.Equal(got, []string{"A"}) {
			t.Errorf("seed %d: the current versions are %q", seed, got)
		}
	}
}

func TestImportMergesTheVersionsOfAKey(t *testing.T) {
	here, there := open(t, Options{}), open(t, Options{})
	rememberAll(t, here, []Note{version("one", 1), version("three", 3)})
	guess := version("guess", 9)
	guess.Speaker = Assistant
	rememberAll(t, there, []Note{guess, version("two", 2), version("four", 4)})
	importInto(t, here, exportOf(t, there), Imported{Added: 3})
	if got := currentTexts(t, here); !slices.Equal(got, []string{"guess", "four"}) {
		t.Errorf("the current versions are %q: an assistant's must not supersede a person's", got)
	}
	if h, err := here.History(t.Context(), Filter{}, 1); err != nil || len(h.Memories) != 4 || len(h.Edges) != 3 {
		t.Errorf("got history %+v, error %v, want one chain of four", h, err)
	}
}

func TestImportTakesLinesInAnyOrder(t *testing.T) {
	source, target := open(t, Options{}), open(t, Options{})
	for i := range 5 {
		remember(t, source, Note{Text: fmt.Sprint(i), Time: dawn.Add(time.Duration(i-9) * time.Hour), Replaces: int64(i), NoRevise: true})
	}
	lines := bytes.SplitAfter(exportOf(t, source), []byte("\n"))
	slices.Reverse(lines)
	importInto(t, target, bytes.Join(append(lines, lines[1]), nil), Imported{Added: 5, Known: 1})
	if got := currentTexts(t, target); !slices.Equal(got, []string{"4"}) {
		t.Errorf("the current memories are %q", got)
	}
}

func TestAForgottenKeyStaysOutOfImportsFromElsewhere(t *testing.T) {
	here, there := open(t, Options{}), open(t, Options{})
	if _, err := here.Forget(t.Context(), Filter{}, remember(t, here, version("one", 1)).ID); err != nil {
		t.Fatal(err)
	}
	elsewhere := version("two", 2)
	elsewhere.Scope = ScopeOf("work")
	rememberAll(t, there, []Note{version("two", 2), elsewhere})
	importInto(t, here, exportOf(t, there), Imported{Added: 1, Forgotten: 1})
	if r := remember(t, here, version("three", 3)); r.ID != 3 {
		t.Errorf("writing to the key on purpose got %+v, want a new ID", r)
	}
}

// FuzzImport wants any input to leave a sound store, whose export restores it.
func TestADryRunCountsAndStoresNothing(t *testing.T) {
	from, path := open(t, Options{}), newPath(t)
	turn := Note{Text: "Tea at six.", Key: "tea", Session: "s", Captured: true, Occurrence: 1, NoRevise: true}
	remember(t, from, turn)
	kept := openAt(t, path, Options{})
	importInto(t, kept, exportOf(t, from), Imported{Added: 1})
	remember(t, from, Note{Text: "Cake at seven.", NoRevise: true})
	before := exportOf(t, kept)

	dry := openAt(t, path, Options{DryRun: true})
	importInto(t, dry, exportOf(t, from), Imported{Added: 1, Known: 1})
	receipts, _ := dry.RememberAll(t.Context(), []Note{turn, {Text: "News."}, {}})
	if !receipts[0].Replayed || receipts[1].Replayed || receipts[1].Err != nil || !errors.Is(receipts[2].Err, ErrInvalid) {
		t.Errorf("got %+v", receipts)
	}
	if _, err := dry.Forget(t.Context(), Filter{}, 1); !errors.Is(err, ErrInvalid) || !bytes.Equal(exportOf(t, kept), before) {
		t.Errorf("the store has changed, or forgetting gave %v", err)
	}
}

func FuzzImport(f *testing.F) {
	line := func(uid int, more string) string {
		return fmt.Sprintf(`{"uid":"%032d","scope":"a","time":"2020-01-0%[1]dT00:00:00+01:00","text":"note"%s}`+"\n", uid, more)
	}
	edge := func(older, newer int, more string) string {
		return fmt.Sprintf(`,"edges":[{"old":"%032d","new":"%032d","origin":"judge","confidence":0.5%s}]`, older, newer, more)
	}
	for _, seed := range []string{
		"", "{}\n[]\nnull\n\xff", line(1, "")[:60],
		line(1, `,"id":7,"key":"k","restated":"2020-01-05T00:00:00Z"`) + line(2, `,"id":8,"key":"k"`) + line(3, `,"id":9`),
		line(1, `,"key":"k","restated":"9000-01-01T00:00:00Z"`) + line(2, `,"key":"k"`),
		line(1, edge(2, 1, "")) + line(2, edge(1, 2, `,"undone":true`)) + line(3, edge(3, 3, "")),
		line(1, "") + line(2, `,"speaker":"Assistant"`+edge(1, 2, "")) + line(3, `,"scope":"b"`+edge(1, 3, "")),
		line(1, `,"id":-1`) + line(2, `,"id":9223372036854775807`) + line(3, `,"id":4398046511103`) + line(4, ""),
		line(1, `,"claimed":"9999-12-31T23:00:00-05:00"`) + line(2, `,"time":"9999-01-01T00:00:00Z"`),
		line(1, `,"tags":["","a","a"],"meta":{"path":1e999,"":[null]},"superseded_by":5`),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		e, refusals := open(t, Options{sizes: tiny}), 0
		got, err := e.Import(t.Context(), strings.NewReader(input), func(int, error) { refusals++ })
		if err != nil || got.Refused != refusals {
			t.Fatalf("got %+v with %d refusals, error %v", got, refusals, err)
		}
		export, restored := exportOf(t, e), open(t, Options{})
		importInto(t, restored, export, Imported{Added: len(everything(t, e))})
		if again := exportOf(t, restored); !bytes.Equal(again, export) {
			t.Errorf("the export\n%s\ncomes back as\n%s", export, again)
		}
	})
}
