package detect

import "slices"

// faintPower is -45 dB: more than a microphone's hiss or a quiet room.
const faintPower = 3e-5

// Silent reports whether samples hold nothing but silence or faint, steady noise.
// Speech rises and falls, so it is not silent however quiet it is.
func Silent(samples []float32) bool {
	var (
		m      meter
		peak   powers
		blocks []powers
	)
	for frame := range slices.Chunk(samples, frameSamples) {
		level := m.measure(frame)
		if level.total() > faintPower {
			return false
		}
		for b := range peak {
			peak[b] = max(peak[b], level[b])
		}
		if block, ok := m.block(); ok && len(frame) == frameSamples {
			blocks = append(blocks, block)
		}
	}
	return len(blocks) == 0 || !peak.exceeds(least(blocks), onsetRatio)
}
