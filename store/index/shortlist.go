package index

import (
	"math"
	"slices"
)

// A shortlist keeps the places with the n best scores that it is offered. The
// later place wins a tie.
type shortlist struct {
	n int
	// floor is the score below which an offer is certain to lose. Hot loops
	// test it before they call offer.
	floor float32
	keys  heap
}

func newShortlist(n int) *shortlist {
	return &shortlist{n: n, floor: float32(math.Inf(-1)), keys: make(heap, 0, min(n, 1024))}
}

func (l *shortlist) offer(p place, score float32) {
	switch k := keyOf(score, uint32(p)); {
	case len(l.keys) < l.n:
		if l.keys = append(l.keys, k); len(l.keys) < l.n {
			return
		}
		l.keys.order()
	case k > l.keys[0]:
		l.keys[0] = k
		l.keys.sink(0)
	}
	l.floor = l.keys[0].score()
}

// places returns the list, best first.
func (l *shortlist) places() []place {
	slices.Sort(l.keys)
	places := make([]place, 0, len(l.keys))
	for _, k := range slices.Backward(l.keys) {
		places = append(places, place(k))
	}
	return places
}

// An assistant's turns are long and repeat the user's words, and would fill the
// shortlists. They compete for them with a handicap, which ranking never sees.
const (
	assistantWords  = 0.6  // multiplies BM25
	assistantCosine = 0.15 // is taken from the cosine
)

func (s *search) byAssistant(p place) bool {
	return s.assistants != nil && s.assistants[p.segment()].has(p.doc())
}

func (s *search) offerWords(l *shortlist, p place, bm25 float32) {
	if s.byAssistant(p) {
		bm25 *= assistantWords
	}
	l.offer(p, bm25)
}

func (s *search) offerCosine(l *shortlist, p place, cosine float32) {
	if s.byAssistant(p) {
		cosine -= assistantCosine
	}
	l.offer(p, cosine)
}
