package index

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/cortext/cortext/internal/memory"
)

// maxTerms is how many of a query's rarest terms are searched for.
const maxTerms = 32

// A term is a query term with its postings in each segment.
type term struct {
	memory.Term
	inText, inSpeaker [][]posting
	lengths           int // the sum over the selected postings in text
}

// readNames starts the query's terms, by finding which of them name a selected speaker.
func (s *search) readNames(hashes []uint64) {
	s.terms = make([]term, len(hashes))
	for i, hash := range hashes {
		t := &s.terms[i]
		t.Hash, t.inSpeaker = hash, make([][]posting, len(s.Segments))
		for n, d := range s.selected {
			if d.count == 0 || s.Segments[n].Named == 0 {
				continue
			}
			t.inSpeaker[n], _ = s.Segments[n].postings(s.src, speakerTerm(hash))
			for _, p := range t.inSpeaker[n] {
				if d.has(p.Doc) {
					t.Spoken++
				}
			}
		}
	}
}

// named narrows the selection to what the speakers whom the query names said.
func (s *search) named() selection {
	var terms []uint64
	for _, t := range s.terms {
		if t.Spoken > 0 {
			terms = append(terms, speakerTerm(t.Hash))
		}
	}
	return s.having(terms)
}

func (s *search) poolTerms() []memory.Term {
	terms := make([]memory.Term, len(s.terms))
	for i, t := range s.terms {
		terms[i] = t.Term
	}
	return terms
}

// lookUp finds the postings of the query's terms in the texts, and weighs them.
func (s *search) lookUp() {
	terms, selected := s.terms, float64(s.selected.count())
	for i := range terms {
		t := &terms[i]
		t.inText = make([][]posting, len(s.Segments))
		for n, d := range s.selected {
			if d.count == 0 {
				continue
			}
			t.inText[n], _ = s.Segments[n].postings(s.src, t.Hash)
			matches, lengths := 0, 0
			for _, p := range t.inText[n] {
				if d.has(p.Doc) {
					matches++
					lengths += int(p.Length)
				}
			}
			t.Matches, t.lengths = t.Matches+matches, t.lengths+lengths
		}
		t.IDF = float32(math.Log(1 + (selected-float64(t.Matches)+0.5)/(float64(t.Matches)+0.5)))
	}
	if len(terms) > maxTerms {
		// A term that nothing holds is the rarest of all, and the least use.
		slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(uint(a.Matches-1), uint(b.Matches-1)) })
		terms = terms[:maxTerms]
	}
	matches, lengths := 0, 0
	for _, t := range terms {
		matches, lengths = matches+t.Matches, lengths+t.lengths
	}
	s.terms, s.usualLength = terms, max(memory.Length(lengths/max(matches, 1)).Terms(), 1)
}

// accumulators hold a score for each doc of a segment, and are all zero between uses.
var accumulators = sync.Pool{New: func() any { return new([MaxMemories]float32) }}

// nameWeight discounts a speaker's name. It counts the same whether they said
// the memory or are mentioned in it, and says less than a word of the topic.
const nameWeight = 0.3

// byWords returns the n places in sel with the best BM25. It reads every
// posting of every term: at four bytes each, that costs less than skipping.
func (s *search) byWords(sel selection, n int) []place {
	var once [math.MaxUint8 + 1]float32 // the saturation of a single occurrence, by length
	for length := range once {
		once[length] = memory.Saturation(1, memory.Length(length).Terms()/s.usualLength)
	}
	best := newShortlist(n)
	scores := accumulators.Get().(*[MaxMemories]float32)
	defer accumulators.Put(scores)
	for segment, d := range slices.Backward(sel) {
		if d.count == 0 {
			continue
		}
		for i := range s.terms {
			t := &s.terms[i]
			weight := t.IDF
			if t.Spoken > 0 {
				weight *= nameWeight
			}
			for _, p := range t.inText[segment] {
				saturation := once[p.Length]
				if p.Count > 1 {
					saturation = memory.Saturation(float32(p.Count), p.Length.Terms()/s.usualLength)
				}
				scores[p.Doc] += weight * saturation
			}
			for _, p := range t.inSpeaker[segment] {
				scores[p.Doc] += weight / 2
			}
		}
		for i := range s.terms {
			for _, list := range [...][]posting{s.terms[i].inText[segment], s.terms[i].inSpeaker[segment]} {
				for _, p := range list {
					if score := scores[p.Doc]; score >= best.floor && score > 0 && d.has(p.Doc) {
						s.offerWords(best, placeOf(segment, p.Doc), score)
					}
					scores[p.Doc] = 0
				}
			}
		}
	}
	return best.places()
}

// countTerms says how often each term occurs at each of the rising places.
func (s *search) countTerms(places []place) []uint8 {
	counts := make([]uint8, len(places)*len(s.terms))
	for i := range s.terms {
		var list []posting
		for at, p := range places {
			if at == 0 || p.segment() != places[at-1].segment() {
				list = s.terms[i].inText[p.segment()]
			}
			if len(list) > 0 && list[0].Doc < p.doc() {
				list = from(list, p.doc())
			}
			if len(list) > 0 && list[0].Doc == p.doc() {
				counts[at*len(s.terms)+i] = list[0].Count
				list = list[1:]
			}
		}
	}
	return counts
}

// namesSpeakerOf reports whether a query term is a word of the speaker's name.
func (s *search) namesSpeakerOf(p place) bool {
	for i := range s.terms {
		if list := from(s.terms[i].inSpeaker[p.segment()], p.doc()); len(list) > 0 && list[0].Doc == p.doc() {
			return true
		}
	}
	return false
}
