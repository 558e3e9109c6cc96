package gguf

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// maxDimensions is ggml's limit on the rank of a tensor.
const maxDimensions = 4

// A Tensor is a view of one tensor in a [File], valid until the file is closed.
type Tensor struct {
	Name string
	// Shape lists the contiguous dimension first, the reverse of PyTorch's order:
	// the weight of a linear layer is [inputs, outputs]. No dimension is zero.
	Shape []int
	Type  Type
	data  []byte
}

// A tensorEntry is a tensor as the header describes it.
type tensorEntry struct {
	shape  []int
	typ    Type
	offset uint64
}

func (f *File) parseTensors(c *cursor, count uint64) error {
	for range count {
		name, entry := string(c.text()), c.tensorEntry()
		if c.err != nil {
			return fmt.Errorf("tensor %.64q: %w", name, c.err)
		}
		if _, ok := f.tensors[name]; ok {
			return fmt.Errorf("tensor %.64q appears twice", name)
		}
		f.tensors[name] = entry
		f.names = append(f.names, name)
	}
	return nil
}

func (c *cursor) tensorEntry() tensorEntry {
	rank := c.uint32()
	if rank == 0 || rank > maxDimensions {
		c.fail(fmt.Errorf("has %d dimensions, want 1 to %d", rank, maxDimensions))
		return tensorEntry{}
	}
	shape := make([]int, rank)
	for i := range shape {
		n := c.uint64()
		if n == 0 || n > math.MaxInt32 {
			c.fail(fmt.Errorf("has a dimension of %d", n))
		}
		shape[i] = int(n)
	}
	return tensorEntry{shape: shape, typ: Type(c.uint32()), offset: c.uint64()}
}

// checkTensors reports a truncated file at once, whichever tensors the caller goes on to read.
// It also keeps a small file from posing as a huge model by listing the same bytes many times.
func (f *File) checkTensors() error {
	room := len(f.data)
	for _, name := range f.names {
		t, err := f.Tensor(name)
		if err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
		if room -= len(t.data); room < 0 {
			return errors.New("tensors overlap")
		}
	}
	return nil
}

// TensorNames lists the tensors in the order of the file.
func (f *File) TensorNames() []string { return slices.Clone(f.names) }

// Tensor returns the named tensor. The error wraps [ErrMissing] if there is none,
// and matches [errors.ErrUnsupported] if its type cannot be decoded.
func (f *File) Tensor(name string) (Tensor, error) {
	entry, ok := f.tensors[name]
	if !ok {
		return Tensor{}, fmt.Errorf("tensor %s is %w", name, ErrMissing)
	}
	size, err := entry.typ.rowSize(entry.shape[0])
	if err != nil {
		return Tensor{}, fmt.Errorf("tensor %.64q: %w", name, err)
	}
	// Sizes saturate just above the room that there is, so the product cannot overflow.
	room := uint64(len(f.data)) - min(entry.offset, uint64(len(f.data)))
	for _, n := range entry.shape[1:] {
		size = min(size, room/uint64(n)+1) * uint64(n)
	}
	if size > room {
		return Tensor{}, fmt.Errorf("tensor %.64q: %w", name, errTruncated)
	}
	return Tensor{name, slices.Clone(entry.shape), entry.typ, f.data[entry.offset:][:size]}, nil
}

// Cols is the length of a row: the first dimension.
func (t Tensor) Cols() int { return t.Shape[0] }

// Rows is the product of all dimensions but the first.
func (t Tensor) Rows() int { return rows(t.Shape) }

func rows(shape []int) int {
	n := 1
	for _, d := range shape[1:] {
		n *= d
	}
	return n
}

// Row decodes row i into dst[:t.Cols()]. Like indexing, it panics if either is out of range.
func (t Tensor) Row(dst []float32, i int) {
	size := len(t.data) / t.Rows()
	t.Type.decode(dst[:t.Cols()], t.data[i*size:][:size])
}

// Floats decodes the whole tensor, row after row, into a new slice.
func (t Tensor) Floats() []float32 {
	out := make([]float32, t.Rows()*t.Cols())
	t.Type.decode(out, t.data)
	return out
}
