package detect

import (
	"slices"
	"time"
)

const (
	// floorBlocks is how far back the noise floor looks, 1.5 s. Speech has a gap
	// in that time, and a fan that starts is the floor after it.
	floorBlocks = 15
	// sustainRatio (4 dB over the floor) keeps an utterance going through soft sounds.
	sustainRatio = 2.5

	// leadFrames and trailFrames surround an utterance, for its soft start and end.
	leadFrames  = int(400 * time.Millisecond / frameTime)
	trailFrames = int(200 * time.Millisecond / frameTime)
	// pauseFrames of quiet end it. Most pauses inside a sentence are shorter. A long
	// sentence has longer ones, so the wait grows by a thirtieth of its length.
	pauseFrames     = int(500 * time.Millisecond / frameTime)
	longPauseFrames = int(720 * time.Millisecond / frameTime)
	patience        = 30
	// voicedFrames must stand out from the floor, or it is a click and no word.
	voicedFrames = int(120 * time.Millisecond / frameTime)

	// longestFrames fit the speech model's window of 30 s. An utterance of that
	// length is cut at the quietest moment of its last cutFrames.
	longestFrames = int(28 * time.Second / frameTime)
	cutFrames     = int(10 * time.Second / frameTime)
)

// An Utterance is a stretch of speech, or of another sound that stands out.
type Utterance struct {
	// Offset is the place of its first sample in the stream.
	Offset time.Duration
	// Samples belong to the receiver.
	Samples []float32
}

// Duration is how long it lasts.
func (u Utterance) Duration() time.Duration { return duration(int64(len(u.Samples))) }

func duration(samples int64) time.Duration {
	return time.Duration(samples) * (time.Second / sampleRate)
}

// An Endpointer cuts a stream into utterances, and discards the silence and
// steady noise between them. It holds at most 28 s. The zero value is ready.
type Endpointer struct {
	meter  meter
	blocks []powers // the last floorBlocks
	floor  powers

	offset  int64     // of samples[0] in the stream
	samples []float32 // the open utterance, or else what may lead the next
	levels  []powers  // of each whole frame in samples
	open    bool
	quiet   int // frames since the open utterance last sounded
}

// Add takes the next samples and returns the utterances that ended in them.
// How the stream is divided into calls makes no difference.
func (e *Endpointer) Add(samples []float32) (ended []Utterance) {
	for len(samples) > 0 {
		start := len(e.levels) * frameSamples
		n := min(start+frameSamples-len(e.samples), len(samples))
		e.samples, samples = append(e.samples, samples[:n]...), samples[n:]
		if len(e.samples) == start+frameSamples {
			ended = append(ended, e.step(e.samples[start:])...)
		}
	}
	return ended
}

// Flush returns the open utterance, if there is one. The stream may go on afterwards.
func (e *Endpointer) Flush() []Utterance {
	if !e.open {
		return nil
	}
	e.open = false
	if e.quiet <= trailFrames {
		return e.take(len(e.samples))
	}
	return e.take((len(e.levels) - e.quiet + trailFrames) * frameSamples)
}

// Held returns the open utterance so far, or else what may lead the next. It is good until the next call.
func (e *Endpointer) Held() []float32 { return e.samples }

func (e *Endpointer) step(frame []float32) []Utterance {
	level := e.meter.measure(frame)
	e.levels = append(e.levels, level)
	if block, ok := e.meter.block(); ok {
		if len(e.blocks) == floorBlocks {
			e.blocks = slices.Delete(e.blocks, 0, 1)
		}
		e.blocks = append(e.blocks, block)
		e.floor = least(e.blocks)
	}

	switch {
	case !e.open:
		e.open, e.quiet = len(e.blocks) > 0 && level.exceeds(e.floor, onsetRatio), 0
		e.discard(max(len(e.levels)-leadFrames, 0) * frameSamples)
	case level.exceeds(e.floor, sustainRatio):
		e.quiet = 0
	default:
		e.quiet++
	}
	switch {
	case e.quiet >= min(pauseFrames+(len(e.levels)-e.quiet)/patience, longPauseFrames):
		return e.Flush()
	case len(e.levels) >= longestFrames:
		return e.take(e.quietest() * frameSamples)
	}
	return nil
}

// quietest returns the frame in the middle of the best pause at which to cut.
// It leaves the sound that came last to the next utterance.
func (e *Endpointer) quietest() (frame int) {
	const reach = 4 // frames on either side, so that the closure of a consonant is no pause
	var lowest float64
	for i := longestFrames - cutFrames; i < longestFrames-longPauseFrames; i++ {
		var sum float64
		for _, level := range e.levels[i-reach : i+reach] {
			sum += level.total()
		}
		if frame == 0 || sum <= lowest {
			frame, lowest = i, sum
		}
	}
	return frame
}

// take removes the first n samples, and returns them if they stand out from the
// floor as it is now. A fan that has started stood out only from the old one.
func (e *Endpointer) take(n int) (taken []Utterance) {
	voiced := 0
	for _, level := range e.levels[:n/frameSamples] {
		if level.exceeds(e.floor, onsetRatio) {
			voiced++
		}
	}
	if voiced >= voicedFrames {
		taken = []Utterance{{Offset: duration(e.offset), Samples: slices.Clone(e.samples[:n])}}
	}
	e.discard(n)
	return taken
}

// discard removes the first n samples, which are whole frames or all there are.
func (e *Endpointer) discard(n int) {
	e.offset += int64(n)
	e.samples = slices.Delete(e.samples, 0, n)
	e.levels = slices.Delete(e.levels, 0, n/frameSamples)
}
