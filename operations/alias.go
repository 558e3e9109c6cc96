package operations

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// maxRewordings bounds the further searches that aliases add to one recall.
const maxRewordings = 6

// renamedBytes bounds the texts in which a write looks for every alias of its scope.
const renamedBytes = 2000

// Namesakes returns a name, followed by all that it stands for in a scope,
// directly or through other names.
func Namesakes(aliases []memory.Alias, scope, name string) []string {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		for _, a := range aliases {
			for _, pair := range [...][2]string{{a.Name, a.Other}, {a.Other, a.Name}} {
				if strings.EqualFold(pair[0], names[i]) && memory.Covers(a.Scope, scope) && !HasName(names, pair[1]) {
					names = append(names, pair[1])
				}
			}
		}
	}
	return names
}

// HasName reports whether a name is among some, in any letter case.
func HasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// A Rewording is a text with another name in place of one of its own. It means
// the same only in Scope and those below it.
type Rewording struct{ Scope, Text string }

// Rewordings returns a few other ways to put a text, by the aliases of the names in it.
func Rewordings(aliases []memory.Alias, text string) (all []Rewording) {
	type naming struct {
		scope, name string
		start, end  int
	}
	var found []naming
	for _, a := range aliases {
		for _, name := range [...]string{a.Name, a.Other} {
			if start := indexName(text, name); start >= 0 {
				found = append(found, naming{a.Scope, name, start, start + len(name)})
			}
		}
	}
	// The longest go first, so that "Margaret" does not act within "Margaret Hale".
	slices.SortStableFunc(found, func(a, b naming) int { return cmp.Compare(len(b.name), len(a.name)) })
	for i, n := range found {
		if slices.ContainsFunc(found[:i], func(o naming) bool {
			return len(o.name) > len(n.name) && o.start < n.end && n.start < o.end && memory.Covers(o.scope, n.scope)
		}) {
			continue
		}
		sources := []Rewording{{n.scope, text}}
		if last := len(all) - 1; last >= 0 && all[last].Scope == n.scope && indexName(all[last].Text, n.name) >= 0 {
			sources = append(sources, all[last]) // which has another of the text's names replaced
		}
		for _, other := range Namesakes(aliases, n.scope, n.name)[1:] {
			for _, source := range sources {
				start := indexName(source.Text, n.name)
				r := Rewording{n.scope, source.Text[:start] + other + source.Text[start+len(n.name):]}
				if indexName(source.Text, other) == start && len(other) > len(n.name) || slices.Contains(all, r) {
					continue
				}
				if all = append(all, r); len(all) == maxRewordings {
					return all
				}
			}
		}
	}
	return all
}

// Renamed returns a memory as it would be with the names that another of its scope uses, so that the judge
// sees when they are about the same. It also returns about what their cosine would then be.
func Renamed(aliases []memory.Alias, m, like *memory.Memory, cosine float32) (*memory.Memory, float32) {
	if max(len(m.Text), len(like.Text)) > renamedBytes {
		return m, cosine
	}
	text := m.Text
	for _, a := range aliases {
		if indexName(like.Text, a.Name) < 0 && indexName(like.Text, a.Other) < 0 {
			continue
		}
		names := Namesakes(aliases, m.Scope, a.Name)
		slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) }) // "Margaret Hale" before "Margaret"
		start, end := findName(text, names)
		if from, to := findName(like.Text, names); start < end && !strings.EqualFold(text[start:end], like.Text[from:to]) && from < to {
			text = text[:start] + like.Text[from:to] + text[end:]
		}
	}
	if text == m.Text {
		return m, cosine
	}
	renamed := *m
	renamed.Text = text
	return &renamed, min(cosine+namingLoss, 1)
}

// findName returns the bytes of a text that hold the first of some names to be in it at all.
func findName(text string, names []string) (start, end int) {
	for _, name := range names {
		if start := indexName(text, name); start >= 0 {
			return start, start + len(name)
		}
	}
	return 0, 0
}

// indexName returns where a name first stands in a text as whole words, in any
// letter case, or -1. Somebody else's mum is not Mum.
func indexName(text, name string) int {
	for i := 0; i+len(name) <= len(text); i++ {
		if !strings.EqualFold(text[i:i+len(name)], name) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		after, _ := utf8.DecodeRuneInString(text[i+len(name):])
		spaced := scan.From(name, 0).Peek().Class != scan.Unspaced
		if spaced && (isAlphanumeric(before) || isAlphanumeric(after)) {
			continue
		}
		if head := " " + strings.ToLower(text[max(i-len(" their "), 0):i]); unicode.IsUpper(rune(text[i])) ||
			!slices.ContainsFunc([]string{"'s ", "’s ", " his ", " her ", " their "}, func(s string) bool { return strings.HasSuffix(head, s) }) {
			return i
		}
	}
	return -1
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Reworded returns the question as it would be in other words.
func (q *Question) Reworded(text string) *Question {
	other := Ask(text, q.asker, q.now, 1)
	other.trust = q.trust
	return other
}

// WithoutAliases drops the memories of aliases, which match every question about
// their names and answer only one that is about nothing else: "who is Mum?".
func (r Ranking) WithoutAliases(q *Question, aliases []memory.Alias) Ranking {
	return slices.DeleteFunc(r, func(h Hit) bool {
		i := slices.IndexFunc(aliases, func(a memory.Alias) bool { return a.ID == h.ID })
		if i < 0 {
			return false
		}
		own := words.Append(nil, aliases[i].Name+" "+aliases[i].Other+" name, full name, real name, called, alias")
		return slices.ContainsFunc(q.terms, func(t words.Term) bool {
			return !slices.ContainsFunc(own, func(o words.Term) bool { return o.Hash == t.Hash })
		})
	})
}
