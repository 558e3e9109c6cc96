package operations

import (
	"math"
	"slices"
)

const (
	// chanceScore is that of a hit that bears on the question no more than one would by chance.
	chanceScore = 0.1
	// temperature is the gap in logits that divides a score by e. A clear answer
	// is then followed by whatever lies within seven logits of it, as 99% of
	// the evidence in the evaluation sets does.
	temperature = 3
	// steepness turns bearing into a score: 0.14 above chance is worth a half.
	steepness = 16
	// benefitOfDoubt is the bearing that further hits are granted once a
	// question is known to have an answer here.
	benefitOfDoubt = 0.08
)

// score gives each hit of a ranking its score.
//
// The ranker says only which of two candidates is better. So a score starts from
// whether anything bears on the question at all, and falls with the gap to the
// first hit, and once nothing further down bears on it.
func (r Ranking) score() {
	rest := math.Inf(-1)
	for i, h := range slices.Backward(r) {
		rest = max(rest, h.evidence.bearing())
		r[i].Score, r[i].clarity = rest, h.evidence.clarity()
	}
	for i, h := range r {
		bearing := min(h.Score+benefitOfDoubt, rest)
		odds := chanceScore / (1 - chanceScore) * math.Exp(steepness*bearing)
		r[i].Score = odds / (1 + odds) * math.Exp((h.worth()-r[0].worth())/temperature)
	}
}

// bearing says by how much a memory is more about the question than the best
// memory would be by chance, on the scale of a cosine.
func (e *evidence) bearing() float64 {
	cover := e.own.cover
	// All of the question's words are enough by themselves; some of them only help.
	bearing := max(e.Cosine(), 0) + 0.3*cover + 0.2*cover*cover*cover
	// Where the vector says nothing, a fifth of the words has to do.
	bearing += (1 - e.trust) * min(2*cover, 0.4)
	// The more memories there are, the nearer the nearest is to any question.
	chance := min(0.2+0.025*log(float32(e.pool.Selected)), 0.38)
	return float64(bearing - chance)
}

// clarity is the bearing that is certain enough to speak up for. Words in common
// earn a place in a list, but to interrupt, the meaning has to agree as well.
func (e *evidence) clarity() float64 {
	return min(e.bearing(), float64(1.5*(e.Cosine()-0.15)+1-e.trust))
}
