package operations

import (
	"strings"
	"time"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose/inquiry"
)

// An Utterance is a memory as an answer quotes it: on one line, with its relative dates resolved.
type Utterance struct {
	*memory.Memory
	Said, Asked string
	// Passed says that the date that it looked forward to is over.
	Passed bool
	// Older says that the utterance before it has partly replaced it.
	Older bool
	// Later says that it may change the utterance that it follows, though no edge joins the two.
	Later bool
}

// Utterances returns what an answer quotes of an entry: the current memory, then what that has not replaced.
func (q *Question) Utterances(e Entry) []Utterance {
	all := []Utterance{q.utterance(e.Quote, e.Prior)}
	for _, old := range e.Outdated {
		if u := q.utterance(old, nil); u.Said != "" {
			u.Older = true
			all = append(all, u)
		}
	}
	return all
}

func (q *Question) utterance(from Quote, prior *memory.Memory) Utterance {
	said, asked := q.said(from, prior)
	resolved := func(text string, at time.Time) string {
		return strings.Join(printableLines(withDates(text, at, func(s dates.Span) string { return "(" + q.spokenSpan(s) + ")" })), " ")
	}
	u := Utterance{Memory: from.Memory, Said: resolved(said, from.Time), Passed: inquiry.Passed(said, from.Time, q.now)}
	if asked != "" {
		u.Asked = resolved(asked, prior.Time)
	}
	return u
}

// Reply returns utterances as sentences that are fit to be read aloud.
func (q *Question) Reply(all []Utterance) string {
	var b strings.Builder
	for i, u := range all {
		switch {
		case u.Older:
			b.WriteString(" An older note, which is partly out of date: ")
		case u.Later:
			b.WriteString(" A later note may change this: ")
		case i > 0:
			b.WriteString(" Another note: ")
		}
		b.WriteString(q.attribution(u) + ": “" + u.Said + "”")
		if u.Passed && !u.Older {
			b.WriteString(" " + passedRemark)
		}
	}
	return b.String()
}

const passedRemark = "That date has passed."

// Vouch adds to a language model's wording of an utterance what must not be left to it.
// It reports false if the wording distorts it, or has a "tomorrow" without its day, which may be another day's tomorrow.
func (q *Question) Vouch(wording string, u Utterance) (string, bool) {
	if inquiry.Distorts(wording, u.Asked+" "+u.Said) {
		return "", false
	}
	marked := withDates(wording, u.Time, func(dates.Span) string { return "\n" })
	if strings.Count(marked, "\n") != strings.Count(marked, "\n (") && day(u.Time.In(q.now.Location())) != day(q.now) {
		return "", false
	}
	if wording += " (" + q.attribution(u) + ".)"; u.Passed {
		wording += " " + passedRemark
	}
	return wording, true
}

// attribution says who said something and when.
func (q *Question) attribution(u Utterance) string {
	who, when := plainName(u.Speaker), q.spokenMoment(u.Time)
	switch {
	case u.Overheard:
		if who != "" {
			when += " from " + who
		}
		when = "Overheard " + when + ", and not confirmed"
	case who == "":
		when = "Noted " + when
	case strings.EqualFold(u.Speaker, q.asker), u.Speaker == "user" && q.asker == "":
		when = "You said " + when
	case u.ByAssistant():
		when = "The assistant said " + when
	default:
		when = who + " said " + when
	}
	if u.Asked != "" {
		when += ", in reply to “" + u.Asked + "”"
	}
	return when
}

func (q *Question) spokenMoment(t time.Time) string {
	switch t = t.In(q.now.Location()); day(t) {
	case day(q.now):
		return t.Format("today at 3:04 pm")
	case day(q.now.AddDate(0, 0, -1)):
		return t.Format("yesterday at 3:04 pm")
	}
	return "on " + q.spokenDay(t)
}

func (q *Question) spokenDay(t time.Time) string {
	if t.Year() != q.now.Year() {
		return t.Format("Monday 2 January 2006")
	}
	return t.Format("Monday 2 January")
}

// spokenSpan is [spanName] for the ear.
func (q *Question) spokenSpan(s dates.Span) string {
	switch name := spanName(s); len(name) {
	case len("2006"):
		return name
	case len("2006-01"):
		return s.From.Format("January 2006")
	case len(time.DateOnly):
		if name == day(q.now) {
			return q.spokenDay(s.From) + ", which is today"
		}
		return q.spokenDay(s.From)
	}
	return q.spokenDay(s.From) + " to " + q.spokenDay(s.To.Add(-time.Nanosecond))
}
