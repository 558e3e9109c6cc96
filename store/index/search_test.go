package index

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// A shelf is a Source that keeps everything in memory, and counts block reads.
type shelf struct {
	blocks  map[int64][][]byte
	vectors []memory.Vector // by ID, from 1
	reads   atomic.Int64
}

// newShelf builds segments of the memories that member returns for the IDs from 1.
func newShelf(segments, each int, draw func() memory.Vector, member func(id int64) *memory.Memory) *shelf {
	s := &shelf{blocks: map[int64][][]byte{}, vectors: make([]memory.Vector, 1)}
	for segment := range int64(segments) {
		var b Builder
		for range each {
			id := int64(len(s.vectors))
			s.vectors = append(s.vectors, draw())
			b.Add(member(id), s.vectors[id:])
		}
		s.blocks[segment] = b.Segment().Encode()
	}
	return s
}

func (s *shelf) Block(segment int64, n int) ([]byte, error) {
	s.reads.Add(1)
	return s.blocks[segment][n], nil
}

func (s *shelf) Codes(ids []int64) (map[int64][]int8, int, error) {
	codes := map[int64][]int8{}
	for _, id := range ids {
		codes[id] = s.vectors[id].Code
	}
	return codes, len(s.vectors[1].Code), nil
}

func (s *shelf) view(t *testing.T) *View {
	t.Helper()
	v := &View{Vectors: &VectorCache{Limit: 1 << 25}}
	for id := range int64(len(s.blocks)) {
		segment, err := Open(s, id)
		if err != nil {
			t.Fatal(err)
		}
		v.Segments = append(v.Segments, segment)
	}
	return v
}

// topics returns a function that draws vectors around a few dozen centres.
func topics(rng *rand.Rand, dim int) func() memory.Vector {
	centres := make([]float32, 40*dim)
	for i := range centres {
		centres[i] = float32(rng.NormFloat64())
	}
	return func() memory.Vector {
		v := slices.Clone(centres[rng.IntN(len(centres)/dim)*dim:][:dim])
		for i := range v {
			v[i] += float32(rng.NormFloat64())
		}
		return memory.Quantize(v)
	}
}

// More memories than a search scans, so that it has to choose among cells.
func TestNearestAgreesWithBruteForce(t *testing.T) {
	const segments, each, wanted = 4, lesserBudget / 2, 10
	draw := topics(rand.New(rand.NewPCG(1, 2)), 384)
	kindOf := func(id int64) string { return fmt.Sprint(min(id%200, 1)) } // "0" is one in 200
	src := newShelf(segments, each, draw, func(id int64) *memory.Memory {
		return &memory.Memory{ID: id, Scope: "s", Kind: kindOf(id), Text: fmt.Sprint(id), Time: time.Unix(id, 0)}
	})

	for _, kind := range []string{"", "0"} {
		v, found, asked := src.view(t), 0, 0
		selection := memory.Filter{Scope: memory.ScopeOf("s"), Kind: kind}.Selection()
		for i := range int64(20) {
			// A memory that is really like the query must never be missed.
			planted, like := 200*(1+7*i), make([]float32, len(draw().Code))
			src.vectors[planted].AddTo(like)
			draw().AddTo(like)
			if nearest, err := v.Nearest(src, selection, memory.Quantize(like), 1); err != nil || nearest[0].ID != planted {
				t.Errorf("kind %q: near memory %d, found %v, %v", kind, planted, nearest, err)
			}

			// The rest of a topic are about equally near, so sign bits need a long list to hold the best.
			query := draw()
			var all []Neighbour
			for id := int64(1); id < int64(len(src.vectors)); id++ {
				if kind == "" || kind == kindOf(id) {
					all = append(all, Neighbour{id, query.Cosine(src.vectors[id])})
				}
			}
			slices.SortFunc(all, func(a, b Neighbour) int { return cmp.Compare(b.Cosine, a.Cosine) })
			nearest, err := v.Nearest(src, selection, query, 30*wanted)
			if err != nil {
				t.Fatal(err)
			}
			for i, want := range all[:wanted] {
				if asked++; slices.ContainsFunc(nearest[:i+1], func(n Neighbour) bool { return n.ID == want.ID }) {
					found++
				}
			}
		}
		if found < asked*95/100 {
			t.Errorf("kind %q: found %d of the %d nearest", kind, found, asked)
		}
	}

	v := src.view(t)
	src.reads.Store(0)
	if _, err := v.Nearest(src, memory.Exactly("s"), draw(), wanted); err != nil {
		t.Fatal(err)
	}
	if reads, blocks := int(src.reads.Load()), segments*len(src.blocks[0]); reads > blocks/3 {
		t.Errorf("one search read %d of %d blocks", reads, blocks)
	}
}

func TestShortlistKeepsTheBest(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		scores, l := make([]float32, rng.IntN(300)), newShortlist(1+rng.IntN(20))
		var want []place
		for p := range scores {
			scores[p], want = float32(rng.IntN(40))/8-1, append(want, place(p)) // with many ties
		}
		for _, p := range rng.Perm(len(scores)) {
			if scores[p] >= l.floor {
				l.offer(place(p), scores[p])
			}
		}
		slices.SortFunc(want, func(a, b place) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(b, a)) })
		if got := l.places(); !slices.Equal(got, want[:min(l.n, len(want))]) {
			t.Fatalf("seed %d: got %v, want the first %d of %v", seed, got, l.n, want)
		}
	}
}

func TestStepVisitsEverySelectedPlace(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var sel selection
		var want []place
		for segment := range 1 + rng.IntN(4) {
			d, density := docSet{count: rng.IntN(300)}, math.Pow(rng.Float64(), 4)
			if bitmap := make([]uint64, 5); rng.IntN(3) > 0 {
				for doc := range 64 * len(bitmap) {
					if rng.Float64() < density {
						bitmap[doc/64] |= 1 << (doc % 64)
					}
				}
				d = d.and(bitmap)
			}
			for doc := range uint16(320) {
				if d.has(doc) {
					want = append(want, placeOf(segment, doc))
				}
			}
			sel = append(sel, d)
		}
		backwards := sel.newest(math.MaxInt)
		if slices.Reverse(backwards); !slices.Equal(backwards, want) || sel.count() != len(want) {
			t.Fatalf("seed %d: %d places, backwards %v, want %v", seed, sel.count(), backwards, want)
		}
		for i, p := range want {
			if next, ok := sel.step(p, +1); ok != (i+1 < len(want)) || ok && next != want[i+1] {
				t.Fatalf("seed %d: after %v comes %v, %v in %v", seed, p, next, ok, want)
			}
		}
	}
}
