package media

import "math"

// The low-pass filter is a Kaiser-windowed sinc with the figures of ffmpeg's
// default, through which Whisper's own loader passes audio.
const (
	filterReach  = 16   // samples on each side, at the lower of the two rates
	filterCutoff = 0.97 // of the output's Nyquist frequency
	kaiserBeta   = 9    // about 90 dB of rejection
	// maxPhases bounds the table for odd rates. Every usual rate needs fewer,
	// and so is exact.
	maxPhases = 1024
)

// A resampler converts a mono stream to [SampleRate] with a polyphase filter.
// Its output is not delayed, and does not depend on how the input is split.
type resampler struct {
	up, down int       // up outputs are made for every down inputs
	taps     int       // a multiple of 8; 0 if the rates are equal
	phases   int       // rows of filters
	filters  []float32 // a row of taps for each position between two inputs
	held     []float32 // input that outputs to come still need
	offset   int       // of the next output into held, in 1/up of an input
	out      []float32
}

func newResampler(rate int) *resampler {
	if rate == SampleRate {
		return &resampler{}
	}
	common := gcd(rate, SampleRate)
	r := &resampler{up: SampleRate / common, down: rate / common}
	band := min(1, filterCutoff*SampleRate/float64(rate))
	r.taps = 8 * int(math.Ceil(2*filterReach/band/8))
	r.phases = min(r.up, maxPhases)
	r.filters = make([]float32, 0, r.phases*r.taps)
	reach := r.taps / 2
	for phase := range r.phases {
		for tap := range r.taps {
			distance := float64(tap-reach+1) - float64(phase)/float64(r.phases)
			r.filters = append(r.filters, float32(band*sinc(band*distance)*kaiser(distance/float64(reach))))
		}
	}
	r.held = make([]float32, reach-1) // silence before the start centres the first filter
	return r
}

// push returns the output that the samples complete, valid until the next call.
func (r *resampler) push(samples []float32) []float32 {
	if r.taps == 0 {
		return samples
	}
	r.held, r.out = append(r.held, samples...), r.out[:0]
	for ; r.offset/r.up+r.taps <= len(r.held); r.offset += r.down {
		phase := r.offset % r.up * r.phases / r.up
		r.out = append(r.out, dot(r.filters[phase*r.taps:][:r.taps], r.held[r.offset/r.up:]))
	}
	r.held = r.held[:copy(r.held, r.held[r.offset/r.up:])]
	r.offset %= r.up
	return r.out
}

// flush returns the output that was waiting for more input.
func (r *resampler) flush() []float32 {
	return r.push(make([]float32, r.taps/2))
}

// dot keeps four sums, so that each addition need not wait for the last.
func dot(filter, samples []float32) float32 {
	var a, b, c, d float32
	samples = samples[:len(filter)]
	for i := 0; i <= len(filter)-8; i += 8 {
		f, s := (*[8]float32)(filter[i:i+8]), (*[8]float32)(samples[i:i+8])
		a += f[0]*s[0] + f[4]*s[4]
		b += f[1]*s[1] + f[5]*s[5]
		c += f[2]*s[2] + f[6]*s[6]
		d += f[3]*s[3] + f[7]*s[7]
	}
	return a + b + c + d
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

// kaiser is the window over -1..1.
func kaiser(x float64) float64 {
	return besselI0(kaiserBeta*math.Sqrt(1-x*x)) / besselI0(kaiserBeta)
}

func besselI0(x float64) float64 {
	sum := 1.0
	for k, term := 1.0, 1.0; term > 1e-9*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
