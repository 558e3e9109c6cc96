// Package detect tells whether a feed holds anything new, at a tiny fraction of
// the cost of asking a model. [Scene] watches pictures, [Silent] judges a clip of
// sound, and [Endpointer] cuts a stream of sound into utterances.
//
// Sound is mono at 16 kHz, with full scale at 1. Nothing here reads a clock.
package detect

import (
	"math"
	"time"
)

const (
	sampleRate = 16000

	// A frame is the step in which sound is measured.
	frameTime    = 20 * time.Millisecond
	frameSamples = int(sampleRate * frameTime / time.Second)

	// A level is the mean power of this many frames: short enough for a syllable.
	levelFrames = 3
	// The noise floor is the least mean power of a block of this many frames,
	// in which noise varies little and speech still has gaps.
	blockFrames = 5
	// leastFloor is -90 dB, about the last bit of 16-bit sound.
	leastFloor = 1e-9

	// A level this many times the floor (7 dB) is one that steady noise does not reach.
	onsetRatio = 5
)

// Sound is measured in bands, so that a loud hum or hiss does not hide a voice.
// These are their centres, in Hz.
var bandCentres = [...]float64{350, 800, 1800, 4000}

// powers holds a mean square for each band.
type powers [len(bandCentres)]float64

// exceeds reports whether any band is more than ratio times its floor.
func (p powers) exceeds(floor powers, ratio float64) bool {
	for b := range p {
		if p[b] > ratio*max(floor[b], leastFloor) {
			return true
		}
	}
	return false
}

func (p powers) total() (sum float64) {
	for _, power := range p {
		sum += power
	}
	return sum
}

// least returns the lowest power of each band.
func least(blocks []powers) powers {
	floor := blocks[0]
	for _, block := range blocks[1:] {
		for b := range floor {
			floor[b] = min(floor[b], block[b])
		}
	}
	return floor
}

// A bandPass is a second-order filter, an octave and a bit wide.
type bandPass struct{ gain, a1, a2 float64 }

var bandPasses = func() (filters [len(bandCentres)]bandPass) {
	const quality = 1.2
	for b, centre := range bandCentres {
		sin, cos := math.Sincos(2 * math.Pi * centre / sampleRate)
		alpha := sin / (2 * quality)
		filters[b] = bandPass{gain: alpha / (1 + alpha), a1: -2 * cos / (1 + alpha), a2: (1 - alpha) / (1 + alpha)}
	}
	return filters
}()

// A meter measures one frame after another.
type meter struct {
	frames int
	x1, x2 float64                   // the last two samples
	y1, y2 [len(bandCentres)]float64 // and what each filter made of them
	recent [blockFrames]powers       // a ring
}

// measure takes the next frame and returns the level there.
func (m *meter) measure(frame []float32) powers {
	if m.frames == 0 { // an offset from zero is not a step
		m.x1 = audible(frame[0])
		m.x2 = m.x1
	}
	var sum powers
	for _, sample := range frame {
		// The constant keeps silence from decaying into denormal numbers, which are slow.
		x := audible(sample)
		slope := x - m.x2 + 1e-20
		m.x1, m.x2 = x, m.x1
		for b := range bandPasses {
			f := &bandPasses[b]
			y := f.gain*slope - f.a1*m.y1[b] - f.a2*m.y2[b]
			m.y1[b], m.y2[b] = y, m.y1[b]
			sum[b] += y * y
		}
	}
	m.recent[m.frames%blockFrames] = sum
	m.frames++
	return m.mean(levelFrames)
}

// block returns the mean power of the block that the last frame ended, if it ended one.
func (m *meter) block() (powers, bool) {
	if m.frames%blockFrames != 0 {
		return powers{}, false
	}
	return m.mean(blockFrames), true
}

func (m *meter) mean(frames int) (mean powers) {
	for i := max(m.frames-frames, 0); i < m.frames; i++ {
		for b, sum := range m.recent[i%blockFrames] {
			mean[b] += sum / float64(frames*frameSamples)
		}
	}
	return mean
}

// audible returns a sample, or 0 for a NaN or infinity, which a filter would never forget.
func audible(sample float32) float64 {
	if sample-sample != 0 { // true just of those
		return 0
	}
	return float64(sample)
}
