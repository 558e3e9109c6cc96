package index

import (
	"math"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/internal/memory"
)

const (
	// cellSize is the mean number of passages in a cell: 7 KB, one cheap read.
	cellSize = 128
	// k-means settles on a sample of one vector in sampleStride within a few
	// rounds. Only the last round looks at them all.
	sampleStride = 2
	sampleRounds = 8
)

// A cell holds similar passages at one bit a dimension. Passage i is about
// centroid + steps[i]·(±1, ±1, …), with the signs in row i of signs.
type cell struct {
	docs  []uint16
	steps []float32
	signs []byte
}

// cluster groups vectors by spherical k-means and returns the groups that are
// not empty, as indexes into vectors.
func cluster(vectors []memory.Vector) [][]int {
	centres := make([]memory.Vector, (len(vectors)+cellSize-1)/cellSize)
	for c := range centres {
		centres[c] = vectors[c*len(vectors)/len(centres)]
	}
	for round := 0; round < sampleRounds && len(centres) > 1; round++ {
		groups := assign(vectors, centres, round%sampleStride, sampleStride)
		centres = centres[:len(groups)]
		for c, members := range groups {
			centres[c] = memory.Quantize(mean(vectors, members))
		}
	}
	return assign(vectors, centres, 0, 1)
}

// assign groups every stride-th vector under its nearest centre.
func assign(vectors, centres []memory.Vector, first, stride int) [][]int {
	var codes []int8
	for _, c := range centres {
		codes = append(codes, c.Code...)
	}
	groups := make([][]int, len(centres))
	dots := make([]int32, len(centres))
	for i := first; i < len(vectors); i += stride {
		csrc.Dots(vectors[i].Code, codes, dots)
		best, bestScore := 0, float32(math.Inf(-1))
		for c, dot := range dots {
			if score := float32(dot) * centres[c].Scale; score > bestScore {
				best, bestScore = c, score
			}
		}
		groups[best] = append(groups[best], i)
	}
	filled := groups[:0]
	for _, members := range groups {
		if len(members) > 0 {
			filled = append(filled, members)
		}
	}
	return filled
}

func mean(vectors []memory.Vector, members []int) []float32 {
	sum := make([]float32, len(vectors[0].Code))
	for _, i := range members {
		vectors[i].AddTo(sum)
	}
	for j := range sum {
		sum[j] /= float32(len(members))
	}
	return sum
}

// newCell encodes the members of a group against their mean. The centroid that
// it returns is that mean, and so is shorter than a unit vector.
func newCell(vectors []memory.Vector, owners []uint16, members []int) (centroid memory.Vector, c cell) {
	centre := mean(vectors, members)
	var square float32
	for _, x := range centre {
		square += x * x
	}
	centroid = memory.Quantize(centre)
	centroid.Scale *= float32(math.Sqrt(float64(square)))

	for _, i := range members {
		v := vectors[i]
		var sumAbs, sumSquares float32
		for j := 0; j < len(centre); j += 8 {
			var negative uint32
			code, mid := (*[8]int8)(v.Code[j:]), (*[8]float32)(centre[j:])
			for bit := range 8 {
				residual := float32(code[bit])*v.Scale - mid[bit]
				bits := math.Float32bits(residual)
				negative |= bits >> 31 << bit
				sumAbs += math.Float32frombits(bits &^ (1 << 31))
				sumSquares += residual * residual
			}
			c.signs = append(c.signs, ^byte(negative))
		}
		// This step makes the estimate exact for a query along the residual,
		// so that the best matches are not marked down.
		c.steps = append(c.steps, sumSquares/max(sumAbs, math.SmallestNonzeroFloat32))
		c.docs = append(c.docs, owners[i])
	}
	return centroid, c
}
