package cortext

import (
	"context"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// A History is how some facts changed.
type History struct {
	// Memories are in chronological order.
	Memories []Memory `json:"memories"`
	Edges    []Edge   `json:"edges"`
	// PartlyOutdated are the IDs of those that hold something which their correction
	// neither repeats nor replaces. Only [Engine.Corrections] looks for them.
	PartlyOutdated []int64 `json:"partly_outdated,omitempty"`
}

// History returns a memory with all that it superseded and all that superseded
// it, directly or through others. The filter says where to look for the memory;
// its history is always whole, and always lies in its own scope.
func (e *Engine) History(ctx context.Context, f Filter, id int64) (h History, err error) {
	err = e.view(ctx, f, func(tx *store.Tx, s memory.Selection) error {
		if err := require(tx, s, id); err != nil {
			return err
		}
		edges, err := tx.Lineage(id)
		if err == nil {
			h, err = historyOf(tx, edges, id)
		}
		return err
	})
	return h, err
}

// Corrections is one step of [Engine.History] for a whole page of memories: what
// each directly supersedes or is superseded by. IDs that are not selected add nothing.
func (e *Engine) Corrections(ctx context.Context, f Filter, ids ...int64) (h History, err error) {
	if len(ids) > maxPage {
		return h, memory.Invalid("there are %d IDs, and the limit is %d", len(ids), maxPage)
	}
	err = e.view(ctx, f, func(tx *store.Tx, s memory.Selection) error {
		edges, err := edgesAt(tx, s, ids)
		if err != nil {
			return err
		}
		if h, err = historyOf(tx, edges); err != nil {
			return err
		}
		aliases, err := tx.Aliases(s)
		h.PartlyOutdated = partlyOutdated(h.Memories, aliases)
		return err
	})
	return h, err
}

// edgesAt returns, once each, the edges in force that begin or end at the selected ones of some memories.
func edgesAt(tx *store.Tx, s memory.Selection, ids []int64) (all []Edge, err error) {
	present, err := tx.Present(s, ids...)
	seen := map[Edge]bool{}
	for i := 0; err == nil && i < len(present); i++ {
		var edges []Edge
		edges, err = tx.Edges(present[i])
		for _, edge := range edges {
			if !edge.Undone && !seen[edge] {
				all, seen[edge] = append(all, edge), true
			}
		}
	}
	return all, err
}

// historyOf returns some edges with the memories at their ends, and any further ones.
func historyOf(tx *store.Tx, edges []Edge, ids ...int64) (History, error) {
	for _, edge := range edges {
		ids = append(ids, edge.Old, edge.New)
	}
	slices.Sort(ids)
	memories, err := tx.Memories(memory.Selection{}, slices.Compact(ids)...)
	slices.SortFunc(memories, memory.Chronological)
	return History{Memories: append([]Memory{}, memories...), Edges: append([]Edge{}, edges...)}, err
}

func partlyOutdated(memories []Memory, aliases []Alias) (ids []int64) {
	byID := make(map[int64]*Memory, len(memories))
	for i := range memories {
		byID[memories[i].ID] = &memories[i]
	}
	for _, m := range memories {
		if next := byID[m.SupersededBy]; next != nil && operations.SaysMore(&m, next, aliases) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}
