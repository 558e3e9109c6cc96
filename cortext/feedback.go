package cortext

import (
	"context"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/store"
)

// A Verdict is what a caller found a hit to be.
type Verdict string

// The verdicts.
const (
	Useful Verdict = "useful"
	Wrong  Verdict = "wrong"
)

// maxFeedback bounds the memories of one feedback, which links every pair of them.
const maxFeedback = 64

// Feedback makes memories rank a little higher, or lower, until it fades.
// Memories that were useful together then also bring each other along. It never
// hides a memory or lifts one above its correction: a fact that is untrue needs
// correcting or forgetting. If any of the IDs is not selected by the filter, it
// fails with [ErrNotFound] and changes nothing.
func (e *Engine) Feedback(ctx context.Context, f Filter, v Verdict, ids ...int64) error {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	switch {
	case v != Useful && v != Wrong:
		return memory.Invalid("the verdict is %q, and must be %q or %q", v, Useful, Wrong)
	case len(ids) == 0 || len(ids) > maxFeedback:
		return memory.Invalid("feedback names %d memories, and must name from 1 to %d", len(ids), maxFeedback)
	}
	return e.use(ctx, f, func(s memory.Selection) error {
		return e.store.Holding(s).Update(ctx, func(tx *store.Tx) error {
			if err := require(tx, s, ids...); err != nil {
				return err
			}
			return e.feedback(tx, v == Useful, e.options.Now(), ids...)
		})
	})
}

func (e *Engine) feedback(tx *store.Tx, useful bool, now time.Time, ids ...int64) error {
	traces, err := tx.Traces(ids)
	for i := 0; err == nil && i < len(ids); i++ {
		last := traces[ids[i]].Use // which this must follow, whatever the clock says, to prevail in a sync
		err = tx.SetUse(ids[i], e.knobs.Used(last, useful, max(now.UnixMicro(), last.Time+1)))
		for j := 0; err == nil && useful && j < i; j++ {
			err = tx.Tie(Link{From: ids[j], To: ids[i], Kind: memory.Reinforcement})
		}
		if err == nil && !useful {
			err = tx.Untie(ids[i], memory.Reinforcement)
		}
	}
	return err
}
