// Package dates finds the dates that a text mentions and says which days they are.
//
// [Find] is the whole interface. It tries a small grammar at each word: calendar
// dates (calendar.go, numeric.go) and dates counted from now or from another
// date (relative.go, shifted.go). A date that comes round again, such as "Friday"
// or "3 May", is then settled by the tense of its sentence (tense.go).
//
// All arithmetic is on wall-clock readings held in UTC, where every day has 24
// hours. Only the result is placed in the caller's zone.
package dates

import (
	"time"

	"github.com/cortext/cortext/internal/words/scan"
)

// Span is the time from From up to, and not including, To.
type Span struct{ From, To time.Time }

// Mention is a date expression and the time that it stands for.
type Mention struct {
	Span
	Start, End int // bytes in the text
}

// Find returns the mentions in text, in order. They are read from now, and in
// its zone: the asker's time for a query, a memory's own time for a memory.
// A date with two readings, such as "3/4" or a bare "Friday", gives two mentions
// of the same bytes.
//
// Find is safe for concurrent use, and allocates only for what it returns.
func Find(text string, now time.Time) []Mention {
	var found []Mention
	_, offset := now.Zone()
	p := parser{text: text, now: now.UTC().Add(time.Duration(offset) * time.Second), lastEnd: -1}
	p.Scanner = scan.From(text, 0)
	for p.advance(); p.Class != scan.None; {
		if p.Class == scan.Unspaced {
			found = p.appendUnspaced(found)
		}
		if p.kind == none {
			p.advance()
			continue
		}
		start := p.cursor
		span, ok := p.read(&start, 0)
		if !ok {
			p.advance()
			continue
		}
		var other Span
		if p.recurs {
			span, other = p.settle(&start)
		}
		for _, s := range [...]Span{span, other, p.second} {
			if s != (Span{}) {
				found = append(found, Mention{s, start.Start, p.consumed})
			}
		}
		p.lastEnd = p.consumed
	}
	for i := range found {
		m := &found[i]
		m.From, m.To = inZone(m.From, now.Location()), inZone(m.To, now.Location())
	}
	return found
}

// inZone returns the first moment at which a zone's clocks show wall or later.
func inZone(wall time.Time, zone *time.Location) time.Time {
	t := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), 0, 0, 0, zone)
	if _, offset := t.Zone(); t.Unix()+int64(offset) < wall.Unix() {
		_, t = t.ZoneBounds() // the clocks skipped that hour
	}
	return t
}
