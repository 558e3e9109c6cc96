package csrc

/*
#cgo noescape quantize
#cgo nocallback quantize
#cgo noescape multiply
#cgo nocallback multiply
#include "kernels.h"

static void quantize(int set, const float *in, size_t rows, size_t width, int8_t *out, row_range *ranges) {
	kernels(set)->quantize(in, rows, width, out, ranges);
}

static void multiply(int set, const int8_t *in, const row_range *ranges, size_t rows, const int8_t *matrix,
		size_t inputs, size_t outputs, int finish, float *out) {
	kernels(set)->multiply(in, ranges, rows, matrix, inputs, outputs, finish, out);
}
*/
import "C"

import (
	"math"
	"slices"
)

// WidthUnit divides both sides of every [Matrix], and the width of every row that is quantised or normalised.
const WidthUnit = C.WIDTH_UNIT

// Quantized holds rows of activations in 8 bits, each row with its own range. The zero value is ready to fill.
type Quantized struct {
	values []int8
	ranges []C.row_range
}

// Fill replaces the contents with the rows in x, reusing memory.
func (q *Quantized) Fill(x []float32, width int) {
	mustDivide("row width", width, WidthUnit)
	mustDivide("length of rows", len(x), width)
	rows := len(x) / width
	q.values = slices.Grow(q.values[:0], len(x))[:len(x)]
	q.ranges = slices.Grow(q.ranges[:0], rows)[:rows]
	C.quantize(active().number, first[C.float](x), C.size_t(rows), C.size_t(width),
		first[C.int8_t](q.values), &q.ranges[0])
}

// A Matrix is a linear layer with int8 weights: a view of bytes in the layout that kernels.h describes, which is the
// same for every kernel set.
type Matrix struct {
	Inputs, Outputs int
	Data            []byte // MatrixSize bytes; fastest when aligned to 64
}

// MatrixSize returns the number of bytes in a matrix, a multiple of 64.
func MatrixSize(inputs, outputs int) int {
	return outputs / C.PANEL_COLUMNS * (inputs*C.PANEL_COLUMNS + C.sizeof_panel_end)
}

func (m Matrix) validate() {
	mustDivide("number of inputs", m.Inputs, WidthUnit)
	mustDivide("number of outputs", m.Outputs, WidthUnit)
	mustEqual("size of matrix", len(m.Data), MatrixSize(m.Inputs, m.Outputs))
}

// Set quantises and stores the weights and bias of one output, which must be finite.
//
// The scale keeps the sum of each pair of weights within 128 steps, as well as each weight within 127. Two products
// with activations of up to 255 then fit 16 bits, so AVX2 can use its fastest multiplication and stay exact.
func (m Matrix) Set(output int, weights []float32, bias float32) {
	m.validate()
	mustEqual("number of weights", len(weights), m.Inputs)
	largest := math.SmallestNonzeroFloat32
	for i := 0; i < len(weights); i += 2 {
		a, b := float64(weights[i]), float64(weights[i+1])
		largest = max(largest, math.Abs(a), math.Abs(b), math.Abs(a+b))
	}
	scale := largest / math.MaxInt8

	panel, column := m.Data[MatrixSize(m.Inputs, output):], output%C.PANEL_COLUMNS
	sum := 0
	for i, w := range weights {
		steps := int8(math.RoundToEven(float64(w) / scale))
		panel[(i/4*C.PANEL_COLUMNS+column)*4+i%4] = byte(steps)
		sum += int(steps)
	}
	end := first[C.panel_end](panel[m.Inputs*C.PANEL_COLUMNS:])
	end.scale[column], end.sum[column], end.bias[column] = C.float(scale), C.float(float64(sum)*scale), C.float(bias)
}

// A Finish says what [Matrix.Apply] does with each result.
type Finish int

// The ways to finish a product.
const (
	Store Finish = C.FINISH_STORE // write it
	Add   Finish = C.FINISH_ADD   // add it to what is there: a residual connection
	GELU  Finish = C.FINISH_GELU  // write its GELU
)

// Apply multiplies each row of in by the matrix, adds the bias, and finishes the result into that row of out.
// A row's result does not depend on the other rows.
func (m Matrix) Apply(out []float32, in *Quantized, finish Finish) {
	m.validate()
	rows := len(in.ranges)
	mustEqual("length of input", len(in.values), rows*m.Inputs)
	mustEqual("length of output", len(out), rows*m.Outputs)
	C.multiply(active().number, first[C.int8_t](in.values), &in.ranges[0], C.size_t(rows), first[C.int8_t](m.Data),
		C.size_t(m.Inputs), C.size_t(m.Outputs), C.int(finish), first[C.float](out))
}
