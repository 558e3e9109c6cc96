package models

import (
	"crypto/sha256"
	"fmt"
	"unsafe"

	"github.com/cortext/cortext/csrc"
)

// packedVersion is part of a packed file's name. Raise it when the layout or the quantisation changes.
const packedVersion = 2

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

// A shape is a BERT network's hyperparameters.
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
)

// check refuses a shape that the kernels cannot run. The limits lie far beyond any published BERT; they keep sizes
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

// layOut defines the packed file. It returns a network whose slices are the sections of data, and the size that data
// should have; the network is usable only if it has. Packing writes through these slices and running reads them.
// The blocks come last, in the order of use, so that a pass reads straight through them.
func layOut(h header, data []byte) (*bert, int) {
	c := &carver{data: data}
	width, inner := int(h.Width), int(h.Inner)
	norm := func() csrc.Norm {
		return csrc.Norm{Gain: carve[float32](c, width), Bias: carve[float32](c, width), Epsilon: h.Epsilon}
	}
	matrix := func(inputs, outputs int) csrc.Matrix {
		return csrc.Matrix{Inputs: inputs, Outputs: outputs, Data: carve[byte](c, csrc.MatrixSize(inputs, outputs))}
	}
	carve[header](c, 1)
	n := &bert{
		header:     h,
		table:      carve[byte](c, int(h.TableSize)),
		words:      carve[int8](c, int(h.Vocabulary)*width),
		wordScales: carve[float32](c, int(h.Vocabulary)),
		positions:  carve[float32](c, int(h.Positions)*width),
		types:      carve[float32](c, int(h.Types)*width),
		norm:       norm(),
		blocks:     make([]block, h.Layers),
	}
	for i := range n.blocks {
		n.blocks[i] = block{
			head:          width / int(h.Heads),
			qkv:           matrix(width, 3*width),
			merge:         matrix(width, width),
			attentionNorm: norm(),
			up:            matrix(width, inner),
			down:          matrix(inner, width),
			feedNorm:      norm(),
		}
	}
	return n, c.used
}

// headerOf returns the header within data, or nil if data is too short to hold one.
func headerOf(data []byte) *header {
	return unsafe.SliceData(carve[header](&carver{data: data}, 1))
}

// A carver cuts data into aligned sections.
type carver struct {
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
