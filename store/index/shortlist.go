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
	keys  []uint64 // a score above a place, so that integer order is rank order
}

func newShortlist(n int) *shortlist {
	return &shortlist{n: n, floor: float32(math.Inf(-1))}
}

// scoreBias makes every score positive, and positive floats order as their
// bits do. Scores are cosines, estimates of them, or BM25.
const scoreBias = 4

func (l *shortlist) offer(p place, score float32) {
	l.keys = append(l.keys, uint64(math.Float32bits(score+scoreBias))<<32|uint64(p))
	if len(l.keys) == 2*l.n {
		l.trim()
		// One step down allows for the rounding of the sum.
		l.floor = math.Float32frombits(uint32(l.keys[0]>>32)-1) - scoreBias
	}
}

func (l *shortlist) trim() {
	slices.Sort(l.keys)
	l.keys = slices.Delete(l.keys, 0, max(len(l.keys)-l.n, 0))
}

// places returns the list, best first.
func (l *shortlist) places() []place {
	l.trim()
	places := make([]place, 0, len(l.keys))
	for _, key := range slices.Backward(l.keys) {
		places = append(places, place(key))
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
