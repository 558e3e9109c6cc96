package operations

import (
	"cmp"
	"math"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// DefaultFloor is the score below which a hit is not worth showing.
const DefaultFloor = 0.1

// temperature is the gap in logits that divides a score by e. With the default
// floor, a clear answer is followed by whatever lies within nine logits of it.
const temperature = 4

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
//
// The ranker says only which of two candidates is better. A score is therefore
// the relevance of the best few, which says whether the question has an answer
// here at all, lowered by how far the candidate lies behind the first.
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

	var answered float64
	for _, h := range r[:min(len(r), witnesses)] {
		answered = max(answered, h.evidence.relevance())
	}
	for i := range r {
		r[i].Score = answered * math.Exp(float64(r[i].logit-r[0].logit)/temperature)
	}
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

// witnesses is how many of the first hits may show that a question has an answer.
const witnesses = 10

// relevance says, from 0 to 1, whether a memory is about the question at all.
// It reaches the default floor at a cosine of 0.42 with no word in common, or
// with seven tenths of the question's words and no likeness of meaning.
func (e *evidence) relevance() float64 {
	const (
		coverWorth = 0.6 // cosine that all of the question's words are worth
		midpoint   = 0.56
		steepness  = 16
	)
	return 1 / (1 + math.Exp(-steepness*float64(max(e.Cosine(), 0)+coverWorth*e.own.cover*e.own.cover-midpoint)))
}
