package operations

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

const (
	// surest is the probability that the judge gives only to its clearest cases.
	surest = 0.965
	// never is more than any probability.
	never = 2
)

// Doubt returns the least probability that will do for a pair of statements from
// two memories, whatever their resemblance. Some pairs look like corrections to
// the judge far more often than they are, unless the newer speaks of a change.
func Doubt(a, b *memory.Memory, older, newer string) float32 {
	if prose.TraitsOf(newer).Change {
		return 0
	}
	x, y := plainWords(older), plainWords(newer)
	switch {
	case areCounterparts(x, y), opensWithAnotherCode(older, newer):
		return never
	case a.Session != "" && b.Session != "", // a conversation returns to its topics all the time
		isAnotherOccasion(x, y):
		return surest
	}
	return 0
}

func plainWords(statement string) []string {
	return strings.FieldsFunc(strings.ToLower(statement), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// counterparts are words that tell two like things apart.
var counterparts = [][]string{
	{"left", "right"},
	{"front", "back", "rear", "side"},
	{"upper", "lower"},
	{"upstairs", "downstairs"},
	{"indoor", "outdoor"},
	{"morning", "lunchtime", "afternoon", "evening", "night", "bedtime"},
	{"weekday", "weekend"},
	{"summer", "winter"},
	{"outbound", "return"},
	{"staging", "production"},
}

// areCounterparts reports whether two statements say different things of two like
// things, as of "the left eye" and "the right eye". If nothing else differs, one
// thing has moved: "it is in the left drawer", "it is in the right drawer".
func areCounterparts(x, y []string) bool {
	for i := 0; i+1 < len(x); i++ {
		for _, set := range counterparts {
			if !slices.Contains(set, x[i]) || slices.Contains(y, x[i]) {
				continue
			}
			for j := 0; j+1 < len(y); j++ {
				if x[i+1] == y[j+1] && slices.Contains(set, y[j]) && lacksAny(x, y, y[j]) && lacksAny(y, x, x[i]) {
					return true
				}
			}
		}
	}
	return false
}

// lacksAny reports whether x lacks any word of y but one.
func lacksAny(x, y []string, but string) bool {
	return slices.ContainsFunc(y, func(word string) bool { return word != but && !slices.Contains(x, word) })
}

// opensWithAnotherCode reports whether the subjects of two statements are different paths or identifiers.
func opensWithAnotherCode(older, newer string) bool {
	x, y := words.Append(nil, older), words.Append(nil, newer)
	isCode := func(text string, terms []words.Term) bool {
		return len(terms) > 0 && terms[0].Kind == words.Compound && strings.ContainsAny(text[terms[0].Start:terms[0].End], "/_.")
	}
	return isCode(older, x) && isCode(newer, y) && x[0].Hash != y[0].Hash
}

// isAnotherOccasion reports whether the newer statement opens by telling of
// something done, and the older of a routine or of the same thing done before.
func isAnotherOccasion(older, newer []string) bool {
	for _, word := range newer[:min(len(newer), 2)] {
		if words.IsPast(word) && !slices.Contains([]string{"was", "were", "had"}, word) && !marksEnd(word) {
			return slices.Contains(older[:min(len(older), 2)], word) || slices.Contains(older, "every") || slices.Contains(older, "daily")
		}
	}
	return false
}
