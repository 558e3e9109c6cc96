// Package transcript turns a speech model's drafts into words that can be believed.
//
// Whisper reads at most 30 seconds, writes sentences for plain noise, repeats itself and skips what it finds hard.
// [Windows] cuts a recording at pauses, and a [Scribe] decides which stretches of each the model hears, which phrases
// stand, and what is heard again. Nothing here runs a network.
package transcript

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"
)

// A Draft is what the model makes of some samples.
type Draft struct {
	NoSpeech  float64 // the probability that nobody speaks
	Language  string
	Certainty float64 // the probability of that language
	Phrases   []Phrase
}

// A Phrase is the text between two times that the model gave.
type Phrase struct {
	From, To   int // samples
	Text       string
	Likelihood float64 // the geometric mean of the probabilities of its tokens
}

// A Segment is about a sentence, with its place in the recording. Its text is trimmed and valid UTF-8.
type Segment struct {
	From, To time.Duration
	Text     string
}

const (
	// MostNoSpeech is the NoSpeech from which no phrase stands, so that none need be written.
	MostNoSpeech = 0.6
	// leastBelief is what a phrase needs to stand. Clear speech gets 0.5 or more, and words for noise 0.15 or less.
	leastBelief = 0.18
	// doubtfulNoSpeech is more than the NoSpeech of a human's sentence. A single word or a synthetic voice may exceed it.
	doubtfulNoSpeech = 0.2
	// doubtfulCertainty is too low for several seconds of one language, and suggests that there are two.
	doubtfulCertainty = 0.6
	// leastPace is half the bytes a second of ordinary speech, in any script.
	leastPace = 7
	// leastGap is the length in blocks of a sound between phrases that is heard again. The model's times are too rough
	// for a shorter one to mean that it skipped something.
	leastGap = 2 * blocksPerSecond
	// leastHalf is the least length in blocks of the halves that a doubtful stretch is cut into.
	leastHalf = 3 * blocksPerSecond
	// mostRetries bounds how often a stretch is narrowed down.
	mostRetries = 3
)

// believes joins three signs of invented words, none of which is enough alone. The language counts for less, since real
// speech may lie between two close ones. A cry that recurs, as a dog's does, is easily written as one word over and over.
func (d Draft) believes(p Phrase) bool {
	belief := (1 - d.NoSpeech) * math.Sqrt(d.Certainty) * p.Likelihood
	return p.Text != "" && belief >= leastBelief && (d.NoSpeech < doubtfulNoSpeech || !isChant(p.Text))
}

// A Model drafts at most 30 seconds. It favours the expected language, unless that is empty.
type Model func(samples []float32, expected string) (Draft, error)

// A Scribe transcribes one recording, a window at a time. The zero value is ready to use.
type Scribe struct {
	model    Model
	window   []float32
	levels   levels
	offset   int64 // samples before the window
	segments []Segment
	spoken   map[string]int // blocks in each language
}

// Add takes the next of the recording's [Windows].
func (s *Scribe) Add(window []float32, model Model) error {
	s.offset += int64(len(s.window))
	s.model, s.window, s.levels = model, window, measure(window)
	return s.hearEach(mostRetries, span{0, len(s.levels)})
}

// Segments returns what has been said so far, in order.
func (s *Scribe) Segments() []Segment { return s.segments }

// Duration returns the length of the windows so far.
func (s *Scribe) Duration() time.Duration { return s.timeOf(len(s.window)) }

// Language returns the language that has been spoken longest, or "" if nobody has spoken.
func (s *Scribe) Language() string {
	if len(s.spoken) == 0 {
		return ""
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(s.spoken)), func(a, b string) int { return cmp.Compare(s.spoken[a], s.spoken[b]) })
}

func (s *Scribe) timeOf(sample int) time.Duration {
	return time.Duration(s.offset+int64(min(sample, len(s.window)))) * (time.Second / rate)
}

// hear transcribes a stretch of the window. What the draft leaves unexplained is heard again by itself, where it has to
// pass for speech without help from its surroundings.
func (s *Scribe) hear(stretch span, retries int) error {
	d, err := s.model(s.window[stretch.from*blockSamples:min(stretch.to*blockSamples, len(s.window))], s.Language())
	if err != nil || d.NoSpeech >= MostNoSpeech {
		return err
	}
	divisible := retries > 0 && stretch.length() >= 2*leastHalf
	done, promising := stretch.from, d.NoSpeech < doubtfulNoSpeech
	for _, p := range d.Phrases {
		place := s.levels.trim(span{stretch.from + p.From/blockSamples, stretch.from + blocks(p.To)})
		p.Text = spoken(p.Text)
		if place.length() <= 0 || !d.believes(p) {
			continue
		}
		if promising = true; divisible && s.needsCloserLook(d, p.Text, place, stretch, retries) {
			continue
		}
		if err := s.hearGap(span{done, place.from}, stretch, retries-1); err != nil {
			return err
		}
		s.write(place, p.Text, d.Language)
		done = place.to
	}
	switch {
	case done > stretch.from: // what is left is shorter, and gets the same chances
		return s.hearGap(span{done, stretch.to}, stretch, retries)
	case promising && divisible:
		reach := min(stretch.length()/4, stretch.length()/2-leastHalf)
		middle := s.levels.quietest(stretch.from+stretch.length()/2, reach)
		return s.hearEach(retries-1, span{stretch.from, middle}, span{middle, stretch.to})
	}
	return nil
}

// needsCloserLook reports whether a believable phrase of a long stretch should rather be found again in a shorter one.
func (s *Scribe) needsCloserLook(d Draft, text string, place, stretch span, retries int) bool {
	sparse := func(over span) bool {
		sound := s.levels.sound(over)
		return sound >= 2*leastHalf && len(text)*blocksPerSecond < leastPace*sound
	}
	return sparse(place) || // its times take in something else, perhaps speech that the model skipped
		d.NoSpeech >= doubtfulNoSpeech && sparse(stretch) ||
		d.Certainty < doubtfulCertainty && retries == mostRetries
}

// hearGap hears the part of a stretch between two phrases, if it is long enough to hold a third.
func (s *Scribe) hearGap(gap, stretch span, retries int) error {
	if retries < 0 || s.levels.sound(gap) < leastGap {
		return nil
	}
	const reach = blocksPerSecond / 2 // to find the pause that the model's time stands for
	if gap.from > stretch.from {
		gap.from = max(s.levels.quietest(gap.from, reach), stretch.from+1)
	}
	if gap.to < stretch.to {
		gap.to = min(s.levels.quietest(gap.to, reach), stretch.to)
	}
	return s.hearEach(retries, gap)
}

func (s *Scribe) hearEach(retries int, spans ...span) error {
	for _, part := range spans {
		for _, stretch := range s.levels.stretches(part) {
			if err := s.hear(stretch, retries); err != nil {
				return err
			}
		}
	}
	return nil
}

// write adds a phrase that stands.
func (s *Scribe) write(place span, text, language string) {
	if s.spoken == nil {
		s.spoken = make(map[string]int)
	}
	s.spoken[language] += place.length()
	s.segments = extend(s.segments, Segment{s.timeOf(place.from * blockSamples), s.timeOf(place.to * blockSamples), text})
}
