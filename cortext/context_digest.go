package cortext

import (
	"context"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// digestDepth is how many memories a digest reads: of the latest, and of each list of standing notes.
const digestDepth = 200

// tokensPerLine is about the least that a memory takes in a block.
const tokensPerLine = 12

// digest offers the block the standing notes of the selection, and its latest memories.
func (e *Engine) digest(ctx context.Context, c *composer) error {
	return e.store.Holding(c.selection).View(ctx, func(tx *store.Tx) error {
		latest, err := tx.Beyond(tx.Stated(c.selection), endOfTime, store.Earlier, digestDepth)
		if err != nil {
			return err
		}
		all := slices.Clone(latest)
		for _, s := range operations.LikelyToStand(c.selection) {
			more, err := tx.Beyond(s, endOfTime, store.Earlier, digestDepth)
			if err != nil {
				return err
			}
			all = append(all, more...)
		}
		standing, err := c.entries(tx, offersOf(operations.Standing(all)))
		if err != nil {
			return err
		}
		recent, err := c.entries(tx, offersOf(operations.Lately(latest)))
		recent = recent[:min(len(recent), c.Budget/tokensPerLine)]
		for i := 0; err == nil && i < len(recent); i++ {
			recent[i].Prior, err = c.prior(tx, recent[i].Memory)
		}
		c.block.Digest(standing, recent)
		return err
	})
}

func offersOf(memories []memory.Memory) []offer {
	offers := make([]offer, len(memories))
	for i := range memories {
		offers[i].Memory = &memories[i]
	}
	return offers
}
