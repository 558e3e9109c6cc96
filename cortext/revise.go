package cortext

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cortext/cortext/internal/fault"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// Revision runs after a memory is committed, on a snapshot, and compares it
// with memories written before it. So no writer waits for the judge, two that
// race still see each other, and a crash or a missing judge leaves only a mark
// for Consolidate to find.

// reviseNew revises a batch that was just committed, and tells its receipts.
func (e *Engine) reviseNew(ctx context.Context, batch []*draft) {
	var ids []int64
	receipts := map[int64]*Receipt{}
	for _, d := range batch {
		if d.revise && d.receipt.Err == nil && !d.receipt.Replayed && !d.receipt.Forgotten {
			ids, receipts[d.ID] = append(ids, d.ID), d.receipt
		}
	}
	if len(ids) == 0 {
		return
	}
	edges, err := e.revise(ctx, e.storeOf(batch), ids)
	for _, edge := range edges {
		receipts[max(edge.Old, edge.New)].note(edge)
	}
	if err != nil {
		warning := fault.Warning(ctx, "stored, but not checked for corrections until consolidate runs", err)
		for _, r := range receipts {
			r.Warning = cmp.Or(r.Warning, warning)
		}
	}
}

// revise judges memories against their neighbours, and returns the edges made.
func (e *Engine) revise(ctx context.Context, shard *store.Store, ids []int64) (made []Edge, err error) {
	var disputes []dispute
	err = shard.View(ctx, func(tx *store.Tx) error {
		for _, id := range ids {
			found, err := disputesOf(tx, id)
			if err != nil {
				return err
			}
			disputes = append(disputes, found...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	edges, err := e.judge(ctx, disputes)
	if err != nil {
		return nil, err
	}

	commit := shard.Update
	if len(edges) == 0 {
		commit = shard.Tidy
	} else if err := shard.View(ctx, func(tx *store.Tx) (err error) {
		edges, err = withRestatements(tx, edges)
		return err
	}); err != nil {
		return nil, err
	}
	err = commit(ctx, func(tx *store.Tx) error {
		for _, edge := range edges {
			if added, err := extend(tx, edge); err != nil {
				return err
			} else if added {
				made = append(made, edge)
			}
		}
		return tx.MarkRevised(ids)
	})
	if err != nil {
		return nil, err
	}
	return made, nil
}

// extend adds an edge, unless a chain leads from its one end to the other
// already, or it leads to an undated copy of what the judge read.
func extend(tx *store.Tx, edge Edge) (bool, error) {
	if newer, err := tx.Memories(memory.Selection{}, edge.New); len(newer) == 0 || newer[0].Undated() {
		return false, err
	}
	later, err := tx.Successors(memory.Selection{}, edge.Old)
	if err != nil || slices.ContainsFunc(later, func(s memory.Stub) bool { return s.ID == edge.New }) {
		return false, err
	}
	return tx.Link(edge)
}

// judge returns the edges of the disputes that the judge upholds. It is loaded
// only if there are any.
func (e *Engine) judge(ctx context.Context, disputes []dispute) (edges []Edge, err error) {
	if len(disputes) == 0 {
		return nil, nil
	}
	judge, err := e.shelf.judge(ctx)
	if err != nil {
		return nil, err
	}
	pairs := make([][2]string, len(disputes))
	for i, d := range disputes {
		pairs[i] = d.statements
	}
	chances, err := judge.Revises(ctx, pairs)
	if err != nil {
		return nil, err
	}
	for i, d := range disputes {
		if chances[i] >= d.threshold {
			for _, edge := range d.edges {
				edge.Confidence = math.Round(float64(chances[i])*1000) / 1000
				edges = append(edges, edge)
			}
		}
	}
	return edges, nil
}
