package tokenizer

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A trie maps byte strings to token ids. It is a hash table of edges with linear probing and no
// wrap-around. A slot holds an edge (parent node and byte) and the id of the token that ends
// there, if any; the node that the edge leads to is named by the slot's position. That takes no
// pointers, so the bytes can be used straight from a file, and a step is usually one load.
type trie struct {
	slots   []byte
	buckets uint32 // the slots that an edge can hash to; those beyond take the overflow
	tokens  uint32 // ids are below this
}

// A node is a root, or else firstSlot plus the position of a slot.
type node uint32

const (
	noNode   node = iota // never a parent, which leaves edge 0 to mark an empty slot
	literals             // special tokens, matched in the raw text
	pieces               // Unigram's pieces, or WordPiece's that start a word
	suffixes             // WordPiece's pieces that continue a word
	firstSlot
)

const (
	slotSize = 8
	noToken  = math.MaxUint32
	// maxNodes leaves room for empty slots and overflow in the 24 bits that name a parent.
	// A vocabulary of 250,000 tokens has about a million nodes.
	maxNodes = 1 << 22
)

func edge(parent node, b byte) uint32 { return uint32(parent)<<8 | uint32(b) }

// probe returns the position of the slot that holds e, or else of the one that would.
func (t *trie) probe(e uint32) (position int, found bool) {
	const golden = 0x9E3779B97F4A7C15 // Fibonacci hashing
	position = int((uint64(e) * golden >> 32) * uint64(t.buckets) >> 32)
	for ; uint(position) < uint(len(t.slots)/slotSize); position++ {
		if held := binary.LittleEndian.Uint32(t.slots[position*slotSize:]); held == e || held == 0 {
			return position, held != 0
		}
	}
	return position, false
}

// step follows b from parent. It returns noNode if no token goes on that way,
// and a negative id if none ends there.
func (t *trie) step(parent node, b byte) (child node, id int32) {
	position, found := t.probe(edge(parent, b))
	if !found {
		return noNode, -1
	}
	held := binary.LittleEndian.Uint32(t.slots[position*slotSize+4:])
	if held >= t.tokens {
		held = noToken
	}
	return firstSlot + node(position), int32(held)
}

// longest returns the longest token under root that text starts with, and its length, or 0.
func longest[Text string | []byte](t *trie, root node, text Text) (id int32, length int) {
	for i, at := 0, root; i < len(text) && at != noNode; i++ {
		var ending int32
		if at, ending = t.step(at, text[i]); ending >= 0 {
			id, length = ending, i+1
		}
	}
	return id, length
}

// An entry is a token to put in a trie.
type entry struct {
	root node
	text string
	id   int32
}

// buildTrie inserts entries in order. Vocabularies list common tokens first, so those get the
// slots that take one probe. Of two equal entries the later wins.
func buildTrie(entries []entry) (trie, error) {
	nodes := countNodes(entries)
	if nodes > maxNodes {
		return trie{}, fmt.Errorf("vocabulary has %d distinct prefixes, the limit is %d", nodes, maxNodes)
	}
	// Half full: every match ends in a failed search, whose cost climbs steeply beyond that.
	t := trie{buckets: uint32(2 * nodes)}
	t.slots = make([]byte, int(t.buckets)*slotSize)
	for _, e := range entries {
		at := e.root
		for i := range len(e.text) {
			at = t.grow(at, e.text[i])
		}
		if at != e.root {
			binary.LittleEndian.PutUint32(t.slots[int(at-firstSlot)*slotSize+4:], uint32(e.id))
		}
	}
	return t, nil
}

// grow follows b from parent, adding the edge if it is new.
func (t *trie) grow(parent node, b byte) node {
	position, found := t.probe(edge(parent, b))
	if position*slotSize == len(t.slots) {
		t.slots = append(t.slots, make([]byte, slotSize)...)
	}
	if !found {
		binary.LittleEndian.PutUint64(t.slots[position*slotSize:], noToken<<32|uint64(edge(parent, b)))
	}
	return firstSlot + node(position)
}

// countNodes uses that, in sorted order, an entry adds a node for each byte
// after the prefix that it shares with the entry before.
func countNodes(entries []entry) int {
	sorted := slices.Clone(entries)
	slices.SortFunc(sorted, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.root, b.root), strings.Compare(a.text, b.text))
	})
	nodes, previous := 0, entry{}
	for _, e := range sorted {
		shared := 0
		for e.root == previous.root && shared < min(len(e.text), len(previous.text)) && e.text[shared] == previous.text[shared] {
			shared++
		}
		nodes += len(e.text) - shared
		previous = e
	}
	return nodes
}
