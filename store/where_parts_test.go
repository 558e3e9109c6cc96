package store

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/cortext/cortext/internal/memory"
)

func TestNestedScopesAreReadApartUntilTheyAreMany(t *testing.T) {
	s := open(t, newPath(t), Sizes{})
	many := make([]string, maxParts)
	for i := range many {
		many[i] = fmt.Sprint("a/", i)
	}
	var stored []memory.Memory
	add := func(tx *Tx, scope string) (err error) {
		m := memory.Memory{Scope: scope, Text: "a note"}
		m.ID, err = insert(tx, m)
		stored = append(stored, m)
		return err
	}
	for _, step := range []struct {
		scopes      []string
		root, under int // the parts of "/" and of "a"
	}{
		{nil, 1, 1},
		{[]string{"a/b", "a-b", "a", "a0", "a/b/c", "é", "a/b"}, 6, 3},
		{many, 1, 1},
	} {
		err := s.Update(t.Context(), func(tx *Tx) error {
			for _, scope := range step.scopes {
				if err := add(tx, scope); err != nil {
					return err
				}
			}
			for scope, wantParts := range map[string]int{memory.Root: step.root, "a": step.under} {
				selection := memory.Filter{Scope: memory.ScopeOf(scope)}.Selection()
				if parts, err := tx.byScope(selection); len(parts) != wantParts || err != nil {
					t.Errorf("%s has %d parts, want %d; error %v", scope, len(parts), wantParts, err)
				}
				want := slices.DeleteFunc(slices.Clone(stored), func(m memory.Memory) bool { return scope != memory.Root && !memory.Covers(scope, m.Scope) })
				got, err := tx.Beyond(selection, Moment{Micros: -1}, Later, len(stored)+1)
				if !slices.EqualFunc(got, want, func(a, b memory.Memory) bool { return a.ID == b.ID }) || err != nil {
					t.Errorf("%s has %d memories, want %d in order; error %v", scope, len(got), len(want), err)
				}
				wantScopes := map[string]bool{}
				for _, m := range want {
					wantScopes[m.Scope] = true
				}
				if got, err := tx.Scopes(selection); !slices.Equal(got, slices.Sorted(maps.Keys(wantScopes))) || err != nil {
					t.Errorf("%s has the scopes %q, error %v", scope, got, err)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
