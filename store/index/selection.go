package index

import (
	"math"
	"math/bits"

	"github.com/cortext/cortext/internal/memory"
)

// A place is where a memory lies in a view. Within a shard, places rise with IDs.
type place uint32

// MaxSegments is the most that a view may have.
const MaxSegments = 1 << 16

func placeOf(segment int, doc uint16) place { return place(segment)<<16 | place(doc) }
func (p place) segment() int                { return int(p >> 16) }
func (p place) doc() uint16                 { return uint16(p) }

// A docSet is a set of one segment's docs. A whole segment needs no bitmap,
// which makes the usual filter, one scope that holds everything, free.
type docSet struct {
	count int
	bits  []uint64 // nil for the first count docs
}

func (d docSet) has(doc uint16) bool {
	if d.bits == nil {
		return int(doc) < d.count
	}
	return d.bits[doc/64]>>(doc%64)&1 != 0
}

// word returns the members among docs 64n to 64n+63.
func (d docSet) word(n int) uint64 {
	if d.bits == nil {
		return 1<<max(d.count-64*n, 0) - 1
	}
	return d.bits[n]
}

// and returns the members of d that are in bitmap, which it takes over.
func (d docSet) and(bitmap []uint64) docSet {
	count := 0
	for n := range bitmap {
		bitmap[n] &= d.word(n)
		count += bits.OnesCount64(bitmap[n])
	}
	if count == 0 {
		return docSet{}
	}
	return docSet{count, bitmap}
}

func (s *Segment) newBitmap() []uint64 { return make([]uint64, (s.Docs+63)/64) }

// withAny narrows d to the docs that have one of the facet terms.
func (s *Segment) withAny(src Source, d docSet, terms []uint64) docSet {
	if d.count == 0 {
		return d
	}
	var bitmap []uint64
	for _, term := range terms {
		list, found := s.postings(src, term)
		switch {
		case !found:
			continue
		case len(list) == 0:
			return d
		case bitmap == nil:
			bitmap = s.newBitmap()
		}
		for _, p := range list {
			bitmap[p.Doc/64] |= 1 << (p.Doc % 64)
		}
	}
	return d.and(bitmap)
}

// between narrows d to the docs said from since up to until.
func (s *Segment) between(src Source, d docSet, since, until int64) docSet {
	if d.count == 0 || s.Latest < since || until <= s.Earliest {
		return docSet{}
	}
	if since <= s.Earliest && s.Latest < until {
		return d
	}
	bitmap := s.newBitmap()
	for n := range s.firstIDs {
		page := s.page(src, n)
		for i := range page {
			if doc := n*cardsPerPage + i; since <= page[i].Time && page[i].Time < until {
				bitmap[doc/64] |= 1 << (doc % 64)
			}
		}
	}
	return d.and(bitmap)
}

// A selection is a docSet for each segment of a view.
type selection []docSet

func (v *View) selection(src Source, of memory.Selection) selection {
	since, until := int64(math.MinInt64), int64(math.MaxInt64)
	if !of.Since.IsZero() {
		since = of.Since.UnixMicro()
	}
	if !of.Until.IsZero() {
		until = of.Until.UnixMicro()
	}
	clauses := make([][]uint64, len(of.Clauses))
	for i, clause := range of.Clauses {
		for _, f := range clause {
			clauses[i] = append(clauses[i], facetTerm(f))
		}
	}
	sel := make(selection, len(v.Segments))
	for i, s := range v.Segments {
		d := docSet{count: int(s.Docs)}
		if of.BeforeID != 0 {
			d.count = s.docsBefore(src, of.BeforeID)
		}
		for _, terms := range clauses {
			d = s.withAny(src, d, terms)
		}
		sel[i] = s.between(src, d, since, until)
	}
	return sel
}

// Count returns the number of selected memories.
func (v *View) Count(src Source, of memory.Selection) (n int, err error) {
	defer catch(&err)
	return v.selection(src, of).count(), nil
}

func (sel selection) count() (n int) {
	for _, d := range sel {
		n += d.count
	}
	return n
}

// alternate returns the part of sel in every second segment, from the given one.
func (sel selection) alternate(first int) selection {
	part := make(selection, len(sel))
	for i := first; i < len(sel); i += 2 {
		part[i] = sel[i]
	}
	return part
}

// step returns the selected place next to p, in direction +1 or -1.
func (sel selection) step(p place, direction int) (place, bool) {
	doc := int(p.doc()) + direction
	for segment := p.segment(); 0 <= segment && segment < len(sel); segment += direction {
		d := sel[segment]
		size := max(d.count, 64*len(d.bits))
		if direction < 0 {
			doc = min(doc, size-1)
		}
		for ; 0 <= doc && doc < size; doc += direction {
			if d.has(uint16(doc)) {
				return placeOf(segment, uint16(doc)), true
			}
			if d.word(doc/64) == 0 { // skip to the far end of the word
				doc = doc&^63 + max(direction, 0)*63
			}
		}
		doc = max(-direction, 0) * MaxMemories
	}
	return 0, false
}

// newest returns up to n selected places, the last written first.
func (sel selection) newest(n int) []place {
	var places []place
	for p := placeOf(len(sel)-1, MaxMemories-1); len(places) < n; places = append(places, p) {
		var ok bool
		if p, ok = sel.step(p, -1); !ok {
			break
		}
	}
	return places
}
