package cortext

import (
	"cmp"
	"context"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// evict forgets the weakest natural memories of a scope that has grown past its capacity
// by m. What was overheard goes first, and never pushes out what was not.
func (e *Engine) evict(ctx context.Context, m *Memory, size int) ([]int64, error) {
	n := operations.Evictions(size, e.options.Capacity)
	if n == 0 {
		return nil, nil
	}
	report, err := e.erase(ctx, memory.Exactly(m.Scope), func(tx *store.Tx) ([]int64, error) {
		weakest := func(n int, overheard bool) ([]int64, error) {
			ids, uses, err := tx.Evictable(m.Scope, overheard)
			ids = e.knobs.Weakest(n, ids, uses, e.options.Now().UnixMicro())
			return ids, cmp.Or(err, tx.MarkEvicted(ids))
		}
		heard, err := weakest(n, true)
		if err != nil || m.Overheard || len(heard) == n {
			return heard, err
		}
		others, err := weakest(n-len(heard), false)
		return append(heard, others...), err
	})
	return report.IDs, err
}
