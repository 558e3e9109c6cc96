package cortext

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// A composer reads what a block needs beside the memories that were found.
type composer struct {
	*Prompt
	selection memory.Selection
	session   *memory.Selection // the turns that are known, if any are
	asOf      int64             // in Unix microseconds
	block     *operations.Block
	searches  map[*operations.Question]*recall
	warning   string
}

// An offer is a memory, current or not, that a block may show.
type offer struct {
	*Memory
	question *operations.Question // nil in a digest
	hit      operations.Hit
}

func newComposer(p *Prompt, s memory.Selection) *composer {
	c := &composer{Prompt: p, selection: s, asOf: forEver, block: operations.NewBlock(p.Budget, p.Compact)}
	c.searches = map[*operations.Question]*recall{}
	if !p.AsOf.IsZero() {
		c.selection, c.asOf = s.Within(time.Time{}, p.AsOf.Add(time.Microsecond)), p.AsOf.UnixMicro()
	}
	if p.KnownSession != "" {
		c.session = new(memory.Selection{Since: p.KnownSince}.With(memory.Facet{Field: memory.OfSession, Value: p.KnownSession}))
	}
	return c
}

// knows reports whether the model has a memory already.
func (c *composer) knows(m *Memory) bool {
	return slices.Contains(c.KnownIDs, m.ID) || c.session != nil && m.Session == c.KnownSession && !m.Time.Before(c.KnownSince)
}

// omit takes the omitted memories out of the ranking, before the rest are scored against the best.
func (r *recall) omit(tx *store.Tx) error {
	if r.omitted == nil {
		return nil
	}
	ids, err := tx.Present(*r.omitted, operations.IDs(r.ranking)...)
	r.ranking = slices.DeleteFunc(r.ranking, func(h operations.Hit) bool { return slices.Contains(ids, h.ID) })
	return err
}

// compose adds what searches found to the block until it is full.
func (c *composer) compose(tx *store.Tx, offers []offer) error {
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.hit.Score, a.hit.Score) })
	entries, err := c.entries(tx, offers)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.Quote, err = c.quote(tx, e.Memory, e.Question); err != nil {
			return err
		}
		// Where one does not fit, what follows may be what it corrects.
		if e.Prior, err = c.prior(tx, e.Memory); err != nil || !c.block.Add(e) {
			return err
		}
	}
	return nil
}

// quote returns a memory with the passage that answers a question. That is dear, so it waits until it is needed.
func (c *composer) quote(tx *store.Tx, m *Memory, q *operations.Question) (operations.Quote, error) {
	r := c.searches[q]
	if r == nil {
		return operations.Quote{Memory: m}, nil
	}
	r.found[m.ID] = m
	err := r.locate(tx, []operations.Hit{{ID: m.ID}})
	return operations.Quote{Memory: m, Passage: r.located[m.ID]}, err
}

// entries returns the current memories among the offers, and the corrections of
// the others, each with what outlives it. It leaves out what the model knows.
func (c *composer) entries(tx *store.Tx, offers []offer) (entries []operations.Entry, err error) {
	at, seen := map[int64]int{}, map[int64]bool{}
	aliases := sync.OnceValues(func() ([]Alias, error) { return tx.Aliases(c.selection) })
	place := func(m *Memory, o offer) *operations.Entry {
		if _, ok := at[m.ID]; !ok {
			at[m.ID] = len(entries)
			entries = append(entries, operations.Entry{Quote: operations.Quote{Memory: m}, Question: o.question, Weight: o.hit.Weight(offers[0].hit)})
		}
		return &entries[at[m.ID]]
	}
	for _, o := range offers {
		if seen[o.ID] {
			continue
		}
		if seen[o.ID] = true; o.SupersededBy == 0 {
			place(o.Memory, o)
			continue
		}
		next, current, err := c.corrections(tx, o.Memory)
		if err != nil {
			return nil, err
		}
		if current == nil {
			continue // the filter hides its correction, and alone it would mislead
		}
		old, err := c.quote(tx, o.Memory, o.question)
		if err != nil {
			return nil, err
		}
		all, err := aliases()
		if err != nil {
			return nil, err
		}
		if e := place(current, o); !c.knows(o.Memory) && o.question.Outlives(old, next, all) {
			e.Outdated = append(e.Outdated, old)
		}
	}
	return slices.DeleteFunc(entries, func(e operations.Entry) bool { return e.Outdated == nil && c.knows(e.Memory) }), nil
}

func (c *composer) corrections(tx *store.Tx, m *Memory) (next, current *Memory, err error) {
	return correctionsOf(tx, c.selection, m, c.asOf)
}

// forEver is the time, in Unix microseconds, at which only what nothing supersedes is current.
const forEver = math.MaxInt64 - 1

// correctionsOf returns the first selected memory that supersedes m, and the last if that is current at a time.
func correctionsOf(tx *store.Tx, s memory.Selection, m *Memory, asOf int64) (next, current *Memory, err error) {
	later, err := tx.Successors(s, m.ID)
	if err != nil || len(later) == 0 || later[0].Until <= asOf {
		return nil, nil, err
	}
	ends, err := tx.Memories(s, later[len(later)-1].ID, later[0].ID)
	if len(ends) != 2 {
		return nil, nil, err
	}
	return &ends[0], &ends[1], nil
}

// prior returns the turn that m may be a reply to, if the filter selects it.
func (c *composer) prior(tx *store.Tx, m *Memory) (*Memory, error) {
	const (
		longestWait = 24 * time.Hour // it keeps a first turn from reading all of the scope before it
		longestRun  = 30             // of an agent's notes between a prompt and its answer
	)
	if m.Session == "" && m.Unit == 0 {
		return nil, nil
	}
	turns := c.selection.With(memory.Facet{Field: memory.InScope, Value: m.Scope}).With(memory.Facet{Field: memory.OfSession, Value: m.Session})
	turns = turns.Within(m.Time.Add(-longestWait), m.Time.Add(time.Microsecond))
	before, err := tx.Beyond(turns, store.MomentOf(*m), store.Earlier, 1)
	if len(before) > 0 && before[0].ByAssistant() && m.ByAssistant() {
		before, err = tx.Beyond(turns, store.MomentOf(*m), store.Earlier, longestRun)
		before = slices.DeleteFunc(before, func(turn Memory) bool { return turn.ByAssistant() })
	}
	if len(before) == 0 || m.Session == "" && before[0].Unit != m.Unit {
		return nil, err
	}
	return &before[0], nil
}
