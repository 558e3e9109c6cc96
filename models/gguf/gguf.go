// Package gguf reads and writes GGUF, the model file format of llama.cpp: typed metadata,
// then a list of tensors, then their aligned data.
//
// Start with [Open], then use the metadata getters and [File.Tensor]. [Write] makes a file.
// Every count and offset is checked against the size of the file before it is used, so a
// damaged file gives an error and never a large allocation.
package gguf

import (
	"errors"
	"fmt"
	"os"

	"github.com/edsrzf/mmap-go"
)

const (
	magic = "GGUF"
	// version is what Write produces. Version 2 has the same layout and is read too.
	version = 3
	// defaultAlignment, in bytes, applies to tensor data unless general.alignment is set.
	defaultAlignment = 32
	// maxEntries bounds metadata keys and tensors alike; the largest models have a few thousand.
	maxEntries = 1 << 16
)

// ErrMissing is wrapped by the error for a metadata key or tensor that the file lacks.
var ErrMissing = errors.New("missing")

var errNotGGUF = errors.New("not a GGUF file")

// A File is a parsed GGUF file. It is safe for concurrent use until Close.
// Metadata getters return copies; a [Tensor] reads the file and must not outlive it.
type File struct {
	mapping  mmap.MMap
	metadata map[string]value
	tensors  map[string]tensorEntry
	names    []string
	data     []byte // the tensor data section
}

// Open maps the file at path and parses its header. It reads no tensor data.
func Open(path string) (*File, error) {
	mapping, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	f, err := Parse(mapping)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("read %s: %w", path, err), mapping.Unmap())
	}
	f.mapping = mapping
	return f, nil
}

func mapFile(path string) (mmap.MMap, error) {
	// Look before opening, which would block on a named pipe.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, fmt.Errorf("read %s: %w", path, errNotGGUF)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	return mapping, nil
}

// Parse is Open for a file that is already in memory. The File keeps data.
func Parse(data []byte) (*File, error) {
	c := &cursor{rest: data}
	if string(c.take(uint64(len(magic)))) != magic {
		return nil, errNotGGUF
	}
	if v := c.uint32(); c.err == nil && v != 2 && v != version {
		return nil, fmt.Errorf("GGUF version %d is not supported, want 2 or 3 in little-endian order", v)
	}
	tensors, keys := c.uint64(), c.uint64()
	if tensors > maxEntries || keys > maxEntries {
		return nil, fmt.Errorf("header claims %d tensors and %d keys, the limit is %d", tensors, keys, maxEntries)
	}
	f := &File{metadata: map[string]value{}, tensors: map[string]tensorEntry{}}
	if err := f.parseMetadata(c, keys); err != nil {
		return nil, err
	}
	if err := f.parseTensors(c, tensors); err != nil {
		return nil, err
	}
	alignment, err := f.alignment()
	if err != nil {
		return nil, err
	}
	header := len(data) - len(c.rest)
	f.data = c.rest[min(padding(header, alignment), len(c.rest)):]
	if err := f.checkTensors(); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) alignment() (int, error) {
	n, err := f.Int("general.alignment")
	if errors.Is(err, ErrMissing) {
		return defaultAlignment, nil
	}
	if err == nil && (n <= 0 || n&(n-1) != 0) {
		err = fmt.Errorf("alignment %d is not a power of two", n)
	}
	return n, err
}

// padding is the distance from offset to the next multiple of alignment, a power of two.
func padding(offset, alignment int) int { return -offset & (alignment - 1) }

// Close unmaps the file. Calling it again does nothing.
func (f *File) Close() error {
	mapping := f.mapping
	*f = File{}
	if mapping == nil {
		return nil
	}
	return mapping.Unmap()
}
