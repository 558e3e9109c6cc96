package gguf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func source(name string, typ Type, values []float32, shape ...int) Source {
	return Source{name, shape, typ, func(dst []float32, i int) error {
		copy(dst, values[i*len(dst):])
		return nil
	}}
}

// sample has every kind of value that Write takes, and ends with the last byte of a tensor.
func sample(t testing.TB) []byte {
	t.Helper()
	var b bytes.Buffer
	err := Write(&b, Metadata{
		"string": "héllo", "bool": true, "uint32": uint32(7), "float32": float32(0.5),
		"strings": []string{"a", "", "bc"}, "bytes": []byte{0, 255}, "int32s": []int32{-1, 2},
		"float32s": []float32{1.5}, "float64s": []float64{0.1}, "large": uint32(math.MaxUint32),
	}, []Source{
		source("half", F16, []float32{1, -2, 0.1, 65504, 6e-8, 0}, 3, 2),
		source("full", F32, []float32{1, 2, 3, 4, 5, 6, 7, 8}, 8),
	})
	if err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// handmade lays out a file field by field, independently of Write. Strings get their length,
// and nil stands for padding to the default alignment.
func handmade(tensors, keys uint64, fields ...any) []byte {
	b := []byte("GGUF\x03\x00\x00\x00")
	for _, field := range append([]any{tensors, keys}, fields...) {
		switch v := field.(type) {
		case nil:
			b = append(b, make([]byte, (32-len(b)%32)%32)...)
		case string:
			b = append(binary.LittleEndian.AppendUint64(b, uint64(len(v))), v...)
		default:
			b, _ = binary.Append(b, binary.LittleEndian, v)
		}
	}
	return b
}

func parse(t *testing.T, data []byte) *File {
	t.Helper()
	f, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func expect[T any](t *testing.T, get func(string) (T, error), key string, want T) {
	t.Helper()
	if got, err := get(key); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %v, %v; want %v", key, got, err, want)
	}
}

func floatsOf(f *File) func(string) ([]float32, error) {
	return func(name string) ([]float32, error) {
		t, err := f.Tensor(name)
		if err != nil {
			return nil, err
		}
		return t.Floats(), nil
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error is %v, want %q", err, text)
	}
}

func TestRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sample.gguf")
	if err := os.WriteFile(path, sample(t), 0o400); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, f.String, "string", "héllo")
	expect(t, f.Bool, "bool", true)
	expect(t, f.Int, "uint32", 7)
	expect(t, f.Float, "float32", 0.5)
	expect(t, f.Bytes, "bytes", []byte{0, 255})
	expect(t, f.Ints, "bytes", []int{0, 255})
	expect(t, f.Ints, "int32s", []int{-1, 2})
	expect(t, f.Floats, "float32s", []float64{1.5})
	expect(t, f.Floats, "float64s", []float64{0.1})
	expect(t, floatsOf(f), "half", []float32{1, -2, 0x1.998p-4, 65504, 0x1p-24, 0})
	expect(t, floatsOf(f), "full", []float32{1, 2, 3, 4, 5, 6, 7, 8})

	kept, err := f.Strings("strings")
	if err := errors.Join(err, f.Close(), f.Close()); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(kept, []string{"a", "", "bc"}) {
		t.Errorf("strings after Close = %q", kept)
	}
}

func TestRandomTensors(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var sources []Source
	var values [][]float32
	for n := range 50 {
		shape, size := make([]int, 1+rng.IntN(maxDimensions)), 1
		for i := range shape {
			shape[i] = 1 + rng.IntN(7)
			size *= shape[i]
		}
		v := make([]float32, size)
		for i := range v {
			v[i] = float32(rng.IntN(2048)-1024) / 64 // exact in f16
		}
		values = append(values, v)
		sources = append(sources, source(string(rune('A'+n)), Type(rng.IntN(2)), v, shape...))
	}
	var b bytes.Buffer
	if err := Write(&b, nil, sources); err != nil {
		t.Fatal(err)
	}
	f := parse(t, b.Bytes())
	for n, s := range sources {
		tensor, err := f.Tensor(f.TensorNames()[n])
		if err != nil {
			t.Fatal(err)
		}
		got := make([]float32, tensor.Rows()*tensor.Cols())
		for i := range tensor.Rows() {
			tensor.Row(got[i*tensor.Cols():], i)
		}
		if tensor.Name != s.Name || !slices.Equal(tensor.Shape, s.Shape) || !slices.Equal(got, values[n]) {
			t.Errorf("tensor %s of shape %v came back as %s %v %v", s.Name, s.Shape, tensor.Name, tensor.Shape, got)
		}
	}
}

func TestTypesThatOthersWrite(t *testing.T) {
	block := [q8Elements]int8{0: -128, 1: 3, 31: 127}
	f := parse(t, handmade(3, 2,
		"general.alignment", kindUint32, uint32(1),
		"short", kindInt16, int16(-300),
		"brain", uint32(1), uint64(2), BF16, uint64(0),
		"eight", uint32(1), uint64(64), Q8, uint64(4),
		"four", uint32(1), uint64(256), Type(12), uint64(72),
		[]uint16{0x3F80, 0xC049}, uint16(0x3800), block, uint16(0xC000), block))
	expect(t, f.Int, "short", -300)
	expect(t, floatsOf(f), "brain", []float32{1, -3.140625})
	expect(t, floatsOf(f), "eight", []float32{0: -64, 1: 1.5, 31: 63.5, 32: 256, 33: -6, 63: -254})
	_, err := f.Tensor("four")
	wantError(t, err, `tensor "four": q4_k is not supported, want f32, f16, bf16 or q8_0`)
}

func TestWrongRequests(t *testing.T) {
	f := parse(t, sample(t))
	if _, err := f.Int("absent"); !errors.Is(err, ErrMissing) {
		t.Errorf("absent key: %v", err)
	}
	if _, err := f.Tensor("absent"); !errors.Is(err, ErrMissing) {
		t.Errorf("absent tensor: %v", err)
	}
	_, err := f.Int("int32s")
	wantError(t, err, "int32s is not an integer")
	_, err = f.Bool("string")
	wantError(t, err, "string is not a boolean")
	_, err = f.Int("large")
	wantError(t, err, "out of range")
}

func damaged() map[string][]byte {
	const huge = uint64(1) << 62
	data := make([]byte, 64)
	return map[string][]byte{
		"not a GGUF file":         []byte("<html>Not Found</html>"),
		"version 50331648":        []byte("GGUF\x00\x00\x00\x03"),
		"the limit is":            handmade(huge, 0),
		`"text": file is trunc`:   handmade(0, 1, "text", kindString, huge),
		`"list": file is trunc`:   handmade(0, 1, "list", kindArray, kindFloat64, huge),
		`"words": file is trunc`:  handmade(0, 1, "words", kindArray, kindString, uint64(9), "one"),
		"nested arrays":           handmade(0, 1, "k", kindArray, kindArray, uint64(0)),
		"unknown value type 13":   handmade(0, 1, "k", kind(13)),
		`"k" appears twice`:       handmade(0, 2, "k", kindBool, true, "k", kindBool, true),
		"alignment 0":             handmade(0, 1, "general.alignment", kindUint32, uint32(0)),
		"has 5 dimensions":        handmade(1, 0, "t", uint32(5)),
		"has a dimension of 0":    handmade(1, 0, "t", uint32(1), uint64(0), F32, uint64(0)),
		"not a multiple of 32":    handmade(1, 0, "t", uint32(1), uint64(33), Q8, uint64(0), nil, data),
		`"far": file is trunc`:    handmade(1, 0, "far", uint32(1), uint64(1), F32, uint64(math.MaxUint64), nil, data),
		`"square": file is trunc`: handmade(1, 0, "square", uint32(3), []uint64{4, 1 << 30, 1 << 30}, F32, uint64(0), nil, data),
		"tensors overlap": handmade(2, 0,
			"a", uint32(1), uint64(16), F32, uint64(0), "b", uint32(1), uint64(16), F32, uint64(0), nil, data),
	}
}

func TestDamagedFiles(t *testing.T) {
	for want, data := range damaged() {
		_, err := Parse(data)
		wantError(t, err, want)
	}
	whole := sample(t)
	for n := range whole {
		if _, err := Parse(whole[:n]); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", n, len(whole))
		}
	}
}

func TestOpenNonModels(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"empty": "", "notes": "some notes"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{dir, filepath.Join(dir, "empty"), filepath.Join(dir, "notes")} {
		_, err := Open(path)
		wantError(t, err, path+": not a GGUF file")
	}
	if _, err := Open(filepath.Join(dir, "absent")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("absent file: %v", err)
	}
}

func TestWriteErrors(t *testing.T) {
	wantError(t, Write(io.Discard, Metadata{"n": 1}, nil), "metadata n: cannot write a value of type int")
	wantError(t, Write(io.Discard, nil, []Source{source("t", Q8, nil, 32)}), "cannot write q8_0")
	wantError(t, Write(io.Discard, nil, []Source{source("t", F32, nil, 2, 0)}), "cannot write shape [2 0]")
	failing := Source{"t", []int{1}, F32, func([]float32, int) error { return io.ErrUnexpectedEOF }}
	wantError(t, Write(io.Discard, nil, []Source{failing}), "tensor t: unexpected EOF")
}

// FuzzParse checks that whatever parses can be read in full, in memory proportional to the file.
func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	for _, data := range damaged() {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		elements := 0
		for key := range file.metadata {
			_, _ = file.String(key)
			_, _ = file.Int(key)
			_, _ = file.Float(key)
			_, _ = file.Bool(key)
			texts, _ := file.Strings(key)
			ints, _ := file.Ints(key)
			floats, _ := file.Floats(key)
			elements += len(texts) + len(ints) + len(floats)
		}
		for _, name := range file.TensorNames() {
			if tensor, err := file.Tensor(name); err == nil {
				tensor.Row(make([]float32, tensor.Cols()), tensor.Rows()-1)
				elements += len(tensor.Floats())
			}
		}
		if elements > len(data) {
			t.Fatalf("%d elements from %d bytes", elements, len(data))
		}
	})
}
