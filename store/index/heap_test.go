package index

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKeysKeepTheirScoresAndTheirOrder(t *testing.T) {
	rising := []float32{
		float32(math.Inf(-1)), -math.MaxFloat32, -1.5, -1, -math.SmallestNonzeroFloat32, float32(math.Copysign(0, -1)),
		0, math.SmallestNonzeroFloat32, 1, 1.5, math.MaxFloat32, float32(math.Inf(1)),
	}
	var keys []key
	for _, score := range rising {
		for _, number := range []uint32{0, 1, math.MaxUint32} {
			k := keyOf(score, number)
			if keys = append(keys, k); math.Float32bits(k.score()) != math.Float32bits(score) || uint32(k) != number {
				t.Errorf("%v and %d come back as %v and %d", score, number, k.score(), uint32(k))
			}
		}
	}
	if !slices.IsSorted(keys) {
		t.Errorf("the keys do not rise: %x", keys)
	}
}

func TestAHeapPopsInOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for size := range 70 {
		h := make(heap, size)
		for i := range h {
			h[i] = key(rng.IntN(50))
		}
		want := slices.Sorted(slices.Values(h))
		var got []key
		for h.order(); len(h) > 0; {
			got = append(got, h.pop())
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
