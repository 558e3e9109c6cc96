package cortext

import (
	"context"
	"slices"

	"github.com/cortext/cortext/store"
)

// Appearances count the packets that Retrieved a memory, and those that Raised
// it in an interrupt. Ephemeral signals add to neither.
type Appearances = store.Appearances

// count adds the packet to its hits' appearances, and reads those of all its memories.
func (p *process) count(tx *store.Tx, working []int64) (err error) {
	var hits []int64
	for _, h := range p.ranked {
		if h.ID != p.draft.receipt.ID { // a replay is no hit of its own packet
			hits = append(hits, h.ID)
		}
	}
	if p.Retention != Ephemeral {
		if err = tx.Appear(Appearances{Retrieved: 1}, hits...); err == nil && p.ShouldInterrupt {
			p.raised = p.ranked[0].ID
			err = tx.Appear(Appearances{Raised: 1}, p.raised)
		}
	}
	if err == nil {
		p.Appearances, err = tx.Appearances(slices.Concat(hits, working))
	}
	return err
}

// recount takes back an interrupt that was counted and then called off, as when the signal outdates its memory.
func (p *process) recount(ctx context.Context) {
	if p.raised == 0 || p.ShouldInterrupt {
		return
	}
	if p.store.Holding(p.selection).Tidy(ctx, func(tx *store.Tx) error { return tx.Appear(Appearances{Raised: -1}, p.raised) }) == nil {
		a := p.Appearances[p.raised]
		a.Raised--
		p.Appearances[p.raised] = a
	}
}
