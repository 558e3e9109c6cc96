package models

import (
	"context"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/models/tokenizer"
)

// A captionTower is SigLIP's network for texts. It always runs on all its positions, filled up with end marks, and the
// last one gives the vector. The padding cannot be left out or merged: the network does much of its work there.
type captionTower struct {
	packed
	tokenizer *tokenizer.Tokenizer

	words     words
	positions []float32
	blocks    []block
	norm      csrc.Norm
	output    csrc.Matrix
}

func (*captionTower) describe(p *packer) (shape, []byte) {
	s := p.shape("siglip", "siglip.text.")
	s.Vocabulary, s.Positions = p.rows("t.token_embd.weight"), p.rows("t.position_embd.weight")
	return s, p.vocabulary()
}

func (n *captionTower) sections(c *carver) {
	n.words, n.positions, n.blocks = c.words(), c.rows(c.Positions), c.blocks(true)
	n.norm, n.output = c.norm(), c.matrix(c.Width, c.Width)
}

func (n *captionTower) fill(p *packer) {
	p.words("t.token_embd.weight", n.words)
	p.floats("t.position_embd.weight", n.positions, int(n.Width))
	p.blocks("t.", n.blocks)
	p.norm("t.output_norm", n.norm)
	p.matrix(n.output, nil, "t.output")
}

func (n *captionTower) load() (err error) {
	if n.tokenizer, err = n.loadTokenizer(); err != nil {
		return err
	}
	return n.checkBank()
}

func (n *captionTower) encode(ctx context.Context, threads int, text string) ([]float32, error) {
	q := sequences.Get().(*sequence)
	defer sequences.Put(q)
	q.threads = threads
	s, width, final := &q.scratch, int(n.Width), int(n.Positions)-1
	ids, x := n.tokenizer.Caption(text), resize(&q.states, len(n.positions))
	for i := range final + 1 {
		id := n.tokenizer.SEP
		if i < min(len(ids), final) {
			id = ids[i]
		}
		n.words.read(x[i*width:][:width], id)
	}
	for j, place := range n.positions {
		x[j] += place
	}
	last, err := q.approach(ctx, n.blocks)
	if err != nil {
		return nil, err
	}
	q.finish(last, final, final+1, s)
	x = x[final*width:]
	n.norm.Apply(x, x)
	vector := resize(&s.wide, width)
	s.Multiply(vector, x, n.output, csrc.Store)
	return direction(vector, width)
}
