package models

import (
	"slices"

	"github.com/cortext/cortext/csrc"
)

// A block is one transformer layer: self-attention, then a feed-forward network. Each adds its result to the hidden
// states, which are then normalised.
type block struct {
	head                    int // the size of an attention head
	qkv, merge              csrc.Matrix
	up, down                csrc.Matrix
	attentionNorm, feedNorm csrc.Norm
}

// scratch is the memory that blocks work in. It grows to fit and is reused.
type scratch struct {
	csrc.Scratch
	wide     []float32 // queries, keys and values, or the inner layer of the feed-forward network
	attended []float32
}

// apply advances the hidden states x, a row a token, through the block. The rows form sequences that follow each other
// without padding; ends gives the row after each. Only attention looks across rows, and never across sequences, so a
// sequence's result does not depend on the others.
func (b *block) apply(x []float32, ends []int, s *scratch) {
	b.attend(x, ends, s)
	b.attentionNorm.Apply(x, x)
	b.feed(x, s)
	b.feedNorm.Apply(x, x)
}

func (b *block) attend(x []float32, ends []int, s *scratch) {
	width := b.qkv.Inputs
	qkv, attended := resize(&s.wide, 3*len(x)), resize(&s.attended, len(x))
	s.Multiply(qkv, x, b.qkv, csrc.Store)
	start := 0
	for _, end := range ends {
		s.Attend(attended[start*width:end*width], qkv[3*start*width:3*end*width], width, b.head)
		start = end
	}
	s.Multiply(x, attended, b.merge, csrc.Add)
}

func (b *block) feed(x []float32, s *scratch) {
	inner := resize(&s.wide, len(x)/b.up.Inputs*b.up.Outputs)
	s.Multiply(inner, x, b.up, csrc.GELU)
	s.Multiply(x, inner, b.down, csrc.Add)
}

// resize gives a reusable buffer the length n, with unspecified contents, and returns it.
func resize(buffer *[]float32, n int) []float32 {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}
