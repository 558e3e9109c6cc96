package cortext

import (
	"cmp"
	"context"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

const defaultTop = 5

// A Mode restricts how a recall finds its candidates. The empty Mode uses both ways.
type Mode string

// The modes.
const (
	ByWords   Mode = "words"
	ByVectors Mode = "vectors"
)

// A Query is something to recall. Only Text or Media is required, and no text is a syntax error.
type Query struct {
	Text string `json:"text"`
	// Media finds like pictures or like sounds. Speech is taken for the query's text.
	Media *Media `json:"-"`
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
	// Passages says of each long hit which passage matches best.
	Passages bool `json:"passages,omitempty"`
	// Around is how many neighbours to add on each side of a hit, up to 20.
	// They come from its file, or else its session, or else its scope, whatever the filter.
	Around int `json:"around,omitempty"`
	// Explain adds an explanation to each hit.
	Explain bool `json:"explain,omitempty"`
}

// A Result is the answer to a query.
type Result struct {
	// Hits are in rank order. A superseded memory always follows what supersedes it.
	Hits []Hit `json:"hits"`
	// Scope is the one that was searched.
	Scope string `json:"scope"`
	// Warning says why some memories could not be searched in full.
	Warning string  `json:"warning,omitempty"`
	TotalMS float64 `json:"total_ms"`
}

// A Hit is a memory that a query found.
type Hit struct {
	Memory
	// Score lies in 0..1, and never rises down the list.
	Score float64 `json:"score"`
	// Count is set if the speaker said the same more than once (in the very
	// same words, or nearly so if [Engine.Consolidate] has run). The hit is
	// then the copy nearest to a date in the query, or else the newest.
	Count int `json:"count,omitempty"`
	// Passage is the part that matches, in a recording of several sentences, and
	// in a long text if the query asked for it.
	Passage *Span        `json:"passage,omitempty"`
	Explain *Explanation `json:"explain,omitempty"`
	// Before and After are its neighbours in their order, if the query asked for them.
	Before []Memory `json:"before,omitempty"`
	After  []Memory `json:"after,omitempty"`
}

type (
	// An Explanation says why a hit ranks where it does: the query's Words that
	// it holds, its Cosine, its Reasons, and any Rule that moved it.
	Explanation = operations.Explanation
	// A Reason is the Name of one kind of evidence, and its Effect on a hit, in logits.
	Reason = operations.Reason
)

// Recall returns the memories that best answer a query, or none if none is
// relevant. It changes nothing, and downloads no picture or speech model.
func (e *Engine) Recall(ctx context.Context, q Query) (Result, error) {
	start, result := time.Now(), Result{Hits: []Hit{}, Scope: q.Scope.String()}
	err := e.use(ctx, q.Filter, func(s memory.Selection) error {
		if err := q.admit(); err != nil || q.Text == "" && q.Media == nil {
			return err
		}
		sample, err := e.hear(ctx, &q)
		if err != nil {
			return err
		}
		return e.searchable(ctx, s, func(tx *store.Tx, enc *encoder) error {
			r, err := e.newRecall(enc, &q, sample, s)
			if err != nil {
				return err
			}
			ranked, err := r.run(ctx, tx, func(text string) (memory.Vector, error) { return enc.vector(ctx, text) })
			if err == nil {
				err = r.locate(tx, ranked)
			}
			result.Hits, result.Warning = r.hits(ranked), r.warning
			return cmp.Or(err, r.surround(tx, result.Hits))
		})
	})
	result.TotalMS = millisecondsSince(start)
	return result, err
}

func (q *Query) admit() (err error) {
	switch {
	case q.Top < 0 || q.Top > MaxTop:
		return memory.Invalid("top is %d, and must be from 1 to %d", q.Top, MaxTop)
	case q.Around < 0 || q.Around > maxAround:
		return memory.Invalid("around is %d, and must be from 0 to %d", q.Around, maxAround)
	case q.MinScore != nil && !(0 <= *q.MinScore && *q.MinScore <= 1):
		return memory.Invalid("the minimum score is %v, and must be from 0 to 1", *q.MinScore)
	case q.Mode != "" && q.Mode != ByWords && q.Mode != ByVectors:
		return memory.Invalid("the mode is %q, and must be %q or %q", q.Mode, ByWords, ByVectors)
	}
	if q.Asker, err = publicPart("asker", q.Asker, maxLabelBytes); err != nil {
		return err
	}
	q.Text, err = publicInput("query", q.Text, maxQueryBytes, q.Media != nil)
	return err
}
