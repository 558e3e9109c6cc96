package transcript

import (
	"slices"

	"github.com/cortext/cortext/models/mel"
)

// Loudness is measured, and audio is cut, in blocks.
const (
	rate            = mel.Rate
	blocksPerSecond = 20
	blockSamples    = rate / blocksPerSecond
)

const (
	// A run of lullBlocks whose power stays within lullRatio holds no speech, which rises and falls with each syllable
	// however quiet it is. Silence, hiss and hum are such lulls.
	lullBlocks = blocksPerSecond * 3 / 4
	lullRatio  = 2
	// leastPower is added to every level, so that the last bit of a 16-bit recording is a lull too.
	leastPower = 1e-9
	// breakBlocks of lull end a stretch. The model tends to fill a longer one with words.
	breakBlocks = 2 * blocksPerSecond
	// marginBlocks of lull stay on each side of a stretch, for a soft start or end.
	marginBlocks = blocksPerSecond / 5
)

// blocks returns the number of blocks that so many samples reach.
func blocks(samples int) int { return (samples + blockSamples - 1) / blockSamples }

// A span is a range of blocks.
type span struct{ from, to int }

func (s span) length() int { return s.to - s.from }

// levels describes each block of a window.
type levels []level

type level struct {
	power float64
	lull  bool
}

func measure(samples []float32) levels {
	// Two filters favour the band of speech, between rumble and hiss.
	const highPass, lowPass = 0.9, 0.4
	var l levels
	var powers []float64
	var last, high, low float64
	for block := range slices.Chunk(samples, blockSamples) {
		power := 0.0
		for _, sample := range block {
			high, last = highPass*high+float64(sample)-last+1e-20, float64(sample) // never subnormal, which is slow
			low += (1 - lowPass) * (high - low)
			power += low * low
		}
		powers = append(powers, power/float64(len(block))+leastPower)
		l = append(l, level{power: powers[len(l)]})
	}
	length := max(min(lullBlocks, len(l)), 1)
	for from := 0; from+length <= len(l); from++ {
		if run := powers[from : from+length]; slices.Max(run) < lullRatio*slices.Min(run) {
			for i := range run {
				l[from+i].lull = true
			}
		}
	}
	return l
}

// trim removes the lulls at the ends of a span.
func (l levels) trim(s span) span {
	for s.to = min(s.to, len(l)); s.from < s.to && l[s.from].lull; {
		s.from++
	}
	for s.from < s.to && l[s.to-1].lull {
		s.to--
	}
	return s
}

// sound returns the number of blocks in a span that are not lulls.
func (l levels) sound(s span) (count int) {
	for i := s.from; i < s.to; i++ {
		if !l[i].lull {
			count++
		}
	}
	return count
}

// stretches returns the parts of a span that may hold speech.
func (l levels) stretches(within span) []span {
	var stretches []span
	last := 0 // the block after the latest sound
	for i := within.from; i < within.to; i++ {
		if l[i].lull {
			continue
		}
		if len(stretches) == 0 || i-last >= breakBlocks {
			stretches = append(stretches, span{from: max(i-marginBlocks, within.from)})
		}
		last = i + 1
		stretches[len(stretches)-1].to = min(last+marginBlocks, within.to)
	}
	return stretches
}

// quietest returns the best place to cut within reach of a block: the one with the least power around it. That is
// taken over longer than the silence within a word.
func (l levels) quietest(near, reach int) int {
	const around = blocksPerSecond / 7
	best, least := near, -1.0
	for at := max(near-reach, around); at <= min(near+reach, len(l)-around); at++ {
		power := 0.0
		for _, block := range l[at-around : at+around] {
			power += block.power
		}
		if least < 0 || power < least {
			best, least = at, power
		}
	}
	return best
}
