// Package memory holds the values that every layer of Cortext shares: a
// [Memory], the [Scope] it lives in, the [Filter] that selects it, the [Edge]
// that corrects it, and the [Pool] of evidence that a search hands to ranking.
package memory

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Assistant is the speaker of everything that an agent writes.
const Assistant = "assistant"

// A Memory is one stored statement, picture or recording. Apart from SupersededBy
// it never changes, unless it is stored while its Media are pending.
type Memory struct {
	// ID is local to one store and is never reused.
	ID int64 `json:"id"`
	// UID names the memory in every store that it is copied to. It is a count of writes, then random bits.
	UID   string `json:"uid"`
	Key   string `json:"key,omitempty"`
	Scope string `json:"scope"`
	// Time is when it was said, to the microsecond, with its UTC offset.
	Time     time.Time `json:"time"`
	Source   string    `json:"source,omitempty"`
	Speaker  string    `json:"speaker,omitempty"`
	Session  string    `json:"session,omitempty"`
	Kind     string    `json:"kind,omitempty"`
	Tags     []string  `json:"tags,omitempty"`
	Meta     Meta      `json:"meta,omitempty"`
	Modality string    `json:"modality"`
	// Text is, for a picture or a recording, any caption followed by any transcript.
	Text  string      `json:"text"`
	Media *Attachment `json:"media,omitempty"`
	// Overheard says that a microphone or a camera picked it up, and nobody vouches for it.
	Overheard bool `json:"overheard,omitempty"`
	// Unit is equal, within a scope, for the signals of one episode of a
	// stream. It is 0 for a memory that came by no stream.
	Unit int64 `json:"unit,omitempty"`
	// Natural says that nobody asked for it to be kept: the write gate let it in.
	Natural bool `json:"natural,omitempty"`
	// SupersededBy is the ID of the memory that corrects this one (the
	// earliest, if several do), or 0 while this one is current.
	SupersededBy int64 `json:"superseded_by,omitempty"`
}

// ByAssistant reports whether an agent wrote m.
func (m *Memory) ByAssistant() bool { return strings.EqualFold(m.Speaker, Assistant) }

// Chronological orders memories by when they were said, then by when they were
// written. Every edge runs forwards in this order, so edges form no cycle.
func Chronological(a, b Memory) int {
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.UID, b.UID), cmp.Compare(a.ID, b.ID))
}

// A Stub is a memory reduced to the time for which it was current, in Unix
// microseconds. Until is the greatest int64 for one that still is.
type Stub struct{ ID, Time, Until int64 }

// An Origin says who decided that one memory supersedes another.
type Origin string

// The origins of an edge.
const (
	ByKey    Origin = "key"    // both memories have the same key
	ByCaller Origin = "caller" // the writer named what it replaces
	ByJudge  Origin = "judge"  // the revision judge read both
)

// An Edge says that New supersedes Old.
type Edge struct {
	Old        int64   `json:"old"`
	New        int64   `json:"new"`
	Origin     Origin  `json:"origin"`
	Confidence float64 `json:"confidence"`
	// Undone marks an edge that was unlinked. It has no effect, except that it
	// keeps the same edge from being made again.
	Undone bool `json:"undone,omitempty"`
}

// Errors that callers branch on. Package cortext documents them.
var (
	ErrInvalid    = errors.New("invalid input")
	ErrNotFound   = errors.New("not found")
	ErrOtherModel = errors.New("the store was made with another model")
	ErrNotErased  = errors.New("deleted, not yet erased")
	ErrDamaged    = errors.New("the store is damaged")

	ErrUnavailable = errors.New("the database cannot be reached")
)

// Invalid returns an error that matches [ErrInvalid] and reads as the message alone.
func Invalid(format string, args ...any) error {
	return invalid(fmt.Sprintf(format, args...))
}

type invalid string

func (e invalid) Error() string        { return string(e) }
func (e invalid) Is(target error) bool { return target == ErrInvalid }
