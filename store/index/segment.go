// Package index finds the candidates for a recall among millions of memories
// without reading their rows. It knows no SQL: the store keeps its blocks and
// hands them back through a [Source].
//
// The index is a list of immutable segments, each covering a range of IDs. A
// [Builder] makes a segment from rows, and that is the only way to make one:
// merging, forgetting and repairing all rebuild a range. A [View] of the
// segments answers [View.Search] and [View.Nearest], loading only the blocks
// that a query touches and keeping them for the next.
//
// Where segments begin and end changes no result, except that vector search
// becomes approximate in a different way.
package index

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortext/cortext/internal/memory"
)

// MaxMemories is the most that one segment can hold, since it numbers its
// memories (its "docs") in 16 bits.
const MaxMemories = 1 << 16

// cardsPerPage makes a page of cards 7 KB: cheap to read for one card.
const cardsPerPage = 128

// A Segment indexes the memories of a range of IDs. Its blocks are the header,
// the pages of cards, the vector cells and the term blocks, in that order.
type Segment struct {
	id     int64
	header block
	summary
	firstIDs  []int64  // of each page of cards
	fences    []uint64 // the first hash of each term block
	centroids []int8   // of the cells, one after another
	scales    []float32
	blocks    []slot
	loading   sync.Mutex
}

// A slot holds a block once it has been read. A search of a large store mostly
// waits for memory, so the arrays are in the slot and not behind a pointer.
type slot struct {
	count  atomic.Int32 // of arrays, or 0 until they may be read
	arrays [3][]byte
}

func (s *slot) fill(b block) { s.count.Store(int32(copy(s.arrays[:], b))) }

type summary struct {
	Docs, Passages   int64
	Named            int64 // docs whose speaker has a name
	LastID           int64
	Earliest, Latest int64 // in Unix microseconds
}

// An entry of a term block locates one term's postings in the same block.
// A facet that every doc of the segment has is an entry with no postings.
type entry struct {
	Hash       uint64
	Start, End uint32
}

// A posting says that a doc holds a term Count times. It repeats the doc's
// length so that scoring needs no card.
type posting struct {
	Doc    uint16
	Count  uint8
	Length memory.Length
}

// Open returns the stored segment with the given ID, reading only its header.
func Open(src Source, id int64) (*Segment, error) {
	header, err := readBlock(src, id, 0)
	if err != nil {
		return nil, err
	}
	return newSegment(id, header), nil
}

func newSegment(id int64, header block) *Segment {
	s := &Segment{
		id:        id,
		header:    header,
		summary:   Cast[summary](header[0])[0],
		firstIDs:  Cast[int64](header[1]),
		fences:    Cast[uint64](header[2]),
		centroids: Cast[int8](header[3]),
		scales:    Cast[float32](header[4]),
	}
	s.blocks = make([]slot, 1+len(s.firstIDs)+len(s.scales)+len(s.fences))
	return s
}

// ID returns the ID that the segment was opened with, or 0 if it was built here.
func (s *Segment) ID() int64 { return s.id }

// Size returns the number of passages.
func (s *Segment) Size() int64 { return s.Passages }

// Encode returns the blocks of a segment that was built here, in order.
func (s *Segment) Encode() [][]byte {
	blocks := [][]byte{s.header.encode()}
	for n := 1; n < len(s.blocks); n++ {
		blocks = append(blocks, s.block(nil, n).encode())
	}
	return blocks
}

func readBlock(src Source, segment int64, n int) (block, error) {
	data, err := src.Block(segment, n)
	if err != nil {
		return nil, err
	}
	const headerArrays = 5 // a whole block in the wrong place passes its checksum
	b, ok := decodeBlock(data)
	if !ok || (n == 0) != (len(b) == headerArrays) {
		return nil, fmt.Errorf("%w: block %d of index segment %d is missing or altered", memory.ErrDamaged, n, segment)
	}
	return b, nil
}

// A readError unwinds a search from the innermost loop, where a block is first
// needed, to the entry point that defers catch. It never leaves the package.
type readError struct{ error }

func must(err error) {
	if err != nil {
		panic(readError{err})
	}
}

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case readError:
		*err = r.error
	default:
		panic(r)
	}
}

// block returns block n, after the header, and reads it on first use.
func (s *Segment) block(src Source, n int) block {
	slot := &s.blocks[n]
	if slot.count.Load() == 0 {
		b, err := readBlock(src, s.id, n)
		must(err)
		s.loading.Lock()
		if slot.count.Load() == 0 { // or another search has read it meanwhile
			slot.fill(b)
		}
		s.loading.Unlock()
	}
	return slot.arrays[:slot.count.Load()]
}

func (s *Segment) page(src Source, n int) []memory.Card {
	return Cast[memory.Card](s.block(src, 1+n)[0])
}

func (s *Segment) card(src Source, doc uint16) *memory.Card {
	return &s.page(src, int(doc/cardsPerPage))[doc%cardsPerPage]
}

// docsBefore counts the docs whose ID is less than id.
func (s *Segment) docsBefore(src Source, id int64) int {
	if id > s.LastID {
		return int(s.Docs)
	}
	n, _ := slices.BinarySearch(s.firstIDs, id)
	if n == 0 {
		return 0
	}
	at, _ := slices.BinarySearchFunc(s.page(src, n-1), id, func(c memory.Card, id int64) int { return cmp.Compare(c.ID, id) })
	return (n-1)*cardsPerPage + at
}

func (s *Segment) cell(src Source, n int) cell {
	b := s.block(src, 1+len(s.firstIDs)+n)
	return cell{Cast[uint16](b[2]), Cast[float32](b[1]), b[0]}
}

// postings returns the docs that hold a term, in order.
func (s *Segment) postings(src Source, hash uint64) (list []posting, found bool) {
	n, first := slices.BinarySearch(s.fences, hash)
	if !first {
		n--
	}
	if n < 0 {
		return nil, false
	}
	b := s.block(src, len(s.blocks)-len(s.fences)+n)
	entries := Cast[entry](b[0])
	// Hashes are spread evenly, so a guess lands within a cache line or two of the entry.
	end := uint64(math.MaxUint64)
	if n+1 < len(s.fences) {
		end = s.fences[n+1]
	}
	at := min(int(float64(hash-s.fences[n])/(float64(end-s.fences[n])+1)*float64(len(entries))), len(entries)-1)
	for at > 0 && entries[at].Hash > hash {
		at--
	}
	for at+1 < len(entries) && entries[at].Hash < hash {
		at++
	}
	if entries[at].Hash != hash {
		return nil, false
	}
	return Cast[posting](b[1])[entries[at].Start:entries[at].End], true
}

// from returns the part of a list that begins at doc or after it.
func from(list []posting, doc uint16) []posting {
	low, high := 0, len(list)
	for low < high {
		if mid := (low + high) / 2; list[mid].Doc < doc {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return list[low:]
}
