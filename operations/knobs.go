package operations

import (
	"math"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// Knobs set the temperament of the control loop. Each lies in 0..1.
type Knobs struct {
	// Focus narrows what is retrieved: fewer hits, above a higher floor.
	Focus float64 `json:"focus"`
	// Sensitivity raises how readily a unit closes and a memory interrupts.
	Sensitivity float64 `json:"sensitivity"`
	// Stability slows change and decay: longer units, slower adaptation, and
	// feedback and working memory that last longer.
	Stability float64 `json:"stability"`
}

// DefaultKnobs returns the settings that the rest was tuned at.
func DefaultKnobs() Knobs { return Knobs{Focus: 0.7, Sensitivity: 0.5, Stability: 0.8} }

// Validate refuses a knob outside 0..1, or NaN.
func (k Knobs) Validate() error {
	for i, value := range [...]float64{k.Focus, k.Sensitivity, k.Stability} {
		if !(0 <= value && value <= 1) {
			return memory.Invalid("%s is %v, and must be from 0 to 1", [...]string{"focus", "sensitivity", "stability"}[i], value)
		}
	}
	return nil
}

// Floor is the score below which a hit is not worth showing. A fifth more Focus doubles it.
func (k Knobs) Floor() float64 {
	return chanceScore * math.Exp2(5*(k.Focus-DefaultKnobs().Focus))
}

// Hits is how many memories a signal retrieves at most.
func (k Knobs) Hits() int { return int(math.Round(between(20.0, 3, k.Focus))) }

// between goes from low at 0 to high at 1, by equal ratios.
func between[T float64 | time.Duration](low, high T, knob float64) T {
	return T(float64(low) * math.Pow(float64(high)/float64(low), knob))
}

// elapsed is the time between two Unix microseconds. A clock that has stepped
// backwards makes it 0.
func elapsed(from, to int64) time.Duration {
	return time.Duration(min(max(to-from, 0), math.MaxInt64/1000)) * time.Microsecond
}
