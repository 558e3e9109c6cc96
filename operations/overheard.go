package operations

import (
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// A note is on the same fact as something overheard if the two are alike, and
// the note bears on the question at most this much less.
const sameFactMargin = 0.3

// DeferToNotes moves ahead of each of the first n hits that was overheard the
// notes on the same fact. A television must not have the first word.
func (r Ranking) DeferToNotes(n int) {
	for i := range min(n, len(r)) {
		heard := r[i].evidence
		if !heard.card.Marks.Has(memory.Overheard) {
			continue
		}
		if j := slices.IndexFunc(r[i:], func(h Hit) bool { return h.evidence.vouchesFor(heard) }); j >= 0 {
			r.promote(i+j, i, ruleVouched)
		}
	}
}

func (e *evidence) vouchesFor(heard *evidence) bool {
	return !e.card.Marks.Has(memory.Overheard) && share(e.card.Questions) <= 0.5 &&
		e.bearing() > max(heard.bearing()-sameFactMargin, 0) && e.Vector.Cosine(heard.Vector) >= alike
}
