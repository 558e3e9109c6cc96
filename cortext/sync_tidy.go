package cortext

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"

	"github.com/cortext/cortext/store"
)

// Packs that are less than half full lie in tiers, each with packs an eighth the size
// of those above. Eight in a tier are merged, so a line moves four times at most.
const (
	packTiers    = 4
	packsPerTier = 8
)

// due returns the packs to rewrite.
func due(objects []store.Object, full int) (packs []store.Object) {
	var tiers [packTiers][]store.Object
	for _, o := range objects {
		switch {
		case o.Lines == 0: // an original, or unreadable
		case o.Condemned > 0 || 2*o.Spare > o.Lines:
			packs = append(packs, o)
		case o.Bytes < full/2:
			tier := min(bits.Len(uint(full/2/o.Bytes))/3, packTiers-1)
			tiers[tier] = append(tiers[tier], o)
		}
	}
	for _, tier := range tiers {
		if len(tier) >= packsPerTier {
			packs = append(packs, tier...)
		}
	}
	return packs
}

// tidy replaces the packs that are due by ones with their needed lines, and reports whether there
// were any. It copies the lines unread, so it also serves scopes and devices that this store never had.
func (s *syncing) tidy(ctx context.Context) (bool, error) {
	objects, err := s.known(ctx)
	packs := due(objects, s.packBytes)
	if err != nil || len(packs) == 0 {
		return false, err
	}
	r := &rewriting{syncing: s}
	for _, o := range packs {
		if err := r.copy(ctx, o); err != nil {
			return false, fmt.Errorf("%s: %w", o.Name, err)
		}
	}
	return true, r.flush(ctx)
}

// A rewriting moves lines to new packs.
type rewriting struct {
	*syncing
	pack
	stuck int64
	// emptied are the packs that can go once the one that is being filled is there.
	emptied []string
}

func (r *rewriting) copy(ctx context.Context, o store.Object) error {
	var holdings []store.Holding
	err := r.store.View(ctx, func(tx *store.Tx) (err error) {
		holdings, err = tx.HoldingsIn(r.id, o.Name)
		return err
	})
	var lines [][]byte
	if err == nil && o.Spare+o.Condemned < o.Lines {
		// If it has gone or been damaged since it was read, the next push sends what it held.
		if lines, err = r.remote.readPack(ctx, o.Name); isAbsent(err) {
			err = nil
		}
	}
	if err != nil {
		return err
	}
	for i := 0; len(lines) == len(holdings) && i < len(lines); i++ {
		if holdings[i].Fate != store.Needed {
			continue
		}
		if r.content.Len() >= r.packBytes {
			if err := r.flush(ctx); err != nil {
				return err
			}
		}
		r.add(lines[i], holdings[i])
		r.stuck = cmp.Or(r.stuck, o.Stuck)
	}
	r.emptied = append(r.emptied, o.Name)
	return nil
}

func (r *rewriting) flush(ctx context.Context) error {
	if r.holdings != nil {
		o := store.Object{Name: r.remote.newPackName(), Bytes: r.content.Len(), Stuck: r.stuck}
		if err := r.remote.write(ctx, o.Name, r.writeTo); err != nil {
			return err
		}
		if err := r.store.Tidy(ctx, func(tx *store.Tx) error { return r.notePack(tx, o, r.holdings) }); err != nil {
			return err
		}
	}
	for _, name := range r.emptied {
		if err := r.discard(ctx, name); err != nil {
			return err
		}
	}
	*r = rewriting{syncing: r.syncing}
	return nil
}
