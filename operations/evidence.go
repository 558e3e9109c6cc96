package operations

import (
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// wording says how well some turns match the words of the question. Both
// figures are shares of the question's weight, from 0 to 1.
type wording struct {
	bm25  float32
	cover float32 // the weight of the terms that occur at all
}

// evidence is what the features of one candidate are computed from.
type evidence struct {
	*field
	*memory.Candidate
	card   *memory.Card
	timing timing

	own, window, wide, session wording
	rarest, exact, name        float32 // see readTerms

	inSession      float32 // 1 if it has neighbours
	besideNamed    float32 // 1 if another candidate of its conversation is by a speaker whom the question names
	sessionCosine  float32
	near           [2*memory.Context + 1]neighbour // itself in the middle
	given, takenUp float32                         // the weight of its terms that earlier, and later, turns hold too

	byWords, byCosine, byTime int     // how many candidates beat it
	seniority                 float32 // the share of the nearest few that were written after it
}

type neighbour struct {
	bm25, cosine float32
	question     bool
}

// A field is what all the candidates of one question have in common.
type field struct {
	*Question
	pool    *memory.Pool
	weights []float32 // of the pool's terms; they sum to 1
	kinds   []queryWord
	counts  []float32 // scratch

	best, bestByPerson struct{ bm25, cosine float32 }
	bestWindow         float32
	bestSession        float32
	// usualCosine is that of the candidate at usualRank, or the last: the level
	// that a memory reaches here without being about the question.
	usualCosine         float32
	hasAssistant, names bool
	rarity              float32 // of the rarest speaker named, as the log of how many memories there are to each of theirs
}

const (
	usualRank  = 30
	nearestFew = 10
	// The window is the two turns before and the one after; wide reaches this far both ways.
	wideReach = 5
)

// weigh collects the evidence on every candidate.
func weigh(q *Question, pool *memory.Pool) []evidence {
	f := newField(q, pool)
	all := make([]evidence, len(pool.Candidates))
	sessions, named := map[*memory.Conversation]*evidence{}, map[*memory.Conversation]bool{}
	for i := range all {
		e, c := &all[i], &pool.Candidates[i]
		*e = evidence{field: f, Candidate: c, card: c.Card(), timing: q.timing(c.Card())}
		e.readTerms()
		if turns := len(c.Conversation.Cards); turns == 1 {
			e.window, e.wide, e.session, e.sessionCosine = e.own, e.own, e.own, c.Cosine()
		} else {
			e.readContext()
			if first := sessions[c.Conversation]; first != nil {
				e.session, e.sessionCosine = first.session, first.sessionCosine
			} else {
				e.session, e.sessionCosine = f.match(c.Conversation, 0, turns), slices.Max(c.Conversation.Cosines)
				sessions[c.Conversation] = e
			}
		}
		f.admit(e)
		if c.Named {
			named[c.Conversation] = true
		}
	}
	byCosine := place(all, func(e *evidence) float64 { return float64(e.Cosine()) }, func(e *evidence, n int) { e.byCosine = n })
	place(all, func(e *evidence) float64 { return float64(e.own.bm25) }, func(e *evidence, n int) { e.byWords = n })
	place(all, func(e *evidence) float64 { return float64(e.card.Time) }, func(e *evidence, n int) { e.byTime = n })
	for i := range all {
		all[i].besideNamed = bit(!all[i].Named && named[all[i].Conversation])
		nearest := byCosine[:min(nearestFew, len(all))]
		for _, p := range nearest {
			all[i].seniority += bit(all[p.index].card.ID > all[i].card.ID) / float32(len(nearest))
		}
	}
	if len(all) > 0 {
		f.usualCosine = float32(byCosine[min(usualRank, len(all)-1)].value)
	}
	return all
}

func newField(q *Question, pool *memory.Pool) *field {
	f := &field{Question: q, pool: pool, counts: make([]float32, len(pool.Terms))}
	// A speaker's name says whose memory is wanted, not what is in it, unless there is nothing else.
	topical := slices.ContainsFunc(pool.Terms, func(t memory.Term) bool { return !q.isName(t) })
	var total float32
	for _, t := range pool.Terms {
		weight := t.IDF
		if q.isName(t) && topical {
			weight = 0
		}
		f.weights, f.kinds = append(f.weights, weight), append(f.kinds, q.words[t.Hash])
		if t.Spoken > 0 {
			f.names, f.rarity = true, max(f.rarity, log(float32(pool.Selected)/float32(t.Spoken)))
		}
		total += weight
	}
	for i := range f.weights {
		f.weights[i] /= total
	}
	return f
}

// admit updates the field's records with a candidate.
func (f *field) admit(e *evidence) {
	f.best.bm25, f.best.cosine = max(f.best.bm25, e.own.bm25), max(f.best.cosine, e.Cosine())
	f.bestWindow, f.bestSession = max(f.bestWindow, e.window.bm25), max(f.bestSession, e.session.bm25)
	if e.card.Marks.Has(memory.ByAssistant) {
		f.hasAssistant = true
	} else {
		f.bestByPerson.bm25, f.bestByPerson.cosine = max(f.bestByPerson.bm25, e.own.bm25), max(f.bestByPerson.cosine, e.Cosine())
	}
}

// match reads the turns from first up to end as one text.
func (f *field) match(c *memory.Conversation, first, end int) wording {
	first, end = max(first, 0), min(end, len(c.Cards))
	clear(f.counts)
	var length float32
	for turn := first; turn < end; turn++ {
		length += c.Cards[turn].Length.Terms()
		for i, count := range c.Counts[turn*len(f.counts):][:len(f.counts)] {
			f.counts[i] += float32(count)
		}
	}
	return f.score(length / (float32(end-first) * f.pool.UsualLength))
}

// score returns the wording of f.counts.
func (f *field) score(relativeLength float32) (w wording) {
	for i, count := range f.counts {
		if count > 0 {
			w.bm25 += f.weights[i] * memory.Saturation(count, relativeLength)
			w.cover += f.weights[i]
		}
	}
	return w
}

// readTerms matches the candidate's own text. It also notes the weight of the
// rarest term that it holds, the weight of its exact terms, and whether it
// mentions a speaker whom the question names.
func (e *evidence) readTerms() {
	// A memory of the date asked about holds that date, whatever its words.
	ofDate := max(e.timing.within, e.timing.mentions)
	for i, count := range e.Conversation.CountsAt(e.At) {
		e.counts[i] = float32(count)
		if e.kinds[i].inDate {
			e.counts[i] = max(e.counts[i]/2, ofDate)
		}
		if count > 0 {
			e.rarest = max(e.rarest, e.weights[i])
			e.exact += e.weights[i] * bit(e.kinds[i].exact)
			e.name = max(e.name, bit(e.pool.Terms[i].Spoken > 0))
		}
	}
	e.own = e.score(e.card.Length.Terms() / e.pool.UsualLength)
}

func (e *evidence) readContext() {
	c := e.Conversation
	e.window, e.wide = e.match(c, e.At-2, e.At+2), e.match(c, e.At-wideReach, e.At+wideReach+1)
	e.inSession, e.given, e.takenUp = 1, e.shared(e.At-2*wideReach, e.At), e.shared(e.At+1, e.At+4)
	for i := range e.near {
		if turn := e.At + i - memory.Context; 0 <= turn && turn < len(c.Cards) && turn != e.At {
			e.near[i] = neighbour{e.match(c, turn, turn+1).bm25, c.Cosines[turn], c.Cards[turn].Marks.Has(memory.EndsInQuestion)}
		}
	}
}

// shared returns the weight of the candidate's terms that the turns from first up to end also hold.
func (e *evidence) shared(first, end int) (weight float32) {
	e.match(e.Conversation, first, end)
	for i, count := range e.Conversation.CountsAt(e.At) {
		weight += e.weights[i] * bit(count > 0 && e.counts[i] > 0)
	}
	return weight
}

type placed struct {
	value float64
	index int
}

// place tells each candidate how many have a greater value, and returns the values, falling.
func place(all []evidence, value func(*evidence) float64, set func(*evidence, int)) []placed {
	order := make([]placed, len(all))
	for i := range all {
		order[i] = placed{value(&all[i]), i}
	}
	slices.SortFunc(order, func(a, b placed) int { return int(bit(a.value < b.value) - bit(a.value > b.value)) })
	ahead := 0
	for n, p := range order {
		if p.value != order[ahead].value {
			ahead = n
		}
		set(&all[p.index], ahead)
	}
	return order
}

func bit(b bool) float32 {
	if b {
		return 1
	}
	return 0
}
