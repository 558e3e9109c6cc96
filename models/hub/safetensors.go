package hub

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/x448/float16"

	"github.com/cortext/cortext/models/gguf"
)

// A checkpoint is a safetensors file: the length of a JSON header, the header, and the data.
type checkpoint struct {
	entries map[string]struct {
		Type    string   `json:"dtype"`
		Shape   []int    `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	data *io.SectionReader
}

func readCheckpoint(r io.ReaderAt, size int64) (*checkpoint, error) {
	var prefix [8]byte
	if _, err := r.ReadAt(prefix[:], 0); err != nil {
		return nil, fmt.Errorf("read header: %w", err)
	}
	start, length := int64(len(prefix)), int64(binary.LittleEndian.Uint64(prefix[:]))
	if length < 0 || length > size-start {
		return nil, fmt.Errorf("header of %d bytes in a file of %d", uint64(length), size)
	}
	c := &checkpoint{data: io.NewSectionReader(r, start+length, size-start-length)}
	if err := json.NewDecoder(io.NewSectionReader(r, start, length)).Decode(&c.entries); err != nil {
		return nil, fmt.Errorf("read header: %w", err)
	}
	return c, nil
}

// tensor returns the named tensor, whose rows are read when asked for. One of more than two dimensions, such as the
// weight of a convolution, becomes a matrix with a row for each index of the first.
func (c *checkpoint) tensor(name string) (gguf.Source, error) {
	e, ok := c.entries[name]
	if !ok {
		return gguf.Source{}, fmt.Errorf("tensor %s is missing", name)
	}
	if e.Type != "F32" && e.Type != "F16" || len(e.Shape) < 1 {
		return gguf.Source{}, fmt.Errorf("tensor %s is %s %v, want an F32 or F16 array", name, e.Type, e.Shape)
	}
	elementSize, decode := 4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }
	if e.Type == "F16" {
		elementSize, decode = 2, func(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() }
	}
	start, end := e.Offsets[0], e.Offsets[1]
	rest := end - start
	for _, n := range e.Shape {
		if n <= 0 || rest%int64(n) != 0 {
			rest = 0
			break
		}
		rest /= int64(n)
	}
	if start < 0 || end < start || end > c.data.Size() || rest != int64(elementSize) {
		return gguf.Source{}, fmt.Errorf("tensor %s of shape %v does not fit bytes %d to %d", name, e.Shape, start, end)
	}
	shape := []int{e.Shape[0]}
	if len(e.Shape) > 1 {
		shape = []int{int(end-start) / elementSize / e.Shape[0], e.Shape[0]}
	}
	raw := make([]byte, elementSize*shape[0])
	row := func(dst []float32, i int) error {
		if _, err := c.data.ReadAt(raw, start+int64(i)*int64(len(raw))); err != nil {
			return err
		}
		for j := range dst {
			dst[j] = decode(raw[elementSize*j:])
		}
		return nil
	}
	return gguf.Source{Name: name, Shape: shape, Type: gguf.F32, Row: row}, nil
}
