package models

import (
	"slices"

	"github.com/cortext/cortext/csrc"
)

// A block is one transformer layer: self-attention, then a feed-forward network. Each adds its result to the hidden
// states. Each also has a norm, which applies to that sum or, if preNorm is set, to its own copy of the input.
type block struct {
	head                    int // the size of an attention head
	preNorm                 bool
	qkv, merge              csrc.Matrix
	up, down                csrc.Matrix
	attentionNorm, feedNorm csrc.Norm
}

// scratch is the memory that blocks work in. It grows to fit and is reused.
type scratch struct {
	csrc.Scratch
	wide     []float32 // queries, keys and values, or the inner layer of the feed-forward network
	attended []float32
	normed   []float32
}

// apply advances the hidden states x, a row a token, through the block. The rows form sequences that follow each other
// without padding; ends gives the row after each. Only attention looks across rows, and never across sequences, so a
// sequence's result does not depend on the others.
func (b *block) apply(x []float32, ends []int, s *scratch) {
	b.attend(x, ends, s)
	b.feed(x, s)
}

// input returns what the half of the block that has the given norm reads.
func (b *block) input(x []float32, norm csrc.Norm, s *scratch) []float32 {
	if !b.preNorm {
		return x
	}
	norm.Apply(resize(&s.normed, len(x)), x)
	return s.normed
}

// output adds the last product of that half to x.
func (b *block) output(x, in []float32, m csrc.Matrix, norm csrc.Norm, s *scratch) {
	s.Multiply(x, in, m, csrc.Add)
	if !b.preNorm {
		norm.Apply(x, x)
	}
}

// project writes the query, key and value of each row of x.
func (b *block) project(qkv, x []float32, s *scratch) {
	s.Multiply(qkv, b.input(x, b.attentionNorm, s), b.qkv, csrc.Store)
}

func (b *block) attend(x []float32, ends []int, s *scratch) {
	width := b.qkv.Inputs
	qkv, attended := resize(&s.wide, 3*len(x)), resize(&s.attended, len(x))
	b.project(qkv, x, s)
	start := 0
	for _, end := range ends {
		s.Attend(attended[start*width:end*width], qkv[3*start*width:3*end*width], width, b.head)
		start = end
	}
	b.output(x, attended, b.merge, b.attentionNorm, s)
}

// attendPast is attend for the newest token of a sequence that grows. The last row of qkv is for it to fill, and the
// others are those that the earlier tokens filled.
func (b *block) attendPast(x, qkv []float32, s *scratch) {
	b.project(qkv[len(qkv)-3*len(x):], x, s)
	s.Attend(resize(&s.attended, len(x)), qkv, len(x), b.head)
	b.output(x, s.attended, b.merge, b.attentionNorm, s)
}

// attendBank is attend for some rows of a long sequence, which have been projected into qkv. The bank holds the keys
// and values of all the rows.
func (b *block) attendBank(x, qkv []float32, bank *csrc.Bank, s *scratch) {
	bank.Attend(resize(&s.attended, len(x)), qkv)
	b.output(x, s.attended, b.merge, b.attentionNorm, s)
}

// A crossing is the part of a decoder's layer, between the block's two halves, that attends to an encoder's output.
type crossing struct {
	norm                   csrc.Norm
	query, keyValue, merge csrc.Matrix
}

// attendAcross applies a crossing. The bank holds the encoder's output times its keyValue.
func (b *block) attendAcross(x []float32, c *crossing, bank *csrc.Bank, s *scratch) {
	s.Multiply(resize(&s.wide, len(x)), b.input(x, c.norm, s), c.query, csrc.Store)
	bank.Attend(resize(&s.attended, len(x)), s.wide)
	b.output(x, s.attended, c.merge, c.norm, s)
}

func (b *block) feed(x []float32, s *scratch) {
	inner := resize(&s.wide, len(x)/b.up.Inputs*b.up.Outputs)
	s.Multiply(inner, b.input(x, b.feedNorm, s), b.up, csrc.GELU)
	b.output(x, inner, b.down, b.feedNorm, s)
}

// resize gives a reusable buffer the length n, with unspecified contents, and returns it.
func resize(buffer *[]float32, n int) []float32 {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}
