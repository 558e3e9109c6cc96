package cortext

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

// MaxTop is the most hits that a query may ask for.
const MaxTop = 1000

const defaultTop = 5

// A Mode restricts how a recall finds its candidates. The empty Mode uses both ways.
type Mode string

// The modes.
const (
	ByWords   Mode = "words"
	ByVectors Mode = "vectors"
)

// A Query is something to recall. Only Text is required, and no text is a syntax error.
type Query struct {
	Text string `json:"text"`
	Filter
	// Time is the asker's now, in the asker's zone: what "yesterday" is read from.
	Time time.Time `json:"time,omitzero"`
	// Asker is whom "I" means.
	Asker string `json:"asker,omitempty"`
	// Top is the most hits to return: 5 if zero, and at most [MaxTop].
	Top int `json:"top,omitempty"`
	// MinScore replaces the floor that silences unrelated questions. Zero turns it off.
	MinScore *float64 `json:"min_score,omitempty"`
	// AsOf answers from what had been said by then.
	AsOf time.Time `json:"as_of,omitzero"`
	Mode Mode      `json:"mode,omitempty"`
	// Exact compares every vector instead of using the index. It is slow.
	Exact bool `json:"exact,omitempty"`
	// Explain adds an explanation to each hit.
	Explain bool `json:"explain,omitempty"`
}

// A Result is the answer to a query.
type Result struct {
	// Hits are in rank order. A superseded memory always follows what supersedes it.
	Hits []Hit `json:"hits"`
	// Scope is the one that was searched.
	Scope   string  `json:"scope"`
	TotalMS float64 `json:"total_ms"`
}

// A Hit is a memory that a query found.
type Hit struct {
	Memory
	// Score lies in 0..1, and never rises down the list.
	Score float64 `json:"score"`
	// Count is set if the speaker said the very same more than once. The hit
	// is then the copy nearest to a date in the query, or else the newest.
	Count   int          `json:"count,omitempty"`
	Explain *Explanation `json:"explain,omitempty"`
}

type (
	// An Explanation says why a hit ranks where it does: the query's Words that
	// it holds, its Cosine, its Reasons, and any Rule that moved it.
	Explanation = operations.Explanation
	// A Reason is the Effect, in logits, of one kind of evidence on a hit.
	Reason = operations.Reason
)

// Recall returns the memories that best answer a query, or none if none is
// relevant. It changes nothing.
func (e *Engine) Recall(ctx context.Context, q Query) (Result, error) {
	start, result := time.Now(), Result{Hits: []Hit{}, Scope: q.Scope.String()}
	err := e.use(ctx, q.Filter, func(s memory.Selection) error {
		if err := q.admit(); err != nil || blank(q.Text) {
			return err
		}
		enc, err := e.encoder(ctx)
		if err != nil {
			return err
		}
		legible, err := enc.Legible(q.Text)
		if err != nil {
			return err
		}
		r := newRecall(&q, s, e.options.Now(), legible)
		return e.store.View(ctx, func(tx *store.Tx) error {
			if err := tx.Model().Accept(enc.id); err != nil {
				return err
			}
			result.Hits, err = r.run(tx, func(text string) (memory.Vector, error) { return enc.vector(ctx, text) })
			return err
		})
	})
	result.TotalMS = millisecondsSince(start)
	return result, err
}

func (q *Query) admit() (err error) {
	switch {
	case q.Top < 0 || q.Top > MaxTop:
		return memory.Invalid("top is %d, and must be from 1 to %d", q.Top, MaxTop)
	case q.MinScore != nil && !(0 <= *q.MinScore && *q.MinScore <= 1):
		return memory.Invalid("the minimum score is %v, and must be from 0 to 1", *q.MinScore)
	case q.Mode != "" && q.Mode != ByWords && q.Mode != ByVectors:
		return memory.Invalid("the mode is %q, and must be %q or %q", q.Mode, ByWords, ByVectors)
	}
	if q.Asker, err = publicPart("asker", q.Asker, maxLabelBytes); err != nil {
		return err
	}
	q.Text, err = publicText("query", q.Text, MaxQueryBytes)
	return err
}

// A recall is a query with its defaults filled in.
type recall struct {
	*Query
	question  *operations.Question
	selection memory.Selection
	known     memory.Selection // all that had been said at AsOf
	asOf      int64            // in Unix microseconds
	top       int
	floor     float64
}

func newRecall(q *Query, s memory.Selection, now time.Time, legible float32) *recall {
	r := &recall{Query: q, selection: s, asOf: math.MaxInt64 - 1, top: cmp.Or(q.Top, defaultTop), floor: operations.DefaultFloor}
	if q.MinScore != nil {
		r.floor = *q.MinScore
	}
	if !q.AsOf.IsZero() {
		now, r.asOf, r.known.Until = q.AsOf, q.AsOf.UnixMicro(), q.AsOf.Add(time.Microsecond)
		if s.Until.IsZero() || s.Until.After(r.known.Until) {
			r.selection.Until = r.known.Until
		}
	}
	if !q.Time.IsZero() {
		now = q.Time
	}
	r.question = operations.Ask(q.Text, q.Asker, now, legible)
	return r
}

func (r *recall) run(tx *store.Tx, embed func(string) (memory.Vector, error)) ([]Hit, error) {
	vector := func(terms []memory.Term) (memory.Vector, error) {
		v, err := embed(r.question.Wording(terms))
		return r.question.Weaken(v), err
	}
	pool, err := tx.Search(index.Request{
		Selection: r.selection, Terms: r.question.Terms, Vector: vector, Dates: r.question.Dates,
		Hits: r.top, ByWords: r.Mode != ByVectors, ByVector: r.Mode != ByWords,
	}, r.Exact)
	if err != nil {
		return nil, err
	}
	ranking := operations.Rank(r.question, pool)
	ranked := ranking.Top(r.top, r.floor)

	found := map[int64]Hit{}
	if err := r.fetch(tx, ranked, found); err != nil {
		return nil, err
	}
	if err := r.collapse(tx, ranked, found); err != nil {
		return nil, err
	}
	successors := map[int64][]memory.Stub{}
	for _, h := range ranked {
		if found[h.ID].SupersededBy != 0 {
			if successors[h.ID], err = tx.Successors(r.selection, h.ID); err != nil {
				return nil, err
			}
		}
	}
	ranked = operations.WithSuccessors(ranked, successors, r.asOf, r.top)
	if err := r.fetch(tx, ranked, found); err != nil {
		return nil, err
	}

	hits := make([]Hit, len(ranked))
	for i, h := range ranked {
		hits[i] = found[h.ID]
		hits[i].Score = h.Score
	}
	if r.Explain {
		for i, x := range ranking.Explain(ranked) {
			hits[i].Explain = &x
		}
	}
	return hits, nil
}

// fetch adds the memories of the hits that found lacks. The rows are held to
// the selection again, so not even a damaged index can show another scope's.
func (r *recall) fetch(tx *store.Tx, hits []operations.Hit, found map[int64]Hit) error {
	var ids []int64
	for _, h := range hits {
		if _, ok := found[h.ID]; !ok {
			ids = append(ids, h.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	memories, err := tx.Memories(r.selection, ids...)
	if err == nil && len(memories) != len(ids) {
		err = fmt.Errorf("%w: the index does not match the memories", ErrDamaged)
	}
	for _, m := range memories {
		if err == nil && m.SupersededBy != 0 && !r.AsOf.IsZero() {
			var said []int64
			if said, err = tx.Present(r.known, m.SupersededBy); len(said) == 0 {
				m.SupersededBy = 0
			}
		}
		found[m.ID] = Hit{Memory: m}
	}
	return err
}

// collapse turns each hit that has identical copies into the one that stands for them.
func (r *recall) collapse(tx *store.Tx, hits []operations.Hit, found map[int64]Hit) error {
	ids, at := make([]int64, len(hits)), make(map[int64]int, len(hits))
	for i, h := range hits {
		ids[i], at[h.ID] = h.ID, i
	}
	repeated, err := tx.Repeated(ids...)
	if err != nil {
		return err
	}
	for _, id := range repeated {
		m, hit := found[id].Memory, hits[at[id]:][:1]
		twins, err := tx.Twins(r.selection, &m)
		if err != nil {
			return err
		}
		if len(twins) < 2 {
			continue
		}
		hit[0].ID = r.question.Representative(twins, r.asOf)
		if err := r.fetch(tx, hit, found); err != nil {
			return err
		}
		found[hit[0].ID] = Hit{Memory: found[hit[0].ID].Memory, Count: len(twins)}
	}
	return nil
}
