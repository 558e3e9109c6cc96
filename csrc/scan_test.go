package csrc

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomInt8 favours the extremes, where saturation would show.
func randomInt8(rng *rand.Rand, n int) []int8 {
	values := make([]int8, n)
	for i := range values {
		values[i] = int8(min(max(rng.IntN(401)-200, -127), 127))
	}
	return values
}

func TestScansMatchReference(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, dim := range []int{8, 24, 64, 72, 120, 384, 1032} {
			for count := range 11 {
				query, rows := randomInt8(rng, dim), randomInt8(rng, count*dim)
				bits := make([]byte, 1+count*dim/8)[1:] // unaligned
				want, wantSigns := make([]int32, count), make([]int32, count)
				for i, v := range rows {
					q := int32(query[i%dim])
					want[i/dim] += q * int32(v)
					if v > 0 {
						bits[i/8] |= 1 << (i % 8)
						wantSigns[i/dim] += q
					} else {
						wantSigns[i/dim] -= q
					}
				}
				got := make([]int32, count)
				if Dots(query, rows, got); !slices.Equal(got, want) {
					t.Fatalf("Dots, dimension %d: got %v, want %v", dim, got, want)
				}
				if SignDots(query, bits, got); !slices.Equal(got, wantSigns) {
					t.Fatalf("SignDots, dimension %d: got %v, want %v", dim, got, wantSigns)
				}
			}
		}
	})
}

func BenchmarkScans(b *testing.B) {
	const dim, count = 384, 256
	rng := rand.New(rand.NewPCG(1, 2))
	query, rows, bits := randomInt8(rng, dim), randomInt8(rng, count*dim), make([]byte, count*dim/8)
	out := make([]int32, count)
	for _, name := range Sets() {
		run := func(kernel string, scan func()) {
			b.Run(kernel+"/"+name, func(b *testing.B) {
				use(b, name)
				for b.Loop() {
					scan()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/row")
			})
		}
		run("Dots", func() { Dots(query, rows, out) })
		run("SignDots", func() { SignDots(query, bits, out) })
	}
}
