package operations

import (
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// sameFact reports whether a note is on the same fact as something overheard. It
// is if the two are alike, and the note bears on the question not much less. So
// is a clear answer that bears on it more: "On Friday" is like no note, and ranks
// high only for having followed the question.
func (e *evidence) sameFact(heard *evidence) bool {
	const margin = 0.3
	return e.bearing() > max(heard.bearing(), clearAnswer) ||
		e.bearing() > max(heard.bearing()-margin, 0) && e.Vector.Cosine(heard.Vector) >= alike
}

// DeferToNotes moves ahead of each of the first n hits that was overheard the
// notes on the same fact. A television must not have the first word.
func (r Ranking) DeferToNotes(n int) {
	for i := range min(n, len(r)) {
		if j := r[i:].NoteOn(r[i]); j >= 0 {
			r.promote(i+j, i, ruleVouched)
		}
	}
}

// NoteOn returns the index of the first note on the same fact as a hit that was overheard, or else -1.
func (r Ranking) NoteOn(hit Hit) int {
	if hit.evidence == nil || !hit.has(memory.Overheard) {
		return -1
	}
	return slices.IndexFunc(r, func(h Hit) bool {
		e := h.evidence
		return e != nil && !h.has(memory.Overheard) && share(e.card.Questions) <= 0.5 && e.sameFact(hit.evidence)
	})
}

// has reports whether the memory of a hit that was found by its words or its looks has a mark.
func (h Hit) has(mark memory.Marks) bool {
	return h.seen.Has(mark) || h.evidence != nil && h.evidence.card.Marks.Has(mark)
}

// leastLikelyNote returns the lowest score of the hits that are more likely right than wrong and were not overheard, or else 1.
func leastLikelyNote(hits []Hit) float64 {
	least := 1.0
	for _, h := range hits {
		if h.Score > answered && !h.has(memory.Overheard) {
			least = min(least, h.Score)
		}
	}
	return least
}

// beneath fits the likely scores under a ceiling, in their order.
func beneath(ceiling, score float64) float64 {
	return min(score, answered+(score-answered)*(ceiling-answered)/(1-answered))
}
