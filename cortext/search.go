package cortext

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

// A recall is one run of a query, with its defaults filled in.
type recall struct {
	*Query
	model     store.Model
	knobs     Knobs
	question  *operations.Question
	selection memory.Selection
	known     memory.Selection // all that had been said at AsOf
	asOf      int64            // in Unix microseconds
	top       int
	floor     float64
	parallel  bool
	shelf     *shelf
	sample    *perception // a picture or a sound to look for
	// unprompted says that nobody is asking: the text is a statement of a stream.
	unprompted bool
	// omitted, if set, selects memories that are not to be ranked.
	omitted *memory.Selection

	vector  memory.Vector
	warning string
	located map[int64]*Span
	ranking operations.Ranking
	traces  map[int64]memory.Trace
	found   map[int64]*Memory
	copies  map[int64]int
}

func (e *Engine) newRecall(enc *encoder, q *Query, sample *perception, s memory.Selection) (*recall, error) {
	r := &recall{
		Query: q, model: enc.id, knobs: e.knobs, selection: s, asOf: forEver,
		parallel: e.options.Threads != 1, shelf: e.shelf, sample: sample, top: cmp.Or(q.Top, defaultTop), floor: e.knobs.Floor(),
		found: map[int64]*Memory{}, copies: map[int64]int{}, located: map[int64]*Span{}, traces: map[int64]memory.Trace{},
	}
	if q.MinScore != nil {
		r.floor = *q.MinScore
	}
	now := e.options.Now()
	if !q.AsOf.IsZero() {
		now, r.asOf, r.known.Until = q.AsOf, q.AsOf.UnixMicro(), q.AsOf.Add(time.Microsecond)
		r.selection = s.Within(s.Since, r.known.Until)
	}
	if !q.Time.IsZero() {
		now = q.Time
	}
	legible, err := enc.Legible(q.Text)
	r.question = operations.Ask(q.Text, q.Asker, now, legible)
	return r, err
}

// run returns the hits in their final order, having fetched their memories.
func (r *recall) run(ctx context.Context, tx *store.Tx, embed func(string) (memory.Vector, error)) (hits []operations.Hit, err error) {
	if err = tx.Model().Accept(r.model); err == nil && r.Text != "" {
		hits, err = r.rank(tx, embed)
	}
	if err == nil && tx.HasMedia() {
		hits, err = r.withMedia(ctx, tx, hits)
	}
	if err != nil {
		return nil, err
	}
	for _, step := range []func(*store.Tx, []operations.Hit) ([]operations.Hit, error){r.collapse, r.accompany, r.succeed} {
		if err := r.fetch(tx, operations.IDs(hits)...); err != nil {
			return nil, err
		}
		if hits, err = step(tx, hits); err != nil {
			return nil, err
		}
	}
	return hits, r.fetch(tx, operations.IDs(hits)...)
}

// rank returns the memories whose words answer best.
func (r *recall) rank(tx *store.Tx, embed func(string) (memory.Vector, error)) ([]operations.Hit, error) {
	vector := func(terms []memory.Term) (memory.Vector, error) {
		v, err := embed(r.question.Wording(terms))
		r.vector = r.question.Weaken(v)
		return r.vector, err
	}
	request := index.Request{
		Selection: r.selection, Terms: r.question.Terms, Vector: vector, Dates: r.question.Dates,
		Hits: r.top, ByWords: r.Mode != ByVectors, ByVector: r.Mode != ByWords, Parallel: r.parallel,
	}
	pool, err := tx.Search(request, r.Exact)
	if err != nil {
		return nil, err
	}
	if r.ranking, err = r.rankPool(tx, request, pool, embed); err != nil {
		return nil, err
	}
	if err := r.omit(tx); err != nil {
		return nil, err
	}
	if askers := r.ranking.Askers(); askers != nil {
		if err := r.fetch(tx, askers...); err != nil {
			return nil, err
		}
		r.ranking.Demote(r.question, r.found)
	}
	if r.traces, err = tx.Traces(r.ranking.Contenders(r.top)); err != nil {
		return nil, err
	}
	r.ranking = r.ranking.Settle(r.question, r.traces, r.knobs)
	r.ranking.DeferToNotes(r.top)
	return r.define(tx, slices.Clone(r.ranking.Top(r.top, r.floor)))
}

// hits returns what a caller sees of the result of run.
func (r *recall) hits(ranked []operations.Hit) []Hit {
	hits := make([]Hit, len(ranked))
	for i, h := range ranked {
		hits[i] = Hit{Memory: *r.found[h.ID], Score: h.Score, Count: r.copies[h.ID], Passage: r.located[h.ID]}
	}
	if r.Explain {
		for i, x := range r.ranking.Explain(ranked) {
			hits[i].Explain = &x
		}
	}
	return hits
}

// fetch reads the memories that have not been read yet. The rows are held to
// the selection again, so not even a damaged index can show another scope's.
func (r *recall) fetch(tx *store.Tx, ids ...int64) error {
	if ids = slices.DeleteFunc(ids, func(id int64) bool { return r.found[id] != nil }); len(ids) == 0 {
		return nil
	}
	memories, err := tx.Memories(r.selection, ids...)
	if err == nil && len(memories) != len(ids) {
		err = fmt.Errorf("%w: the index does not match the memories", ErrDamaged)
	}
	for i := 0; err == nil && i < len(memories); i++ {
		m := &memories[i]
		if r.found[m.ID] = m; m.SupersededBy != 0 && !r.AsOf.IsZero() {
			var said []int64
			if said, err = tx.Present(r.known, m.SupersededBy); len(said) == 0 {
				m.SupersededBy = 0
			}
		}
	}
	return err
}

// collapse turns each hit that has copies or a family into the one that stands for them.
func (r *recall) collapse(tx *store.Tx, hits []operations.Hit) ([]operations.Hit, error) {
	repeated, err := tx.Repeated(operations.IDs(hits))
	if err != nil {
		return nil, err
	}
	kept := hits[:0]
	for _, h := range hits {
		if trace := r.traces[h.ID]; trace.Family != 0 || slices.Contains(repeated, h.ID) {
			twins, err := tx.Twins(r.selection, r.found[h.ID], trace.Family)
			if err != nil {
				return nil, err
			}
			if len(twins) > 1 {
				if h.ID = r.question.Representative(twins, r.asOf); r.copies[h.ID] != 0 {
					continue // a copy that has not joined the family yet stands for it already
				}
				r.copies[h.ID], r.traces[h.ID] = len(twins), memory.Trace{Linked: true}
			}
		}
		kept = append(kept, h)
	}
	return kept, nil
}

// accompany lets the first hits bring along the memories that are linked to them.
func (r *recall) accompany(tx *store.Tx, hits []operations.Hit) ([]operations.Hit, error) {
	companions := map[int64][]operations.Companion{}
	for _, h := range hits[:min(len(hits), operations.Hosts)] {
		if !r.traces[h.ID].Linked {
			continue
		}
		linked, err := r.companions(tx, h.ID, operations.MaxCompanions)
		if err != nil {
			return nil, err
		}
		if linked != nil {
			companions[h.ID] = linked
		}
	}
	if len(companions) == 0 {
		return hits, nil
	}
	return operations.WithCompanions(hits, r.found, companions), nil
}

// companions fetches some of the memories that are tied to one, the last anchored first.
func (r *recall) companions(tx *store.Tx, id int64, limit int) (companions []operations.Companion, err error) {
	links, err := tx.Ties(r.selection, id, limit)
	for i := 0; err == nil && i < len(links); i++ {
		other := links[i].Other(id)
		err = r.fetch(tx, other)
		companions = append(companions, operations.Companion{Memory: r.found[other], Link: links[i]})
	}
	return companions, err
}

// tell marks the first hit that is fit to be raised, if there is one.
func (r *recall) tell(tx *store.Tx, hits []operations.Hit) ([]operations.Hit, error) {
	for i, h := range hits {
		if !r.question.Told(h, r.found[h.ID]) || operations.Ranking(hits).NoteOn(h) >= 0 {
			continue
		}
		subject, last, err := r.lastWord(tx, r.found[h.ID])
		if err != nil {
			return nil, err
		}
		// A follow-up is stale too once something later has replaced its subject.
		var later []memory.Stub
		if subject.SupersededBy != 0 {
			if later, err = tx.Successors(r.selection, subject.ID); err != nil {
				return nil, err
			}
		}
		if last.SupersededBy == 0 && !slices.ContainsFunc(later, func(s memory.Stub) bool { return s.ID > last.ID }) {
			return operations.Telling(hits, i, subject.ID, last.ID), nil
		}
	}
	return hits, nil
}

// followUpsRead is how many of a subject's last follow-ups are searched for a change.
const followUpsRead = 8

// lastWord returns what m changes, or else m, and the last follow-up that changes that, or else m.
func (r *recall) lastWord(tx *store.Tx, m *Memory) (subject, last *Memory, err error) {
	id, err := subjectOf(tx, r.selection, m)
	if id = cmp.Or(id, m.ID); err == nil {
		err = r.fetch(tx, id)
	}
	if err != nil {
		return nil, nil, err
	}
	companions, err := r.companions(tx, id, followUpsRead)
	if err != nil {
		return nil, nil, err
	}
	subject = r.found[id]
	if i := slices.IndexFunc(companions, func(c operations.Companion) bool { return c.Amends(subject) }); i >= 0 {
		return subject, companions[i].Memory, nil
	}
	return subject, m, nil
}

// succeed puts each superseded hit below what supersedes it.
func (r *recall) succeed(tx *store.Tx, hits []operations.Hit) (_ []operations.Hit, err error) {
	successors := map[int64][]memory.Stub{}
	for _, h := range hits {
		if r.found[h.ID].SupersededBy != 0 {
			if successors[h.ID], err = tx.Successors(r.selection, h.ID); err != nil {
				return nil, err
			}
		}
	}
	return operations.WithSuccessors(hits, successors, r.asOf, r.top), nil
}
