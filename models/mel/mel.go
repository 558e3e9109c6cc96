// Package mel computes the log-mel spectrogram that Whisper reads.
package mel

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/dsp/fourier"
)

// The form of the input and the result.
const (
	Rate  = 16000 // samples a second
	Hop   = 160   // samples from one frame to the next
	Bands = 80    // values in a frame
)

// leastPower is added to each band, so that silence has a logarithm. It lies far below any recording's noise.
const leastPower = 1e-20

// span is the number of samples that a frame covers.
const span = 400

// A filter weighs a run of the Fourier transform's bins.
type filter struct {
	first   int
	weights []float64
}

// An analyser is the tables and working memory of one goroutine.
type analyser struct {
	fft          *fourier.FFT
	filters      [Bands]filter
	taper, frame [span]float64
	bins         [span/2 + 1]complex128
}

var analysers = sync.Pool{New: func() any {
	a := &analyser{fft: fourier.NewFFT(span)}
	for i := range a.taper {
		a.taper[i] = 0.5 - 0.5*math.Cos(2*math.Pi*float64(i)/span)
	}
	for band := range a.filters {
		low, peak, high := edge(band), edge(band+1), edge(band+2)
		f := filter{first: int(low*span/Rate) + 1}
		for hz := float64(f.first) * Rate / span; hz < high; hz += Rate / span {
			// A triangle of unit area.
			f.weights = append(f.weights, min((hz-low)/(peak-low), (high-hz)/(high-peak))*2/(high-low))
		}
		a.filters[band] = f
	}
	return a
}}

// edge returns the frequency in hertz at which filter i starts. Edges lie evenly on Slaney's mel scale, which is linear
// up to a knee and logarithmic above it.
func edge(i int) float64 {
	const kneeHz, kneeMels = 1000, 15
	growth := math.Log(6.4) / 27 // for each mel above the knee
	mels := (kneeMels + math.Log(Rate/2/kneeHz)/growth) * float64(i) / (Bands + 1)
	if mels < kneeMels {
		return mels * kneeHz / kneeMels
	}
	return kneeHz * math.Exp((mels-kneeMels)*growth)
}

// Frames returns the number of frames that so many samples reach.
func Frames(samples int) int { return (samples + span/2 + Hop - 1) / Hop }

// Fill writes frames from the given one on into out: for each band, the common logarithm of its power. Frame i is
// centred on sample i*Hop. The samples are mirrored at their start and followed by silence.
func Fill(out, samples []float32, frame int) {
	a := analysers.Get().(*analyser)
	defer analysers.Put(a)
	for ; len(out) > 0; out, frame = out[Bands:], frame+1 {
		for i, taper := range a.taper {
			a.frame[i] = 0
			if at := frame*Hop - span/2 + i; max(at, -at) < len(samples) {
				a.frame[i] = taper * float64(samples[max(at, -at)])
			}
		}
		a.fft.Coefficients(a.bins[:], a.frame[:])
		for band, f := range a.filters {
			power := leastPower
			for i, weight := range f.weights {
				bin := a.bins[f.first+i]
				power += weight * (real(bin)*real(bin) + imag(bin)*imag(bin))
			}
			out[band] = float32(math.Log(power) * math.Log10E)
		}
	}
}
