package operations

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/gist"
	"github.com/cortext/cortext/internal/memory"
)

// A TopicKind is the kind of a page.
type TopicKind string

// The kinds of page.
const (
	ProfilePage TopicKind = "profile"
	LatestPage  TopicKind = "latest"
	PersonPage  TopicKind = "person"
	PlacePage   TopicKind = "place"
	ThingPage   TopicKind = "thing"
	ThemePage   TopicKind = "theme"
)

// leastForTheme is how many memories must share a noun for it to be a theme.
const leastForTheme = 2

// KindOf returns the kind of page that a topic's mentions call for, or "" for none.
// A few that show what a name is outweigh many that do not.
func KindOf(roles [memory.InProfile + 1]int) TopicKind {
	const outweighs = 5
	person, place, thing := roles[memory.AsPerson], roles[memory.AsPlace], roles[memory.AsThing]
	switch {
	case person > 0 && person >= place && outweighs*person >= thing:
		return PersonPage
	case place > 0 && 2*place >= thing:
		return PlacePage
	case thing > 0:
		return ThingPage
	case roles[memory.AsNoun] >= leastForTheme:
		return ThemePage
	}
	return ""
}

// Keys returns those of the topics that some names stand for. A name in lower case may also be a noun: "the dog".
func Keys(names ...string) (keys []string) {
	for _, name := range names {
		keys = append(keys, gist.NameKey(name))
		if article, rest, cut := strings.Cut(name, " "); cut && HasName([]string{"the", "my", "our"}, article) {
			name, keys = rest, append(keys, gist.NameKey(rest))
		}
		if name == strings.ToLower(name) {
			keys = append(keys, gist.NounKey(name))
		}
	}
	return keys
}

// NounKeys returns the keys under which a theme with this title may be found.
func NounKeys(title string) []string {
	keys := []string{gist.NounKey(title)}
	if first, second, ok := strings.Cut(title, " "); ok {
		keys = append(keys, gist.NounKey(second), gist.NounKey(first))
	}
	return keys
}

// ByWorth orders mentions by their importance, as feedback has raised or lowered it. Equals keep their order.
func (k Knobs) ByWorth(mentions []memory.Mention, now int64) {
	worth := func(m memory.Mention) float64 { return m.Importance * (1 + k.Strength(m.Use, now)) }
	slices.SortStableFunc(mentions, func(a, b memory.Mention) int { return cmp.Compare(worth(b), worth(a)) })
}

// About returns the most important of some statements that has a subject for which is holds.
func About(statements []Statement, is func(gist.Subject) bool) (best Statement, found bool) {
	for _, s := range statements {
		if (!found || s.Importance > best.Importance) && slices.ContainsFunc(s.Subjects, is) {
			best, found = s, true
		}
	}
	return best, found
}

// Title returns the commonest spelling of a subject in some statements, or the
// phrase that a noun is part of in most of them: "Blood pressure".
func Title(statements []Statement, is func(gist.Subject) bool) (title string) {
	counts, phrase := map[string]int{}, ""
	for _, s := range statements {
		subject := s.Subjects[slices.IndexFunc(s.Subjects, is)]
		if counts[subject.Name]++; counts[subject.Name] > counts[title] {
			title = subject.Name
		}
		if subject.Phrase != "" {
			if counts[subject.Phrase]++; 3*counts[subject.Phrase] > 2*len(statements) {
				phrase = subject.Phrase
			}
		}
	}
	if title = cmp.Or(phrase, title); title == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(title)
	return string(unicode.ToUpper(first)) + title[size:]
}

// InPlaceOf returns the part of a correction that takes the place of a statement: the one on
// the same subject, or else all of it if that fits, since "Make that 3 mg" states nothing alone.
func InPlaceOf(old Statement, correction *memory.Memory) (s Statement, found bool) {
	statements := Statements(correction)
	s, found = About(statements, func(subject gist.Subject) bool {
		return subject.Name != correction.Speaker && slices.ContainsFunc(old.Subjects, func(o gist.Subject) bool { return o.Key() == subject.Key() })
	})
	switch {
	case found:
	case len(statements) == 1:
		s, found = statements[0], true
	case len(correction.Text) <= lineBytes:
		s, found = Statement{Memory: correction, End: len(correction.Text), Importance: old.Importance}, correction.Text != ""
	}
	s.Section = cmp.Or(s.Section, old.Section)
	return s, found
}

// SaysMore reports whether a note holds something that its correction neither repeats nor replaces.
func SaysMore(old, correction *memory.Memory, aliases []memory.Alias) bool {
	return (*Question)(nil).Outlives(Quote{Memory: old}, correction, aliases)
}
