package index

import (
	"slices"
	"sync"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
)

// A Source reads from the transaction that a view describes. It must be safe for concurrent use.
type Source interface {
	// Block returns block n of a segment, or nothing if there is no such block.
	Block(segment int64, n int) ([]byte, error)
	// Codes returns the vector codes of each memory, passage after passage, and the length of one.
	Codes(ids []int64) (codes map[int64][]int8, dim int, err error)
}

// A View is the index of one state of a store. It is safe for concurrent use,
// and later views may share its segments and vectors.
type View struct {
	Segments []*Segment // shard by shard, each in the order of their IDs
	// Vectors are those of passages, and Media those of pictures and sounds.
	Vectors, Media *VectorCache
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
	// Parallel lets a large search use a second thread.
	Parallel bool
	// Exact, if set, replaces the approximate vector search. It returns the
	// memories of the n nearest selected passages.
	Exact func(to memory.Vector, n int) ([]int64, error)
}

const (
	// seeds is how many candidates words, and then vectors, each put forward:
	// three for each hit that is wanted, within these bounds.
	leastSeeds, seeds = 40, 60
	// datedSeeds is the same among the memories near a date in the query.
	datedSeeds = 12
	// namedSeeds is the same for a speaker whom it names, if fewer than one memory in rareSpeaker is theirs.
	namedSeeds, rareSpeaker = 24, 4
	// The best few seeds of each kind also bring their neighbours in the conversation.
	seedsWithNeighbours = 20
	// scanBudget is how many passages a search scores by their signs: all of
	// them in a smaller selection, and otherwise those in the nearest cells.
	scanBudget = 36_000
	// Lesser searches, near a date or for what a write resembles, scan less.
	lesserBudget = scanBudget / 2
	// worthAThread is the size of selection from which words are searched while the query is encoded.
	worthAThread = 30_000
)

// A search is the state of one query.
type search struct {
	*View
	src         Source
	parallel    bool
	selected    selection
	assistants  selection // what an assistant said, or nil if that does not matter
	query       memory.Vector
	terms       []term
	usualLength float32
	matches     map[place]match
	threads     map[uint32][]*conversation
}

// Reusing the two largest pieces of a search's memory keeps them in the processor's cache.
var (
	matchMaps  = sync.Pool{New: func() any { return map[place]match{} }}
	probeHeaps = sync.Pool{New: func() any { return new(heap) }}
)

// newSearch starts a search, which the caller must release.
func (v *View) newSearch(src Source, of memory.Selection) *search {
	return &search{
		View: v, src: src, selected: v.selection(src, of),
		matches: matchMaps.Get().(map[place]match), threads: map[uint32][]*conversation{},
	}
}

func (s *search) release() {
	clear(s.matches)
	matchMaps.Put(s.matches)
}

func (s *search) card(p place) *memory.Card { return s.Segments[p.segment()].card(s.src, p.doc()) }

// Search gathers the candidates for a query, with the evidence to rank them.
func (v *View) Search(src Source, r Request) (pool *memory.Pool, err error) {
	defer catch(&err)
	s := v.newSearch(src, r.Selection)
	defer s.release()
	s.assistants = s.having([]uint64{facetTerm(memory.Facet{Field: memory.OfSpeaker, Value: memory.Assistant})})
	s.parallel = r.Parallel
	s.readNames(r.Terms)
	names, pool := s.poolTerms(), &memory.Pool{Selected: s.selected.count()}

	// What is near a date in the query, or by a speaker whom it names, gets
	// shortlists of its own, so that the rest cannot crowd it out.
	quotas := []quota{{s.selected, max(leastSeeds, min(3*r.Hits, seeds), r.Hits), scanBudget, seedsWithNeighbours}, {s.near(r.Dates), datedSeeds, lesserBudget, 0}}
	if named := s.named(); named.count() < pool.Selected/rareSpeaker {
		quotas = append(quotas, quota{named, namedSeeds, lesserBudget, namedSeeds / 2})
	}
	// So do notes, among what was overheard.
	if heard := s.overheard(); heard.count() > 0 {
		quotas = append(quotas, quota{s.without(heard), namedSeeds, lesserBudget, 0})
	}
	byWords, byVector := make([][]place, len(quotas)), make([][]place, len(quotas))
	// The two sides share only what neither changes.
	both(r.Parallel && pool.Selected >= worthAThread, func() {
		s.lookUp()
		for i := 0; r.ByWords && i < len(quotas); i++ {
			byWords[i] = s.distinct(quotas[i].n, func(n int) []place { return s.byWords(quotas[i].among, n) })
		}
		s.Vectors.get(s.src, s.idsOf(slices.Concat(byWords...)))
	}, func() {
		s.query, err = r.Vector(names)
		must(err)
		for i := 0; r.ByVector && i < len(quotas); i++ {
			if q := quotas[i]; i == 0 && r.Exact != nil {
				byVector[i] = s.byCosine(s.distinct(oversampled(q.n), func(n int) []place { return s.placesOf(r.Exact(s.query, n)) }), q.n)
			} else {
				byVector[i] = s.byVector(q.among, q.n, q.budget)
			}
		}
	})

	places := slices.Concat(slices.Concat(byWords...), slices.Concat(byVector...))
	for i := 0; r.ByWords && r.ByVector && i < len(quotas); i++ {
		places = s.appendNeighbours(s.appendNeighbours(places, byWords[i], quotas[i].social), byVector[i], quotas[i].social)
	}
	slices.Sort(places)
	pool.Terms, pool.UsualLength, pool.Candidates = s.poolTerms(), s.usualLength, s.candidates(slices.Compact(places))
	return pool, nil
}

// A quota asks for the best n among some memories, by words and by vector. The
// first social of each also bring their neighbours in the conversation.
type quota struct {
	among             selection
	n, budget, social int
}

// both runs two functions, side by side or one after the other.
func both(parallel bool, first, second func()) {
	if !parallel {
		first()
		second()
		return
	}
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		first()
	}()
	defer func() { // even if second fails, first must be done with the source
		if failure := <-done; failure != nil {
			panic(failure)
		}
	}()
	second()
}

func (s *search) appendNeighbours(places, found []place, n int) []place {
	for _, p := range found[:min(len(found), n)] {
		if s.card(p).Thread != 0 {
			c, at := s.locate(p)
			first, end := c.around(at, memory.Context)
			places = append(places, c.places[first:end]...)
		}
	}
	return places
}

func (s *search) idsOf(places []place) []int64 {
	ids := make([]int64, len(places))
	for i, p := range places {
		ids[i] = s.card(p).ID
	}
	return ids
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
	defer s.release()
	s.query = to
	for _, p := range s.byVector(s.selected, max(n, datedSeeds), lesserBudget) {
		nearest = append(nearest, Neighbour{s.card(p).ID, s.matches[p].cosine})
	}
	return nearest[:min(n, len(nearest))], nil
}

// oversampled is how many passages are measured for n that are wanted, since
// sign bits only estimate the cosine.
func oversampled(n int) int { return n + max(n/2, datedSeeds) }

// byVector returns about the n places in sel that are nearest to the query.
func (s *search) byVector(sel selection, n, budget int) []place {
	if sel.count() <= 2*oversampled(n) { // so few that they are all measured
		return s.byCosine(s.distinct(2*oversampled(n), sel.newest), n)
	}
	return s.byCosine(s.distinct(oversampled(n), func(n int) []place { return s.bySigns(sel, n, budget) }), n)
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

// without narrows the selection to the memories that are not in another.
func (s *search) without(other selection) selection {
	sel := make(selection, len(s.Segments))
	for i, segment := range s.Segments {
		bitmap := segment.newBitmap()
		for n := range bitmap {
			bitmap[n] = ^other[i].word(n)
		}
		sel[i] = s.selected[i].and(bitmap)
	}
	return sel
}

func (s *search) placesOf(ids []int64, err error) []place {
	must(err)
	places := make([]place, len(ids))
	for i, id := range ids {
		for n, segment := range s.Segments {
			if doc := segment.docsBefore(s.src, id); doc < int(segment.Docs) && segment.card(s.src, uint16(doc)).ID == id {
				places[i] = placeOf(n, uint16(doc))
				break
			}
		}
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

	for i, p := range places {
		candidates[i].Vector = s.matches[p].vector
	}
	return candidates
}
