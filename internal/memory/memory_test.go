package memory

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestScopesAreRefusedAndNeverTidied(t *testing.T) {
	for _, path := range []string{"/", "a", "a/b", "a b/ c", "..a/b..", "%/_", "記憶"} {
		if s := ScopeOf(path); s.Validate() != nil || s.String() != path {
			t.Errorf("%q became %q, error %v", path, s, s.Validate())
		}
	}
	for _, path := range []string{
		"", " ", "//", "/a", "a/", "a//b", "a/ /b", ".", "a/..", "a/ ../b", "a\n", "a\x00", "\xff",
		strings.Repeat("a", MaxScopeBytes+1), strings.Repeat("a/", maxScopeDepth) + "a",
	} {
		if err := ScopeOf(path).Validate(); !errors.Is(err, ErrInvalid) {
			t.Errorf("%.20q: got error %v", path, err)
		}
	}
}

func TestAnAbsentScopeIsNotAnEmptyOne(t *testing.T) {
	var f Filter
	if err := json.Unmarshal([]byte(`{}`), &f); err != nil || !f.Scope.IsZero() || f.Scope.String() != Personal {
		t.Errorf("got %q, error %v", f.Scope, err)
	}
	if err := json.Unmarshal([]byte(`{"scope": ""}`), &f); !errors.Is(err, ErrInvalid) {
		t.Errorf("got error %v", err)
	}
}

func TestSelectionsMatchFacets(t *testing.T) {
	m := Memory{Scope: "work/acme", Kind: "todo", Tags: []string{"a", "b"}}
	if err := json.Unmarshal([]byte(`{"path": "src/a.go", "id": 9007199254740993}`), &m.Meta); err != nil {
		t.Fatal(err)
	}
	facets := m.AppendFacets(nil)
	for filter, want := range map[string]bool{
		`"scope": "work"`: true, `"scope": "wor"`: false, `"scope": "work/acme/x"`: false,
		`"scope": "work/acme/x", "inherit": true`: true, `"scope": "work/b", "inherit": true`: false,
		`"kind": "todo"`: true, `"source": "todo"`: false, `"tags": ["b", "a"]`: true, `"tags": ["a", "c"]`: false,
		`"path": "src/"`: true, `"path": "src/a.go"`: true, `"path": "src/a"`: false,
		`"meta": {"id": 9007199254740993}`: true, `"meta": {"id": "9007199254740993"}`: true, `"meta": {"id": 9007199254740992}`: false,
	} {
		f := Filter{Scope: ScopeOf(Root)}
		if err := json.Unmarshal([]byte("{"+filter+"}"), &f); err != nil {
			t.Fatal(err)
		}
		got := true
		for _, clause := range f.Selection().Clauses {
			got = got && slices.ContainsFunc(clause, func(f Facet) bool { return slices.Contains(facets, f) })
		}
		if got != want {
			t.Errorf("%s: selected is %t", filter, got)
		}
	}
}

func TestQuantizeKeepsTheDirection(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		v, length := make([]float32, 384), math.Exp(random.NormFloat64()*5)
		for i := range v {
			v[i] = float32(random.NormFloat64() * length)
		}
		q, unit := Quantize(v), make([]float32, len(v))
		q.AddTo(unit)
		var product, square float64
		for i, x := range v {
			product, square = product+float64(x)*float64(unit[i]), square+float64(x)*float64(x)
		}
		if cosine := product / math.Sqrt(square); math.Abs(cosine-1) > 1e-4 || math.Abs(float64(q.Cosine(q))-1) > 1e-6 {
			t.Fatalf("the cosine to the original is %v, and to itself %v", cosine, q.Cosine(q))
		}
	}
	if zero := Quantize(make([]float32, 8)); zero.Cosine(zero) != 0 {
		t.Errorf("a zero vector has the cosine %v", zero.Cosine(zero))
	}
}
