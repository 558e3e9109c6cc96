package operations

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/memory"
)

// A talker feeds a loop with signals that wander over topics, each of which brings up some memory.
type talker struct {
	*rand.Rand
	loop   Loop
	knobs  Knobs
	now    time.Time
	topic  []float32
	stored map[int64]Heard
	// topicLength is the mean number of signals on a topic.
	topicLength int
}

func newTalker(k Knobs) *talker {
	return &talker{Rand: rand.New(rand.NewPCG(1, 2)), knobs: k, now: time.Unix(1e9, 0), stored: map[int64]Heard{}, topicLength: 6}
}

func (t *talker) near(centre []float32) []float32 {
	v := make([]float32, 64)
	copy(v, centre)
	for i := range v {
		v[i] += float32(t.NormFloat64())
	}
	return v
}

func (t *talker) say(source int64) Decision {
	if t.topic == nil || t.IntN(t.topicLength) == 0 {
		t.topic = t.near(nil)
	}
	id := int64(len(t.stored) + 1)
	heard := Heard{&memory.Memory{ID: id, Text: fmt.Sprint("signal ", id), Time: t.now}, memory.Quantize(t.near(t.topic))}
	var recent []Heard
	for _, id := range t.loop.Recent(source) {
		recent = append(recent, t.stored[id])
	}
	d := t.loop.Step(Signal{Heard: heard, Source: source}, recent, []Hit{{ID: -id, Score: 1, Tells: true, clarity: t.Float64()}}, t.knobs)
	heard.Unit, t.stored[id] = d.Unit, heard
	t.loop.Hold(heard.Memory)
	return d
}

// talk returns the interrupts an hour and the signals a unit, over so many hours.
func (t *talker) talk(hours float64, gap time.Duration) (interrupts, length float64) {
	var signals, units float64
	for end := t.now.Add(time.Duration(hours * float64(time.Hour))); t.now.Before(end); signals++ {
		t.now = t.now.Add(time.Duration(float64(gap) * (0.5 + t.Float64())))
		d := t.say(1)
		interrupts, units = interrupts+float64(bit(d.Interrupt)), units+float64(bit(d.Boundary.Type != ""))
	}
	return interrupts / hours, signals / units
}

func TestTheLoopSettlesAgain(t *testing.T) {
	k := DefaultKnobs()
	talker, wantRate := newTalker(k), time.Hour.Seconds()/k.interruptEvery().Seconds()
	for _, phase := range []struct {
		name        string
		quiet, gap  time.Duration
		topicLength int
	}{
		{"at first", 0, 30 * time.Second, 6},
		{"in a tenfold burst", 0, 3 * time.Second, 6},
		{"after it", 0, 30 * time.Second, 6},
		{"after a quiet week", 7 * 24 * time.Hour, 30 * time.Second, 6},
		{"when the topic seldom changes", 0, 30 * time.Second, 60},
	} {
		talker.now, talker.topicLength = talker.now.Add(phase.quiet), phase.topicLength
		talker.talk(2, phase.gap)
		rate, length := talker.talk(8, phase.gap)
		if math.Abs(rate/wantRate-1) > 0.2 || math.Abs(length/k.unitLength()-1) > 0.2 {
			t.Errorf("%s: %.1f interrupts an hour and %.1f signals a unit, want %.1f and %.1f", phase.name, rate, length, wantRate, k.unitLength())
		}
	}
}

func TestKnobsMoveWhereTheLoopSettles(t *testing.T) {
	rate, length := newTalker(Knobs{Sensitivity: 0.5, Stability: 0.5}).talk(20, 30*time.Second)
	if r, l := newTalker(Knobs{Sensitivity: 0.9, Stability: 0.5}).talk(20, 30*time.Second); r <= rate || l >= length {
		t.Errorf("more sensitivity gave %.1f interrupts an hour and units of %.1f, from %.1f and %.1f", r, l, rate, length)
	}
	if _, l := newTalker(Knobs{Sensitivity: 0.5, Stability: 1}).talk(20, 30*time.Second); l <= length {
		t.Errorf("more stability gave units of %.1f, from %.1f", l, length)
	}
	use, month := memory.Use{Strength: 1}, (30 * 24 * time.Hour).Microseconds()
	if low, high := (Knobs{Stability: 0.2}).Strength(use, month), (Knobs{Stability: 0.8}).Strength(use, month); !(low < high && high < 1) {
		t.Errorf("after a month, strengths are %g and, with more stability, %g", low, high)
	}
}

func TestAUnitThatNothingElseEndsFills(t *testing.T) {
	talker := newTalker(DefaultKnobs())
	var l Loop
	heard := Heard{&memory.Memory{Time: talker.now}, memory.Quantize(talker.near(nil))}
	for n := 1; ; n++ {
		heard.Text = fmt.Sprint("signal ", n)
		if d := l.Step(Signal{Heard: heard}, nil, nil, talker.knobs); d.Boundary.Type != "" || n > 100 {
			if d.Boundary.Type != ByCapacity || float64(n) < talker.knobs.unitLength() {
				t.Errorf("signal %d: %+v", n, d.Boundary)
			}
			return
		}
	}
}

// Whatever the knobs, the sources and the clock do, the state stays small and finite, and nothing is dropped.
func TestTheStateStaysSmall(t *testing.T) {
	for _, knob := range []float64{0, 0.5, 1} {
		talker := newTalker(Knobs{knob, 1 - knob, knob})
		for range 3000 {
			talker.now = talker.now.Add(time.Duration((talker.Float64() - 0.4) * math.Pow(10, 16*talker.Float64())))
			d := talker.say(int64(talker.IntN(3) * talker.IntN(100)))
			if d.Dropped != "" || talker.loop.Effective(talker.knobs).Validate() != nil || !(0 <= d.Boundary.Score && d.Boundary.Score <= 1) {
				t.Fatalf("decision %+v in the state %+v", d, talker.loop)
			}
		}
		if state, err := json.Marshal(talker.loop); err != nil || len(state) > 6000 {
			t.Errorf("a state of %d bytes: %v", len(state), err)
		}
	}
}
