// Package secrets keeps credentials out of what is captured automatically.
// [Redact] removes them from a text, and [Exclusions] name the files that are
// not to be read at all.
//
// Every finder looks a bounded distance from a keyword, or else skips what it
// has read, so the time grows in step with the text.
package secrets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/strs"
)

// Mark stands in for a secret.
const Mark = "[REDACTED]"

// Redact returns text with [Mark] for each key, token and password in it.
// Redacting the result changes nothing more.
func Redact(text string) string { return redact(text, false) }

// RedactLines is [Redact] that leaves every line with its number.
func RedactLines(text string) string { return redact(text, true) }

func redact(text string, keepLines bool) string {
	// A mark can change how its neighbours read, so look again. Ordinary text is read once.
	const passes = 4
	for range passes {
		s := scan{text: text, lower: strs.LowerASCII(text)}
		s.privateKeys()
		s.tokens()
		s.urls()
		s.named()
		s.idioms()
		if len(s.found) == 0 {
			break
		}
		text = s.redacted(keepLines)
	}
	return text
}

// RedactValue is [Redact] for a value that has a name, as in a JSON object.
func RedactValue(name, value string) string {
	if kindOf(name).holdsQuoted(name, value) {
		return Mark
	}
	return Redact(value)
}

// A scan collects the secrets of one text.
type scan struct {
	text  string
	lower string // with the same offsets
	found []span
}

type span struct{ start, end int }

func (s *scan) add(start, end int) {
	if start < end && s.text[start:end] != Mark {
		s.found = append(s.found, span{start, end})
	}
}

func (s *scan) redacted(keepLines bool) string {
	slices.SortFunc(s.found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	done := 0
	for i, f := range s.found {
		if i == 0 || f.start > done {
			b.WriteString(s.text[done:f.start])
			b.WriteString(Mark)
		}
		if keepLines && f.end > done {
			b.WriteString(strings.Repeat("\n", strings.Count(s.text[max(done, f.start):f.end], "\n")))
		}
		done = max(done, f.end)
	}
	return b.String() + s.text[done:]
}

// each calls visit with the offset of each keyword, which is in lower case.
// The search goes on from the offset that visit returns, if that is further.
func (s *scan) each(keyword string, visit func(at int) int) {
	for from := 0; ; {
		i := strings.Index(s.lower[from:], keyword)
		if i < 0 {
			return
		}
		from = max(from+i+len(keyword), visit(from+i))
	}
}

// reach is how far from its keyword a secret is looked for, in bytes.
const reach = 256

// near returns the start of a text, as far as [reach].
func near(text string) string { return text[:min(len(text), reach)] }
