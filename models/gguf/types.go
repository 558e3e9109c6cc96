package gguf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/x448/float16"
)

// A Type is the encoding of a tensor's elements, numbered as in ggml.
type Type uint32

// The types that can be read.
const (
	F32  Type = 0
	F16  Type = 1
	Q8   Type = 8 // ggml's q8_0
	BF16 Type = 30
)

// A q8_0 block is an f16 scale followed by 32 signed bytes.
const (
	q8Elements = 32
	q8Bytes    = 2 + q8Elements
)

// typeNames includes the common types that cannot be read, to name them in errors.
var typeNames = [...]string{
	F32: "f32", F16: "f16", 2: "q4_0", 3: "q4_1", 6: "q5_0", 7: "q5_1", Q8: "q8_0",
	10: "q2_k", 11: "q3_k", 12: "q4_k", 13: "q5_k", 14: "q6_k", BF16: "bf16",
}

func (t Type) String() string {
	if t < Type(len(typeNames)) && typeNames[t] != "" {
		return typeNames[t]
	}
	return fmt.Sprintf("ggml type %d", uint32(t))
}

type unsupportedError Type

func (e unsupportedError) Error() string {
	return fmt.Sprintf("%v is not supported, want f32, f16, bf16 or q8_0", Type(e))
}

func (unsupportedError) Unwrap() error { return errors.ErrUnsupported }

// rowSize is the bytes that a row of cols elements takes.
func (t Type) rowSize(cols int) (uint64, error) {
	switch t {
	case F32:
		return 4 * uint64(cols), nil
	case F16, BF16:
		return 2 * uint64(cols), nil
	case Q8:
		if cols%q8Elements != 0 {
			return 0, fmt.Errorf("a q8_0 row of %d elements is not a multiple of %d", cols, q8Elements)
		}
		return uint64(cols/q8Elements) * q8Bytes, nil
	}
	return 0, unsupportedError(t)
}

// decode fills dst from src, whose size rowSize has given.
func (t Type) decode(dst []float32, src []byte) {
	switch t {
	case F32:
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:]))
		}
	case F16:
		for i := range dst {
			dst[i] = half(src[2*i:])
		}
	case BF16:
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(src[2*i:])) << 16)
		}
	case Q8:
		for ; len(dst) > 0; dst, src = dst[q8Elements:], src[q8Bytes:] {
			scale := half(src)
			for i, q := range src[2:q8Bytes] {
				dst[i] = scale * float32(int8(q))
			}
		}
	}
}

func half(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() }

// encode appends src as F32 or F16, rounding to nearest even.
func (t Type) encode(dst []byte, src []float32) []byte {
	for _, x := range src {
		if t == F16 {
			dst = binary.LittleEndian.AppendUint16(dst, float16.Fromfloat32(x).Bits())
		} else {
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(x))
		}
	}
	return dst
}
