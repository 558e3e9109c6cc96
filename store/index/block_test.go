package index

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
)

func TestAnyChangeToABlockIsNoticed(t *testing.T) {
	data := block{[]byte("seven b"), nil, []byte("sixteen bytes...")}.encode()
	for i := range data {
		altered := bytes.Clone(data)
		altered[i] ^= 1
		for _, bad := range [][]byte{altered, data[:i], slices.Concat(data, make([]byte, i+1))} {
			if b, ok := decodeBlock(bad); ok {
				t.Fatalf("%q decodes as %q", bad, b)
			}
		}
	}
}

// FuzzBlock signs its input, since no fuzzer finds its way past a checksum.
func FuzzBlock(f *testing.F) {
	f.Add([]byte{})
	f.Add(block{[]byte("one"), nil, []byte("eight by")}.encode()[word:])
	f.Add(bytes.Repeat([]byte{0xff}, 2*word))
	f.Fuzz(func(t *testing.T, body []byte) {
		blocks := []block{bytes.Split(body, []byte{0})}
		if b, ok := decodeBlock(append(binary.LittleEndian.AppendUint64(nil, xxhash.Sum64(body)), body...)); ok {
			blocks = append(blocks, b)
		}
		for _, b := range blocks {
			if again, ok := decodeBlock(b.encode()); !ok || !slices.EqualFunc(again, b, bytes.Equal) {
				t.Errorf("%q comes back as %q", b, again)
			}
		}
	})
}
