package operations

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

const (
	// Each feedback takes a memory this share of the way from its strength to 1, or to -1.
	feedbackStep = 0.5
	// strengthLogits is what a strength of 1 is worth in ranking: enough to
	// settle a close call, and far too little to lift an irrelevant memory.
	strengthLogits = 1
)

// Strength returns what is left of a use at a time, in Unix microseconds.
func (k Knobs) Strength(u memory.Use, now int64) float64 {
	const day = 24 * time.Hour
	halfLife := between(day, 180*day, k.Stability)
	return u.Strength * math.Exp2(-elapsed(u.Time, now).Seconds()/halfLife.Seconds())
}

// Used returns a use after one more feedback.
func (k Knobs) Used(u memory.Use, useful bool, now int64) memory.Use {
	strength, goal := k.Strength(u, now), -1.0
	if useful {
		goal = 1
		u.Count++
	}
	return memory.Use{Strength: strength + feedbackStep*(goal-strength), Time: now, Count: u.Count}
}

// Evictions returns how many memories a scope of the given size should lose in
// order to stay within its capacity. They go a fiftieth at a time, since each
// eviction rewrites part of the index, and a scope that has nothing left to lose
// is looked at no more often than that.
func Evictions(size, capacity int) int {
	batch, excess := max(capacity/50, 1), size-capacity
	if capacity == 0 || excess <= 0 || (excess-1)%batch != 0 {
		return 0
	}
	return excess + batch - 1
}

// Weakest returns the n weakest of some IDs. Among equals, the first go first.
func (k Knobs) Weakest(n int, ids []int64, uses map[int64]memory.Use, now int64) []int64 {
	strengths := make(map[int64]float64, len(uses))
	for id, u := range uses {
		strengths[id] = k.Strength(u, now)
	}
	ids = slices.Clone(ids)
	slices.SortStableFunc(ids, func(a, b int64) int { return cmp.Compare(strengths[a], strengths[b]) })
	return ids[:min(n, len(ids))]
}
