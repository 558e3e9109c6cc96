package cortext

import (
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// A Memory is one stored statement, picture or recording.
//
//	ID           int64       // local to one store, and never reused
//	UID          string      // the same in every store that it is copied to
//	Text         string      // for media, any caption and then any transcript
//	Modality     string      // Text, Image or Audio
//	Media        *Attachment // nil for plain text
//	SupersededBy int64       // the memory that corrects it, or 0 while it is current
//	Unit         int64       // equal for the signals of one episode of a stream
//	Natural      bool        // the stream's gate let it in, and nobody asked for that
//
// Its Key, Scope, Time, Source, Speaker, Session, Kind, Tags, Meta and Overheard
// are those of its [Note], with the scope as a string.
type Memory = memory.Memory

// An Attachment describes the picture or recording that a memory was made from.
//
//	SHA256   string  // of the original, in hexadecimal
//	Name     string  // of the file that it came from
//	MIME     string  // empty, as is Bytes, unless the original was kept
//	Bytes    int64
//	Seconds  float64 // the length of a recording
//	Language string  // the code of what is spoken in it
//	Cues     []Span  // the sentences of its transcript
//	Pending  bool    // no model has seen it yet
//	Captured bool    // its transcript, once there is one, is to be redacted
type Attachment = memory.Attachment

// A Span runs from the byte Start to End of a memory's text and, if that
// was spoken, From one second To another of its recording.
type Span = memory.Span

// Meta is a caller's own JSON object, as a map[string]any. Numbers come back as [encoding/json.Number].
type Meta = memory.Meta

// A Scope is a path such as "work/acme", made by [ScopeOf] or [ScopeFrom]. A read sees
// its scope and those below it, and "/" is all of them. The zero Scope is
// "personal", except where a method says that it covers the whole store.
type Scope = memory.Scope

// A Filter selects the memories that meet all of its conditions. An empty field is none.
//
//	Scope        Scope     // with those below it
//	Inherit      bool      // and also those above, but not their other branches
//	Since, Until time.Time // inclusive, and exclusive
//	Tags         []string  // all must be there
//	Meta         Meta      // all values must be equal
//	Path         string    // the meta value "path" is this file, or lies in this folder
//
//	Kind, Source, Speaker, Session, Modality string
type Filter = memory.Filter

// An Edge says that one memory supersedes another.
//
//	Old, New   int64
//	Origin     // "key", "caller" or "judge"
//	Confidence float64
//	Undone     bool // by Unlink
type Edge = memory.Edge

// A Link joins the memory From to the later memory To, without either outdating the
// other. Its Kind is "sequence", "anchor", "reinforcement" or "consolidation".
type Link = memory.Link

// Knobs set the temperament of [Engine.Process]. Each is a float64 from 0 to 1.
//
//	Focus       // narrows what is retrieved
//	Sensitivity // raises how readily a unit closes and a memory interrupts
//	Stability   // slows change and decay
type Knobs = operations.Knobs

// DefaultKnobs returns a Focus of 0.7, a Sensitivity of 0.5 and a Stability of 0.8.
func DefaultKnobs() Knobs { return operations.DefaultKnobs() }

// ScopeOf returns the scope with the given path. An empty path, an empty
// segment, a trailing slash and ".." are refused where the scope is used, so
// that ScopeOf("users/" + id) reads nobody's memories when id is empty.
func ScopeOf(path string) Scope { return memory.ScopeOf(path) }

// ScopeFrom returns the scope with the given segments, each percent-encoded as
// far as it needs: ScopeFrom("users", "a/b") is "users/a%2Fb". Different segments
// never give the same scope, so one may come from anybody. An empty one is
// refused where the scope is used.
func ScopeFrom(segments ...string) Scope { return memory.ScopeFrom(segments...) }

// InMemory is the path of a store that belongs to one engine, leaves no file, and is
// gone once that is closed. Its calls take turns at the store, which those on a file do not.
const InMemory = store.InMemory

// The labels that have a meaning to the engine.
const (
	// Assistant is the speaker to give everything that an agent writes. What it
	// says never supersedes what a person said.
	Assistant = memory.Assistant
	// SourceMCP is the source of what agents write through MCP, which they may also erase.
	SourceMCP = "mcp"
	// KindPassage is the kind of the memories that [Engine.Index] makes, and of no note.
	KindPassage = memory.KindPassage
)
