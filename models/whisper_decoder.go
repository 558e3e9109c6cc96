package models

import (
	"context"
	"fmt"
	"slices"

	"github.com/cortext/cortext/csrc"
)

// logitShares is the number of matrices that score the vocabulary. They are most of a step's work, and threads take
// one each.
const logitShares = 4

// A speechDecoder is Whisper's second network. Given the encoder's states and the tokens so far, it scores the next.
type speechDecoder struct {
	packed
	vocabulary speechVocabulary

	words     words
	positions []float32
	blocks    []block
	crossings []crossing
	norm      csrc.Norm
	logits    [logitShares]csrc.Matrix // the token embeddings again, followed by zeros
}

func (*speechDecoder) describe(p *packer) (shape, []byte) {
	s := whisperShape(p, "decoder", "dec.")
	s.Vocabulary = p.rows("dec.token_embd.weight")
	table, err := compileSpeechVocabulary(get(p, p.file.Strings, "tokenizer.ggml.tokens"), s.Vocabulary)
	p.fail(err)
	p.digest.Write(table)
	return s, table
}

func (n *speechDecoder) sections(c *carver) {
	n.words, n.positions, n.blocks = c.words(), c.rows(c.Positions), c.blocks(true)
	n.crossings = make([]crossing, c.Layers)
	for i := range n.crossings {
		n.crossings[i] = crossing{c.norm(), c.matrix(c.Width, c.Width), c.matrix(c.Width, 2*c.Width), c.matrix(c.Width, c.Width)}
	}
	n.norm = c.norm()
	for i := range n.logits {
		n.logits[i] = c.matrix(c.Width, roundUp(c.Vocabulary, logitShares*csrc.WidthUnit)/logitShares)
	}
}

func (n *speechDecoder) fill(p *packer) {
	width := int(n.Width)
	p.words("dec.token_embd.weight", n.words)
	p.floats("dec.position_embd.weight", n.positions, width)
	p.blocks("dec.", n.blocks)
	for i, c := range n.crossings {
		layer := fmt.Sprintf("dec.blk.%d.cross_attn_", i)
		p.norm(layer+"norm", c.norm)
		p.matrix(c.query, nil, layer+"q")
		p.matrix(c.keyValue, nil, layer+"k", layer+"v")
		p.matrix(c.merge, nil, layer+"output")
	}
	p.norm("dec.output_norm", n.norm)

	share := n.logits[0].Outputs
	weights := make([]float32, logitShares*share*width)
	p.floats("dec.token_embd.weight", weights[:int(n.Vocabulary)*width], width)
	for i, m := range n.logits {
		m.Fill(weights[i*share*width:][:share*width], make([]float32, share), n.norm.Gain)
	}
}

func (n *speechDecoder) load() (err error) {
	n.vocabulary, err = loadSpeechVocabulary(n.table, n.Vocabulary)
	return err
}

// A decoding is the memory for writing out one window.
type decoding struct {
	banks   []csrc.Bank // for each layer, the keys and values of the encoder's states
	past    [][]float32 // for each layer, the queries, keys and values of the tokens so far
	state   []float32   // of the last token
	logits  []float32
	scratch scratch
}

// begin starts an empty text about the states in e, whose other content it overwrites.
func (n *speechDecoder) begin(ctx context.Context, d *decoding, e *encoding) error {
	width := int(n.Width)
	if len(d.banks) != len(n.blocks) {
		d.banks, d.past = make([]csrc.Bank, len(n.blocks)), make([][]float32, len(n.blocks))
	}
	keyValues := resize(&e.qkv, 2*len(e.states))
	for i, c := range n.crossings {
		err := e.inChunks(ctx, len(e.states)/width, func(from, to int, s *scratch) {
			s.Multiply(keyValues[2*from*width:2*to*width], e.states[from*width:to*width], c.keyValue, csrc.Store)
		})
		if err != nil {
			return err
		}
		d.banks[i].Fill(keyValues, width, 2*width)
		d.past[i] = d.past[i][:0]
	}
	return nil
}

// add appends a token to the text, which may have n.Positions of them.
func (n *speechDecoder) add(d *decoding, token int32) {
	width := int(n.Width)
	x, position := resize(&d.state, width), len(d.past[0])/(3*width)
	n.words.read(x, token)
	for j, place := range n.positions[position*width:][:width] {
		x[j] += place
	}
	for i := range n.blocks {
		b := &n.blocks[i]
		d.past[i] = slices.Grow(d.past[i], 3*width)[:(position+1)*3*width]
		b.attendPast(x, d.past[i], &d.scratch)
		b.attendAcross(x, &n.crossings[i], &d.banks[i], &d.scratch)
		b.feed(x, &d.scratch)
	}
}

// next appends a token, and returns the logit of each that might follow. The result is valid until the next call.
func (n *speechDecoder) next(ctx context.Context, d *decoding, threads int, token int32) ([]float32, error) {
	n.add(d, token)
	share := n.logits[0].Outputs
	logits := resize(&d.logits, logitShares*share)
	err := inParallel(ctx, threads, logitShares, func(i int, w *workspace) error {
		s := &w.batch.scratch
		n.norm.Apply(resize(&s.normed, len(d.state)), d.state) // a copy each, since a product writes to its input
		s.Multiply(logits[i*share:][:share], s.normed, n.logits[i], csrc.Store)
		return nil
	})
	return logits[:n.Vocabulary], err
}
