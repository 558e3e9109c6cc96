package cortext

import (
	"context"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// Gauges say where a scope's control loop stands.
type Gauges struct {
	Scope string `json:"scope"`
	// The knobs as they are set, and as homeostasis has moved them.
	Focus                float64 `json:"focus"`
	Sensitivity          float64 `json:"sensitivity"`
	Stability            float64 `json:"stability"`
	EffectiveFocus       float64 `json:"effective_focus"`
	EffectiveSensitivity float64 `json:"effective_sensitivity"`
	Coherence            float64 `json:"coherence"`
	// Working is how many of the WorkingSlots are taken.
	Working      int       `json:"working"`
	WorkingSlots int       `json:"working_slots"`
	LastSignal   time.Time `json:"last_signal,omitzero"`
	// Backlog counts the memories in and below the scope that have come since it
	// was consolidated. Consolidation is "none", "recommended" or "required".
	Backlog       int    `json:"backlog"`
	Consolidation string `json:"consolidation_state"`
}

// Due reports whether the backlog calls for [Engine.Consolidate].
func (g Gauges) Due() bool { return g.Backlog >= recommendedBacklog }

// Gauges reads the control loop of exactly one scope, and changes nothing.
func (e *Engine) Gauges(ctx context.Context, scope Scope) (Gauges, error) {
	var loop operations.Loop
	g := Gauges{Scope: scope.String(), WorkingSlots: operations.WorkingSlots}
	err := e.view(ctx, Filter{Scope: scope}, func(tx *store.Tx, s memory.Selection) error {
		if err := tx.Loop(g.Scope, &loop); err != nil {
			return err
		}
		working, err := tx.Present(s, loop.Working...)
		if err != nil {
			return err
		}
		g.Working = len(working)
		_, g.Backlog, err = tx.Ungrouped(g.Scope, s)
		return err
	})
	effective := loop.Effective(e.knobs)
	g.Focus, g.Sensitivity, g.Stability = e.knobs.Focus, e.knobs.Sensitivity, e.knobs.Stability
	g.EffectiveFocus, g.EffectiveSensitivity, g.Coherence = effective.Focus, effective.Sensitivity, loop.Coherence
	if g.Consolidation = need(g.Backlog); loop.Last != 0 {
		g.LastSignal = time.UnixMicro(loop.Last)
	}
	return g, err
}

// The values of [Packet.Consolidation], and the number of new memories in a scope from which they hold.
const (
	consolidationNone        = "none"
	consolidationRecommended = "recommended"
	consolidationRequired    = "required"

	recommendedBacklog, requiredBacklog = 128, 512
)

// backlog returns the size of exactly one scope, and how much it needs a pass.
func backlog(tx *store.Tx, scope string) (size int, state string, err error) {
	size, fresh, err := tx.Ungrouped(scope, memory.Exactly(scope))
	return size, need(fresh), err
}

func need(fresh int) string {
	switch {
	case fresh >= requiredBacklog:
		return consolidationRequired
	case fresh >= recommendedBacklog:
		return consolidationRecommended
	}
	return consolidationNone
}
