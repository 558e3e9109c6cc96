package media

import (
	"context"
	"errors"
	"io"
	"math"

	"github.com/cortext/cortext/internal/memory"
)

// SampleRate is the rate of every [SampleReader], in hertz.
const SampleRate = 16000

const (
	minRate     = 1000    // hertz; telephones use 8,000
	maxRate     = 768_000 // hertz; the fastest converters
	maxChannels = 64
	maxHours    = 100 // of a file; a live feed has no end
	// maxLevel is 24 dB over full scale. Floating-point recordings do pass 1,
	// while integers that were never scaled pass this even in a whisper.
	maxLevel = 16
)

var errNoSamples = memory.Invalid("the audio has no samples")

// A SampleReader streams mono samples in -1..1 at [SampleRate]. Read follows
// the rules of [io.Reader]; damage further into a file is reported when Read
// reaches it, in place of [io.EOF].
type SampleReader interface {
	Read(samples []float32) (int, error)
	// Skipped reports, after the end, whether packets that could not be decoded were left out.
	Skipped() bool
	Close() error
}

// Samples starts to decode the file from its beginning. Reading fails once ctx
// is done. The caller closes the reader.
func (f *File) Samples(ctx context.Context) (SampleReader, error) {
	if f.format.audio == nil {
		return nil, memory.Invalid("the file is a %s picture, not audio", f.format.name)
	}
	from, err := decode(ctx, f.format.name, func() (track, error) { return f.format.audio(ctx, f.content(ctx)) })
	if err != nil {
		return nil, err
	}
	return newStream(guard(ctx, f.format.name, from))
}

// guard holds a file's track to its promised length and to the limit, and explains its failures.
func guard(ctx context.Context, name string, from track) track {
	var frames int64
	ended := false
	step := func() ([]float32, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		block, err := from.next()
		frames += int64(len(block) / from.channels)
		switch {
		case max(frames, from.frames) > maxHours*3600*int64(from.rate):
			return nil, memory.Invalid("the audio is longer than %d hours", maxHours)
		case !errors.Is(err, io.EOF):
			return block, err
		case frames < from.frames:
			return nil, errTruncated
		case frames == 0:
			return nil, errNoSamples
		}
		ended = true
		return nil, nil
	}
	guarded := from
	guarded.next = func() ([]float32, error) {
		block, err := decode(ctx, name, step)
		if ended {
			return nil, io.EOF
		}
		return block, err
	}
	return guarded
}

// FromSamples returns a reader of mono samples at [SampleRate], all of which
// it checks first. The reader shares the slice and does not change it.
func FromSamples(samples []float32) (SampleReader, error) {
	if len(samples) == 0 {
		return nil, errNoSamples
	}
	if err := checkLevels(samples, 0); err != nil {
		return nil, err
	}
	return &stream{ready: samples, err: io.EOF}, nil
}

// checkLevels refuses what cannot be sound. The first sample has the given index.
func checkLevels(samples []float32, index int64) error {
	for i, sample := range samples {
		if sample >= -maxLevel && sample <= maxLevel {
			continue
		}
		if v := float64(sample); math.IsNaN(v) || math.IsInf(v, 0) {
			return memory.Invalid("audio sample %d is %v", index+int64(i), sample)
		}
		return memory.Invalid("audio sample %d is %v, want -1..1 (divide 16-bit values by 32768)", index+int64(i), sample)
	}
	return nil
}

// A track is audio at its own rate, as a decoder gives it.
type track struct {
	rate, channels int
	frames         int64 // how many the file promises, or 0
	// next returns some whole frames, interleaved, or else an error. The
	// caller may overwrite them, until it calls again.
	next func() ([]float32, error)
	// stop, if set, releases the decoder.
	stop func()
	// skipped, if set, is [SampleReader.Skipped].
	skipped func() bool
}

func checkLayout(rate, channels int) error {
	switch {
	case rate < minRate || rate > maxRate:
		return memory.Invalid("the sample rate is %d Hz, want %d to %d", rate, minRate, maxRate)
	case channels < 1 || channels > maxChannels:
		return memory.Invalid("the audio has %d channels, want 1 to %d", channels, maxChannels)
	}
	return nil
}

// A stream checks, mixes and resamples a track, a block at a time.
type stream struct {
	track     track
	mixer     mixer
	resampler *resampler
	taken     int64     // samples of the track so far
	ready     []float32 // converted and not yet read
	err       error     // what follows ready
}

func newStream(from track) (SampleReader, error) {
	if err := checkLayout(from.rate, from.channels); err != nil {
		return nil, err
	}
	return &stream{track: from, mixer: mixer{rate: from.rate, channels: from.channels}, resampler: newResampler(from.rate)}, nil
}

func (s *stream) Read(samples []float32) (int, error) {
	for len(s.ready) == 0 && len(samples) > 0 {
		if s.err != nil {
			return 0, s.err
		}
		s.ready, s.err = s.convert()
	}
	n := min(len(samples), len(s.ready))
	for i, sample := range s.ready[:n] {
		samples[i] = clip(sample)
	}
	s.ready = s.ready[n:]
	return n, nil
}

func (s *stream) convert() ([]float32, error) {
	block, err := s.track.next()
	if errors.Is(err, io.EOF) {
		return s.resampler.flush(), io.EOF
	}
	if err == nil {
		err = checkLevels(block, s.taken)
	}
	if err != nil {
		return nil, err
	}
	s.taken += int64(len(block))
	return s.resampler.push(s.mixer.mix(block)), nil
}

func (s *stream) Skipped() bool {
	return errors.Is(s.err, io.EOF) && s.track.skipped != nil && s.track.skipped()
}

func (s *stream) Close() error {
	if s.track.stop != nil {
		s.track.stop()
	}
	return nil
}

func clip(sample float32) float32 {
	switch {
	case sample > 1:
		return 1
	case sample < -1:
		return -1
	}
	return sample
}
