package operations

import (
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
)

// Bounds on a loop's state, which is read and written for every signal.
const (
	// WorkingSlots is the size of working memory.
	WorkingSlots = 21
	// recentSignals is how far back a stream looks for a topic, a subject or a repetition.
	recentSignals = 8
	// maxStreams is how many sources are followed at once. One more closes the
	// unit of the source that has been silent for longest.
	maxStreams = 16
	// A text of more bytes than this is a document: it is stored, but not held in mind.
	longestHeld = 16 << 10
)

// A Loop is the state of one scope's control loop. It holds only IDs and
// figures, never text or vectors. Times are Unix microseconds. The zero Loop
// has heard nothing.
type Loop struct {
	Last int64 `json:"last"` // the time of the last signal
	// Unit is the highest so far. A unit is numbered by the time of its first
	// signal, if that is higher.
	Unit      int64    `json:"unit"`
	Streams   []Stream `json:"streams"` // the last heard last
	Working   []int64  `json:"working"` // the oldest first
	Coherence float64  `json:"coherence"`

	Asking    asking  `json:"asking,omitzero"`
	Raised    []event `json:"raised"`           // the last few interrupts
	Offered   event   `json:"offered,omitzero"` // an interrupt that the next signal may take up
	Restraint float64 `json:"restraint"`        // see homeostasis.go
}

// An event is a memory at a time.
type event struct {
	ID   int64 `json:"id"`
	Time int64 `json:"time"`
}

// A Stream is what a loop knows of one source.
type Stream struct {
	Source int64   `json:"source"`
	Last   int64   `json:"last"`
	Unit   int64   `json:"unit"`           // the open one, or 0
	Length int     `json:"length"`         // of the open unit, in memories
	Recent []int64 `json:"recent"`         // since the last pause, the oldest first
	Shown  int64   `json:"shown,omitzero"` // its last picture or sound that was overheard and has no words

	Cadence  float64 `json:"cadence"` // the usual seconds between signals, or 0 if unknown
	Novelty  spread  `json:"novelty"`
	Patience float64 `json:"patience"` // see homeostasis.go
}

// A Signal is an input to the loop, encoded.
type Signal struct {
	Heard
	// Source and Voice stand for the names of its source and its speaker.
	Source, Voice int64
	// Keep lets it past the gate, and Close ends its unit.
	Keep, Close bool
}

// Heard is a memory with its vector.
type Heard struct {
	*memory.Memory
	Vector memory.Vector
}

// A Decision is what the loop makes of a signal.
type Decision struct {
	// Dropped is why it is not to be stored, or "".
	Dropped string
	// Unit is the one that it joins, and Anchor any memory that it follows up.
	Unit, Anchor int64
	Boundary     Boundary
	// Hits are those that the effective focus lets through, and Interrupt says
	// that the first of them is to be raised.
	Hits      []Hit
	Interrupt bool
	// TakenUp is the ID of the last interrupt, if this signal makes use of it.
	TakenUp int64
}

// Recent returns the IDs of the memories that [Loop.Step] needs for a source.
func (l *Loop) Recent(source int64) []int64 {
	if i := l.find(source); i >= 0 {
		return l.Streams[i].Recent
	}
	return nil
}

// Step advances the loop by a signal. Recent are the memories that [Loop.Recent]
// named, and hits what the signal retrieved. Unless the signal is dropped, the
// caller stores it and then calls [Loop.Hold].
func (l *Loop) Step(in Signal, recent []Heard, hits []Hit, k Knobs) (d Decision) {
	u := read(in)
	if u.substance == prose.Silence && !in.Keep && in.Exhibit() == "" { // it must not hide a pause, so no time passes for it
		if i := l.find(in.Source); i >= 0 {
			l.Streams[i].end(in.Close, k)
		}
		return Decision{Dropped: DroppedSilence, Boundary: new(Stream).end(in.Close, k)}
	}
	l.age(u.time, k)
	s := l.stream(in.Source)
	if d.Boundary = s.wait(u.time, k); d.Boundary.Type != "" || len(s.Recent) == 0 {
		recent = nil
	}

	if in.Text == "" { // a picture or a sound neither answers a question nor changes the topic
		offered := l.Offered
		d.Unit = l.join(s, u.time)
		if d.Hits, d.Interrupt = l.interrupt(u, hits, k); !d.Interrupt {
			l.Offered = offered
		}
		d.Boundary = d.Boundary.or(s.end(in.Close, k))
		return d
	}
	question := l.Asking.answeredBy(u)
	if d.Dropped = gate(u, question != 0, s.within(recent)); d.Dropped == "" {
		d.Anchor = l.anchor(u, question, recent)
		cosine := coherence(in.Vector, recent)
		if len(recent) > 0 && d.Anchor == 0 { // a follow-up cannot leave the topic
			d.Boundary = d.Boundary.or(s.turn(u, cosine, k))
		}
		d.Unit, l.Coherence = l.join(s, u.time), float64(cosine)
	}
	if u.substance == prose.Content {
		d.TakenUp = l.takenUp(u, hits)
		d.Hits, d.Interrupt = l.interrupt(u, hits, k)
	}
	l.Asking.note(u, d.Dropped == "")
	d.Boundary = d.Boundary.or(s.end(in.Close, k))
	return d
}

// Glance is Step for a signal that is not to be stored. The caller must not keep the loop.
func (l *Loop) Glance(in Signal, hits []Hit, k Knobs) Decision {
	u, d := read(in), Decision{Boundary: Boundary{ByCaller, 1}}
	l.age(u.time, k)
	d.Hits, d.Interrupt = l.interrupt(u, hits, k)
	return d
}

// Hold puts the signal of the last step, now stored as m, in working memory.
func (l *Loop) Hold(m *memory.Memory) {
	if len(m.Text) > longestHeld {
		return
	}
	s := &l.Streams[len(l.Streams)-1]
	if m.Text == "" && m.Overheard { // a camera takes one slot, or it would soon have them all
		l.Working = slices.DeleteFunc(l.Working, func(id int64) bool { return id == s.Shown })
		s.Shown = m.ID
	}
	if l.Working = push(l.Working, m.ID, WorkingSlots); m.Text == "" {
		return
	}
	s.Recent = push(s.Recent, m.ID, recentSignals)
	if l.Asking.Time != 0 && l.Asking.ID == 0 {
		l.Asking.ID = m.ID
	}
}

// Flush closes every open unit.
func (l *Loop) Flush() {
	for i := range l.Streams {
		l.Streams[i].close()
	}
}

// Reset forgets all but which numbers units have had.
func (l *Loop) Reset() { *l = Loop{Unit: l.Unit} }

// age lets the time up to now pass. A long quiet empties working memory.
func (l *Loop) age(now int64, k Knobs) {
	quiet := elapsed(l.Last, now)
	if l.Last = now; quiet > between(time.Hour, 24*time.Hour, k.Stability) {
		l.Working, l.Coherence = nil, 0
	}
	l.relax(quiet, k)
	if elapsed(l.Asking.Time, now) > replyWithin {
		l.Asking = asking{}
	}
	l.Raised = slices.DeleteFunc(l.Raised, func(r event) bool { return elapsed(r.Time, now) > raisedFor })
}

func (l *Loop) find(source int64) int {
	return slices.IndexFunc(l.Streams, func(s Stream) bool { return s.Source == source })
}

// stream returns that of a source, having made it the last heard.
func (l *Loop) stream(source int64) *Stream {
	s := Stream{Source: source}
	if i := l.find(source); i >= 0 {
		s = l.Streams[i]
		l.Streams = slices.Delete(l.Streams, i, i+1)
	}
	l.Streams = append(l.Streams[max(len(l.Streams)+1-maxStreams, 0):], s)
	return &l.Streams[len(l.Streams)-1]
}

// join adds a memory to a stream's open unit, or to a new one, and returns the unit.
func (l *Loop) join(s *Stream, now int64) int64 {
	if s.Unit == 0 {
		l.Unit = max(l.Unit+1, now)
		s.Unit = l.Unit
	}
	s.Length++
	return s.Unit
}

// within returns those of the recent memories that are in the open unit.
func (s *Stream) within(recent []Heard) []Heard {
	return slices.DeleteFunc(slices.Clone(recent), func(h Heard) bool { return s.Unit == 0 || h.Unit != s.Unit })
}

// push makes x the last of at most limit items.
func push[T comparable](list []T, x T, limit int) []T {
	list = append(slices.DeleteFunc(list, func(y T) bool { return y == x }), x)
	return list[max(len(list)-limit, 0):]
}

// An utterance is a signal, read.
type utterance struct {
	Signal
	prose.Traits
	time      int64
	substance prose.Substance
	asked     string // the part that asks, if any
}

func (u *utterance) asks() bool { return u.asked != "" }

func read(in Signal) *utterance {
	u := &utterance{Signal: in, time: in.Time.UnixMicro(), substance: prose.SubstanceOf(in.Text)}
	if len(in.Text) <= longestHeld && u.substance == prose.Content {
		u.Traits, u.asked = prose.TraitsOf(in.Text), prose.Questions(in.Text)
	}
	return u
}
