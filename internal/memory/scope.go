package memory

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Personal is the default scope.
	Personal = "personal"
	// Root is the scope above all others. It can be read but holds no memory itself.
	Root = "/"

	// MaxScopeBytes bounds the length of a scope.
	MaxScopeBytes = 1024
	maxScopeDepth = 32
)

// A Scope is a path such as "work/acme". The zero Scope means "not given" and
// takes a default, whereas ScopeOf("") is refused wherever it is used: a user
// id that turns out to be empty must not land in somebody else's memories.
type Scope struct {
	path  string
	given bool
}

// ScopeOf returns the scope with the given path.
func ScopeOf(path string) Scope { return Scope{path, true} }

// IsZero reports whether no scope was given.
func (s Scope) IsZero() bool { return !s.given }

// Or returns s, or fallback if no scope was given.
func (s Scope) Or(fallback Scope) Scope {
	if s.given {
		return s
	}
	return fallback
}

// String returns the path, which is [Personal] for the zero Scope.
func (s Scope) String() string { return s.Or(ScopeOf(Personal)).path }

// Covers reports whether other is s or lies below it.
func (s Scope) Covers(other Scope) bool {
	rest, ok := strings.CutPrefix(other.String(), s.String())
	return s.String() == Root || ok && (rest == "" || rest[0] == '/')
}

// MarshalText implements [encoding.TextMarshaler].
func (s Scope) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Scope) UnmarshalText(text []byte) error {
	*s = ScopeOf(string(text))
	return s.Validate()
}

// Validate refuses a malformed path. It never tidies one.
func (s Scope) Validate() error {
	path := s.String()
	switch {
	case path == Root:
		return nil
	case path == "":
		return Invalid("the scope is empty")
	case len(path) > MaxScopeBytes || strings.Count(path, "/") >= maxScopeDepth:
		return Invalid("the scope is longer than %d bytes or %d segments", MaxScopeBytes, maxScopeDepth)
	case !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl):
		return Invalid("scope %q has a control character or invalid UTF-8", path)
	}
	for segment := range strings.SplitSeq(path, "/") {
		switch strings.TrimSpace(segment) {
		case "":
			return Invalid("scope %q has an empty segment", path)
		case ".", "..":
			return Invalid("scope %q has the segment %q", path, segment)
		}
	}
	return nil
}

// Lineage yields "a", "a/b" and "a/b/c" for "a/b/c".
func Lineage(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(path) {
			if path[i] == '/' && !yield(path[:i]) {
				return
			}
		}
		yield(path)
	}
}
