package csrc

/*
#cgo noescape multiply
#cgo nocallback multiply
#include "kernels.h"

static void multiply(int set, float *in, size_t rows, matrix_shape shape, const int8_t *panels, int finish,
		int8_t *levels, row_summary *summaries, float *out) {
	kernels(set)->multiply(in, rows, shape, panels, finish, levels, summaries, out);
}
*/
import "C"

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// WidthUnit divides both sides of every [Matrix], and the width of a [Norm].
const WidthUnit = C.WIDTH_UNIT

// matrixHead is the number of bytes before the panels. They list the exact inputs, and fill a cache line.
const matrixHead = 64

// A Matrix is a linear layer with int8 weights. It is a view of bytes whose layout (see kernels.h) is the same for
// every kernel set.
type Matrix struct {
	Inputs, Outputs int
	Data            []byte // MatrixSize bytes; fastest when aligned to 64
}

// MatrixSize returns the number of bytes in a matrix, a multiple of 64.
func MatrixSize(inputs, outputs int) int {
	return matrixHead + outputs/C.PANEL_COLUMNS*(inputs*C.PANEL_COLUMNS+C.sizeof_panel_end)
}

func (m Matrix) validate() {
	mustDivide("number of inputs", m.Inputs, WidthUnit)
	mustDivide("number of outputs", m.Outputs, WidthUnit)
	mustEqual("size of matrix", len(m.Data), MatrixSize(m.Inputs, m.Outputs))
}

// Fill quantises and stores a layer: a row of finite weights and a bias for each output. The two inputs of highest
// importance are kept in float32, both their weights and, in a product, their activations.
func (m Matrix) Fill(weights, biases, importance []float32) {
	m.validate()
	mustEqual("number of weights", len(weights), m.Inputs*m.Outputs)
	mustEqual("number of biases", len(biases), m.Outputs)
	mustEqual("length of importance", len(importance), m.Inputs)
	order := make([]int, m.Inputs)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(importance[b], importance[a]) })
	exact := order[:C.EXACT_INPUTS]
	for e, input := range exact {
		binary.LittleEndian.PutUint32(m.Data[4*e:], uint32(input))
	}

	row := make([]float32, m.Inputs)
	for output, bias := range biases {
		copy(row, weights[output*m.Inputs:])
		panel, column := m.Data[MatrixSize(m.Inputs, output):], output%C.PANEL_COLUMNS
		end := first[C.panel_end](panel[m.Inputs*C.PANEL_COLUMNS:])
		for e, input := range exact {
			end.exact[e][column], row[input] = C.float(row[input]), 0
		}
		scale, sum := weightStep(row), 0.0
		for i, w := range row {
			steps := math.RoundToEven(float64(w) / scale)
			panel[(i/4*C.PANEL_COLUMNS+column)*4+i%4] = byte(int8(steps))
			sum += steps
		}
		end.scale[column], end.sum[column], end.bias[column] = C.float(scale), C.float(sum*scale), C.float(bias)
	}
}

// weightStep returns the step that keeps each weight within 127 and, after rounding, the sum of each pair within 128.
// Two products with activations of up to 255 then fit 16 bits, so AVX2 can use its fastest multiplication and stay
// exact. It costs a fraction of a bit.
func weightStep(row []float32) float64 {
	largest := float32(math.SmallestNonzeroFloat32)
	for i := 0; i < len(row); i += 2 {
		a, b := row[i], row[i+1]
		largest = max(largest, a, -a, b, -b, a+b, -a-b)
	}
	return float64(largest) / math.MaxInt8
}

// A Finish says what [Scratch.Multiply] does with each result.
type Finish int

// The ways to finish a product.
const (
	Store Finish = C.FINISH_STORE // write it
	Add   Finish = C.FINISH_ADD   // add it to what is there: a residual connection
	GELU  Finish = C.FINISH_GELU  // write its GELU
)

// Multiply quantises each row of in to 8 bits, multiplies it by m, adds the bias, and finishes the result into that
// row of out. A row's result does not depend on the other rows. It writes to in, and restores it before returning.
func (s *Scratch) Multiply(out, in []float32, m Matrix, finish Finish) {
	m.validate()
	mustDivide("length of input", len(in), m.Inputs)
	rows := len(in) / m.Inputs
	mustEqual("length of output", len(out), rows*m.Outputs)
	shape := C.matrix_shape{inputs: C.size_t(m.Inputs), outputs: C.size_t(m.Outputs)}
	for e := range shape.exact {
		// The bytes may come from a damaged file.
		shape.exact[e] = min(C.size_t(binary.LittleEndian.Uint32(m.Data[4*e:])), shape.inputs-1)
	}
	s.levels = slices.Grow(s.levels, (rows+C.MOST_TILE_ROWS)*m.Inputs)
	s.summaries = slices.Grow(s.summaries, rows)
	C.multiply(active().number, first[C.float](in), C.size_t(rows), shape, first[C.int8_t](m.Data[matrixHead:]),
		C.int(finish), first[C.int8_t](s.levels), first[C.row_summary](s.summaries), first[C.float](out))
}
