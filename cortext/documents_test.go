package cortext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

func documentOf(path string, at time.Time, texts ...string) Document {
	content := Content{Time: at}
	for i, text := range texts {
		content.Pieces = append(content.Pieces, Piece{Text: text, Place: Place{Line: i + 1}})
	}
	return Document{Path: path, Stamp: Stamp{Version: "1"}, Read: func(context.Context) (Content, error) { return content, nil }}
}

func indexAll(t *testing.T, e *Engine, documents ...Document) Indexed {
	t.Helper()
	report, err := e.Index(t.Context(), Scope{}, documents)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestPassagesDoNotComeBetweenANoteAndItsCorrection(t *testing.T) {
	e := open(t, Options{})
	const old, correction = "The vet appointment is on July 12 at 9am.", "Correction: the vet appointment was moved to July 14 at 2pm."
	note := remember(t, e, Note{Text: old})
	texts := []string{old}
	for i := range 8 {
		texts = append(texts, fmt.Sprintf("Correction: the vet appointment was moved to July 14 at %dpm.", 3+i))
	}
	indexAll(t, e, documentOf("/a", time.Time{}, texts...))
	if got := remember(t, e, Note{Text: correction}).Supersedes; !slices.Equal(got, []int64{note.ID}) {
		t.Errorf("the correction supersedes %v, want only %d", got, note.ID)
	}
	pass, err := e.Consolidate(t.Context(), Scope{}, time.Time{})
	if err != nil || len(pass.Edges) > 0 || pass.Stages[0].Count != 0 {
		t.Errorf("got %+v, error %v", pass, err)
	}
}

func TestAFailedReadKeepsPassagesAndBadContentDoesNot(t *testing.T) {
	e := open(t, Options{})
	indexAll(t, e, documentOf("/a", time.Time{}, "one"), documentOf("/b", time.Time{}, "two"))
	failing := func(path string, err error) Document {
		return Document{Path: path, Read: func(context.Context) (Content, error) { return Content{}, err }}
	}
	report := indexAll(t, e, failing("/a", errors.New("bad disk")), failing("/b", memory.Invalid("damaged")))
	stamps, err := e.Stamps(t.Context(), Scope{}, "/")
	if len(report.Errors) != 2 || report.Removed != 1 || len(stamps) != 1 || stamps["/a"].Version != "1" || err != nil {
		t.Errorf("got %+v and %v, error %v", report, stamps, err)
	}
}

func TestImportedPassagesAreNotAddedAgain(t *testing.T) {
	from, to := open(t, Options{}), open(t, Options{})
	document := documentOf("/a", time.Unix(1e9, 0), "one", "two", "one")
	indexAll(t, from, document)
	if _, err := to.Import(t.Context(), bytes.NewReader(exportOf(t, from)), func(_ int, err error) { t.Error(err) }); err != nil {
		t.Fatal(err)
	}
	if report := indexAll(t, to, document); report.Kept != 3 || report.Added != 0 {
		t.Errorf("got %+v", report)
	}
}

func TestTheSameDefinitionInTwoPackagesIsTwoHits(t *testing.T) {
	e := open(t, Options{})
	defining := func(path string) Document {
		return Document{Path: path, Read: func(context.Context) (Content, error) {
			return Content{Pieces: []Piece{{Text: "func Clamp() {}", Symbols: []string{"Clamp"}}}}, nil
		}}
	}
	indexAll(t, e, defining("/aa/x.go"), defining("/bb/x.go"))
	for query, want := range map[string]string{"aa.Clamp": "/aa/x.go", "bb.Clamp": "/bb/x.go"} {
		r, err := e.Recall(t.Context(), Query{Text: query, MinScore: new(0.0)})
		if err != nil || len(r.Hits) != 2 || r.Hits[0].Path() != want || r.Hits[0].Count > 1 {
			t.Errorf("%s: got %+v, error %v", query, r.Hits, err)
		}
	}
}

func TestAPassageDoesNotStandForANoteInTheSameWords(t *testing.T) {
	e := open(t, Options{})
	const text = "Bins go out on Tuesday."
	note := remember(t, e, Note{Text: text, Time: time.Unix(1e9, 0)})
	indexAll(t, e, documentOf("/a", time.Time{}, text), documentOf("/b", time.Time{}, text))
	r, err := e.Recall(t.Context(), Query{Text: "When do the bins go out?"})
	if err != nil || len(r.Hits) != 2 || !slices.ContainsFunc(r.Hits, func(h Hit) bool { return h.ID == note.ID && h.Count <= 1 }) {
		t.Errorf("got %+v, error %v", r.Hits, err)
	}
}
