package operations

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/cortext/cortext/internal/memory"
)

const ruleDefines = "defines the symbol"

// A Symbol is a name in source code, with the package or module that it is said to be in, if any.
type Symbol struct{ Module, Name string }

// aroundSymbol are the words that ask for a definition without narrowing the question.
const aroundSymbol = " where what is are the a of find show me define defined defines definition declared declaration implemented implementation" +
	" func function fn def method class type struct interface trait enum const constant var variable macro "

// SymbolsIn returns the readings of a query that asks for nothing but a name,
// the likeliest first: "a.B.c" is a.B.c, or B.c in a, or c in B.
func SymbolsIn(query string) (symbols []Symbol) {
	fields := strings.Fields(query)
	if len(fields) > 1 {
		fields = slices.DeleteFunc(fields, func(f string) bool {
			return strings.Contains(aroundSymbol, " "+strings.ToLower(strings.TrimSuffix(f, "?"))+" ")
		})
	}
	if len(fields) != 1 {
		return nil
	}
	const mostParts = 8
	parts := strings.FieldsFunc(fields[0], func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_$-", r)
	})
	for i := max(len(parts)-mostParts, 0); i < len(parts); i++ {
		s := Symbol{Name: strings.Join(parts[i:], ".")}
		if i > 0 {
			s.Module = parts[i-1]
		}
		symbols = append(symbols, s)
	}
	return symbols
}

// Ahead returns the definitions that lie in the symbol's module, followed by the
// other hits, or nil if there are none. Those outside tests go first, and then
// those that are not members of something else.
func (s Symbol) Ahead(definitions []Hit, memories map[int64]*memory.Memory, hits []Hit) []Hit {
	var ahead []Hit
	for _, h := range definitions {
		if file := memories[h.ID].Path(); s.Module == "" || s.Module == path.Base(path.Dir(file)) || s.Module == stemOf(file) {
			h.Score, h.Rule, h.clarity = 1, ruleDefines, 1
			ahead = append(ahead, h)
		}
	}
	if ahead == nil {
		return nil
	}
	slices.SortStableFunc(ahead, func(a, b Hit) int {
		x, y := memories[a.ID], memories[b.ID]
		return cmp.Or(cmp.Compare(bit(isTest(x.Path())), bit(isTest(y.Path()))), cmp.Compare(bit(s.isMemberIn(x)), bit(s.isMemberIn(y))))
	})
	return distinct(append(ahead, hits...), func(h Hit) int64 { return h.ID })
}

func (s Symbol) isMemberIn(m *memory.Memory) bool {
	return slices.ContainsFunc(m.Symbols(), func(name string) bool { return strings.HasSuffix(name, "."+s.Name) })
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// isTest reports whether a file is named as tests and their data usually are.
func isTest(file string) bool {
	stem := stemOf(file)
	return strings.HasPrefix(stem, "test_") ||
		slices.ContainsFunc([]string{"_test", ".test", ".spec", "Test", "Tests"}, func(end string) bool { return strings.HasSuffix(stem, end) }) ||
		slices.ContainsFunc([]string{"/test/", "/tests/", "/__tests__/", "/testdata/"}, func(folder string) bool { return strings.Contains(file, folder) })
}
