package media

import "math"

const (
	// phaseMemory is how many seconds of a stereo pair decide its polarity.
	phaseMemory = 0.5
	// opposed is the correlation below which a pair counts as miswired: its
	// plain mean would have lost 10 dB.
	opposed = -0.8
)

// A mixer averages channels. A stereo pair in opposite phase, as a balanced
// microphone in a stereo socket gives, would cancel out, so it is subtracted.
type mixer struct {
	rate, channels int
	cross, energy  float64 // fading sums of 2·left·right and left²+right²
	inverted       bool
}

// mix overwrites the start of the interleaved frames with their mix, and returns it.
func (m *mixer) mix(frames []float32) []float32 {
	mono := frames[:len(frames)/m.channels]
	switch m.channels {
	case 1:
	case 2:
		sign := m.polarity(frames)
		for i := range mono {
			mono[i] = (frames[2*i] + sign*frames[2*i+1]) / 2
		}
	default:
		for i := range mono {
			var sum float32
			for _, sample := range frames[i*m.channels:][:m.channels] {
				sum += sample
			}
			mono[i] = sum / float32(m.channels)
		}
	}
	return mono
}

// polarity returns the sign for the right channel. Between its two thresholds
// it keeps the last, as each change is a click.
func (m *mixer) polarity(frames []float32) float32 {
	var cross, energy float32
	for i := 1; i < len(frames); i += 2 {
		left, right := frames[i-1], frames[i]
		cross += 2 * left * right
		energy += left*left + right*right
	}
	fade := math.Exp(-float64(len(frames)/2) / (phaseMemory * float64(m.rate)))
	m.cross, m.energy = fade*m.cross+float64(cross), fade*m.energy+float64(energy)
	if m.inverted = m.cross < opposed*m.energy || m.inverted && m.cross < 0; m.inverted {
		return -1
	}
	return 1
}
