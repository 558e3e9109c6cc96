package models

import (
	"errors"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/models/tokenizer"
)

// A bert is a BERT network with its tokenizer: token ids in, hidden states out.
type bert struct {
	packed
	tokenizer *tokenizer.Tokenizer

	words     words
	positions []float32
	types     []float32
	norm      csrc.Norm
	blocks    []block
}

func (*bert) describe(p *packer) (shape, []byte) {
	s := p.shape("bert", "bert.")
	if key := "bert.attention.causal"; p.file.Has(key) && get(p, p.file.Bool, key) {
		p.fail(errors.New("causal attention is not supported"))
	}
	s.Vocabulary, s.Positions, s.Pooling = p.rows("token_embd.weight"), p.rows("position_embd.weight"), poolMean
	if p.has("token_types.weight") {
		s.Types = p.rows("token_types.weight")
	}
	if key := "bert.pooling_type"; p.file.Has(key) {
		s.Pooling = int32(get(p, p.file.Int, key))
	}
	return s, p.vocabulary()
}

func (n *bert) sections(c *carver) {
	n.words, n.positions, n.types = c.words(), c.rows(c.Positions), c.rows(c.Types)
	n.norm, n.blocks = c.norm(), c.blocks(false)
}

func (n *bert) fill(p *packer) {
	p.words("token_embd.weight", n.words)
	p.floats("position_embd.weight", n.positions, int(n.Width))
	if p.has("token_types.weight") {
		p.floats("token_types.weight", n.types, int(n.Width))
	}
	p.norm("token_embd_norm", n.norm)
	p.blocks("", n.blocks)
}

func (n *bert) load() (err error) {
	n.tokenizer, err = n.loadTokenizer()
	return err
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
			n.embed(x[t*width:][:width], b.ids[t], int(b.types[t]), t-start)
		}
	}
	n.norm.Apply(x, x)
	for i := range n.blocks {
		n.blocks[i].apply(x, b.ends, &b.scratch)
	}
}

func (n *bert) embed(row []float32, id int32, tokenType, position int) {
	n.words.read(row, id)
	width := len(row)
	kind, place := n.types[tokenType*width:][:width], n.positions[position*width:][:width]
	for j := range row {
		row[j] = row[j] + kind[j] + place[j]
	}
}

// states returns the final hidden states of sequence i, a row a token. They are valid until the batch runs again.
func (n *bert) states(b *batch, i int) []float32 {
	start, end := b.span(i)
	return b.hidden[start*int(n.Width) : end*int(n.Width)]
}
