package csrc

/*
#cgo LDFLAGS: -lm
#cgo noescape normalize
#cgo nocallback normalize
#cgo noescape attend
#cgo nocallback attend
#include "kernels.h"

static void normalize(int set, const float *in, size_t rows, size_t width, const float *gain, const float *bias,
		float epsilon, float *out) {
	kernels(set)->normalize(in, rows, width, gain, bias, epsilon, out);
}

static void attend(int set, const float *qkv, size_t tokens, size_t last, size_t width, size_t head, float *scratch,
		float *out) {
	kernels(set)->attend(qkv, tokens, last, width, head, scratch, out);
}
*/
import "C"

import "slices"

// A Norm is a layer normalisation of rows as wide as Gain and Bias.
type Norm struct {
	Gain, Bias []float32
	Epsilon    float32
}

// Apply normalises each row of in into out, which may be the same slice.
func (n Norm) Apply(out, in []float32) {
	width := len(n.Gain)
	mustDivide("row width", width, WidthUnit)
	mustEqual("length of bias", len(n.Bias), width)
	mustDivide("length of input", len(in), width)
	mustEqual("length of output", len(out), len(in))
	C.normalize(active().number, first[C.float](in), C.size_t(len(in)/width), C.size_t(width),
		first[C.float](n.Gain), first[C.float](n.Bias), C.float(n.Epsilon), first[C.float](out))
}

// HeadUnit divides the size of every attention head.
const HeadUnit = C.HEAD_UNIT

// Attend lets tokens of one sequence attend to all of it. A row of qkv holds a token's query, key and value, each of
// the given width and made of heads of the given size. A row of out has that width too. If out has fewer rows than
// qkv, they are for the last tokens.
func (s *Scratch) Attend(out, qkv []float32, width, head int) {
	mustDivide("head size", head, HeadUnit)
	mustDivide("row width", width, head)
	mustDivide("length of output", len(out), width)
	mustDivide("length of input", len(qkv), 3*width)
	tokens, last := len(qkv)/(3*width), len(out)/width
	mustEqual("number of output rows", last, min(last, tokens))
	s.floats = slices.Grow(s.floats, (head+HeadUnit)*(tokens+HeadUnit))
	C.attend(active().number, first[C.float](qkv), C.size_t(tokens), C.size_t(last), C.size_t(width), C.size_t(head),
		first[C.float](s.floats), first[C.float](out))
}
