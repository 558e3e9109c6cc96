package cortext

import (
	"errors"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

type (
	// A Memory is one stored statement: its ID, UID, Key, Scope, Time, Source,
	// Speaker, Session, Kind, Tags, Meta, Modality and Text; its Media, if it is a
	// picture or a recording; the Unit of a stream that it came in, whether its
	// retention was Natural, and whether it was only Overheard; and
	// SupersededBy, the ID of the memory that corrects it or 0 while it is current.
	Memory = memory.Memory

	// An Attachment describes a memory's picture or recording: the SHA256, file Name,
	// MIME type and Bytes of its original; a recording's Seconds, Language and timed
	// Cues; and whether it is Pending, which means that no model has seen it yet.
	Attachment = memory.Attachment

	// A Span runs from the byte Start to End of a memory's text and, if that
	// was spoken, From one second To another of its recording.
	Span = memory.Span

	// Meta is a caller's own JSON object. Numbers come back as [encoding/json.Number].
	Meta = memory.Meta

	// A Scope is a path such as "work/acme", made by [ScopeOf]. A read sees
	// its scope and those below it, and "/" is all of them. The zero Scope is
	// "personal", except where a method says that it covers the whole store.
	Scope = memory.Scope

	// A Filter selects the memories that meet all of its conditions: Scope
	// (with Inherit, also the scopes above), Kind, Source, Speaker, Session,
	// Modality, all Tags, Since (inclusive), Until (exclusive), Path (a prefix
	// of the meta value "path", in whole segments) and all Meta values.
	Filter = memory.Filter

	// An Edge says that the memory New supersedes the memory Old, with what
	// Confidence, and by which Origin: "key", "caller" or "judge".
	Edge = memory.Edge

	// A Link joins the memory From to the later memory To. Its Kind is
	// "sequence", "anchor", "reinforcement" or "consolidation".
	Link = memory.Link

	// Knobs are Focus, Sensitivity and Stability, each from 0 to 1. Focus
	// narrows what is retrieved, Sensitivity raises how readily a unit closes
	// and a memory interrupts, and Stability slows change and decay.
	Knobs = operations.Knobs
)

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

// Assistant is the speaker to give everything that an agent writes. What it
// says never supersedes what a person said.
const Assistant = memory.Assistant

// SourceMCP is the source of what agents write through MCP, which they may also erase.
const SourceMCP = "mcp"

// Errors to test for with [errors.Is].
var (
	// ErrInvalid means that the input was refused and nothing was changed.
	ErrInvalid = memory.ErrInvalid
	// ErrOutranked is the [ErrInvalid] of an assistant's note that would supersede a person's.
	ErrOutranked = memory.Invalid("an assistant cannot supersede")
	// ErrNotFound means that no such memory or edge is in the given scope.
	ErrNotFound = memory.ErrNotFound
	// ErrOtherModel means that the store's vectors come from another model.
	// [Engine.Reindex] converts them.
	ErrOtherModel = memory.ErrOtherModel
	// ErrNotErased means that forgotten memories are gone from every result,
	// but a reader kept their bytes in the file. The next write erases them.
	ErrNotErased = memory.ErrNotErased
	// ErrDamaged means that the file does not hold what was written to it.
	// [Engine.Check] says more, and [Engine.Repair] rebuilds what is derived.
	ErrDamaged = memory.ErrDamaged
	// ErrUnavailable means that a database server cannot be reached, or went away
	// during the call. A write is then there whole or not at all, and can be tried again.
	ErrUnavailable = memory.ErrUnavailable
	// ErrNoModel means that the picture or speech model could not be had.
	ErrNoModel = errors.New("a model is missing")
	// ErrClosed means that the engine was used after [Engine.Close].
	ErrClosed = errors.New("the engine is closed")
)
