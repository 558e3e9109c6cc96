package mel

import (
	"math"
	"slices"
	"testing"
)

// chirp is a second in which a tone rises through all the bands, over a click every 7 ms.
func chirp() []float32 {
	samples := make([]float32, Rate)
	for i := range samples {
		t := float64(i) / Rate
		samples[i] = float32(0.5 * math.Sin(2*math.Pi*4000*t*t))
		if i%112 == 5 {
			samples[i] += 0.25
		}
	}
	return samples
}

// The values come from tools/reference/whisper_states.py.
func TestFramesMatchWhispersOwn(t *testing.T) {
	samples := chirp()
	frames := make([]float32, Frames(len(samples))*Bands)
	Fill(frames, samples, 0)
	for _, c := range []struct {
		frame int
		want  [5]float64 // in the bands 0, 14, 27, 62 and 79
	}{
		{0, [5]float64{-0.444, -2.419, -2.516, -3.327, -2.338}},
		{7, [5]float64{-2.944, 1.657, -2.977, -2.674, -2.686}},
		{50, [5]float64{-2.875, -2.341, -2.929, 1.305, -2.680}},
		{100, [5]float64{-3.296, -3.279, -3.288, -3.293, -0.600}},
	} {
		for i, band := range []int{0, 14, 27, 62, 79} {
			if got := frames[c.frame*Bands+band]; !(math.Abs(float64(got)-c.want[i]) < 2e-3) {
				t.Errorf("frame %d, band %d is %.3f, want %.3f", c.frame, band, got, c.want[i])
			}
		}
	}
}

func TestFramesEndInSilence(t *testing.T) {
	for _, length := range []int{0, 1, 119, 120, 121, 199, 200, 1000} {
		samples, count := slices.Repeat([]float32{1}, length), Frames(length)
		frames := make([]float32, 2*Bands)
		Fill(frames, samples, count-1)
		if last, after := slices.Max(frames[:Bands]), slices.Max(frames[Bands:]); after != -20 || length == 1000 && last == after {
			t.Errorf("%d samples: frame %d peaks at %g, and the next at %g", length, count-1, last, after)
		}
	}
}
