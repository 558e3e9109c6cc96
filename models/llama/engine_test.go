//go:build llama

package llama

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/cortext/cortext/cortext"
)

func openEngine(t *testing.T, path string, o cortext.Options) *cortext.Engine {
	e := must(cortext.Open(t.Context(), path, o))
	t.Cleanup(func() { must(0, e.Close()) })
	return e
}

func expectFirst(t *testing.T, e *cortext.Engine, q cortext.Query, want string) {
	t.Helper()
	if hits := must(e.Recall(t.Context(), q)).Hits; len(hits) == 0 || hits[0].Text != want {
		t.Errorf("%q: got %+v, want %q first", q.Text, hits, want)
	}
}

func TestStoreOfAnOddWidth(t *testing.T) {
	path, m := filepath.Join(t.TempDir(), "memory.db"), causalModel()
	m.metadata["llama.pooling_type"] = uint32(1)
	e := openEngine(t, path, cortext.Options{Model: write(t, m.bytes()), Threads: 1})
	notes := []cortext.Note{{Text: "Zebras munch quickly by the Jordan"}}
	for i := range 1200 { // enough for the index to scan by signs
		notes = append(notes, cortext.Note{Text: fmt.Sprint("parcel ", i*7919), NoRevise: true})
	}
	must(e.RememberAll(t.Context(), notes))
	if got := len(must(e.Embed(t.Context(), cortext.Input{Text: "a"}))[0].Embedding); got != tinyWidth {
		t.Errorf("an embedding has %d elements, want the model's %d", got, tinyWidth)
	}

	e = openEngine(t, path, cortext.Options{Threads: 1}) // finds the model by itself
	expectFirst(t, e, cortext.Query{Text: notes[0].Text, Mode: cortext.ByVectors}, notes[0].Text)
	if problems := must(e.Check(t.Context())); len(problems) > 0 {
		t.Error(problems)
	}
	if _, err := cortext.Open(t.Context(), path, cortext.Options{Model: write(t, causalModel().bytes())}); !errors.Is(err, cortext.ErrOtherModel) {
		t.Errorf("with other pooling: got %v, want ErrOtherModel", err)
	}
}

func TestStoreMovesBetweenBackEnds(t *testing.T) {
	const bees, vet = "Bailey is allergic to bee stings.", "The vet moved to July 14."
	path := filepath.Join(t.TempDir(), "memory.db")
	ours := openEngine(t, path, cortext.Options{})
	must(ours.Remember(t.Context(), cortext.Note{Text: bees}))
	t.Setenv("CORTEXT_KERNELS", "llama")
	theirs := openEngine(t, path, cortext.Options{Threads: 1})
	must(theirs.Remember(t.Context(), cortext.Note{Text: vet}))
	expectFirst(t, theirs, cortext.Query{Text: "wasp allergy", Mode: cortext.ByVectors}, bees)
	expectFirst(t, ours, cortext.Query{Text: "date of the veterinarian visit", Mode: cortext.ByVectors}, vet)
}
