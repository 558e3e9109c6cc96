package operations

import (
	"math"

	"github.com/cortext/cortext/internal/memory"
)

// A feature is one input of the ranker. Its group is the reason that an
// explanation gives for it. A feature of the question has none: it is the same
// for every candidate, and acts only by changing what the others count for.
type feature struct {
	group, name string
	of          func(*evidence) float32
}

// features are the ranker's inputs, in the order of its weights. Any change
// needs a refit: see docs/ranking.md.
var features = [...]feature{
	{"words", "bm25", func(e *evidence) float32 { return e.own.bm25 }},
	{"words", "bm25 to best", func(e *evidence) float32 { return ratio(e.own.bm25, e.best.bm25) }},
	{"words", "bm25 to a person's best", func(e *evidence) float32 { return min(ratio(e.own.bm25, e.bestByPerson.bm25), 1.5) }},
	{"words", "cover", func(e *evidence) float32 { return e.own.cover }},
	{"words", "rarest term", func(e *evidence) float32 { return e.rarest }},
	{"words", "exact terms", func(e *evidence) float32 { return e.exact }},
	{"words", "place by words", func(e *evidence) float32 { return bit(e.own.bm25 > 0) * standing(e.byWords) }},

	{"meaning", "cosine", func(e *evidence) float32 { return e.Cosine() }},
	{"meaning", "cosine to best", func(e *evidence) float32 { return e.Cosine() - e.best.cosine }},
	{"meaning", "cosine to a person's best", func(e *evidence) float32 { return e.Cosine() - e.bestByPerson.cosine }},
	{"meaning", "cosine above usual", func(e *evidence) float32 { return e.lift(e.Cosine()) }},
	{"meaning", "place by cosine", func(e *evidence) float32 { return standing(e.byCosine) }},

	// These are what the context adds to the memory itself, and so are 0 for a plain note.
	{"context", "window bm25", func(e *evidence) float32 {
		return e.inSession * (ratio(e.window.bm25, e.bestWindow) - ratio(e.own.bm25, e.best.bm25))
	}},
	{"context", "window cover", func(e *evidence) float32 { return e.window.cover - e.own.cover }},
	{"context", "wide cover", func(e *evidence) float32 { return e.wide.cover - e.own.cover }},
	{"context", "cover already given", func(e *evidence) float32 { return e.given }},
	{"context", "cover taken up", func(e *evidence) float32 { return e.takenUp }},
	{"context", "cosine leading up", func(e *evidence) float32 { return max(e.near[0].cosine, e.near[1].cosine) }},
	{"context", "session bm25", func(e *evidence) float32 {
		return e.inSession * (ratio(e.session.bm25, e.bestSession) - ratio(e.own.bm25, e.best.bm25))
	}},
	{"context", "session cosine", func(e *evidence) float32 { return e.sessionCosine - e.Cosine() }},
	{"context", "bm25 two before", func(e *evidence) float32 { return e.nearWords(-2) }},
	{"context", "bm25 before", func(e *evidence) float32 { return e.nearWords(-1) }},
	{"context", "bm25 after", func(e *evidence) float32 { return e.nearWords(+1) }},
	{"context", "bm25 two after", func(e *evidence) float32 { return e.nearWords(+2) }},
	{"context", "cosine two before", func(e *evidence) float32 { return e.nearMeaning(-2) }},
	{"context", "cosine before", func(e *evidence) float32 { return e.nearMeaning(-1) }},
	{"context", "cosine after", func(e *evidence) float32 { return e.nearMeaning(+1) }},
	{"context", "cosine two after", func(e *evidence) float32 { return e.nearMeaning(+2) }},
	{"context", "answers by words", func(e *evidence) float32 { return e.answers() * e.nearWords(-1) }},
	{"context", "answers by meaning", func(e *evidence) float32 { return e.answers() * e.nearMeaning(-1) }},
	{"context", "answers", (*evidence).answers},
	{"context", "in a session", func(e *evidence) float32 { return e.inSession }},
	{"context", "session length", func(e *evidence) float32 { return log(float32(len(e.Conversation.Cards))) }},
	{"context", "early in session", func(e *evidence) float32 { return e.inSession * standing(e.At) }},

	{"speaker", "named", func(e *evidence) float32 { return bit(e.Named) }},
	{"speaker", "named and rare", func(e *evidence) float32 { return bit(e.Named) * min(e.rarity, 6) }},
	{"speaker", "beside a rare name", func(e *evidence) float32 { return e.besideNamed * min(e.rarity, 6) }},
	{"speaker", "another named", func(e *evidence) float32 { return bit(e.names && !e.Named && e.card.Voice != 0) }},
	{"speaker", "mentions name", func(e *evidence) float32 { return e.name }},
	{"speaker", "assistant", func(e *evidence) float32 { return e.has(memory.ByAssistant) }},
	{"speaker", "assistant asked for", func(e *evidence) float32 { return e.has(memory.ByAssistant) * bit(e.asks.Assistant) }},

	{"date", "said within", func(e *evidence) float32 { return e.timing.within }},
	{"date", "said after", func(e *evidence) float32 { return e.timing.after }},
	{"date", "said before", func(e *evidence) float32 { return e.timing.before }},
	{"date", "mentions the date", func(e *evidence) float32 { return e.timing.mentions }},
	{"date", "dated", func(e *evidence) float32 { return e.has(memory.Dated) }},
	{"date", "time asked for", func(e *evidence) float32 { return e.has(memory.Dated|memory.HasTime) * bit(e.asks.When) }},
	{"date", "coming", func(e *evidence) float32 {
		return bit(e.asks.Upcoming) * (bit(e.coming(e.card)) - bit(e.bygone(e.card)))
	}},
	{"date", "age among the best", func(e *evidence) float32 { return e.seniority }},
	{"date", "age", func(e *evidence) float32 { return float32(e.byTime) / float32(len(e.pool.Candidates)) }},

	{"form", "length", func(e *evidence) float32 { return log(1 + e.card.Length.Terms()) }},
	{"form", "questions", func(e *evidence) float32 { return share(e.card.Questions) }},
	{"form", "ends in a question", func(e *evidence) float32 { return e.has(memory.EndsInQuestion) }},
	{"form", "first person", func(e *evidence) float32 { return root(share(e.card.FirstPerson)) }},
	{"form", "second person", func(e *evidence) float32 { return root(share(e.card.SecondPerson)) }},
	{"form", "names", func(e *evidence) float32 { return root(share(e.card.Names)) }},
	{"form", "number", func(e *evidence) float32 { return e.has(memory.HasNumber) }},
	{"form", "number asked for", func(e *evidence) float32 { return e.has(memory.HasNumber) * bit(e.asks.Quantity) }},
	{"form", "preference", func(e *evidence) float32 { return e.has(memory.Preference) }},
	{"form", "preference asked for", func(e *evidence) float32 { return e.has(memory.Preference) * bit(e.asks.Advice) }},
	{"form", "change", func(e *evidence) float32 { return e.has(memory.Change) }},

	{"", "terms", func(e *evidence) float32 { return log(1 + float32(len(e.weights))) }},
	{"", "best cosine", func(e *evidence) float32 { return e.best.cosine }},
	{"", "best bm25", func(e *evidence) float32 { return e.best.bm25 }},
	{"", "an assistant speaks", func(e *evidence) float32 { return bit(e.hasAssistant) }},
	{"", "asks for advice", func(e *evidence) float32 { return bit(e.asks.Advice) }},
	{"", "asks for an overview", func(e *evidence) float32 { return bit(e.asks.Overview) }},
	{"", "asks for a quantity", func(e *evidence) float32 { return bit(e.asks.Quantity) }},
	{"", "asks for the latest", func(e *evidence) float32 { return bit(e.asks.Latest) - bit(e.asks.Earliest) }},
	{"", "asks about the past", func(e *evidence) float32 { return bit(e.asks.Past) }},
}

// inputs are the values of the features for one candidate.
type inputs [len(features)]float32

func (e *evidence) inputs(x *inputs) {
	for i := range features {
		x[i] = features[i].of(e)
	}
}

// FeatureNames returns the names of the ranker's inputs, in order.
func FeatureNames() []string {
	names := make([]string, len(features))
	for i, f := range features {
		names[i] = f.name
	}
	return names
}

// Features returns the ranker's inputs for a hit of a [Ranking], for the tool that trains it.
func (h Hit) Features() []float32 {
	x := new(inputs)
	h.evidence.inputs(x)
	return x[:]
}

func (e *evidence) has(marks memory.Marks) float32 { return bit(e.card.Marks.Has(marks)) }

// answers says that the turn before ends in a question.
func (e *evidence) answers() float32 { return bit(e.near[memory.Context-1].question) }

func (e *evidence) nearWords(offset int) float32 {
	return ratio(e.near[memory.Context+offset].bm25, e.best.bm25)
}

func (e *evidence) nearMeaning(offset int) float32 {
	return ratio(max(e.near[memory.Context+offset].cosine, 0), e.best.cosine)
}

// lift places a cosine between the usual one, at 0, and the best, near 1.
func (f *field) lift(cosine float32) float32 {
	const leastSpread = 0.05 // so that a field of equals makes no outliers
	return max((cosine-f.usualCosine)/(f.best.cosine-f.usualCosine+leastSpread), -2)
}

// standing falls from 1, for first place, towards 0.
func standing(ahead int) float32 { return 1 / root(float32(1+ahead)) }

// ratio is x as a share of the best, kept within bounds when the best is next to nothing.
func ratio(x, best float32) float32 { return min(x/max(best, 0.01), 2) }

func share(x uint8) float32  { return float32(x) / math.MaxUint8 }
func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func log(x float32) float32  { return float32(math.Log(float64(x))) }
