package models

import (
	"context"
	"math"
	"slices"
)

// A sound's vector is the mean and deviation of the encoder's middle layer, in units of how sounds usually differ.
// Taken raw, all such vectors point the same way.

const (
	// silentPower is the mean square below which samples are digital silence: a third of a 16-bit step, squared.
	silentPower = 1e-10
	// soundRecipe goes into the fingerprint. Change it with anything that changes a sound's vector.
	soundRecipe = "sound 1"
	// pieceStates is how much of a sound the encoder takes at once: 5 s.
	pieceStates  = 250
	pieceSamples = pieceStates * stateSamples
	// calibrationSounds is the number of synthetic pieces that show what is usual.
	calibrationSounds = 96
	// calibrationDoubt is a variance that is assumed in every direction, besides what so few sounds show.
	calibrationDoubt = 5
)

// A soundScale is what is usual among sounds. It is measured when the encoder is packed.
type soundScale struct {
	baseline     []float32 // the mean state at each position in a piece
	mean, spread []float32 // of each feature
	factor       []float32 // the rows of L, where L times its transpose is the features' correlation plus the doubt
}

func carveSoundScale(c *carver) soundScale {
	return soundScale{c.rows(pieceStates), c.rows(2), c.rows(2), carve[float32](c, 4*int(c.Width)*int(c.Width))}
}

// moments sums the states of a sound, and their squares.
type moments struct {
	count         float64
	sums, squares []float64
}

// add takes in a row, less a baseline.
func (m *moments) add(row, baseline []float32) {
	if m.count++; m.sums == nil {
		m.sums, m.squares = make([]float64, len(row)), make([]float64, len(row))
	}
	for j, value := range row {
		d := float64(value - baseline[j])
		m.sums[j] += d
		m.squares[j] += d * d
	}
}

// features returns the means and then the deviations.
func (m *moments) features() []float32 {
	features := make([]float32, 2*len(m.sums))
	for j, sum := range m.sums {
		mean := sum / m.count
		features[j], features[len(m.sums)+j] = float32(mean), float32(math.Sqrt(max(m.squares[j]/m.count-mean*mean, 0)))
	}
	return features
}

// middle leaves the middle layer's states for a piece in e.states.
func (n *speechEncoder) middle(ctx context.Context, e *encoding, piece []float32) error {
	return n.forward(ctx, e, piece, pieceStates, n.blocks[:len(n.blocks)/2])
}

// measure adds the states of some samples to m. It leaves out digital silence, which is padding and no sound.
func (n *speechEncoder) measure(ctx context.Context, e *encoding, samples []float32, m *moments) error {
	width := int(n.Width)
	for piece := range slices.Chunk(samples, pieceSamples) {
		encoded := false
		for i := 0; i*stateSamples < len(piece); i++ {
			if meanSquare(piece[i*stateSamples:min((i+1)*stateSamples, len(piece))]) < silentPower {
				continue
			}
			if !encoded {
				if err := n.middle(ctx, e, piece); err != nil {
					return err
				}
				encoded = true
			}
			m.add(e.states[i*width:][:width], n.usual.baseline[i*width:])
		}
	}
	return nil
}

func meanSquare(samples []float32) (power float64) {
	for _, s := range samples {
		power += float64(s) * float64(s)
	}
	return power / float64(len(samples))
}

// vector returns the unit vector of a measured sound. All silence has the same one, which is like no other.
func (s soundScale) vector(m *moments) ([]float32, error) {
	if m.count == 0 {
		return append(make([]float32, len(s.mean)-1), 1), nil
	}
	features := m.features()
	s.standardise(features)
	s.whiten(features)
	return direction(features, len(features))
}

func (s soundScale) standardise(features []float32) {
	for j := range features {
		features[j] = (features[j] - s.mean[j]) / s.spread[j]
	}
}

// whiten divides x by as many rows of the factor as x is long. Features that rise and fall together then count once.
func (s soundScale) whiten(x []float32) {
	for i := range x {
		row := s.factor[i*len(s.mean):][:i+1]
		x[i] = (x[i] - innerProduct(row[:i], x)) / row[i]
	}
}

func innerProduct(a, b []float32) (sum float32) {
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}

// calibrate fills n.usual, which is zero, by running the filled network on synthetic sounds.
func (n *speechEncoder) calibrate() error {
	width, s := int(n.Width), n.usual
	pieces := make([][]float32, calibrationSounds)
	threads, _ := usableThreads(0)
	err := inParallel(context.Background(), threads, len(pieces), func(i int, _ *workspace) error {
		e := encoding{sequence: sequence{threads: 1}}
		err := n.middle(context.Background(), &e, syntheticSound(uint64(i)))
		pieces[i] = e.states
		return err
	})
	if err != nil {
		return err
	}
	for _, states := range pieces {
		for j, value := range states {
			s.baseline[j] += value / calibrationSounds
		}
	}

	var across moments
	sounds := make([][]float32, len(pieces))
	for k, states := range pieces {
		var m moments
		for at := 0; at < len(states); at += width {
			m.add(states[at:at+width], s.baseline[at:])
		}
		sounds[k] = m.features()
		across.add(sounds[k], s.mean)
	}
	usual := across.features()
	copy(s.mean, usual)
	copy(s.spread, usual[len(s.mean):])
	for _, features := range sounds {
		s.standardise(features)
	}

	// Cholesky's method: a row of the factor is the matrix's row, divided by the rows before.
	for i := range s.mean {
		row := s.factor[i*len(s.mean):][:i+1]
		for _, features := range sounds {
			for j := range row {
				row[j] += features[i] * features[j] / calibrationSounds
			}
		}
		s.whiten(row[:i])
		row[i] = float32(math.Sqrt(float64(row[i] + calibrationDoubt - innerProduct(row[:i], row))))
	}
	return nil
}
