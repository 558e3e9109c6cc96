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
	// Tells marks the first hit that is fit to be raised. The caller sets it, by [Question.Told].
	Tells bool

	evidence *evidence    // nil for one that its words did not find
	logit    float32      // by the evidence alone
	likeness float32      // of a picture or a sound, as a cosine
	seen     memory.Marks // those of that picture or sound
	clarity  float64
	strength float64
	used     int64 // the time of its last feedback
}

// A Ranking is every candidate of a question, the best first. Identical texts
// of one speaker count once.
type Ranking []Hit

// Rank orders a pool's candidates by their evidence. [Ranking.Settle] does the rest.
func Rank(q *Question, pool *memory.Pool) Ranking {
	all, net, keywords := weigh(q, pool), ranker(), q.isKeywords()
	var x inputs
	r := make(Ranking, len(all))
	for i := range all {
		all[i].inputs(&x)
		r[i] = Hit{ID: all[i].card.ID, evidence: &all[i], logit: net.logit(&x) - all[i].penalty() - all[i].straying(keywords)}
	}
	slices.SortFunc(r, byWorth)
	return distinct(r, func(h Hit) uint64 { return h.evidence.card.Twin })
}

// worth is a hit's logit with what feedback adds.
func (h Hit) worth() float64 { return float64(h.logit) + strengthLogits*h.strength }

func byWorth(a, b Hit) int { return cmp.Or(cmp.Compare(b.worth(), a.worth()), cmp.Compare(b.ID, a.ID)) }

// distinct keeps the first hit with each key, and all whose key is 0.
func distinct[K int64 | uint64](r Ranking, key func(Hit) K) Ranking {
	seen := make(map[K]bool, len(r))
	return slices.DeleteFunc(r, func(h Hit) bool {
		k := key(h)
		again := seen[k]
		seen[k] = k != 0
		return again
	})
}

// Contenders returns the IDs of the hits that may be among the first n once the ranking is settled.
func (r Ranking) Contenders(n int) []int64 {
	const margin = 10
	return IDs(r[:min(n+margin, len(r))])
}

// IDs returns those of some hits.
func IDs(hits []Hit) []int64 {
	ids := make([]int64, len(hits))
	for i, h := range hits {
		ids[i] = h.ID
	}
	return ids
}

// Settle finishes a ranking with the traces of its contenders: feedback moves a
// hit a little, a family counts once, each hit gets its score, and between
// rivals time decides.
func (r Ranking) Settle(q *Question, traces map[int64]memory.Trace, k Knobs) Ranking {
	if len(traces) > 0 {
		for i := range r {
			use := traces[r[i].ID].Use
			r[i].strength, r[i].used = k.Strength(use, q.now.UnixMicro()), use.Time
		}
		slices.SortFunc(r, byWorth)
		r = distinct(r, func(h Hit) int64 { return traces[h.ID].Family })
	}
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

// Askers returns the IDs of the hits that may be the question itself, as a
// stream stored it when it was asked before. Only their texts can tell.
func (r Ranking) Askers() (ids []int64) {
	for _, h := range r {
		if e := h.evidence; e.card.Marks.Has(memory.Wonders) && (e.Cosine() > 0.6 || e.own.cover > 0.9 || share(e.card.Questions) > 0.9) {
			ids = append(ids, h.ID)
		}
	}
	return ids
}

// Demote marks down those of the memories that were found for a question in them.
func (r Ranking) Demote(q *Question, memories map[int64]*memory.Memory) {
	const logits = 8
	for i, h := range r {
		if m := memories[h.ID]; m != nil && q.onlyAskedIn(m.Text) {
			r[i].logit -= logits
		}
	}
	slices.SortFunc(r, byWorth)
}

// Top returns the first n hits, less those that score under the floor.
func (r Ranking) Top(n int, floor float64) []Hit {
	r = r[:min(n, len(r))]
	if low := slices.IndexFunc(r, func(h Hit) bool { return h.Score < floor }); low >= 0 {
		return r[:low]
	}
	return r
}
