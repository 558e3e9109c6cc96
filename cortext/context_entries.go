package cortext

import (
	"cmp"
	"context"
	"math"
	"slices"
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
	warning   string
}

// An offer is a memory, current or not, that a block may show.
type offer struct {
	operations.Quote
	question *operations.Question
	hit      operations.Hit
}

func newComposer(p *Prompt, s memory.Selection) *composer {
	c := &composer{Prompt: p, selection: s, asOf: math.MaxInt64 - 1, block: operations.NewBlock(p.Budget, p.Compact)}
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
	offers = slices.DeleteFunc(offers, func(o offer) bool { return o.question.Repeats(o.Memory) })
	entries, err := c.entries(tx, offers)
	for i := 0; err == nil && i < len(entries) && !c.block.Full(); i++ {
		if entries[i].Prior, err = c.prior(tx, entries[i].Memory); err == nil && !c.block.Add(entries[i]) {
			break // what follows may be what this one corrects
		}
	}
	return err
}

// entries returns the current memories among the offers, and the corrections of
// the others, each with what outlives it. It leaves out what the model knows.
func (c *composer) entries(tx *store.Tx, offers []offer) (entries []operations.Entry, err error) {
	at, seen := map[int64]int{}, map[int64]bool{}
	place := func(q operations.Quote, o offer) *operations.Entry {
		if _, ok := at[q.ID]; !ok {
			at[q.ID] = len(entries)
			entries = append(entries, operations.Entry{Quote: q, Question: o.question, Weight: o.hit.Weight(offers[0].hit)})
		}
		return &entries[at[q.ID]]
	}
	for _, o := range offers {
		if seen[o.ID] {
			continue
		}
		if seen[o.ID] = true; o.SupersededBy == 0 {
			place(o.Quote, o)
			continue
		}
		next, current, err := c.corrections(tx, o.Memory)
		if err != nil {
			return nil, err
		}
		if current == nil {
			continue // the filter hides its correction, and alone it would mislead
		}
		if e := place(operations.Quote{Memory: current}, o); !c.knows(o.Memory) && o.question.Outlives(o.Quote, next) {
			e.Outdated = append(e.Outdated, o.Quote)
		}
	}
	return slices.DeleteFunc(entries, func(e operations.Entry) bool { return e.Outdated == nil && c.knows(e.Memory) }), nil
}

// corrections returns the first selected memory that supersedes m, and the last if that is current.
func (c *composer) corrections(tx *store.Tx, m *Memory) (next, current *Memory, err error) {
	later, err := tx.Successors(c.selection, m.ID)
	if err != nil || len(later) == 0 || later[0].Until <= c.asOf {
		return nil, nil, err
	}
	ends, err := tx.Memories(c.selection, later[len(later)-1].ID, later[0].ID)
	if len(ends) != 2 {
		return nil, nil, err
	}
	return &ends[0], &ends[1], nil
}

// prior returns the turn before m in its conversation, if the filter selects it.
func (c *composer) prior(tx *store.Tx, m *Memory) (*Memory, error) {
	if m.Session == "" {
		return nil, nil
	}
	// A bound in time keeps the search from reading all of the scope before a first turn.
	const longestWait = 24 * time.Hour
	turns := c.selection.With(memory.Facet{Field: memory.InScope, Value: m.Scope}).With(memory.Facet{Field: memory.OfSession, Value: m.Session})
	before, err := tx.Beyond(turns.Within(m.Time.Add(-longestWait), m.Time.Add(time.Microsecond)), store.MomentOf(*m), store.Earlier, 1)
	if len(before) == 0 {
		return nil, err
	}
	return &before[0], nil
}

// How many memories a digest reads: of the latest, and of each other list.
const digestLatest, digestEach = 200, 30

// digest offers the block the standing notes of the selection, and its latest memories.
func (e *Engine) digest(ctx context.Context, c *composer) error {
	return e.store.View(ctx, func(tx *store.Tx) error {
		latest, err := tx.Beyond(c.selection, endOfTime, store.Earlier, digestLatest)
		if err != nil {
			return err
		}
		kinds := c.selection
		kinds.Clauses = append(slices.Clip(kinds.Clauses), nil)
		for _, kind := range operations.StandingKinds() {
			kinds.Clauses[len(kinds.Clauses)-1] = append(kinds.Clauses[len(kinds.Clauses)-1], memory.Facet{Field: memory.OfKind, Value: kind})
		}
		all := slices.Clone(latest)
		for _, s := range []memory.Selection{kinds, c.selection.With(memory.Facet{Field: memory.OfSession})} {
			more, err := tx.Beyond(s, endOfTime, store.Earlier, digestEach)
			if err != nil {
				return err
			}
			all = append(all, more...)
		}
		all = slices.DeleteFunc(all, func(m Memory) bool { return !operations.Stands(&m) })
		slices.SortFunc(all, func(a, b Memory) int { return memory.Chronological(b, a) })
		standing, err := c.entries(tx, offersOf(all))
		if err != nil {
			return err
		}
		recent, err := c.entries(tx, offersOf(latest[:min(len(latest), digestEach)]))
		c.block.Digest(standing, recent)
		return err
	})
}

func offersOf(memories []Memory) []offer {
	offers := make([]offer, len(memories))
	for i := range memories {
		offers[i].Memory = &memories[i]
	}
	return offers
}
