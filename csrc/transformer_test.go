package csrc

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomFloats(rng *rand.Rand, n int, spread float64) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.NormFloat64() * spread)
	}
	return values
}

func plainDot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func expectNear(t *testing.T, what string, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("%s: got %g, want %g within %g", what, got, want, tolerance)
	}
}

// newMatrix makes a matrix that keeps its last two inputs exact.
func newMatrix(weights, biases []float32) Matrix {
	inputs, outputs := len(weights)/len(biases), len(biases)
	m := Matrix{inputs, outputs, make([]byte, MatrixSize(inputs, outputs))}
	m.Fill(weights, biases, append(make([]float32, inputs-2), 1, 1))
	return m
}

// losslessRows returns activations or weights that quantising does not change. Each row holds whole multiples of step
// from low to high, reaches both ends, has a zero in every pair, and ends with two outliers.
func losslessRows(rng *rand.Rand, rows, width, low, high int, step float32) []float32 {
	values := make([]float32, rows*width)
	for row := range slices.Chunk(values, width) {
		for i := 0; i < width; i += 2 {
			row[i+rng.IntN(2)] = float32(low+rng.IntN(high-low+1)) * step
		}
		copy(row, []float32{float32(low) * step, 0, 0, float32(high) * step})
		copy(row[width-2:], randomFloats(rng, 2, 300*float64(step)))
	}
	return values
}

func TestProductMatchesReference(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for rows := 1; rows <= 20; rows++ {
			inputs, outputs := WidthUnit*(1+rng.IntN(4)), WidthUnit*(1+rng.IntN(3))
			weights, biases := losslessRows(rng, outputs, inputs, -127, 127, 1.0/256), randomFloats(rng, outputs, 1)
			x, before := losslessRows(rng, rows, inputs, -100, 155, 1.0/64), randomFloats(rng, rows*outputs, 1)
			m, in := newMatrix(weights, biases), slices.Clone(x)
			stored, added, activated := slices.Clone(before), slices.Clone(before), slices.Clone(before)
			var s Scratch
			s.Multiply(stored, in, m, Store)
			s.Multiply(added, in, m, Add)
			s.Multiply(activated, in, m, GELU)
			if !slices.Equal(in, x) {
				t.Fatal("the input changed")
			}
			for i := range before {
				row, output := i/outputs, i%outputs
				y := plainDot(x[row*inputs:][:inputs], weights[output*inputs:]) + float64(biases[output])
				expectNear(t, "stored", stored[i], y, 2e-5)
				expectNear(t, "added", added[i], y+float64(before[i]), 2e-5)
				expectNear(t, "GELU", activated[i], y*(1+math.Erf(y/math.Sqrt2))/2, 2.5e-4)
			}
		}
	})
}

func TestProductDoesNotSaturate(t *testing.T) {
	eachSet(t, func(t *testing.T, _ *rand.Rand) {
		for _, weight := range []float32{1, -1, 0} {
			for _, activation := range []float32{1, -1, 0} {
				out := make([]float32, WidthUnit)
				m := newMatrix(slices.Repeat([]float32{weight}, WidthUnit*WidthUnit), out)
				new(Scratch).Multiply(out, slices.Repeat([]float32{activation}, WidthUnit), m, Store)
				expectNear(t, "sum", out[0], float64(weight*activation)*WidthUnit, 0.01*WidthUnit)
			}
		}
	})
}

func TestActivationsRoundToNearest(t *testing.T) {
	const width = 3 * WidthUnit
	identity := make([]float32, width*width)
	for i := range width {
		identity[i*width+i] = 1
	}
	m := newMatrix(identity, make([]float32, width))
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		x, got := randomFloats(rng, 9*width, 5), make([]float32, 9*width)
		new(Scratch).Multiply(got, x, m, Store)
		for i, want := range x {
			row := x[i/width*width:][:width-2]
			halfStep := float64(slices.Max(row)-slices.Min(row)) / 255 / 2
			expectNear(t, "value", got[i], float64(want), 1.001*halfStep)
		}
	})
}

func TestZeroActivationsAddNothing(t *testing.T) {
	weights := slices.Repeat([]float32{0, 0, 1, 1}, WidthUnit*WidthUnit/4)
	m := newMatrix(weights, make([]float32, WidthUnit))
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for range 20 {
			x, got := make([]float32, WidthUnit), make([]float32, WidthUnit)
			x[0], x[1] = -rng.Float32(), 30*rng.Float32()
			new(Scratch).Multiply(got, x, m, Store)
			expectNear(t, "sum", got[0], 0, 1e-4)
		}
	})
}

func TestNormMatchesReference(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		const width = 3 * WidthUnit
		norm := Norm{randomFloats(rng, width, 1), randomFloats(rng, width, 1), 0.01}
		x := slices.Concat(randomFloats(rng, width, 30), randomFloats(rng, width, 0.1), make([]float32, width))
		got := slices.Clone(x)
		norm.Apply(got, got)
		for i, v := range x {
			row := x[i/width*width:][:width]
			mean := plainDot(row, slices.Repeat([]float32{1}, width)) / width
			deviation := math.Sqrt(plainDot(row, row)/width - mean*mean + float64(norm.Epsilon))
			want := (float64(v)-mean)/deviation*float64(norm.Gain[i%width]) + float64(norm.Bias[i%width])
			expectNear(t, "value", got[i], want, 1e-5)
		}
	})
}

// plainAttention lets every token attend to all of them.
func plainAttention(qkv []float32, width, head int) []float64 {
	want, scores := make([]float64, len(qkv)/3), make([]float64, len(qkv)/3/width)
	for at := 0; at < len(want); at += head {
		query, column := at/width, at%width
		for key := range scores {
			scores[key] = plainDot(qkv[3*query*width+column:][:head], qkv[(3*key+1)*width+column:])
		}
		highest, total := slices.Max(scores), 0.0
		for key, score := range scores {
			scores[key] = math.Exp((score - highest) / math.Sqrt(float64(head)))
			total += scores[key]
		}
		for key, weight := range scores {
			for j := range head {
				want[at+j] += weight / total * float64(qkv[(3*key+2)*width+column+j])
			}
		}
	}
	return want
}

func TestAttentionMatchesReference(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, tokens := range []int{1, 2, 7, 12, 16, 17, 32, 33, 57, 130} {
			head, spread := HeadUnit*(1+rng.IntN(3)), []float64{0.5, 2, 10}[tokens%3]
			width := 2 * head
			qkv, got := randomFloats(rng, 3*tokens*width, spread), make([]float32, tokens*width)
			new(Scratch).Attend(got, qkv, width, head)
			for i, want := range plainAttention(qkv, width, head) {
				expectNear(t, "value", got[i], want, 5e-4*spread)
			}
			last := make([]float32, (1+rng.IntN(tokens))*width)
			new(Scratch).Attend(last, qkv, width, head)
			if !slices.Equal(last, got[len(got)-len(last):]) {
				t.Errorf("the last %d of %d tokens differ when they attend alone", len(last)/width, tokens)
			}
		}
	})
}

func TestWrongSizesPanicBeforeReachingC(t *testing.T) {
	row := make([]float32, WidthUnit)
	m := newMatrix(make([]float32, WidthUnit*WidthUnit), row)
	for name, call := range map[string]func(){
		"rows":      func() { Dots(make([]int8, 8), make([]int8, 8), make([]int32, 2)) },
		"bits":      func() { SignDots(make([]int8, 8), make([]byte, 1), make([]int32, 2)) },
		"input":     func() { new(Scratch).Multiply(row, row[1:], m, Store) },
		"output":    func() { new(Scratch).Multiply(row[1:], row, m, Store) },
		"matrix":    func() { new(Scratch).Multiply(row, row, Matrix{WidthUnit, WidthUnit, m.Data[1:]}, Store) },
		"norm":      func() { Norm{Gain: row, Bias: row[1:]}.Apply(row, row) },
		"attention": func() { new(Scratch).Attend(row, row, WidthUnit, HeadUnit) },
		"keys":      func() { new(Bank).Fill(row, BankHead, BankHead) },
		"bank":      func() { new(Bank).Attend(row, row) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
