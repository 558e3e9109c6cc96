package hub

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/cortext/cortext/models/gguf"
)

// judgeAdapter turns a passage ranker into the revision judge. tools/judge trains it.
//
//go:embed judge.safetensors
var judgeAdapter string

// The endings of the names of a matrix's two factors in an adapter.
const (
	factorA = ".lora_a" // rank by inputs
	factorB = ".lora_b" // outputs by rank
)

// A lookup finds a tensor by its name in a checkpoint.
type lookup func(name string) (gguf.Source, error)

// adapt returns the tensors of base as changed by an adapter, which is the content of a safetensors file, or empty.
// For any tensor it may hold a replacement, under the same name, or two factors whose product is added to it.
func adapt(base *checkpoint, adapter string) (lookup, error) {
	if adapter == "" {
		return base.tensor, nil
	}
	changes, err := readCheckpoint(strings.NewReader(adapter), int64(len(adapter)))
	if err != nil {
		return nil, fmt.Errorf("adapter: %w", err)
	}
	return func(name string) (gguf.Source, error) {
		if _, ok := changes.entries[name]; ok {
			return changes.tensor(name)
		}
		t, err := base.tensor(name)
		if _, ok := changes.entries[name+factorA]; !ok || err != nil {
			return t, err
		}
		return addProduct(t, changes)
	}, nil
}

// addProduct returns t plus the product of its factors. The product of two f16 values is exact in f32, so the result
// is the same whether or not the machine fuses multiplying and adding.
func addProduct(t gguf.Source, changes *checkpoint) (gguf.Source, error) {
	a, err := changes.matrix(t.Name + factorA)
	if err != nil {
		return t, err
	}
	b, err := changes.matrix(t.Name + factorB)
	if err != nil {
		return t, err
	}
	if shape := []int{len(a[0]), len(b)}; len(b[0]) != len(a) || !slices.Equal(shape, t.Shape) {
		return t, fmt.Errorf("tensor %s of shape %v has factors of %d by %d and %d by %d",
			t.Name, t.Shape, len(b), len(b[0]), len(a), len(a[0]))
	}
	original := t.Row
	t.Row = func(dst []float32, i int) error {
		if err := original(dst, i); err != nil {
			return err
		}
		for k, scale := range b[i] {
			for j, value := range a[k] {
				dst[j] += scale * value
			}
		}
		return nil
	}
	return t, nil
}

// matrix reads the named matrix.
func (c *checkpoint) matrix(name string) ([][]float32, error) {
	t, err := c.tensor(name)
	if err != nil {
		return nil, err
	}
	return readRows(t)
}

// readRows reads all the rows of a matrix, of which there is at least one.
func readRows(t gguf.Source) ([][]float32, error) {
	if len(t.Shape) != 2 {
		return nil, fmt.Errorf("tensor %s has shape %v, want a matrix", t.Name, t.Shape)
	}
	rows := make([][]float32, t.Shape[1])
	for i := range rows {
		rows[i] = make([]float32, t.Shape[0])
		if err := t.Row(rows[i], i); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
