package cortext

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

func addAlias(t *testing.T, e *Engine, scope Scope, name, other string) Alias {
	t.Helper()
	a, err := e.AddAlias(t.Context(), scope, name, other)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func firstText(t *testing.T, e *Engine, q Query) string {
	t.Helper()
	result, err := e.Recall(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Hits) == 0 {
		return ""
	}
	return result.Hits[0].Text
}

func TestEitherNameFindsBoth(t *testing.T) {
	e := open(t, Options{})
	notes := []string{
		"Margaret Hale is allergic to penicillin.", "Dad is allergic to shellfish.", "Mum likes her tea weak.", "Dad likes his tea strong.",
		"Mum went to the garden centre.", "Margaret Hale has a blue badge.", "Mum sleeps badly on hot nights.", "Edith Shaw has trouble with her hearing.",
		"Margaret Hale is deaf in her left ear.",
	}
	for _, text := range notes {
		remember(t, e, Note{Text: text, NoRevise: true})
	}
	first := addAlias(t, e, Scope{}, "Mum", "Margaret Hale")
	if again := addAlias(t, e, Scope{}, "margaret  hale", "MUM"); again != first {
		t.Errorf("the same alias again is %v, want %v", again, first)
	}
	addAlias(t, e, Scope{}, "Peggy", "Mum")
	copied := open(t, Options{})
	if _, err := copied.Import(t.Context(), bytes.NewReader(exportOf(t, e)), nil); err != nil {
		t.Fatal(err)
	}
	for _, e := range []*Engine{e, copied} {
		for question, want := range map[string]string{
			"what is mum allergic to?": notes[0], "how does Margaret Hale like her tea?": notes[2], "Peggy's allergies": notes[0],
			"what is Dad allergic to?": notes[1], "does Margaret Hale have insomnia?": notes[6],
			"who is Margaret Hale?": "Mum is also called Margaret Hale.",
		} {
			if got := firstText(t, e, Query{Text: question}); got != want {
				t.Errorf("%s: got %q, want %q", question, got, want)
			}
		}
	}
	for _, mode := range []Mode{ByWords, ByVectors} {
		if got := firstText(t, e, Query{Text: "what is Peggy allergic to?", Mode: mode}); got != notes[0] {
			t.Errorf("by %s: got %q", mode, got)
		}
	}
	if gone, err := e.RemoveAlias(t.Context(), Scope{}, "mum", ""); err != nil || len(gone.IDs) != 2 {
		t.Errorf("removed %v, error %v", gone.IDs, err)
	}
	if _, err := e.RemoveAlias(t.Context(), Scope{}, "mum", ""); !errors.Is(err, ErrNotFound) {
		t.Errorf("removing again: %v", err)
	}
	if got := firstText(t, e, Query{Text: "Peggy", Mode: ByWords}); got != "" {
		t.Errorf("a removed alias finds %q", got)
	}
}

func TestAnAliasKeepsToItsScope(t *testing.T) {
	e := open(t, Options{})
	remember(t, e, Note{Text: "Margaret Hale has a blue badge.", Scope: ScopeOf("users/b")})
	addAlias(t, e, ScopeOf("users/a"), "Peggy", "Margaret Hale")
	for _, scope := range []string{"users/b", "users", "/"} {
		result, err := e.Recall(t.Context(), Query{Text: "Peggy's shoes", Mode: ByWords, MinScore: new(0.0), Filter: Filter{Scope: ScopeOf(scope)}})
		if err != nil || len(result.Hits) > 0 {
			t.Errorf("scope %s: %v, error %v", scope, result.Hits, err)
		}
	}
}

func TestBadAliasesAreRefused(t *testing.T) {
	e := open(t, Options{})
	for _, name := range []string{"", " ", "mum", "?!", "<private>x</private>y", "\xff", strings.Repeat("x", maxNameBytes+1)} {
		if _, err := e.AddAlias(t.Context(), Scope{}, "Mum", name); !errors.Is(err, ErrInvalid) {
			t.Errorf("%q: %v", name, err)
		}
	}
	if _, err := e.Remember(t.Context(), Note{Text: "x", Kind: "alias", Meta: Meta{"name": "Mum", "other": "Dad"}}); !errors.Is(err, ErrInvalid) {
		t.Errorf("a note of the kind alias: %v", err)
	}
}
