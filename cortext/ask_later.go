package cortext

import (
	"context"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// withLaterNotes follows each current utterance about a medicine with what was said of that medicine since.
// Those notes need share no word with the question, so they take a search of their own.
func (e *Engine) withLaterNotes(ctx context.Context, tx *store.Tx, enc *encoder, c *composer, asked *Query, said []operations.Utterance) ([]operations.Utterance, error) {
	var all []operations.Utterance
	for _, u := range said {
		all = append(all, u)
		q := Query{Text: u.Medicines(), Time: asked.Time, Asker: asked.Asker, AsOf: asked.AsOf, Mode: ByWords, Top: operations.LaterExamined, MinScore: new(0.0)}
		if u.Older || q.Text == "" {
			continue
		}
		r, err := e.newRecall(enc, &q, nil, c.selection.Within(u.Time, c.selection.Until))
		if err != nil {
			return nil, err
		}
		later, err := r.revisit(ctx, tx, enc, c, u)
		if err != nil {
			return nil, err
		}
		for _, l := range later {
			if !slices.ContainsFunc(slices.Concat(said, all), func(other operations.Utterance) bool { return other.ID == l.ID }) {
				all = append(all, l)
			}
		}
	}
	return all, nil
}

// revisit returns the current form of each hit that may change an utterance.
func (r *recall) revisit(ctx context.Context, tx *store.Tx, enc *encoder, c *composer, u operations.Utterance) (later []operations.Utterance, err error) {
	hits, err := r.run(ctx, tx, func(text string) (memory.Vector, error) { return enc.vector(ctx, text) })
	if err != nil {
		return nil, err
	}
	aliases, err := tx.Aliases(c.selection)
	if err != nil {
		return nil, err
	}
	r.Passages, c.searches[r.question] = true, r
	mentions := make([]*Memory, len(hits))
	for i, h := range hits {
		mentions[i] = r.found[h.ID]
	}
	for _, m := range operations.Revisiting(u, mentions, aliases) {
		current, err := r.utter(tx, c, operations.Entry{Quote: operations.Quote{Memory: m}})
		if err != nil {
			return nil, err
		}
		if current != nil {
			current[0].Later = true
			later = append(later, current[0])
		}
	}
	return later, nil
}
