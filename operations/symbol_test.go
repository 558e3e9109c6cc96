package operations

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cortext/cortext/internal/memory"
)

func TestSymbolsIn(t *testing.T) {
	for query, want := range map[string]string{
		"Find":                          "[{ Find}]",
		"where is `io.Copy()` defined?": "[{ io.Copy} {io Copy}]",
		"class Shelf::put":              "[{ Shelf.put} {Shelf put}]",
		"why does Copy fail":            "[]",
	} {
		if got := fmt.Sprint(SymbolsIn(query)); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestDefinitionsGoAheadInOrder(t *testing.T) {
	memories := map[int64]*memory.Memory{
		1: {Meta: memory.Meta{"path": "/io/a_test.go"}},
		2: {Meta: memory.Meta{"path": "/io/a.go", "symbols": []any{"Copy", "T.Copy"}}},
		3: {Meta: memory.Meta{"path": "/os/a.go"}},
	}
	definitions, hits := []Hit{{ID: 1}, {ID: 2}, {ID: 3}}, []Hit{{ID: 4}, {ID: 2}}
	for module, want := range map[string][]int64{"": {3, 2, 1, 4}, "io": {2, 1, 4}, "net": {}} {
		if got := IDs(Symbol{module, "Copy"}.Ahead(definitions, memories, hits)); !slices.Equal(got, want) {
			t.Errorf("in %q: got %v, want %v", module, got, want)
		}
	}
}
