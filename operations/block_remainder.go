package operations

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

// Outlives reports whether a superseded memory is still worth reading beneath
// its successor: it holds something that the successor neither repeats nor
// replaces, or the question is about how things were.
func (q *Question) Outlives(old Quote, successor *memory.Memory, aliases []memory.Alias) bool {
	if q != nil && (q.asks.Earliest || slices.ContainsFunc(q.Dates, func(s dates.Span) bool { return s.From.Before(successor.Time) && s.To.Before(q.now) })) {
		return true
	}
	if old.Key != "" && old.Key == successor.Key {
		return false // its writer replaced all of it
	}
	pieces := piecesOf(old)
	if len(pieces) == 0 {
		return false
	}
	said := &memory.Memory{Scope: old.Scope, Text: old.Text[pieces[0].start:pieces[len(pieces)-1].end]}
	said, _ = Renamed(aliases, said, successor, 0) // another name for the same is nothing more
	before := particulars(said.Text)
	after := particulars(successor.Text[:min(len(successor.Text), 8*longText)])
	// Each new number, name or word may take the place of an old one. A word may also be a mere synonym.
	var surplus [3]int
	for hash, p := range before {
		surplus[p.class] += int(bit(after[hash] == particular{}))
	}
	for hash, p := range after {
		surplus[p.class] -= int(bit(before[hash] == particular{}))
	}
	return surplus[aNumber] > 0 || surplus[aName] > 0 || surplus[aWord] > 1 || hasUntouchedPart(before, after)
}

// echoesOutdated reports whether an agent's reply repeats a name or a number of
// a person's message that has been superseded. The judge may have seen only that.
func echoesOutdated(reply string, prior *memory.Memory) bool {
	if prior == nil || prior.SupersededBy == 0 || prior.ByAssistant() {
		return false
	}
	said := particulars(reply)
	for hash, p := range particulars(prior.Text[:min(len(prior.Text), 8*longText)]) {
		if p.class != aWord && said[hash] != (particular{}) {
			return true
		}
	}
	return false
}

// A particular is a content word of a text: its class, and in which part of the text it stands, from 1.
type particular struct{ class, part int }

const (
	aWord = iota
	aName
	aNumber
)

// particulars cuts a text into parts at each sentence, semicolon and conjunction.
func particulars(text string) map[uint64]particular {
	all, part := map[uint64]particular{}, 0
	for _, sentence := range prose.Sentences(text) {
		part++
		end := 0
		for _, t := range words.Append(nil, sentence) {
			word := sentence[t.Start:t.End]
			if word == "and" || word == "but" || word == "with" || strings.Contains(sentence[min(end, int(t.Start)):t.Start], ";") {
				part++
			}
			first, _ := utf8.DecodeRuneInString(word)
			switch end = int(t.End); {
			case !isTopical(t):
			case unicode.IsDigit(first):
				all[t.Hash] = particular{aNumber, part}
			case unicode.IsUpper(first) && t.Start > 0, t.Kind == words.Compound:
				all[t.Hash] = particular{aName, part}
			default:
				all[t.Hash] = particular{aWord, part}
			}
		}
	}
	return all
}

// hasUntouchedPart reports whether a text has several parts, and another has no word of one of them.
func hasUntouchedPart(before, after map[uint64]particular) bool {
	touched := map[int]bool{}
	for hash, p := range before {
		touched[p.part] = touched[p.part] || after[hash] != particular{}
	}
	for _, is := range touched {
		if !is && len(touched) > 1 {
			return true
		}
	}
	return false
}
