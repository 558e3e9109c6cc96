package operations

import (
	"cmp"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// Two hits are rivals when they are similar statements that answer the question
// about equally well. Between rivals the ranker has nothing to go on, so time
// decides. This puts a correction first even where no edge says that it is one,
// in any language.
const (
	// rivalHits is how far down the ranking rivals are looked for.
	rivalHits = 5
	// For notes. Turns of a conversation are alike far more often without one
	// correcting the other, and must be closer.
	noteCosine, noteMargin = 0.5, 3.0
	turnCosine, turnMargin = 0.8, 1.0
)

// The rules that move a hit.
const (
	ruleNewer      = "newer than a similar statement"
	ruleComing     = "its date is still to come"
	ruleSupersedes = "supersedes a hit"
	ruleAmends     = "follows up a hit with a change"
	ruleVouched    = "is a note on what was only overheard"
	ruleLinked     = "is linked to the hit above"
)

// settleRivals moves each hit ahead of the first rival that it should precede.
func (r Ranking) settleRivals(q *Question) {
	top := r[:min(len(r), rivalHits)]
	for j := 1; j < len(top); j++ {
		for i := range j {
			if rule := q.precedes(&top[j], &top[i]); rule != "" {
				top.promote(j, i, rule)
				break
			}
		}
	}
}

// promote moves a hit up. Scores stay where they are, so that they still fall down the ranking.
func (r Ranking) promote(from, to int, rule string) {
	r[from].Rule = rule
	for k := from; k > to; k-- {
		r[k], r[k-1] = r[k-1], r[k]
		r[k].Score, r[k-1].Score = r[k-1].Score, r[k].Score
	}
}

// precedes returns the rule by which a goes ahead of b, or "".
func (q *Question) precedes(a, b *Hit) string {
	x, y := a.evidence.card, b.evidence.card
	cosine, margin := float32(noteCosine), float32(noteMargin)
	if a.evidence.inSession*b.evidence.inSession > 0 {
		cosine, margin = turnCosine, turnMargin
	}
	switch {
	case b.logit-a.logit > margin, len(q.Dates) > 0, q.asks.Earliest,
		a.evidence.exact < b.evidence.exact,                      // the other holds a code or number of the question
		a.strength < b.strength && max(a.used, b.used) >= x.Time, // feedback has chosen between them
		x.Marks.Has(memory.ByAssistant) && !y.Marks.Has(memory.ByAssistant),
		x.Marks.Has(memory.Overheard) && !y.Marks.Has(memory.Overheard),
		x.Marks.Has(memory.Undated) && !y.Marks.Has(memory.Undated),
		x.Marks.Has(memory.Exhibit) && y.Marks.Has(memory.Exhibit), // a later picture corrects no earlier one
		x.Marks.Has(memory.Mirrors),                                // nor does a file that was saved later
		x.Questions > y.Questions && share(x.Questions) > 0.5,
		a.evidence.isAboutAnother(b.evidence),
		x.Voice != y.Voice && y.FirstPerson > 0,
		a.evidence.Vector.Cosine(b.evidence.Vector) < cosine:
		return ""
	case q.asks.Upcoming && q.coming(x) && q.bygone(y):
		return ruleComing
	case q.asks.Upcoming && q.bygone(x) && q.coming(y):
		return ""
	case cmp.Or(cmp.Compare(x.Time, y.Time), cmp.Compare(x.ID, y.ID)) > 0:
		return ruleNewer
	}
	return ""
}

// isAboutAnother reports whether a memory lacks a word of the question that its rival
// holds because it is about something else: "the back door code" beside "the front
// door code". A correction drops words too, so it must not speak of a change, and
// must be either no shorter or plainly further in meaning. Where the text is
// illegible, a change would go unnoticed.
func (e *evidence) isAboutAnother(rival *evidence) bool {
	const further = 0.15
	shorter := e.card.Length.Terms() < rival.card.Length.Terms()-1
	if shorter && rival.Cosine()-e.Cosine() < further || e.card.Marks.Has(memory.Change) || e.trust < 1 || e.inSession*rival.inSession > 0 {
		return false
	}
	lacks, own := false, e.Conversation.CountsAt(e.At)
	for i, count := range rival.Conversation.CountsAt(rival.At) {
		if count == 0 && own[i] > 0 {
			return false
		}
		lacks = lacks || count > 0 && own[i] == 0
	}
	return lacks
}

// Representative picks which of some identical memories, given in chronological
// order, stands for them all at the time asOf: the nearest to a date in the
// question, or else the newest that is current, or else the newest.
func (q *Question) Representative(twins []memory.Stub, asOf int64) int64 {
	return slices.MaxFunc(twins, func(a, b memory.Stub) int {
		return cmp.Or(
			cmp.Compare(q.distance(b.Time), q.distance(a.Time)),
			cmp.Compare(bit(a.Until > asOf), bit(b.Until > asOf)),
			cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID))
	}).ID
}

// WithSuccessors returns the first n hits once every superseded one has been
// put below what supersedes it. Successors gives those, the latest first.
//
// A hit brings along the successors that were current at the time asOf, and its
// nearest, which may hold what the later ones only amend. They take its score,
// and the current one is raised in its place.
func WithSuccessors(hits []Hit, successors map[int64][]memory.Stub, asOf int64, n int) []Hit {
	ranked := make(map[int64]Hit, len(hits))
	for _, h := range hits {
		ranked[h.ID] = h
	}
	// All that will be shown is settled first, so none can arrive below what it supersedes.
	for _, h := range hits {
		later := successors[h.ID]
		for i, s := range later {
			if _, isHit := ranked[s.ID]; !isHit && (s.Until > asOf || i == len(later)-1) {
				ranked[s.ID] = Hit{ID: s.ID}
			}
		}
	}
	var result []Hit
	placed := make(map[int64]bool, len(hits))
	for _, h := range hits {
		for _, s := range successors[h.ID] {
			if successor, shown := ranked[s.ID]; shown && !placed[s.ID] {
				successor.Score, successor.Rule, successor.clarity = h.Score, ruleSupersedes, max(successor.clarity, h.clarity)
				successor.Tells = h.Tells && s.Until > asOf
				result, placed[s.ID] = append(result, successor), true
			}
		}
		if h.Tells = h.Tells && len(successors[h.ID]) == 0; !placed[h.ID] {
			result, placed[h.ID] = append(result, h), true
		}
	}
	return result[:min(n, len(result))]
}
