package detect

import (
	"image"
	"slices"
)

const (
	// A cell has changed if it is off by noiseRatio times the mean of all cells,
	// held between these two, out of 255. The upper one keeps a wholly new scene
	// from passing for noise.
	leastChange, mostNoise = 12, 32
	noiseRatio             = 7

	// Exposure may drift by this factor. More is a light going on or off.
	mostDrift = 1.5
	// A flickering lamp draws bands, so a row may drift by this factor more.
	mostFlicker = 1.1
	// blackLevel is added to both sides of a ratio, to steady it in the dark.
	blackLevel = 16
)

// A Scene remembers the last picture that was a change. The zero value is ready,
// and a copy is independent of the original.
type Scene struct {
	size image.Point
	last grid
}

// Changed reports whether a picture is the first, or differs from the last one
// that it reported by more than noise, flicker and exposure. An object of a
// twentieth of the width and height is such a difference, as is another size.
// An empty picture is no change.
func (s *Scene) Changed(picture image.Image) bool {
	if picture.Bounds().Empty() {
		return false
	}
	var now grid
	now.sample(picture)
	size := picture.Bounds().Size()
	if size == s.size && !differ(&s.last, &now) {
		return false
	}
	s.size, s.last = size, now
	return true
}

func differ(before, after *grid) bool {
	var worst, sum float32
	for row, gain := range gains(before, after) {
		for column, old := range before[row] {
			// A clipped or self-lit cell follows the exposure only in part, so anything
			// between the old value and the exposed one is explained.
			exposed := cell{(old[0]+blackLevel)*gain - blackLevel, old[1] * gain, old[2] * gain}
			var off float32
			for c, value := range after[row][column] {
				off = max(off, value-max(old[c], exposed[c]), min(old[c], exposed[c])-value)
			}
			worst, sum = max(worst, off), sum+off
		}
	}
	return worst > min(max(noiseRatio*sum/(gridRows*gridColumns), leastChange), mostNoise)
}

// gains returns the change of exposure in each row. Medians keep an object out of it.
func gains(before, after *grid) (gains [gridRows]float32) {
	for row := range gains {
		var ratios [gridColumns]float32
		for column := range ratios {
			ratios[column] = (after[row][column][0] + blackLevel) / (before[row][column][0] + blackLevel)
		}
		gains[row] = median(ratios[:])
	}
	sorted := gains
	drift := within(median(sorted[:]), 1, mostDrift)
	for row, gain := range gains {
		gains[row] = within(gain, drift, mostFlicker)
	}
	return gains
}

// median reorders values.
func median(values []float32) float32 {
	slices.Sort(values)
	return values[len(values)/2]
}

// within limits x to a factor either way from centre.
func within(x, centre, factor float32) float32 { return min(max(x, centre/factor), centre*factor) }
