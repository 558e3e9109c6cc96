package memory

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ScopeFrom returns the scope with the given segments, each escaped. Stores keep
// the result, so what is escaped must never change.
func ScopeFrom(segments ...string) Scope {
	escaped := make([]string, len(segments))
	for i, segment := range segments {
		escaped[i] = escape(segment)
	}
	if path := strings.Join(escaped, "/"); path != Root {
		return ScopeOf(path)
	}
	return ScopeOf("") // two empty segments
}

// escape percent-encodes what a path gives a meaning to or refuses. A "<" could begin a private part.
func escape(segment string) string {
	dots := segment == "." || segment == ".."
	var b strings.Builder
	for segment != "" {
		r, size := utf8.DecodeRuneInString(segment)
		if dots || strings.ContainsRune("%/<", r) || unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError {
			for _, c := range []byte(segment[:size]) {
				fmt.Fprintf(&b, "%%%02X", c)
			}
		} else {
			b.WriteRune(r)
		}
		segment = segment[size:]
	}
	return b.String()
}

// UnmarshalJSON implements [json.Unmarshaler]. It takes a path, or a list of strings
// and whole numbers for [ScopeFrom]. It refuses null, which is what a missing user ID becomes.
func (s *Scope) UnmarshalJSON(value []byte) error {
	if string(value) == "null" {
		return Invalid(`field "scope" is empty: give it a value or leave it out`)
	}
	var list []json.RawMessage
	if json.Unmarshal(value, &list) != nil {
		var path string
		if err := json.Unmarshal(value, &path); err != nil {
			return err
		}
		return s.UnmarshalText([]byte(path))
	}
	segments := make([]string, len(list))
	for i, item := range list {
		if strings.Trim(string(item), "-0123456789") == "" {
			segments[i] = string(item)
		} else if json.Unmarshal(item, &segments[i]) != nil {
			return Invalid("a segment of a scope must be a string or a whole number")
		}
	}
	*s = ScopeFrom(segments...)
	return s.Validate()
}
