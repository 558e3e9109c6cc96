package models

import (
	"github.com/edsrzf/mmap-go"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/models/tokenizer"
)

// A bert is a BERT network with its tokenizer: token ids in, hidden states out. It is a view of a packed file, made by
// openBERT, and is safe for concurrent use until close.
type bert struct {
	header
	tokenizer *tokenizer.Tokenizer
	mapping   mmap.MMap // nil if packed in memory

	table      []byte // the tokenizer's
	words      []int8 // a row a token id
	wordScales []float32
	positions  []float32
	types      []float32
	norm       csrc.Norm
	blocks     []block
}

// A batch is a list of token sequences, with the memory to run them. One goroutine uses it at a time, and may reset
// and refill it. The zero value is empty.
type batch struct {
	ids, types []int32
	ends       []int // the token after each sequence
	hidden     []float32
	scratch    scratch
}

func (b *batch) reset() { b.ids, b.types, b.ends = b.ids[:0], b.types[:0], b.ends[:0] }

// add appends a token to the current sequence.
func (b *batch) add(id, tokenType int32) {
	b.ids, b.types = append(b.ids, id), append(b.types, tokenType)
}

// endSequence closes the current sequence, which must have between one and bert.Positions tokens.
func (b *batch) endSequence() { b.ends = append(b.ends, len(b.ids)) }

// span returns the range of tokens in sequence i.
func (b *batch) span(i int) (start, end int) {
	if i > 0 {
		start = b.ends[i-1]
	}
	return start, b.ends[i]
}

// forward runs a batch of at least one sequence. Read the result with states.
func (n *bert) forward(b *batch) {
	width := int(n.Width)
	x := resize(&b.hidden, len(b.ids)*width)
	for i := range b.ends {
		start, end := b.span(i)
		for t := start; t < end; t++ {
			n.embed(x[t*width:][:width], int(b.ids[t]), int(b.types[t]), t-start)
		}
	}
	n.norm.Apply(x, x)
	for i := range n.blocks {
		n.blocks[i].apply(x, b.ends, &b.scratch)
	}
}

func (n *bert) embed(row []float32, id, tokenType, position int) {
	width, scale := len(row), n.wordScales[id]
	word, kind, place := n.words[id*width:][:width], n.types[tokenType*width:][:width], n.positions[position*width:][:width]
	for j := range row {
		row[j] = float32(word[j])*scale + kind[j] + place[j]
	}
}

// states returns the final hidden states of sequence i, a row a token. They are valid until the batch runs again.
func (n *bert) states(b *batch, i int) []float32 {
	start, end := b.span(i)
	return b.hidden[start*int(n.Width) : end*int(n.Width)]
}
