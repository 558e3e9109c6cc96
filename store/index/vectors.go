package index

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/internal/memory"
)

// A probe is a cell with the query's dot product to its centroid.
type probe struct {
	segment, cell int32
	centre        float32
}

// probes returns the cells that may hold selected passages, the nearest first.
func (s *search) probes(sel selection) []probe {
	var probes []probe
	var dots []int32
	for i, segment := range s.Segments {
		if sel[i].count == 0 {
			continue
		}
		dots = slices.Grow(dots[:0], len(segment.scales))[:len(segment.scales)]
		csrc.Dots(s.query.Code, segment.centroids, dots)
		for c, dot := range dots {
			probes = append(probes, probe{int32(i), int32(c), float32(dot) * segment.scales[c] * s.query.Scale})
		}
	}
	slices.SortFunc(probes, func(a, b probe) int { return cmp.Compare(b.centre, a.centre) })
	return probes
}

// bySigns returns the places of the n passages in sel that their sign bits put
// nearest to the query. It stops after scoring so many passages, or after
// passing over so many, selected or not. Counting selected passages is what
// keeps a narrow filter from losing results.
func (s *search) bySigns(sel selection, n, scored, passed int) []place {
	best := newShortlist(n)
	var dots []int32
	var kept cell
	for _, p := range s.probes(sel) {
		if scored <= 0 || passed <= 0 {
			break
		}
		segment, d := s.Segments[p.segment], sel[p.segment]
		c := segment.cell(s.src, int(p.cell))
		passed -= len(c.docs)
		if d.count < int(segment.Docs) {
			kept.keep(c, d)
			c = kept
		}
		scored -= len(c.docs)
		dots = slices.Grow(dots[:0], len(c.docs))[:len(c.docs)]
		csrc.SignDots(s.query.Code, c.signs, dots)
		for i, dot := range dots {
			if estimate := p.centre + float32(dot)*c.steps[i]*s.query.Scale; estimate >= best.floor {
				s.offerCosine(best, placeOf(int(p.segment), c.docs[i]), estimate)
			}
		}
	}
	return best.places()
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
	var ids []int64
	for _, p := range places {
		if _, ok := s.matches[p]; !ok {
			s.matches[p] = match{}
			fresh, ids = append(fresh, p), append(ids, s.card(p).ID)
		}
	}
	var dots []int32
	dim := len(s.query.Code)
	for i, v := range s.Vectors.get(s.src, ids, dim) {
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

func cosine(a, b memory.Vector) float32 { return float32(dot(a.Code, b.Code)) * a.Scale * b.Scale }

func dot(a, b []int8) int32 {
	var out [1]int32
	csrc.Dots(a, b, out[:])
	return out[0]
}

// vectorCacheBytes holds the vectors of some 80,000 passages.
const vectorCacheBytes = 32 << 20

// A VectorCache keeps the full vectors that searches have read from the rows.
// When it is full it starts afresh: a miss costs only microseconds, which a
// finer policy would spend on every hit. The zero VectorCache is empty.
type VectorCache struct {
	mu    sync.RWMutex
	byID  map[int64]passages
	bytes int
}

// passages are the vectors of one memory.
type passages struct {
	codes  []int8
	scales []float32
}

func (c *VectorCache) get(src Source, ids []int64, dim int) []passages {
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

	codes, err := src.Codes(missing)
	must(err)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID == nil || c.bytes > vectorCacheBytes {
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
