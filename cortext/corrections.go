package cortext

import (
	"context"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// Corrections is one step of [Engine.History] for a whole page of memories: what
// each directly supersedes or is superseded by. IDs that are not selected add nothing.
func (e *Engine) Corrections(ctx context.Context, f Filter, ids ...int64) (History, error) {
	h := History{Memories: []Memory{}, Edges: []Edge{}}
	if len(ids) > maxPage {
		return h, memory.Invalid("there are %d IDs, and the limit is %d", len(ids), maxPage)
	}
	err := e.view(ctx, f, func(tx *store.Tx, s memory.Selection) error {
		present, err := tx.Present(s, ids...)
		if err != nil {
			return err
		}
		var ends []int64
		seen := map[Edge]bool{}
		for _, id := range present {
			edges, err := tx.Edges(id)
			if err != nil {
				return err
			}
			for _, edge := range edges {
				if !edge.Undone && !seen[edge] {
					h.Edges, ends, seen[edge] = append(h.Edges, edge), append(ends, edge.Old, edge.New), true
				}
			}
		}
		slices.Sort(ends)
		found, err := tx.Memories(memory.Selection{}, slices.Compact(ends)...)
		h.Memories = append(h.Memories, found...)
		slices.SortFunc(h.Memories, memory.Chronological)
		return err
	})
	return h, err
}
