package index

import (
	"math"
	"slices"
	"sync"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/internal/memory"
)

// appendProbes adds the cells that may hold selected passages. The number of a key
// is a segment and a cell, and its score how far their centroid is from the query.
func (s *search) appendProbes(probes heap, sel selection) heap {
	var dots []int32
	for i, segment := range s.Segments {
		if sel[i].count == 0 {
			continue
		}
		dots = slices.Grow(dots[:0], len(segment.scales))[:len(segment.scales)]
		csrc.Dots(s.query.Code, segment.centroids, dots)
		for c, dot := range dots {
			probes = append(probes, keyOf(-float32(dot)*segment.scales[c]*s.query.Scale, uint32(placeOf(i, uint16(c)))))
		}
	}
	probes.order()
	return probes
}

const (
	// skipCost is how many passages can be passed over in the time that it takes to score one.
	skipCost = 5
	// However narrow a filter, a search goes on until it has scored this many passages for each one wanted.
	leastChoice = 8
	// A selection of this many times the budget is scanned in two halves.
	splitFrom = 4
)

// bySigns returns the places of the n passages in sel that their sign bits put
// nearest to the query. A large selection is scanned in two halves, on one
// thread or two with the same result.
func (s *search) bySigns(sel selection, n, budget int) []place {
	best := newShortlist(n)
	if sel.count() < splitFrom*budget {
		s.scan(best, sel, budget)
		return best.places()
	}
	even, odd, other := sel.alternate(0), sel.alternate(1), newShortlist(n)
	share := budget * even.count() / sel.count()
	both(s.parallel, func() { s.scan(other, odd, budget-share) }, func() { s.scan(best, even, share) })
	for _, k := range other.keys {
		best.offer(place(k), k.score())
	}
	return best.places()
}

// scan takes the nearest cells first, until it has spent the time that scoring
// budget passages takes. So the narrower a filter, the more cells it reaches.
func (s *search) scan(best *shortlist, sel selection, budget int) {
	dots := make([]int32, 4*cellSize)
	var kept cell
	probes := probeHeaps.Get().(*heap)
	defer probeHeaps.Put(probes)
	*probes = s.appendProbes((*probes)[:0], sel)
	for scored := 0; len(*probes) > 0 && (budget > 0 || scored < leastChoice*best.n); {
		probe := probes.pop()
		at, centre := place(probe), -probe.score()
		segment, d := s.Segments[at.segment()], sel[at.segment()]
		c := segment.cell(s.src, int(at.doc()))
		if d.count < int(segment.Docs) {
			budget -= len(c.docs) / skipCost
			kept.keep(c, d)
			c = kept
		}
		budget, scored = budget-len(c.docs), scored+len(c.docs)
		dots = slices.Grow(dots[:0], len(c.docs))[:len(c.docs)]
		csrc.SignDots(s.query.Code, c.signs, dots)
		steps, scale := c.steps[:len(dots)], s.query.Scale
		for i, dot := range dots {
			if estimate := centre + float32(dot)*steps[i]*scale; estimate >= best.floor {
				s.offerCosine(best, placeOf(at.segment(), c.docs[i]), estimate)
			}
		}
	}
}

// keep sets c to the passages of all whose docs are in d.
func (c *cell) keep(all cell, d docSet) {
	c.docs, c.steps, c.signs = c.docs[:0], c.steps[:0], c.signs[:0]
	width := len(all.signs) / len(all.docs)
	for i, doc := range all.docs {
		if d.has(doc) {
			c.docs = append(c.docs, doc)
			c.steps = append(c.steps, all.steps[i])
			c.signs = append(c.signs, all.signs[i*width:][:width]...)
		}
	}
}

// A match is a memory's passage that is nearest to the query.
type match struct {
	vector memory.Vector
	cosine float32
}

// measure fills s.matches for the places, from their full vectors.
func (s *search) measure(places []place) {
	var fresh []place
	for _, p := range places {
		if _, ok := s.matches[p]; !ok {
			s.matches[p] = match{}
			fresh = append(fresh, p)
		}
	}
	var dots []int32
	dim := len(s.query.Code)
	for i, v := range s.Vectors.get(s.src, s.idsOf(fresh)) {
		dots = slices.Grow(dots[:0], len(v.scales))[:len(v.scales)]
		csrc.Dots(s.query.Code, v.codes, dots)
		best := match{cosine: -math.MaxFloat32}
		for n, dot := range dots {
			if cosine := float32(dot) * v.scales[n] * s.query.Scale; cosine > best.cosine {
				best = match{memory.Vector{Code: v.codes[n*dim:][:dim], Scale: v.scales[n]}, cosine}
			}
		}
		s.matches[fresh[i]] = best
	}
}

// byCosine returns the n of the places that are nearest to the query.
func (s *search) byCosine(places []place, n int) []place {
	s.measure(places)
	best := newShortlist(n)
	for _, p := range places {
		s.offerCosine(best, p, s.matches[p].cosine)
	}
	return best.places()
}

// VectorOf returns the vector with the given code.
func VectorOf(code []int8) memory.Vector {
	return memory.Vector{Code: code, Scale: memory.UnitScale(dot(code, code))}
}

func dot(a, b []int8) int32 {
	var out [1]int32
	csrc.Dots(a, b, out[:])
	return out[0]
}

// A VectorCache keeps the full vectors that searches have read from the rows.
// When it is full it starts afresh: a miss costs only microseconds, which a
// finer policy would spend on every hit.
type VectorCache struct {
	// Limit is the size in bytes at which it is full.
	Limit int

	mu    sync.RWMutex
	byID  map[int64]passages
	bytes int
}

// passages are the vectors of one memory.
type passages struct {
	codes  []int8
	scales []float32
}

func (c *VectorCache) get(src Source, ids []int64) []passages {
	found := make([]passages, len(ids))
	var missing []int64
	c.mu.RLock()
	for i, id := range ids {
		if found[i] = c.byID[id]; found[i].codes == nil {
			missing = append(missing, id)
		}
	}
	c.mu.RUnlock()
	if missing == nil {
		return found
	}

	codes, dim, err := src.Codes(missing)
	must(err)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID == nil || c.bytes > c.Limit {
		c.byID, c.bytes = map[int64]passages{}, 0
	}
	for i, id := range ids {
		if found[i].codes == nil {
			found[i].codes = codes[id]
			for code := range slices.Chunk(codes[id], dim) {
				found[i].scales = append(found[i].scales, VectorOf(code).Scale)
			}
			c.byID[id] = found[i]
			c.bytes += len(codes[id])
		}
	}
	return found
}
