package models

import (
	"crypto/sha256"
	"fmt"
	"unsafe"

	"github.com/cortext/cortext/csrc"
)

// packedVersion is part of a packed file's name. Raise it when the layout or the quantisation changes.
const packedVersion = 3

// sectionAlignment is a cache line, in bytes, so that no vector load straddles two.
const sectionAlignment = 64

// A header starts a packed file and fixes the size of all that follows. The file is in this machine's byte order.
type header struct {
	Source      stamp
	Fingerprint [sha256.Size]byte
	TableSize   uint32 // of the tokenizer's table, in bytes
	shape
}

// A stamp tells cheaply whether a GGUF file has changed.
type stamp struct{ Size, Modified int64 }

// A shape is a network's hyperparameters. A table that the network lacks counts as one row.
type shape struct {
	Vocabulary, Positions, Types int32 // rows in each embedding table
	Width, Inner                 int32 // of a hidden state, and inside the feed-forward network
	Heads, Layers                int32
	Pooling                      int32
	Epsilon                      float32
}

// The kinds of pooling, numbered as in llama.cpp.
const (
	poolMean = 1
	poolCLS  = 2
	poolLast = 3
)

// check refuses a shape that the kernels cannot run. The limits lie far beyond any model that we run; they keep sizes
// and integer sums from overflowing.
func (s shape) check() error {
	for _, size := range []struct {
		what               string
		value, unit, limit int32
	}{
		{"vocabulary size", s.Vocabulary, 1, 1 << 24},
		{"number of positions", s.Positions, 1, 1 << 20},
		{"number of token types", s.Types, 1, 1 << 10},
		{"number of layers", s.Layers, 1, 1 << 10},
		{"number of heads", s.Heads, 1, 1 << 10},
		{"embedding length", s.Width, csrc.WidthUnit, 1 << 15},
		{"feed-forward length", s.Inner, csrc.WidthUnit, 1 << 15},
	} {
		if size.value < 1 || size.value > size.limit {
			return fmt.Errorf("%s is %d, want 1 to %d", size.what, size.value, size.limit)
		}
		if size.value%size.unit != 0 {
			return fmt.Errorf("%s is %d, want a multiple of %d", size.what, size.value, size.unit)
		}
	}
	if s.Width%(s.Heads*csrc.HeadUnit) != 0 {
		return fmt.Errorf("head size is %g, want a multiple of %d", float64(s.Width)/float64(s.Heads), csrc.HeadUnit)
	}
	if !(s.Epsilon > 0 && s.Epsilon < 1) {
		return fmt.Errorf("layer norm epsilon is %g, want a value between 0 and 1", s.Epsilon)
	}
	return nil
}

// layOut makes the slices of n the sections of data, and returns the size that data should have; n is usable only if it
// has. Packing writes through these slices and running reads them.
func layOut(n network, h header, data []byte) int {
	c := &carver{data: data, shape: h.shape}
	carve[header](c, 1)
	*n.file() = packed{header: h, table: carve[byte](c, int(h.TableSize))}
	n.sections(c)
	return c.used
}

// headerOf returns the header within data, or nil if data is too short to hold one.
func headerOf(data []byte) *header {
	return unsafe.SliceData(carve[header](&carver{data: data}, 1))
}

// A carver cuts data into aligned sections, for a network of the given shape.
type carver struct {
	shape
	data []byte
	used int
}

// carve returns the next section as n values, or nil if it runs past the end. Either way its size is counted.
func carve[T any](c *carver, n int) []T {
	start, size := c.used, n*int(unsafe.Sizeof(*new(T)))
	c.used += (size + sectionAlignment - 1) / sectionAlignment * sectionAlignment
	if c.used > len(c.data) {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(c.data[start:]))), n)
}

// rows returns a table of rows as wide as a hidden state.
func (c *carver) rows(n int32) []float32 { return carve[float32](c, int(n)*int(c.Width)) }

func (c *carver) words() words {
	return words{carve[int8](c, int(c.Vocabulary)*int(c.Width)), carve[float32](c, int(c.Vocabulary))}
}

func (c *carver) norm() csrc.Norm {
	return csrc.Norm{Gain: c.rows(1), Bias: c.rows(1), Epsilon: c.Epsilon}
}

func (c *carver) matrix(inputs, outputs int32) csrc.Matrix {
	m := csrc.Matrix{Inputs: int(inputs), Outputs: int(outputs)}
	m.Data = carve[byte](c, csrc.MatrixSize(m.Inputs, m.Outputs))
	return m
}

// blocks lays the layers out in the order of use, so that a pass reads straight through them.
func (c *carver) blocks(preNorm bool) []block {
	blocks := make([]block, c.Layers)
	for i := range blocks {
		blocks[i] = block{
			head:          int(c.Width / c.Heads),
			preNorm:       preNorm,
			qkv:           c.matrix(c.Width, 3*c.Width),
			merge:         c.matrix(c.Width, c.Width),
			attentionNorm: c.norm(),
			up:            c.matrix(c.Width, c.Inner),
			down:          c.matrix(c.Inner, c.Width),
			feedNorm:      c.norm(),
		}
	}
	return blocks
}

// words is a table of token embeddings in int8, a row and a scale for each token id.
type words struct {
	levels []int8
	scales []float32
}

// read fills row with a token's embedding.
func (w words) read(row []float32, id int32) {
	scale := w.scales[id]
	for j, level := range w.levels[int(id)*len(row):][:len(row)] {
		row[j] = float32(level) * scale
	}
}
