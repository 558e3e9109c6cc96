package index

import (
	"maps"
	"math"
	"slices"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/words"
)

// termBlockBytes is the size at which a term block is closed. A longer list
// gets a block to itself, so a rare word never drags a common one into memory.
const termBlockBytes = 4096

// A Builder makes one segment. The zero Builder is empty and ready.
type Builder struct {
	cards   []memory.Card
	lists   map[uint64]*list
	vectors []memory.Vector
	owners  []uint16 // the doc of each vector
	named   int64

	terms  []words.Term // scratch, as are the next two
	facets []memory.Facet
	hashes []uint64
}

type list struct {
	postings []posting
	facet    bool
}

// Add indexes a memory with the vectors of its passages, which the builder
// keeps. IDs must rise, and there may be at most [MaxMemories].
func (b *Builder) Add(m *memory.Memory, vectors []memory.Vector) {
	doc := uint16(len(b.cards))
	b.terms = words.Append(b.terms[:0], m.Text)
	mentions := dates.Find(m.Text, m.Time)
	card := cardOf(m, len(b.terms), mentions)
	b.cards = append(b.cards, card)

	p := posting{Doc: doc, Count: 1, Length: card.Length}
	for _, t := range b.terms {
		b.post(t.Hash, p, false)
	}
	if isName(m.Speaker) {
		b.named++
		for _, t := range words.Append(b.terms[:0], m.Speaker) {
			b.post(speakerTerm(t.Hash), p, false)
		}
	}
	b.facets, b.hashes = m.AppendFacets(b.facets[:0]), b.hashes[:0]
	for _, f := range b.facets {
		b.hashes = append(b.hashes, facetTerm(f))
	}
	for _, when := range append(mentions, dates.Mention{Span: dates.Span{From: m.Time, To: m.Time.Add(1)}}) {
		b.hashes = appendPeriods(appendPeriods(b.hashes, kindDay, when.Span), kindWeek, when.Span)
	}
	for _, hash := range b.hashes {
		b.post(hash, p, true)
	}

	for _, v := range vectors {
		b.vectors = append(b.vectors, v)
		b.owners = append(b.owners, doc)
	}
}

func (b *Builder) post(hash uint64, p posting, facet bool) {
	l := b.lists[hash]
	if l == nil {
		if b.lists == nil {
			b.lists = map[uint64]*list{}
		}
		l = &list{facet: facet}
		b.lists[hash] = l
	}
	if n := len(l.postings) - 1; n < 0 || l.postings[n].Doc != p.Doc {
		l.postings = append(l.postings, p)
	} else if l.postings[n].Count < math.MaxUint8 {
		l.postings[n].Count++
	}
}

// Segment returns the segment of the memories added so far, or nil for none.
func (b *Builder) Segment() *Segment {
	if len(b.cards) == 0 {
		return nil
	}
	sum := summary{
		Docs: int64(len(b.cards)), Passages: int64(len(b.vectors)), Named: b.named,
		LastID: b.cards[len(b.cards)-1].ID, Earliest: math.MaxInt64, Latest: math.MinInt64,
	}
	for i := range b.cards {
		sum.Earliest, sum.Latest = min(sum.Earliest, b.cards[i].Time), max(sum.Latest, b.cards[i].Time)
	}

	var blocks []block
	var firstIDs []int64
	for page := range slices.Chunk(b.cards, cardsPerPage) {
		firstIDs = append(firstIDs, page[0].ID)
		blocks = append(blocks, block{Cast[byte](page)})
	}
	var centroids []int8
	var scales []float32
	for _, members := range cluster(b.vectors) {
		centroid, c := newCell(b.vectors, b.owners, members)
		centroids, scales = append(centroids, centroid.Code...), append(scales, centroid.Scale)
		blocks = append(blocks, block{c.signs, Cast[byte](c.steps), Cast[byte](c.docs)})
	}
	fences, termBlocks := b.termBlocks()

	s := newSegment(0, block{Cast[byte]([]summary{sum}), Cast[byte](firstIDs), Cast[byte](fences), Cast[byte](centroids), Cast[byte](scales)})
	for n, blk := range append(blocks, termBlocks...) {
		s.blocks[1+n].fill(blk)
	}
	return s
}

func (b *Builder) termBlocks() (fences []uint64, blocks []block) {
	var entries []entry
	var postings []posting
	flush := func() {
		if len(entries) > 0 {
			fences = append(fences, entries[0].Hash)
			blocks = append(blocks, block{Cast[byte](entries), Cast[byte](postings)})
			entries, postings = nil, nil
		}
	}
	for _, hash := range slices.Sorted(maps.Keys(b.lists)) {
		l := b.lists[hash]
		docs := l.postings
		if l.facet && len(docs) == len(b.cards) {
			docs = nil
		}
		if len(Cast[byte](entries))+len(Cast[byte](postings))+len(Cast[byte](docs)) > termBlockBytes {
			flush()
		}
		entries = append(entries, entry{hash, uint32(len(postings)), uint32(len(postings) + len(docs))})
		postings = append(postings, docs...)
	}
	flush()
	return fences, blocks
}
