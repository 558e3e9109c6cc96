package operations

import (
	"math"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
)

// A Boundary says whether a signal closed a unit.
type Boundary struct {
	// Type is why it did, or "".
	Type string
	// Score is 1 for a rule, and for a change of topic rises through a half as the evidence passes the threshold.
	Score float64
}

// The types of boundary. The first two lie before the signal, which begins the
// next unit. The others lie after it.
const (
	ByPause    = "pause"
	ByDrift    = "drift"
	ByCapacity = "capacity"
	ByCaller   = "explicit_turn"
)

// or returns b if it closed a unit, and otherwise the stronger of the two.
func (b Boundary) or(other Boundary) Boundary {
	if b.Type == "" && other.Score > b.Score {
		return other
	}
	return b
}

func (s *Stream) close() (wasOpen bool) {
	wasOpen, s.Unit, s.Length = s.Unit != 0, 0, 0
	return wasOpen
}

const (
	// A source that sends faster than this is taken to send at this pace, so that a hiccup is no pause.
	fastestCadence = 0.25 // seconds
	// usualCadence stands in until a source has shown its own.
	usualCadence = 30.0
)

// wait closes the unit if the source has been silent for many times its usual
// gap, or for so long that this is another occasion whatever its pace.
func (s *Stream) wait(now int64, k Knobs) (b Boundary) {
	gap, first := elapsed(s.Last, now), s.Last == 0
	if s.Last = now; first || gap == 0 {
		return b
	}
	longest := between(2*time.Minute, 10*time.Minute, k.Stability)
	seconds := max(min(gap, longest).Seconds(), fastestCadence)
	cadence := s.Cadence
	if cadence == 0 {
		cadence, s.Cadence = usualCadence, seconds
	}
	s.Cadence *= math.Pow(seconds/s.Cadence, between(0.4, 0.15, k.Stability))
	if gap > longest || seconds > cadence*between(15.0, 5, k.Sensitivity) {
		if s.Recent = nil; s.close() {
			b = Boundary{ByPause, 1}
		}
	}
	return b
}

const (
	// topicSignals is how many of the last memories stand for the topic.
	topicSignals = 4
	// shortestUnit is how many memories it takes to have a topic to leave.
	shortestUnit = 3
	// A greeting counts as this many standard deviations of novelty.
	greetingWeight = 2.5
)

// turn closes the unit if an utterance leaves its topic: if it is further from
// the last few than this source's utterances usually are. The longer the unit,
// the less that takes.
func (s *Stream) turn(u *utterance, coherence float32, k Knobs) (b Boundary) {
	evidence := s.Novelty.observe(float64(1-coherence), between(0.1, 0.03, k.Stability))
	if s.Length >= shortestUnit {
		evidence += greetingWeight*float64(bit(prose.Greets(u.Text))) + math.Log(float64(s.Length)/k.unitLength())
		b.Score = 1 / (1 + math.Exp(2*(s.threshold()-evidence)))
	}
	if b.Score > 0.5 {
		b.Type = ByDrift
		s.close()
	}
	if !u.Close {
		s.pace(s.Length == 0, k)
	}
	return b
}

// end closes the unit if the caller says so or it is full.
func (s *Stream) end(explicit bool, k Knobs) Boundary {
	switch {
	case explicit:
		s.close()
		return Boundary{ByCaller, 1}
	case float64(s.Length) >= 3*k.unitLength():
		s.close()
		return Boundary{ByCapacity, 1}
	}
	return Boundary{}
}

// coherence is the cosine between a vector and the topic of some memories, or 0 if there are none.
func coherence(v memory.Vector, recent []Heard) float32 {
	topic := make([]float32, len(v.Code))
	for _, h := range recent[max(len(recent)-topicSignals, 0):] {
		h.Vector.AddTo(topic)
	}
	return memory.Quantize(topic).Cosine(v)
}

// A spread is a running mean and variance.
type spread struct {
	Mean     float64 `json:"mean"`
	Variance float64 `json:"variance"`
}

// observe adds x, and returns by how many standard deviations it exceeded the mean.
func (s *spread) observe(x, rate float64) float64 {
	const usual, least = 0.15, 0.08 // deviations of a cosine: the first guess, and the least that is believed
	if *s == (spread{}) {
		*s = spread{x, usual * usual}
	}
	gap := x - s.Mean
	z := gap / max(math.Sqrt(s.Variance), least)
	s.Mean, s.Variance = s.Mean+rate*gap, s.Variance+rate*(gap*gap-s.Variance)
	return z
}
