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
	// No camera's response is linear, and clipping shifts colours. So a cell may be
	// off by these too, times the share by which the exposure has drifted.
	lumaSlack, chromaSlack = 40, 90
	// Cameras and JPEG both keep colour more coarsely than brightness.
	chromaWeight = 0.7
	// When the camera trembles, this share of a cell's pixels may cross an edge.
	tremor = 2.0 / cellPixels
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
			off := unexplained(old, after[row][column], gain)
			worst, sum = max(worst, off-tremor*old.contrast), sum+off
		}
	}
	return worst > min(max(noiseRatio*sum/(gridRows*gridColumns), leastChange), mostNoise)
}

// unexplained returns how far a cell has moved beyond what exposure does.
func unexplained(before, after cell, gain float32) float32 {
	// A clipped or self-lit cell follows the exposure only in part, so anything
	// between the old value and the exposed one is explained.
	beyond := func(value, old, exposed float32) float32 {
		return max(value-max(old, exposed), min(old, exposed)-value)
	}
	drift := max(gain-1, 1-gain)
	luma := beyond(after.luma, before.luma, (before.luma+blackLevel)*gain-blackLevel) - lumaSlack*drift
	chroma := max(beyond(after.blue, before.blue, before.blue*gain), beyond(after.red, before.red, before.red*gain)) - chromaSlack*drift
	return max(luma, chromaWeight*chroma, 0)
}

// gains returns the change of exposure in each row. Medians keep an object out of it.
func gains(before, after *grid) (gains [gridRows]float32) {
	for row := range gains {
		var ratios [gridColumns]float32
		for column := range ratios {
			ratios[column] = (after[row][column].luma + blackLevel) / (before[row][column].luma + blackLevel)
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
