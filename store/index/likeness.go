package index

import (
	"slices"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/internal/memory"
)

// Alike returns the n selected memories whose pictures or sounds are nearest to
// a vector, the nearest first. With an empty vector, they are the last written.
// What was overheard crowds out nothing: n more of that follow the rest. The
// source's codes must be those of the media.
//
// It measures every one. That takes a third of a microsecond each, so among
// 30,000 pictures it still costs less than the model that made the vector.
func (v *View) Alike(src Source, of memory.Selection, to memory.Vector, n int) (alike []memory.Likeness, err error) {
	defer catch(&err)
	s := v.newSearch(src, of)
	defer s.release()
	heard := s.overheard()
	return append(s.alike(s.without(heard), to, n), s.alike(heard, to, n)...), nil
}

func (s *search) overheard() selection {
	return s.having([]uint64{facetTerm(memory.Facet{Field: memory.WasOverheard})})
}

func (s *search) alike(among selection, to memory.Vector, n int) (alike []memory.Likeness) {
	cosines := map[place]float32{}
	best := among.newest
	if len(to.Code) > 0 {
		all := among.newest(among.count())
		measured := s.likenesses(all, to)
		best = func(n int) []place {
			list := newShortlist(n)
			for i, p := range all {
				list.offer(p, measured[i])
			}
			for _, k := range list.keys {
				cosines[place(k)] = k.score()
			}
			return list.places()
		}
	}
	for _, p := range s.distinct(n, best) {
		alike = append(alike, memory.Likeness{Card: s.card(p), Cosine: cosines[p]})
	}
	return alike
}

// likenesses returns the cosine of each place's picture or sound to a vector.
func (s *search) likenesses(places []place, to memory.Vector) []float32 {
	const atOnce = 4096 // bounds what is read beside what is cached
	cosines := make([]float32, 0, len(places))
	var product [1]int32
	for some := range slices.Chunk(places, atOnce) {
		for _, v := range s.Media.get(s.src, s.idsOf(some)) {
			csrc.Dots(to.Code, v.codes, product[:])
			cosines = append(cosines, float32(product[0])*v.scales[0]*to.Scale)
		}
	}
	return cosines
}
