package operations

import "github.com/cortext/cortext/internal/memory"

// The ranker learnt from questions about long conversations, where a turn is often
// found by its neighbours alone. Two corrections keep that from going too far
// with a search by keywords, or in terse talk such as a developer's with an agent.
const (
	// keywordTerms is the most that a query has if it is keywords and no sentence.
	keywordTerms = 4
	// keywordLogits is what all of the keywords are then worth, and likewise a cosine of 1.
	keywordLogits = 8
	// A stray has none of the question's words, and a cosine below strayCosine. It
	// loses strayLogits for each 1 by which that is more than strayMargin below the best.
	strayCosine, strayMargin, strayLogits = 0.2, 0.3, 30
)

// isKeywords reports whether the query is a few words to look for, such as "api port".
func (q *Question) isKeywords() bool { return len(q.Terms) <= keywordTerms && !q.Asks() }

// straying marks down a turn that has nothing to do with the query, however near it
// stands to one that has. A reply counts as one with the question before it.
func (e *evidence) straying(keywords bool) float32 {
	own, bm25 := e.Cosine(), e.own.bm25
	if asked := e.near[memory.Context-1]; asked.question {
		own, bm25 = max(own, asked.cosine), max(bm25, asked.bm25)
	}
	switch {
	case e.inSession == 0:
		return 0
	case keywords:
		return keywordLogits * (ratio(e.best.bm25-bm25, e.best.bm25) + e.best.cosine - own)
	case bm25 > 0 || own > strayCosine || e.asks.Overview || e.asks.Advice:
		return 0
	}
	return strayLogits * max(e.best.cosine-own-strayMargin, 0)
}
