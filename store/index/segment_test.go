package index

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cortext/cortext/internal/memory"
)

// A lookup guesses that hashes are spread evenly, and must be right when they are not.
func TestPostingsFindsEveryTermAndNoOther(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for name, draw := range map[string]func() uint64{
		"even":        rng.Uint64,
		"lowest":      func() uint64 { return rng.Uint64N(4000) },
		"highest":     func() uint64 { return math.MaxUint64 - rng.Uint64N(4000) },
		"very skewed": func() uint64 { return rng.Uint64() >> rng.IntN(64) },
	} {
		var b Builder
		b.Add(&memory.Memory{ID: 1}, []memory.Vector{topics(rng, 64)()})
		for range 2000 {
			b.post(draw(), posting{Count: 1}, false)
		}
		s := b.Segment()
		for listed := range b.lists {
			for _, hash := range []uint64{listed - 1, listed, listed + 1, 0, math.MaxUint64} {
				if _, found := s.postings(nil, hash); found != (b.lists[hash] != nil) {
					t.Fatalf("%s: found is %v for hash %x", name, found, hash)
				}
			}
		}
	}
}
