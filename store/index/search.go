package index

import (
	"math"
	"slices"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
)

// A Source reads from the transaction that a view describes.
type Source interface {
	// Block returns block n of a segment, or nothing if there is no such block.
	Block(segment int64, n int) ([]byte, error)
	// Codes returns the vector codes of each memory, passage after passage.
	Codes(ids []int64) (map[int64][]int8, error)
}

// A View is the index of one state of a store. It is safe for concurrent use,
// and later views may share its segments and vectors.
type View struct {
	Segments []*Segment // in the order of their IDs
	Vectors  *VectorCache
}

// A Request describes one search.
type Request struct {
	Selection memory.Selection
	// Terms are the distinct hashes of the query's words.
	Terms []uint64
	// Vector returns the query's, once it is known which terms name a speaker.
	// One that is shorter than a unit vector counts for so much less.
	Vector func([]memory.Term) (memory.Vector, error)
	// Dates that the query mentions add candidates; they exclude none.
	Dates []dates.Span
	// Hits is how many results the caller wants.
	Hits int
	// ByWords and ByVector say where candidates come from.
	ByWords, ByVector bool
	// Exact, if set, replaces the approximate vector search. It returns the
	// memories of the n nearest selected passages.
	Exact func(to memory.Vector, n int) ([]int64, error)
}

const (
	// seeds is how many candidates words, and then vectors, each put forward.
	seeds = 60
	// datedSeeds is the same among the memories near a date in the query.
	datedSeeds = 12
	// The best few seeds of each kind also bring their neighbours in the conversation.
	seedsWithNeighbours = 20
	// oversample is how many passages are measured for each one wanted, since
	// sign bits only estimate the cosine.
	oversample = 2
	// scanBudget is how many passages a search scores by their signs: all of
	// them in a smaller selection, and otherwise those in the nearest cells.
	scanBudget = 80_000
	// Lesser searches, near a date or for what a write resembles, scan less.
	lesserBudget = scanBudget / 4
	// echoSeeds is how many of the nearest candidates stand for the topic.
	echoSeeds = 5
)

// A search is the state of one query.
type search struct {
	*View
	src         Source
	selected    selection
	assistants  selection // what an assistant said, or nil if that does not matter
	query       memory.Vector
	terms       []term
	usualLength float32
	matches     map[place]match
	threads     map[uint32][]*conversation
}

func (v *View) newSearch(src Source, of memory.Selection) *search {
	return &search{
		View: v, src: src, selected: v.selection(src, of),
		matches: make(map[place]match, 8*seeds), threads: map[uint32][]*conversation{},
	}
}

func (s *search) card(p place) *memory.Card { return s.Segments[p.segment()].card(s.src, p.doc()) }

// Search gathers the candidates for a query, with the evidence to rank them.
func (v *View) Search(src Source, r Request) (pool *memory.Pool, err error) {
	defer catch(&err)
	s := v.newSearch(src, r.Selection)
	s.terms, s.usualLength = s.lookUp(r.Terms)
	pool = &memory.Pool{Selected: s.selected.count(), UsualLength: s.usualLength}
	for _, t := range s.terms {
		pool.Terms = append(pool.Terms, t.Term)
	}
	if s.query, err = r.Vector(pool.Terms); err != nil {
		return nil, err
	}

	var places []place
	add := func(found []place) {
		places = append(places, found...)
		for _, p := range found[:min(len(found), seedsWithNeighbours)] {
			if r.ByWords && r.ByVector && s.card(p).Thread != 0 {
				c, at := s.locate(p)
				first, end := c.around(at, memory.Context)
				places = append(places, c.places[first:end]...)
			}
		}
	}
	n, dated := max(seeds, r.Hits), s.near(r.Dates)
	s.assistants = s.having([]uint64{facetTerm(memory.Facet{Field: memory.OfSpeaker, Value: memory.Assistant})})
	if r.ByWords {
		add(s.distinct(n, func(n int) []place { return s.byWords(s.selected, n) }))
		places = append(places, s.distinct(datedSeeds, func(n int) []place { return s.byWords(dated, n) })...)
	}
	if r.ByVector {
		if r.Exact != nil {
			add(s.byCosine(s.distinct(oversample*n, func(n int) []place { return s.placesOf(r.Exact(s.query, n)) }), n))
		} else {
			add(s.byVector(s.selected, n, scanBudget, math.MaxInt))
		}
		places = append(places, s.byVector(dated, datedSeeds, lesserBudget, lesserBudget)...)
	}
	slices.Sort(places)
	pool.Candidates = s.candidates(slices.Compact(places))
	return pool, nil
}

// A Neighbour is a memory with its cosine to some vector.
type Neighbour struct {
	ID     int64
	Cosine float32
}

// Nearest returns the n selected memories nearest to a vector, the nearest
// first. Identical texts count once.
func (v *View) Nearest(src Source, of memory.Selection, to memory.Vector, n int) (nearest []Neighbour, err error) {
	defer catch(&err)
	s := v.newSearch(src, of)
	s.query = to
	for _, p := range s.byVector(s.selected, max(n, datedSeeds), lesserBudget, math.MaxInt) {
		nearest = append(nearest, Neighbour{s.card(p).ID, s.matches[p].cosine})
	}
	return nearest[:min(n, len(nearest))], nil
}

// byVector returns about the n places in sel that are nearest to the query.
func (s *search) byVector(sel selection, n, scored, passed int) []place {
	few := sel.count() <= oversample*n
	return s.byCosine(s.distinct(oversample*n, func(n int) []place {
		if few {
			return sel.newest(n)
		}
		return s.bySigns(sel, n, scored, passed)
	}), n)
}

// distinct returns up to n of the best places with different texts. It asks
// for more while copies of a few texts, or passages of one, crowd out the rest.
func (s *search) distinct(n int, best func(n int) []place) []place {
	for ask := n; ; ask *= 4 {
		found := best(ask)
		kept := make([]place, 0, min(n, len(found)))
		seen := make(map[uint64]int, cap(kept))
		for _, p := range found {
			twin := s.card(p).Twin
			if at, ok := seen[twin]; ok {
				kept[at] = max(kept[at], p)
			} else if len(kept) < n {
				seen[twin] = len(kept)
				kept = append(kept, p)
			}
		}
		if len(found) < ask || 2*len(kept) >= n {
			return kept
		}
	}
}

// near narrows the selection to what was said near the spans or mentions them.
func (s *search) near(spans []dates.Span) selection {
	var terms []uint64
	for _, span := range spans {
		if span.To.Sub(span.From) <= longestByDay {
			terms = appendPeriods(terms, kindDay, span)
		} else {
			terms = appendPeriods(terms, kindWeek, span)
		}
	}
	return s.having(terms)
}

// having narrows the selection to the memories with one of the facet terms.
func (s *search) having(terms []uint64) selection {
	sel := make(selection, len(s.Segments))
	for i, segment := range s.Segments {
		sel[i] = segment.withAny(s.src, s.selected[i], terms)
	}
	return sel
}

func (s *search) placesOf(ids []int64, err error) []place {
	must(err)
	places := make([]place, len(ids))
	for i, id := range ids {
		n := slices.IndexFunc(s.Segments, func(s *Segment) bool { return id <= s.LastID })
		places[i] = placeOf(n, uint16(s.Segments[n].docsBefore(s.src, id)))
	}
	return places
}

// candidates collects the evidence on each place and on the turns around it.
func (s *search) candidates(places []place) []memory.Candidate {
	candidates := make([]memory.Candidate, len(places))
	var context []place
	var cosines []*float32
	for i, p := range places {
		c, at := s.locate(p)
		candidates[i] = memory.Candidate{Conversation: &c.Conversation, At: at, Named: s.namesSpeakerOf(p)}
		for turn, end := c.around(at, memory.Context); turn < end; turn++ {
			context, cosines = append(context, c.places[turn]), append(cosines, &c.Cosines[turn])
		}
	}
	s.measure(context)
	for i, p := range context {
		*cosines[i] = s.matches[p].cosine
	}

	topic, field := s.mean(s.byCosine(places, echoSeeds)), s.mean(places)
	for i, p := range places {
		v := s.matches[p].vector
		candidates[i].Vector, candidates[i].Echo, candidates[i].Typical = v, cosine(topic, v), cosine(field, v)
	}
	return candidates
}

// mean returns the direction of the sum of the places' matches.
func (s *search) mean(places []place) memory.Vector {
	sum := make([]float32, len(s.query.Code))
	for _, p := range places {
		s.matches[p].vector.AddTo(sum)
	}
	return memory.Quantize(sum)
}
