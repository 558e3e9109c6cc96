package cortext

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
	"github.com/cortext/cortext/store/index"
)

// Revision runs after a memory is committed, on a snapshot, and compares it
// with memories written before it. So no writer waits for the judge, two that
// race still see each other, and a crash or a missing judge leaves only a mark
// for Consolidate to find.

const (
	// revisedNeighbours is how many of the nearest memories a new one is compared with.
	revisedNeighbours = 3
	// revisedPassages is how many of a long memory's passages look for neighbours.
	revisedPassages = 8
	// maxDisputes bounds the passes of the judge for one memory.
	maxDisputes = 3
)

// A Consolidation reports a pass of [Engine.Consolidate].
type Consolidation struct {
	// Revised counts the memories that were checked for corrections.
	Revised int     `json:"revised"`
	Edges   []Edge  `json:"edges"`
	TotalMS float64 `json:"total_ms"`
}

// Consolidate finds the corrections among memories that were stored without
// that check: with [Note.NoRevise], by an import, or while the judge could not
// be had. It keeps its work as it goes, so it can be cancelled and run again.
// With no scope it covers the whole store.
func (e *Engine) Consolidate(ctx context.Context, f Filter) (Consolidation, error) {
	start, c := time.Now(), Consolidation{Edges: []Edge{}}
	err := e.use(ctx, wholeByDefault(f), func(s memory.Selection) error {
		var ids []int64
		err := e.store.View(ctx, func(tx *store.Tx) (err error) {
			ids, err = tx.Unrevised(s)
			return err
		})
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(ids, batchMemories) {
			edges, err := e.revise(ctx, batch)
			if err != nil {
				return err
			}
			c.Revised, c.Edges = c.Revised+len(batch), append(c.Edges, edges...)
			e.options.Progress("consolidating", int64(c.Revised), int64(len(ids)))
		}
		return nil
	})
	c.TotalMS = millisecondsSince(start)
	return c, err
}

// reviseNew revises a batch that was just committed, and tells its receipts.
func (e *Engine) reviseNew(ctx context.Context, batch []*draft) {
	var ids []int64
	receipts := map[int64]*Receipt{}
	for _, d := range batch {
		if d.revise && d.receipt.Err == nil && !d.receipt.Replayed {
			ids, receipts[d.ID] = append(ids, d.ID), d.receipt
		}
	}
	if len(ids) == 0 {
		return
	}
	edges, err := e.revise(ctx, ids)
	for _, edge := range edges {
		receipts[max(edge.Old, edge.New)].note(edge)
	}
	if err != nil {
		for _, r := range receipts {
			r.Warning = fmt.Sprintf("stored, but not checked for corrections until consolidate runs: %v", err)
		}
	}
}

// A dispute is a pair of statements for the judge, and the edges that follow if
// the newer outdates the older. There are several when a text has copies.
type dispute struct {
	statements [2]string
	// The resemblance of the memory being revised to the other, and to its nearest neighbour.
	resemblance, nearest float32
	edges                []Edge
}

// revise judges memories against their neighbours, and returns the edges made.
func (e *Engine) revise(ctx context.Context, ids []int64) (made []Edge, err error) {
	var disputes []dispute
	err = e.store.View(ctx, func(tx *store.Tx) error {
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

	commit := e.store.Update
	if len(edges) == 0 {
		commit = e.store.Tidy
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

// extend adds an edge, unless a chain leads from its one end to the other already.
func extend(tx *store.Tx, edge Edge) (bool, error) {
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
		if chances[i] >= operations.RevisionThreshold(d.resemblance, d.nearest) {
			for _, edge := range d.edges {
				edge.Confidence = math.Round(float64(chances[i])*1000) / 1000
				edges = append(edges, edge)
			}
		}
	}
	return edges, nil
}

// disputesOf returns what the judge should read about one memory, those with
// the latest other memory first: that is the edge that extends a chain.
func disputesOf(tx *store.Tx, id int64) ([]dispute, error) {
	found, err := tx.Memories(memory.Selection{}, id)
	if len(found) == 0 { // forgotten meanwhile
		return nil, err
	}
	m := &found[0]
	earlier := memory.Exactly(m.Scope)
	earlier.BeforeID = m.ID
	neighbours, err := neighboursOf(tx, earlier, m)
	if err != nil {
		return nil, err
	}
	var disputes []dispute
	for _, n := range neighbours {
		other, err := one(tx, earlier, n.ID)
		if err != nil {
			return nil, err
		}
		if other.Key != "" && other.Key == m.Key {
			continue // the key has put them in order
		}
		resemblance := operations.Resemblance(other, m, n.Cosine)
		if resemblance < operations.MinResemblance {
			continue
		}
		twins, err := tx.Twins(earlier, other)
		if err != nil {
			return nil, err
		}
		from, to := operations.Spanning(twins, m)
		if len(from) > 0 {
			for _, pair := range operations.Disputes(other, m, resemblance) {
				disputes = append(disputes, dispute{pair, resemblance, neighbours[0].Cosine, from})
			}
		}
		if len(to) > 0 {
			for _, pair := range operations.Disputes(m, other, resemblance) {
				disputes = append(disputes, dispute{pair, resemblance, neighbours[0].Cosine, to})
			}
		}
	}
	disputes = disputes[:min(len(disputes), maxDisputes)]
	slices.SortStableFunc(disputes, func(a, b dispute) int { return cmp.Compare(b.edges[0].Old, a.edges[0].Old) })
	return disputes, nil
}

// neighboursOf returns the few selected memories that resemble m, the nearest first.
func neighboursOf(tx *store.Tx, s memory.Selection, m *Memory) ([]index.Neighbour, error) {
	passages, err := tx.Passages(m.ID)
	if err != nil {
		return nil, err
	}
	var all []index.Neighbour
	for _, p := range passages[:min(len(passages), revisedPassages)] {
		nearest, err := tx.Nearest(s, p.Vector, revisedNeighbours)
		if err != nil {
			return nil, err
		}
		all = append(all, nearest...)
	}
	slices.SortStableFunc(all, func(a, b index.Neighbour) int { return cmp.Compare(b.Cosine, a.Cosine) })
	var kept []index.Neighbour
	keep := func(id int64, cosine float32) {
		if !slices.ContainsFunc(kept, func(n index.Neighbour) bool { return n.ID == id }) {
			kept = append(kept, index.Neighbour{ID: id, Cosine: cosine})
		}
	}
	for _, n := range all {
		if len(kept) >= revisedNeighbours || n.Cosine < operations.MinCosine(m) {
			break
		}
		// Where a fact has changed since, m is about its latest form, whatever its words.
		later, err := tx.Successors(s, n.ID)
		if err != nil {
			return nil, err
		}
		if len(later) > 0 {
			keep(later[0].ID, n.Cosine)
		}
		keep(n.ID, n.Cosine)
	}
	return kept, nil
}
