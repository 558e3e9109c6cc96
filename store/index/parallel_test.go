package index

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/words"
)

// crowdMember returns a memory of the crowd. Three in four are notes, and Ingrid says one in 1,000.
func crowdMember(id int64) *memory.Memory {
	m := &memory.Memory{
		ID: id, Scope: "s", Kind: "note", Speaker: "user", Session: fmt.Sprint(id / 10),
		Text: fmt.Sprint("w", id%500, " ", id), Time: time.Unix(60*id, 0),
	}
	if id%4 == 0 {
		m.Kind = "todo"
	}
	if id%1000 == 1 {
		m.Speaker = "Ingrid"
	}
	return m
}

// crowd holds enough memories for both of a search's splits. Small segments
// and short vectors make it quick to build.
var crowd = sync.OnceValue(func() *shelf {
	const each = 1000
	return newShelf(splitFrom*scanBudget/each+1, each, topics(rand.New(rand.NewPCG(3, 4)), 64), crowdMember)
})

// asking returns a request for some words and for the vector of a memory.
func asking(src *shelf, text string, like int64) Request {
	r := Request{
		Selection: memory.Exactly("s"), Hits: 5, ByWords: true, ByVector: true, Parallel: true,
		Vector: func([]memory.Term) (memory.Vector, error) { return src.vectors[like], nil },
	}
	for _, term := range words.AppendQuery(nil, text) {
		r.Terms = append(r.Terms, term.Hash)
	}
	return r
}

func TestALargeSearchFindsTheSameOnOneThreadOrTwo(t *testing.T) {
	// One memory to find by its vector in each half of the split scan, and one by its word.
	const inEven, inOdd, byWord = 70_005, 71_006, 90_007
	src, middle := crowd(), time.Unix(60*50_000, 0)
	for name, c := range map[string]struct {
		text   string
		filter memory.Filter
		dates  []dates.Span
		admits func(*memory.Memory) bool
		wants  func(*memory.Memory) bool // of some candidate
	}{
		"everything": {},
		"a kind": {
			filter: memory.Filter{Kind: "note"},
			admits: func(m *memory.Memory) bool { return m.Kind == "note" },
		},
		"a time range": {
			filter: memory.Filter{Since: middle},
			admits: func(m *memory.Memory) bool { return !m.Time.Before(middle) },
		},
		"a named speaker": {
			text:  "Ingrid",
			wants: func(m *memory.Memory) bool { return m.Speaker == "Ingrid" },
		},
		"a date": {
			dates: []dates.Span{{From: middle, To: middle.Add(time.Hour)}},
			wants: func(m *memory.Memory) bool { return m.Time.Truncate(day).Equal(middle.Truncate(day)) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, like := range []int64{inEven, inOdd} {
				r := asking(src, fmt.Sprint(c.text, " w7 ", byWord), like)
				c.filter.Scope = memory.ScopeOf("s")
				r.Selection, r.Dates = c.filter.Selection(), c.dates

				// They share a view that has read nothing, and so race to fill it.
				v, pools := src.view(t), make([]*memory.Pool, 3)
				var searches sync.WaitGroup
				for i := range pools {
					searches.Go(func() {
						r := r
						r.Parallel = i > 0
						var err error
						if pools[i], err = v.Search(src, r); err != nil {
							t.Error(err)
						}
					})
				}
				if searches.Wait(); t.Failed() || pools[0].Selected < worthAThread {
					t.Fatal("the search failed, or is too small for two threads")
				}
				if !reflect.DeepEqual(pools[0], pools[1]) || !reflect.DeepEqual(pools[0], pools[2]) {
					t.Error("the pools differ")
				}

				var found []*memory.Memory
				for _, candidate := range pools[1].Candidates {
					m := crowdMember(candidate.Card().ID)
					if found = append(found, m); c.admits != nil && !c.admits(m) {
						t.Errorf("memory %d is outside the filter", m.ID)
					}
					if candidate.Named != (m.Speaker == c.text) {
						t.Errorf("memory %d by %s: named is %v", m.ID, m.Speaker, candidate.Named)
					}
				}
				for _, id := range []int64{like, byWord} {
					if !slices.ContainsFunc(found, func(m *memory.Memory) bool { return m.ID == id }) {
						t.Errorf("memory %d is not among the %d candidates", id, len(found))
					}
				}
				if c.wants != nil && count(found, c.wants) < datedSeeds {
					t.Errorf("only %d candidates are what the query asks for", count(found, c.wants))
				}
			}
		})
	}
}

func count(memories []*memory.Memory, match func(*memory.Memory) bool) (n int) {
	for _, m := range memories {
		if match(m) {
			n++
		}
	}
	return n
}

// A damagedShelf has lost the blocks that lost picks.
type damagedShelf struct {
	*shelf
	lost func(segment int64, n int) bool
}

func (s damagedShelf) Block(segment int64, n int) ([]byte, error) {
	if s.lost(segment, n) {
		return nil, nil
	}
	return s.shelf.Block(segment, n)
}

func TestAFailureOnEitherThreadIsAnError(t *testing.T) {
	src := crowd()
	r := asking(src, "w7", 1)
	sound, err := src.view(t).Search(src, r)
	if err != nil {
		t.Fatal(err)
	}

	segments := src.view(t).Segments
	cellsOf := func(parity int64) func(int64, int) bool {
		return func(segment int64, n int) bool {
			first := 1 + len(segments[segment].firstIDs)
			return segment%2 == parity && first <= n && n < first+len(segments[segment].scales)
		}
	}
	for name, lost := range map[string]func(segment int64, n int) bool{
		"the cells of one half":   cellsOf(0),
		"the cells of the other":  cellsOf(1),
		"the cards for all sides": func(segment int64, n int) bool { return n <= len(segments[segment].firstIDs) },
	} {
		v := src.view(t)
		if _, err := v.Search(damagedShelf{src, lost}, r); !errors.Is(err, memory.ErrDamaged) {
			t.Errorf("without %s: got error %v", name, err)
		}
		if pool, err := v.Search(src, r); err != nil || !reflect.DeepEqual(pool, sound) {
			t.Errorf("once %s are back: another pool, or error %v", name, err)
		}
	}

	// Without a vector search, only the thread that searches words can meet the damage first.
	r.ByVector = false
	noCards := damagedShelf{src, func(segment int64, n int) bool { return n <= len(segments[segment].firstIDs) }}
	if _, err := src.view(t).Search(noCards, r); !errors.Is(err, memory.ErrDamaged) {
		t.Errorf("by words, without cards: got error %v", err)
	}

	failure := errors.New("no encoder")
	r.Vector = func([]memory.Term) (memory.Vector, error) { return memory.Vector{}, failure }
	if _, err := src.view(t).Search(src, r); !errors.Is(err, failure) {
		t.Errorf("without a vector: got error %v", err)
	}
}
