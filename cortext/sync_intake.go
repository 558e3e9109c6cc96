package cortext

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cortext/cortext/store"
)

// An intake is the merging of one pack.
type intake struct {
	*syncing
	// stuck says that something has to wait, and overdue that it has for too long.
	stuck, overdue bool
}

func (in *intake) wait(what string, why error) {
	in.stuck = true
	in.warn(fmt.Sprintf("%q has to wait: %v", what, why))
}

// merge applies tombstones last, so that a correction can pass through a memory on its way out.
func (in *intake) merge(ctx context.Context, entries []*entry) error {
	var news []*draft
	var buried []store.Tombstone
	var absorbing [][]string
	err := in.store.View(ctx, func(tx *store.Tx) error {
		for _, n := range entries {
			forgotten, err := anyForgotten(tx, n.names())
			switch {
			case err != nil:
				return err
			case n.Tombstone != nil:
				buried = append(buried, *n.Tombstone)
			case forgotten:
				for _, uid := range n.names() {
					buried = append(buried, store.Tombstone{UID: uid})
				}
			case !in.covers(&n.Memory.Memory):
			case n.refusal != nil:
				in.wait("memory "+n.uid(), n.refusal)
			default:
				if n.Absorbed != nil {
					absorbing = append(absorbing, n.names())
				}
				if news, err = appendIfNews(news, tx, n); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := in.receive(ctx, news); err != nil {
		return err
	}
	if err := in.unite(ctx, absorbing); err != nil {
		return err
	}
	if err := in.bury(ctx, buried); err != nil {
		return err
	}
	return in.compare(ctx, entries)
}

func anyForgotten(tx *store.Tx, uids []string) (bool, error) {
	for _, uid := range uids {
		if living, err := tx.Living(uid); living == "" || err != nil {
			return true, err
		}
	}
	return false, nil
}

// appendIfNews adds the draft of an entry, unless the store has just that.
func appendIfNews(news []*draft, tx *store.Tx, n *entry) ([]*draft, error) {
	x := n.Memory
	m, err := byUID(tx, x.UID)
	if m != nil {
		var held *entry
		if held, err = entryOf(tx, m); err == nil && standsFor(held.holding(), n.holding()) {
			return news, nil
		}
	}
	return append(news, &draft{Record: x.Record, edges: x.Edges, links: x.Links, vectors: x.Vectors, receipt: new(Receipt)}), err
}

// heldOriginalBytes is how much of originals is downloaded before their memories are stored.
const heldOriginalBytes = 32 << 20

// receive stores drafts, with the originals that they need.
func (in *intake) receive(ctx context.Context, drafts []*draft) error {
	for len(drafts) > 0 {
		n := 0
		for start := in.remote.downloaded; n < len(drafts) && in.remote.downloaded-start < heldOriginalBytes; n++ {
			if err := in.fetchOriginal(ctx, drafts[n]); err != nil {
				return err
			}
		}
		if err := in.write(ctx, drafts[:n], in.mergeMemory, in.count); err != nil {
			return err
		}
		drafts = drafts[n:]
	}
	return nil
}

// clockSlack is how far ahead another device's clock may be without a word.
const clockSlack = 10 * time.Minute

func (in *intake) count(batch []*draft) {
	for _, d := range batch {
		if d.receipt.ID != 0 {
			in.Received++
		}
		if d.receipt.ID != 0 && d.Time.Sub(in.options.Now()) > clockSlack {
			in.warn("some memories are dated in the future: this device's clock or another's is wrong")
		}
	}
}

// fetchOriginal gives a draft its original, if it needs one and that has arrived.
func (in *intake) fetchOriginal(ctx context.Context, d *draft) error {
	if !d.Media.Kept() || d.Media.Bytes > MaxMediaBytes {
		return nil
	}
	var needless bool
	err := in.store.View(ctx, func(tx *store.Tx) (err error) {
		if needless, err = staysEvicted(tx, d); err == nil && !needless {
			needless, err = tx.HasOriginal(d.Scope, d.Media.SHA256)
		}
		return err
	})
	if err != nil || needless {
		return err
	}
	name, x := in.remote.originalName(d.UID), exported{Record: d.Record}
	if x.Payload, err = in.remote.read(ctx, name, d.Media.Bytes); err == nil && x.validatePayload() != nil {
		err = errUnreadable
	}
	switch {
	case err == nil:
		d.original = originalOf(x.Payload, d.Media.MIME)
	case !isAbsent(err):
		return err
	case in.overdue && errors.Is(err, errUnreadable):
		return in.discard(ctx, name)
	}
	return nil
}

// compare shows the judge the memories of a pack beside those that were here, which their writer had not seen.
// Those that their writer had left for [Engine.Consolidate] are left for it here too.
func (in *intake) compare(ctx context.Context, entries []*entry) error {
	var ids []int64
	err := in.store.View(ctx, func(tx *store.Tx) error {
		for _, n := range entries {
			if n.Memory == nil || n.Memory.Unrevised || !in.covers(&n.Memory.Memory) {
				continue
			}
			id, err := tx.UnrevisedID(n.uid())
			if err != nil {
				return err
			} else if id != 0 {
				ids = append(ids, id)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(ids)
	for step := range slices.Chunk(slices.Compact(ids), stepMemories) {
		edges, err := in.revise(ctx, in.store, step)
		if in.Edges = append(in.Edges, edges...); err != nil {
			in.warn(fmt.Sprintf("received, but not checked for corrections until consolidate runs: %v", err))
			break
		}
	}
	return ctx.Err()
}
