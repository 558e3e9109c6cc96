package operations

import (
	"cmp"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// A Hit is a memory's place in a ranking.
type Hit struct {
	ID int64
	// Score lies in 0..1 and never rises down a ranking.
	Score float64
	// Rule names what put it ahead of a memory that the ranker preferred, if anything did.
	Rule string

	evidence *evidence // nil for a successor that no search found
	inputs   *inputs
	logit    float32
}

// A Ranking is every candidate of a question, the best first. Identical texts
// of one speaker count once.
type Ranking []Hit

// Rank orders a pool's candidates.
func Rank(q *Question, pool *memory.Pool) Ranking {
	all, net := weigh(q, pool), ranker()
	xs := make([]inputs, len(all))
	r := make(Ranking, len(all))
	for i := range all {
		all[i].inputs(&xs[i])
		r[i] = Hit{ID: all[i].card.ID, evidence: &all[i], inputs: &xs[i], logit: net.logit(&xs[i]) - all[i].penalty()}
	}
	slices.SortFunc(r, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.logit, a.logit), cmp.Compare(b.ID, a.ID)) })
	seen := make(map[uint64]bool, len(r))
	r = slices.DeleteFunc(r, func(h Hit) bool {
		twin := seen[h.evidence.card.Twin]
		seen[h.evidence.card.Twin] = true
		return twin
	})

	r.score()
	r.settleRivals(q)
	return r
}

// penalty marks down what another person says of themselves when the asker says
// "I". No training set says who is asking, so this cannot be learnt.
func (e *evidence) penalty() float32 {
	const logits = 4
	return logits * bit(e.byAsker && e.card.Voice != 0 && !e.Named && e.card.FirstPerson > 0 && e.name == 0)
}

// Top returns the first n hits, less those that score under the floor.
func (r Ranking) Top(n int, floor float64) []Hit {
	r = r[:min(n, len(r))]
	if low := slices.IndexFunc(r, func(h Hit) bool { return h.Score < floor }); low >= 0 {
		return r[:low]
	}
	return r
}
