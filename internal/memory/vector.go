package memory

import "math"

// A Vector is a direction in embedding space at eight bits a dimension.
// Code times Scale has unit length.
type Vector struct {
	Code  []int8
	Scale float32
}

// Quantize returns the direction of v, with its largest component at ±127.
func Quantize(v []float32) Vector {
	var peak float32
	for _, x := range v {
		peak = max(peak, x, -x)
	}
	code := make([]int8, len(v))
	if peak > 0 {
		for i, x := range v {
			code[i] = int8(math.RoundToEven(float64(x * (127 / peak))))
		}
	}
	return Direction(code)
}

// Direction returns the vector that a code stands for.
func Direction(code []int8) Vector { return Vector{code, UnitScale(dot(code, code))} }

// UnitScale returns the Scale of a code, given its dot product with itself.
func UnitScale(square int32) float32 {
	return float32(1 / math.Sqrt(float64(max(square, 1))))
}

// Cosine returns the cosine between v and w. Searches use kernels instead.
func (v Vector) Cosine(w Vector) float32 {
	return float32(dot(v.Code, w.Code)) * v.Scale * w.Scale
}

// AddTo adds v, at unit length, to sum.
func (v Vector) AddTo(sum []float32) {
	sum = sum[:len(v.Code)]
	for i, x := range v.Code {
		sum[i] += float32(x) * v.Scale
	}
}

func dot(a, b []int8) (sum int32) {
	b = b[:len(a)]
	for i, x := range a {
		sum += int32(x) * int32(b[i])
	}
	return sum
}

// A Passage is a stretch of a memory's text, in bytes, with its embedding.
type Passage struct {
	Start, End int
	Vector     Vector
}
