package models

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"math"
	"slices"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/models/gguf"
	"github.com/cortext/cortext/models/tokenizer"
)

// maxGrowth bounds the packed weights as a multiple of the GGUF file's size, so that a damaged header cannot cause a
// huge allocation. The worst real case is a q8_0 tensor that is kept as float32.
const maxGrowth = 4

// pack quantises the network at path, by way of n, and returns the content of its packed file.
func pack(n network, path string, source stamp) (data []byte, err error) {
	err = read(path, func(p *packer) { data = p.pack(n, source) })
	return data, err
}

// read lends a packer of the GGUF file at path, and returns its first error.
func read(path string, use func(*packer)) error {
	file, err := gguf.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	p := &packer{file: file, digest: sha256.New()}
	if use(p); p.err != nil {
		return fmt.Errorf("read %s: %w", path, p.err)
	}
	return nil
}

// A packer reads a GGUF file. It keeps the first error, after which it reads no more tensors. All that it reads goes
// into the fingerprint as decoded values, so neither the file's layout nor its descriptive metadata matter. The
// order of reading does, and must stay as it is.
type packer struct {
	file   *gguf.File
	digest hash.Hash
	err    error
}

func (p *packer) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// get returns a named part of the file, or the zero value after recording why not.
func get[T any](p *packer, read func(string) (T, error), name string) T {
	value, err := read(name)
	p.fail(err)
	return value
}

func (p *packer) pack(n network, source stamp) []byte {
	s, table := n.describe(p)
	if p.fail(s.check()); p.err != nil {
		return nil
	}
	h := header{Source: source, TableSize: uint32(len(table)), shape: s}
	size := layOut(n, h, nil)
	if int64(size-len(table)) > maxGrowth*source.Size {
		p.fail(errors.New("the file is too small for the network that it describes"))
		return nil
	}
	data := make([]byte, size)
	layOut(n, h, data)
	copy(n.file().table, table)
	p.fail(binary.Write(p.digest, binary.LittleEndian, h.shape))
	if n.fill(p); p.err != nil {
		return nil
	}
	copy(h.Fingerprint[:], p.digest.Sum(nil))
	*headerOf(data) = h
	return data
}

// shape reads the sizes of the blocks from the metadata whose keys start with prefix. Every table has one row.
func (p *packer) shape(architecture, prefix string) shape {
	if got := get(p, p.file.String, "general.architecture"); got != architecture {
		p.fail(fmt.Errorf("architecture is %q, want %q", got, architecture))
	}
	number := func(key string) int32 { return int32(get(p, p.file.Int, prefix+key)) }
	return shape{
		Width:      number("embedding_length"),
		Inner:      number("feed_forward_length"),
		Heads:      number("attention.head_count"),
		Layers:     number("block_count"),
		Epsilon:    float32(get(p, p.file.Float, prefix+"attention.layer_norm_epsilon")),
		Vocabulary: 1,
		Positions:  1,
		Types:      1,
	}
}

// rows returns the number of rows in a tensor.
func (p *packer) rows(name string) int32 {
	tensor := get(p, p.file.Tensor, name)
	if p.err != nil {
		return 0
	}
	return int32(min(tensor.Rows(), math.MaxInt32))
}

func (p *packer) has(tensor string) bool {
	_, err := p.file.Tensor(tensor)
	return !errors.Is(err, gguf.ErrMissing)
}

// vocabulary returns the tokenizer's table.
func (p *packer) vocabulary() []byte {
	if p.err != nil {
		return nil
	}
	for _, token := range get(p, p.file.Strings, "tokenizer.ggml.tokens") {
		fmt.Fprintf(p.digest, "%d:%s", len(token), token)
	}
	table, err := tokenizer.Compile(p.file)
	p.fail(err)
	return table
}

func (p *packer) words(name string, w words) {
	width := len(w.levels) / len(w.scales)
	p.eachRow(name, len(w.scales), width, func(id int, row []float32) {
		scale := max(slices.Max(row), -slices.Min(row), math.SmallestNonzeroFloat32*math.MaxInt8) / math.MaxInt8
		w.scales[id] = scale
		for j, value := range row {
			w.levels[id*width+j] = int8(math.RoundToEven(float64(value / scale)))
		}
	})
}

// blocks fills the transformer layers from the tensors whose names start with prefix.
//
// A few channels of a trained transformer carry values tens of times as large as the rest, which would leave those
// too few of the 256 levels, so each matrix keeps some inputs exact. The weights show which, with no sample data. In
// the hidden state they are the channels that the feed-forward networks write to with their largest weights.
// Elsewhere they are the inputs that are read with the largest weights.
func (p *packer) blocks(prefix string, blocks []block) {
	written := make([]float32, blocks[0].down.Outputs)
	for i, b := range blocks {
		layer := fmt.Sprintf("%sblk.%d.", prefix, i)
		p.matrix(b.merge, nil, layer+"attn_output")
		for channel, peak := range p.matrix(b.down, nil, layer+"ffn_down") {
			written[channel] += peak
		}
		attentionNorm, feedNorm := "attn_output_norm", "layer_output_norm"
		if b.preNorm {
			attentionNorm, feedNorm = "attn_norm", "ffn_norm"
		}
		p.norm(layer+attentionNorm, b.attentionNorm)
		p.norm(layer+feedNorm, b.feedNorm)
	}
	for i, b := range blocks {
		layer := fmt.Sprintf("%sblk.%d.", prefix, i)
		if p.has(layer + "attn_qkv.weight") {
			p.matrix(b.qkv, written, layer+"attn_qkv")
		} else {
			p.matrix(b.qkv, written, layer+"attn_q", layer+"attn_k", layer+"attn_v")
		}
		p.matrix(b.up, written, layer+"ffn_up")
	}
}

// matrix fills m from linear layers that share its outputs equally, and returns each output's largest weight. It keeps
// exact the inputs that rank highest in importance or, if that is nil, in their largest weight.
func (p *packer) matrix(m csrc.Matrix, importance []float32, layers ...string) []float32 {
	weights, biases := p.linear(m, layers...)
	inputPeaks, outputPeaks := make([]float32, m.Inputs), make([]float32, m.Outputs)
	for output := range outputPeaks {
		for input, w := range weights[output*m.Inputs:][:m.Inputs] {
			inputPeaks[input], outputPeaks[output] = max(inputPeaks[input], w, -w), max(outputPeaks[output], w, -w)
		}
	}
	if importance == nil {
		importance = inputPeaks
	}
	m.Fill(weights, biases, importance)
	return outputPeaks
}

// linear reads the weights and biases for m from layers that share its outputs equally.
func (p *packer) linear(m csrc.Matrix, layers ...string) (weights, biases []float32) {
	weights, biases = make([]float32, m.Outputs*m.Inputs), make([]float32, m.Outputs)
	share := m.Outputs / len(layers)
	for i, layer := range layers {
		p.floats(layer+".weight", weights[i*share*m.Inputs:][:share*m.Inputs], m.Inputs)
		p.floats(layer+".bias", biases[i*share:][:share], share)
	}
	return weights, biases
}

func (p *packer) norm(layer string, n csrc.Norm) {
	p.floats(layer+".weight", n.Gain, len(n.Gain))
	p.floats(layer+".bias", n.Bias, len(n.Bias))
}

func (p *packer) floats(name string, out []float32, width int) {
	p.eachRow(name, len(out)/width, width, func(i int, row []float32) { copy(out[i*width:], row) })
}

// eachRow decodes a tensor that must have the given size and finite values.
func (p *packer) eachRow(name string, rows, width int, use func(i int, row []float32)) {
	tensor := get(p, p.file.Tensor, name)
	if p.err != nil {
		return
	}
	if tensor.Rows() != rows || tensor.Cols() != width {
		p.fail(fmt.Errorf("tensor %s has %d rows of %d, want %d of %d", name, tensor.Rows(), tensor.Cols(), rows, width))
		return
	}
	row, encoded := make([]float32, width), make([]byte, 4*width)
	for i := range rows {
		tensor.Row(row, i)
		for j, value := range row {
			if !(math.Abs(float64(value)) <= math.MaxFloat32) {
				p.fail(fmt.Errorf("tensor %s holds %g", name, value))
				return
			}
			binary.LittleEndian.PutUint32(encoded[4*j:], math.Float32bits(value))
		}
		p.digest.Write(encoded)
		use(i, row)
	}
}
