package tokenizer

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// A charsmap is SentencePiece's normalisation, usually NFKC, in precompiled form: the size of a
// darts-clone double-array trie, that trie, and the NUL-terminated replacements that it points to.
// The zero charsmap replaces nothing.
type charsmap struct {
	units        []byte
	replacements []byte
}

const (
	unitSize = 4
	// maxReplacement, in bytes, bounds how much a text can grow. NFKC's longest is 33.
	maxReplacement = 64
)

func parseCharsmap(data []byte) (charsmap, error) {
	if len(data) == 0 {
		return charsmap{}, nil
	}
	if len(data) < unitSize || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-unitSize) {
		return charsmap{}, errors.New("tokenizer's character map is truncated")
	}
	size, rest := binary.LittleEndian.Uint32(data), data[unitSize:]
	return charsmap{rest[:size], rest[size:]}, nil
}

// A unit is a cell of the double array: either a branch, or a leaf that holds a value.
type unit uint32

const leafBit = 1 << 31

func (u unit) matches(b byte) bool { return u&(leafBit|0xFF) == unit(b) }
func (u unit) hasLeaf() bool       { return u&(1<<8) != 0 }
func (u unit) offset() uint32      { return uint32(u >> 10 << (u & (1 << 9) >> 6)) }
func (u unit) value() int          { return int(u &^ leafBit) }

// unit returns cell i; those out of range match nothing.
func (c *charsmap) unit(i uint32) unit {
	if i >= uint32(len(c.units)/unitSize) {
		return leafBit
	}
	return unit(binary.LittleEndian.Uint32(c.units[i*unitSize:]))
}

// match finds the shortest or longest prefix of key that has a replacement. It returns that and the prefix's size, or 0.
func (c *charsmap) match(key string, longest bool) (replacement []byte, size int) {
	at := c.unit(0).offset()
	for i := 0; i < len(key) && key[i] != 0 && (size == 0 || longest); i++ {
		at ^= uint32(key[i])
		u := c.unit(at)
		if !u.matches(key[i]) {
			break
		}
		if at ^= u.offset(); u.hasLeaf() {
			rest := c.replacements[min(c.unit(at).value(), len(c.replacements)):]
			if found, _, ok := bytes.Cut(rest[:min(len(rest), maxReplacement)], []byte{0}); ok {
				replacement, size = found, i+1
			}
		}
	}
	return replacement, size
}
