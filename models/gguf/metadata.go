package gguf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A kind is the type of a metadata value, numbered as in the file.
type kind uint32

const (
	kindUint8 kind = iota
	kindInt8
	kindUint16
	kindInt16
	kindUint32
	kindInt32
	kindFloat32
	kindBool
	kindString
	kindArray
	kindUint64
	kindInt64
	kindFloat64
)

// size is the bytes that one value takes, or 0 if that is not fixed.
func (k kind) size() int {
	switch k {
	case kindUint8, kindInt8, kindBool:
		return 1
	case kindUint16, kindInt16:
		return 2
	case kindUint32, kindInt32, kindFloat32:
		return 4
	case kindUint64, kindInt64, kindFloat64:
		return 8
	}
	return 0
}

// A value is still encoded, so that a vocabulary costs no memory until it is asked for.
type value struct {
	kind  kind // of the elements, for an array
	array bool
	count int // 1 for a scalar
	raw   []byte
}

func (f *File) parseMetadata(c *cursor, keys uint64) error {
	for range keys {
		key, v := string(c.text()), c.value()
		if c.err != nil {
			return fmt.Errorf("metadata %.64q: %w", key, c.err)
		}
		if f.Has(key) {
			return fmt.Errorf("metadata %.64q appears twice", key)
		}
		f.metadata[key] = v
	}
	return c.err
}

func (c *cursor) value() value {
	v := value{kind: kind(c.uint32()), count: 1}
	if v.kind == kindArray {
		v.array, v.kind = true, kind(c.uint32())
		n := c.uint64()
		if n > uint64(len(c.rest)) {
			c.fail(errTruncated)
			return v
		}
		v.count = int(n)
	}
	switch {
	case v.kind.size() > 0:
		v.raw = c.take(uint64(v.count) * uint64(v.kind.size()))
	case v.kind == kindString:
		start := c.rest
		for i := 0; i < v.count && c.err == nil; i++ {
			c.text()
		}
		v.raw = start[:len(start)-len(c.rest)]
	case v.kind == kindArray:
		c.fail(errors.New("nested arrays are not supported"))
	default:
		c.fail(fmt.Errorf("unknown value type %d", v.kind))
	}
	return v
}

// Has reports whether the file has the metadata key.
func (f *File) Has(key string) bool {
	_, ok := f.metadata[key]
	return ok
}

// lookup returns the value of key if it has the wanted shape, which want names for the error.
func (f *File) lookup(key, want string, array bool, kinds ...kind) (value, error) {
	v, ok := f.metadata[key]
	if !ok {
		return value{}, fmt.Errorf("metadata %s is %w", key, ErrMissing)
	}
	if v.array != array || !slices.Contains(kinds, v.kind) {
		return value{}, fmt.Errorf("metadata %s is not %s", key, want)
	}
	return v, nil
}

// String returns a string value.
func (f *File) String(key string) (string, error) { return first(f.strings(key, "a string", false)) }

// Strings returns an array of strings.
func (f *File) Strings(key string) ([]string, error) {
	return f.strings(key, "a list of strings", true)
}

// Int returns an integer value of any width. It must fit in an int32.
func (f *File) Int(key string) (int, error) { return first(f.ints(key, "an integer", false)) }

// Ints returns an array of integers of any width. Each must fit in an int32.
func (f *File) Ints(key string) ([]int, error) { return f.ints(key, "a list of integers", true) }

// Float returns a floating-point value of either width.
func (f *File) Float(key string) (float64, error) { return first(f.floats(key, "a float", false)) }

// Floats returns an array of floating-point values of either width.
func (f *File) Floats(key string) ([]float64, error) { return f.floats(key, "a list of floats", true) }

// Bool returns a boolean value.
func (f *File) Bool(key string) (bool, error) {
	v, err := f.lookup(key, "a boolean", false, kindBool)
	return err == nil && v.raw[0] != 0, err
}

// Bytes returns an array of 8-bit integers.
func (f *File) Bytes(key string) ([]byte, error) {
	v, err := f.lookup(key, "a list of bytes", true, kindUint8, kindInt8)
	return bytes.Clone(v.raw), err
}

func first[T any](values []T, err error) (T, error) {
	if err != nil {
		var zero T
		return zero, err
	}
	return values[0], nil
}

func (f *File) strings(key, want string, array bool) ([]string, error) {
	v, err := f.lookup(key, want, array, kindString)
	if err != nil {
		return nil, err
	}
	// All the strings share one copy.
	all, c := string(v.raw), cursor{rest: v.raw}
	out := make([]string, v.count)
	for i := range out {
		n := len(c.text())
		end := len(all) - len(c.rest)
		out[i] = all[end-n : end]
	}
	return out, nil
}

func (f *File) ints(key, want string, array bool) ([]int, error) {
	v, err := f.lookup(key, want, array,
		kindUint8, kindInt8, kindUint16, kindInt16, kindUint32, kindInt32, kindUint64, kindInt64)
	if err != nil {
		return nil, err
	}
	size := v.kind.size()
	signed := v.kind == kindInt8 || v.kind == kindInt16 || v.kind == kindInt32 || v.kind == kindInt64
	out := make([]int, v.count)
	for i := range out {
		var wide [8]byte
		copy(wide[:], v.raw[i*size:][:size])
		n := int64(binary.LittleEndian.Uint64(wide[:]))
		if unused := 64 - 8*size; signed {
			n = n << unused >> unused
		}
		if n != int64(int32(n)) || n < 0 && !signed {
			return nil, fmt.Errorf("metadata %s is out of range", key)
		}
		out[i] = int(n)
	}
	return out, nil
}

func (f *File) floats(key, want string, array bool) ([]float64, error) {
	v, err := f.lookup(key, want, array, kindFloat32, kindFloat64)
	if err != nil {
		return nil, err
	}
	c := cursor{rest: v.raw}
	out := make([]float64, v.count)
	for i := range out {
		if v.kind == kindFloat32 {
			out[i] = float64(math.Float32frombits(c.uint32()))
		} else {
			out[i] = math.Float64frombits(c.uint64())
		}
	}
	return out, nil
}
