package cortext

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// DefaultBudget is that of a [Prompt], in tokens.
const DefaultBudget = 500

// A Prompt is what a language model is about to be told, for [Engine.Context].
type Prompt struct {
	// Text is a question or an instruction, of any length.
	Text string `json:"text"`
	// Digest asks, with no Text, for what to know at the start of a
	// conversation: standing notes and decisions, then what was done last.
	Digest bool `json:"digest,omitempty"`
	Filter
	// Time, Asker, MinScore and AsOf are as in a [Query].
	Time     time.Time `json:"time,omitzero"`
	Asker    string    `json:"asker,omitempty"`
	MinScore *float64  `json:"min_score,omitempty"`
	AsOf     time.Time `json:"as_of,omitzero"`
	// Budget is the most tokens of the whole block, up to 100,000. Zero means [DefaultBudget].
	Budget int `json:"budget,omitempty"`
	// Compact leaves articles and words of mere emphasis out of prose.
	Compact bool `json:"compact,omitempty"`

	// The model already has the memories KnownIDs, and the turns of KnownSession
	// from KnownSince on (all of them, if that is zero). They are left out.
	KnownIDs     []int64   `json:"known_ids,omitempty"`
	KnownSession string    `json:"known_session,omitempty"`
	KnownSince   time.Time `json:"known_since,omitzero"`
}

// A Block is memories made ready for a prompt.
type Block struct {
	// Text is empty if nothing is relevant. Otherwise it runs from a line
	// "<cortext-memory ...>" to a line "</cortext-memory>", which no memory can forge.
	Text string `json:"text"`
	// Tokens is an estimate of its size that errs high.
	Tokens int `json:"tokens"`
	// IDs are those of the memories that it shows, the best first.
	IDs []int64 `json:"ids"`
	// Scope, Warning and TotalMS are as in a [Result].
	Scope   string  `json:"scope"`
	Warning string  `json:"warning,omitempty"`
	TotalMS float64 `json:"total_ms"`
}

// Context returns the current facts that bear on a prompt, dated and attributed,
// within a budget of tokens. A superseded memory appears only beneath its
// correction, and only if it holds something that the correction lacks.
// Context changes nothing, and a digest needs no model.
func (e *Engine) Context(ctx context.Context, p Prompt) (Block, error) {
	start, result := time.Now(), Block{IDs: []int64{}, Scope: p.Scope.String()}
	err := e.use(ctx, p.Filter, func(s memory.Selection) error {
		if err := p.admit(); err != nil {
			return err
		}
		c := newComposer(&p, s)
		fill := e.answer
		if p.Digest {
			fill = e.digest
		}
		if err := fill(ctx, c); err != nil {
			return err
		}
		result.Text, result.IDs, result.Warning = c.block.String(), c.block.IDs(), c.warning
		if result.Tokens = prose.Tokens(result.Text); result.Text == "" && c.block.Overflowed() {
			result.Warning = fmt.Sprintf("a budget of %d tokens is too small for the first memory", p.Budget)
		}
		return nil
	})
	result.TotalMS = millisecondsSince(start)
	return result, err
}

func (p *Prompt) admit() error {
	switch p.Budget = cmp.Or(p.Budget, DefaultBudget); {
	case p.Budget < 0 || p.Budget > maxBudget:
		return memory.Invalid("the budget is %d, and must be from 1 to %d tokens", p.Budget, maxBudget)
	case p.Digest && (p.Text != "" || !p.AsOf.IsZero()):
		return memory.Invalid("a digest takes no text and no time to answer as of")
	case !p.Digest && blank(p.Text):
		return memory.Invalid("the prompt is empty")
	case p.KnownSession == "" && !p.KnownSince.IsZero():
		return memory.Invalid("the time from which a session is known needs that session")
	}
	p.Text = prose.Public(strings.ToValidUTF8(p.Text, " "))
	return p.query("any").admit()
}

// A prompt gets leastHits, and one more for every tokensPerHit of its budget. Its cues share them.
const leastHits, tokensPerHit = 10, 25

// query returns the search for one cue of the prompt.
func (p *Prompt) query(cue string) *Query {
	return &Query{
		Text: cue, Filter: p.Filter, Time: p.Time, Asker: p.Asker, MinScore: p.MinScore, AsOf: p.AsOf,
		Top: min(p.Budget/tokensPerHit+leastHits, MaxTop), Passages: true,
	}
}

// answer searches by each cue of the prompt, and offers the block what they find, the best first.
func (e *Engine) answer(ctx context.Context, c *composer) error {
	cues := operations.Cues(c.Text)
	if len(cues) == 0 {
		return nil
	}
	return e.searchable(ctx, c.selection, func(tx *store.Tx, enc *encoder) error {
		var all []offer
		for _, cue := range cues {
			r, err := e.newRecall(enc, c.query(cue), nil, c.selection)
			if err != nil {
				return err
			}
			r.omitted, r.unprompted = c.session, len(cues) > 1
			r.top = max(r.top/len(cues), min(r.top, leastHits))
			hits, err := r.run(ctx, tx, func(text string) (memory.Vector, error) { return enc.vector(ctx, text) })
			if err != nil {
				return err
			}
			c.warning = cmp.Or(c.warning, r.warning)
			hits = slices.DeleteFunc(hits, func(h operations.Hit) bool { return r.question.Repeats(r.found[h.ID]) })
			if c.MinScore == nil {
				hits = r.question.Warranted(hits, len(cues))
			}
			c.searches[r.question] = r
			for _, h := range hits {
				all = append(all, offer{r.found[h.ID], r.question, h})
			}
		}
		return c.compose(tx, all)
	})
}
