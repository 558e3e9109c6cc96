package operations

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
)

// An Edit puts Text in place of some bytes of a memory's.
type Edit struct {
	Start, End int
	Text       string
}

// Edited returns the correction that a person's edits make of a memory. All that they
// did not touch is kept. It reports false if two of them overlap and differ.
//
// The correction has no time, which means now, unless it keeps a date such as
// "tomorrow" that means what it did only at the old memory's time.
func Edited(old *memory.Memory, edits []Edit, now time.Time) (m memory.Memory, agree bool) {
	slices.SortFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End, cmp.Compare(a.Text, b.Text)) })
	var text strings.Builder
	done := 0
	for _, e := range slices.Compact(edits) {
		if e.Start < done {
			return m, false
		}
		text.WriteString(old.Text[done:e.Start] + e.Text)
		done = e.End
	}
	m = *old
	m.Text, m.Time = text.String()+old.Text[done:], time.Time{}
	if old.ByAssistant() {
		m.Speaker, m.Session = "", "" // a person vouches for it now
	}
	today := dates.Find(m.Text, now)
	for _, then := range dates.Find(m.Text, old.Time) {
		kept := strings.Contains(old.Text, m.Text[then.Start:then.End])
		if kept && !slices.ContainsFunc(today, func(d dates.Mention) bool {
			return d.Start == then.Start && d.From.Format(time.DateOnly) == then.From.Format(time.DateOnly)
		}) {
			m.Time = old.Time
		}
	}
	if m.Time.IsZero() && m.Undated() {
		m.Meta = nil
	}
	return m, true
}
