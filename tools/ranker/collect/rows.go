package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

// appendRows asks the conversation's questions of a store, and appends a row for each candidate.
func (c conversation) appendRows(ctx context.Context, rows []float32, path string, f cortext.Filter, number int) ([]float32, error) {
	encoder, err := cortext.Open(ctx, "", cortext.Options{})
	if err != nil {
		return nil, err
	}
	defer encoder.Close()
	s, err := store.Open(ctx, path, nil, store.Sizes{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	err = s.View(ctx, func(tx *store.Tx) error {
		for n, q := range c.Questions {
			asked := operations.Ask(q.Text, "", cmp.Or(q.Time, c.Turns[len(c.Turns)-1].Time), 1)
			pool, err := tx.Search(index.Request{
				Selection: f.Selection(), Terms: asked.Terms, Dates: asked.Dates, Hits: 20, ByWords: true, ByVector: true,
				Vector: func(terms []memory.Term) (memory.Vector, error) {
					embeddings, err := encoder.Embed(ctx, cortext.Input{Text: asked.Wording(terms)})
					return memory.Quantize(embeddings[0].Embedding), err
				},
			}, false)
			if err != nil {
				return err
			}
			ranking := operations.Rank(asked, pool)
			found, err := tx.Memories(memory.Selection{}, operations.IDs(ranking)...)
			if err != nil {
				return err
			}
			for i, hit := range ranking {
				var label float32
				if slices.Contains(q.Evidence, found[i].Key) {
					label = 1
				}
				rows = append(append(rows, float32(number), float32(n), float32(len(q.Evidence)), label), hit.Features()...)
			}
		}
		return nil
	})
	return rows, err
}
