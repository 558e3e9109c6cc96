package gguf

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
)

// writeBuffer, in bytes, is large enough to make system calls a small part of a conversion.
const writeBuffer = 1 << 20

// Metadata is what [Write] stores under each key: a string, bool, uint32 or float32,
// or a slice of string, byte, int32, float32 or float64.
type Metadata map[string]any

// A Source supplies one tensor to [Write].
type Source struct {
	Name  string
	Shape []int // as in [Tensor]
	Type  Type  // F32 or F16
	// Row fills dst with row i. It is called once for each row, in order.
	Row func(dst []float32, i int) error
}

// Write streams a GGUF file to w, holding one row in memory at a time.
// The same arguments give the same bytes on every platform.
func Write(w io.Writer, metadata Metadata, tensors []Source) error {
	header, err := encodeHeader(metadata, tensors)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, writeBuffer)
	if _, err := out.Write(header); err != nil {
		return err
	}
	for _, t := range tensors {
		if err := t.write(out); err != nil {
			return fmt.Errorf("tensor %s: %w", t.Name, err)
		}
	}
	return out.Flush()
}

func encodeHeader(metadata Metadata, tensors []Source) ([]byte, error) {
	le := binary.LittleEndian
	b := le.AppendUint32([]byte(magic), version)
	b = le.AppendUint64(b, uint64(len(tensors)))
	b = le.AppendUint64(b, uint64(len(metadata)))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		var err error
		if b, err = appendValue(appendText(b, key), metadata[key]); err != nil {
			return nil, fmt.Errorf("metadata %s: %w", key, err)
		}
	}
	offset := 0
	for _, t := range tensors {
		if t.Type != F32 && t.Type != F16 {
			return nil, fmt.Errorf("tensor %s: cannot write %v, want f32 or f16", t.Name, t.Type)
		}
		if len(t.Shape) == 0 || len(t.Shape) > maxDimensions || slices.Min(t.Shape) <= 0 {
			return nil, fmt.Errorf("tensor %s: cannot write shape %v", t.Name, t.Shape)
		}
		b = le.AppendUint32(appendText(b, t.Name), uint32(len(t.Shape)))
		for _, n := range t.Shape {
			b = le.AppendUint64(b, uint64(n))
		}
		b = le.AppendUint64(le.AppendUint32(b, uint32(t.Type)), uint64(offset))
		offset += t.size() + padding(t.size(), defaultAlignment)
	}
	return append(b, make([]byte, padding(len(b), defaultAlignment))...), nil
}

func appendText(b []byte, s string) []byte {
	return append(binary.LittleEndian.AppendUint64(b, uint64(len(s))), s...)
}

func appendValue(b []byte, v any) ([]byte, error) {
	le := binary.LittleEndian
	scalar := func(k kind) []byte { return le.AppendUint32(b, uint32(k)) }
	array := func(k kind, n int) []byte {
		return le.AppendUint64(le.AppendUint32(scalar(kindArray), uint32(k)), uint64(n))
	}
	switch v := v.(type) {
	case string:
		return appendText(scalar(kindString), v), nil
	case []string:
		b = array(kindString, len(v))
		for _, s := range v {
			b = appendText(b, s)
		}
		return b, nil
	case bool:
		b = scalar(kindBool)
	case uint32:
		b = scalar(kindUint32)
	case float32:
		b = scalar(kindFloat32)
	case []byte:
		b = array(kindUint8, len(v))
	case []int32:
		b = array(kindInt32, len(v))
	case []float32:
		b = array(kindFloat32, len(v))
	case []float64:
		b = array(kindFloat64, len(v))
	default:
		return nil, fmt.Errorf("cannot write a value of type %T", v)
	}
	return binary.Append(b, le, v)
}

func (t Source) size() int {
	row, _ := t.Type.rowSize(t.Shape[0]) // F32 and F16 take any length
	return int(row) * rows(t.Shape)
}

func (t Source) write(w io.Writer) error {
	row := make([]float32, t.Shape[0])
	var encoded []byte
	for i := range rows(t.Shape) {
		if err := t.Row(row, i); err != nil {
			return err
		}
		encoded = t.Type.encode(encoded[:0], row)
		if _, err := w.Write(encoded); err != nil {
			return err
		}
	}
	_, err := w.Write(make([]byte, padding(t.size(), defaultAlignment)))
	return err
}
