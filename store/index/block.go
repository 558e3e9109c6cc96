package index

import (
	"encoding/binary"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A block is the unit of storage and of caching: a few arrays, used in place.
//
// On disk it is a checksum of the rest, then each array as a byte count and its
// elements. Counts take a word and arrays are padded to one, which keeps every
// element aligned. Elements are little-endian, as on every supported platform.
type block [][]byte

const word = 8

func (b block) encode() []byte {
	size := word
	for _, array := range b {
		size += word + padded(len(array))
	}
	data := make([]byte, size)
	rest := data[word:]
	for _, array := range b {
		binary.LittleEndian.PutUint64(rest, uint64(len(array)))
		copy(rest[word:], array)
		rest = rest[word+padded(len(array)):]
	}
	binary.LittleEndian.PutUint64(data, xxhash.Sum64(data[word:]))
	return data
}

// decodeBlock returns a view of data, or false if data is not a whole block.
func decodeBlock(data []byte) (b block, ok bool) {
	if len(data) < word || len(data)%word != 0 || binary.LittleEndian.Uint64(data) != xxhash.Sum64(data[word:]) {
		return nil, false
	}
	for rest := data[word:]; len(rest) > 0; {
		size := binary.LittleEndian.Uint64(rest)
		if rest = rest[word:]; size > uint64(len(rest)) {
			return nil, false
		}
		b = append(b, rest[:size])
		rest = rest[padded(int(size)):]
	}
	return b, true
}

func padded(size int) int { return (size + word - 1) / word * word }

// Cast returns the bytes of s as a slice of another type. Neither type may hold
// a pointer, and s must be aligned for both.
func Cast[To, From any](s []From) []To {
	var from From
	var to To
	size := uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if size == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), size)
}
