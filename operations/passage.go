package operations

import (
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/words"
)

// wordsWorth is the cosine that all of a question's words together are worth in choosing a passage.
const wordsWorth = 0.6

// Locate returns the passage of a memory that best answers the question, whose
// vector is given. In a recording it narrows that to the sentences that match.
func (q *Question) Locate(m *memory.Memory, passages []memory.Passage, vector memory.Vector) memory.Span {
	var best memory.Span
	highest := float32(-1)
	for _, p := range passages {
		score := p.Vector.Cosine(vector) + wordsWorth*float32(q.covered(m.Text[p.Start:p.End]))/float32(max(len(q.Terms), 1))
		if score > highest {
			best, highest = memory.Span{Start: p.Start, End: p.End}, score
		}
	}
	if !m.Spoken() {
		return best
	}
	cues := slices.DeleteFunc(slices.Clone(m.Media.Cues), func(c memory.Span) bool { return c.End <= best.Start || best.End <= c.Start })
	if len(cues) == 0 { // it is in the caption
		return best
	}
	last, most := cues[len(cues)-1], 0
	best = cues[0]
	for _, c := range cues {
		if n := q.covered(m.Text[c.Start:c.End]); n > most {
			best, most = c, n
		}
	}
	best.End, best.To = last.End, last.To
	return best
}

// covered counts the question's distinct terms in a text.
func (q *Question) covered(text string) (n int) {
	terms := words.Append(nil, text)
	for _, hash := range q.Terms {
		if slices.ContainsFunc(terms, func(t words.Term) bool { return t.Hash == hash }) {
			n++
		}
	}
	return n
}
