package models

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cortext/cortext/models/mel"
)

// syntheticSound returns a piece that mixes a source with two fainter ones. The same seed gives the same sound.
func syntheticSound(seed uint64) []float32 {
	rng := rand.New(rand.NewPCG(seed, 0))
	sound, volume := make([]float32, pieceSamples), logUniform(rng, 0.05, 0.5)
	for _, share := range []float64{1, logUniform(rng, 0.01, 1), logUniform(rng, 0.01, 1)} {
		source := syntheticSource(rng)
		gain := volume * share / max(slices.Max(source), -slices.Min(source))
		for i, sample := range source {
			sound[i] += float32(gain * sample)
		}
	}
	return sound
}

// syntheticSource returns noise or a wavering buzz, in pulses that die away, through one resonance. Between them, such
// sources roughly cover hisses, hums, knocks, rattles and calls.
func syntheticSource(rng *rand.Rand) []float64 {
	const radians = 2 * math.Pi / mel.Rate // a sample, at 1 Hz
	var (
		pitch, octaves, waver = logUniform(rng, 80, 3000), rng.Float64() / 2, logUniform(rng, 0.3, 8) // Hz, depth, Hz
		pulse, decay          = logUniform(rng, 0.05, 2) * mel.Rate, logUniform(rng, 0.3, 30)         // samples, nepers
		resonance, radius     = logUniform(rng, 100, 6000), 1 - logUniform(rng, 0.02, 0.7)            // Hz, of the poles
		buzz, noise           = 0.0, 1.0
	)
	if rng.IntN(2) == 0 {
		buzz, noise = 1, logUniform(rng, 0.003, 0.3)
	}
	source, feedback := make([]float64, pieceSamples), 2*radius*math.Cos(resonance*radians)
	var cycles, last, before float64
	for i := range source {
		cycles += pitch * math.Exp2(octaves*math.Sin(waver*radians*float64(i))) / mel.Rate
		_, phase := math.Modf(cycles)
		_, age := math.Modf(float64(i) / pulse)
		drive := (buzz*(2*phase-1) + noise*rng.NormFloat64()) * math.Exp(-decay*age)
		source[i] = drive + feedback*last - radius*radius*before
		last, before = source[i], last
	}
	return source
}

func logUniform(rng *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, rng.Float64())
}
