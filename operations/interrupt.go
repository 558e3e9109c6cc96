package operations

import (
	"slices"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/strs"
	"github.com/cortext/cortext/internal/words"
)

// How clearly a memory must bear on a signal, as [evidence.clarity] measures it.
const (
	// clearAnswer is what it takes to answer a question, and no knob changes it.
	// One about the person who is asked is theirs to answer, and takes more.
	clearAnswer, clearAnswerForAnother = 0.2, 0.6
	// To speak up unasked takes between these, from the least sensitivity to the most.
	mostUnprompted, leastUnprompted = 0.9, 0.35
	// takenUpFrom is what shows that a signal is about the memory that was just raised.
	takenUpFrom = 0.3
)

const (
	// raisedFor is how long a memory counts as just raised, unless maxRaised others follow it.
	raisedFor = time.Hour
	maxRaised = 16
)

// AnswerDepth is how many hits are searched for a question's answer, whatever
// their scores. The talk around its earlier askings may well rank higher.
const AnswerDepth = 16

// Cue returns the part of a signal's text to search by: its questions, if they
// say what they are about, and otherwise all of it. For filler it returns "".
func Cue(text string) string {
	if prose.SubstanceOf(text) != prose.Content {
		return ""
	}
	if len(text) > longestHeld {
		return strs.Prefix(text, longestHeld)
	}
	if asked := prose.Questions(text); slices.ContainsFunc(words.AppendQuery(nil, asked), isTopical) {
		return asked
	}
	return text
}

// Asks reports whether the text is a question at all.
func (q *Question) Asks() bool { return q.isAsked }

func isTopical(t words.Term) bool { return t.Kind != words.Stop }

// Told reports whether a hit would tell something to whoever said the cue. It
// must bear on it, be current, not be merely the cue again, and not be found for
// a question in it. What came just after the same question ranks high whatever it says.
func (q *Question) Told(h Hit, m *memory.Memory) bool {
	if h.clarity <= 0 || m.SupersededBy != 0 || !slices.ContainsFunc(q.terms, isTopical) ||
		prose.SubstanceOf(m.Text) != prose.Content || prose.Restates(m.Text, q.text) || prose.Echoes(m.Text, q.text) {
		return false
	}
	return !q.onlyAskedIn(m.Text)
}

// onlyAskedIn reports whether a text has the question's words more in what it asks than in what it states.
func (q *Question) onlyAskedIn(text string) bool {
	asked := prose.Questions(text)
	if asked == "" {
		return false
	}
	inQuestions := q.matches(asked)
	inStatements := q.matches(text) - inQuestions
	return inStatements == 0 || inStatements < inQuestions
}

// Telling returns the hits with the one at i marked as fit to be raised. If it is
// about a subject that follow-ups have changed, the last word on that takes its
// place, and is as clear as the subject.
func Telling(hits []Hit, i int, subject, last int64) []Hit {
	told := hits[i]
	if j := slices.IndexFunc(hits, func(h Hit) bool { return h.ID == subject }); j >= 0 {
		told.clarity = max(told.clarity, hits[j].clarity)
	}
	told.ID, told.Tells = last, true
	other := func(h Hit) bool { return h.ID == last }
	return slices.Concat(slices.DeleteFunc(slices.Clone(hits[:i]), other), []Hit{told}, slices.DeleteFunc(slices.Clone(hits[i:]), other))
}

// matches counts the question's terms in a text.
func (q *Question) matches(text string) (n int) {
	for _, t := range words.Append(nil, text) {
		if _, ok := q.words[t.Hash]; ok {
			n++
		}
	}
	return n
}

// interrupt narrows the hits to the effective focus, and reports whether one
// should be raised now. It has then been put first.
func (l *Loop) interrupt(u *utterance, hits []Hit, k Knobs) ([]Hit, bool) {
	effective := l.Effective(k)
	i := slices.IndexFunc(hits, func(h Hit) bool { return h.Tells })
	if l.Offered = (event{}); i < 0 || !l.deserves(u, hits[i], effective) {
		return Ranking(hits).Top(effective.Hits(), effective.Floor()), false
	}
	if !u.asks() {
		l.restrain(k)
	}
	raised := hits[i]
	l.Offered = event{raised.ID, u.time}
	l.Raised = push(slices.DeleteFunc(l.Raised, func(r event) bool { return r.ID == raised.ID }), l.Offered, maxRaised)
	raised.Score = hits[0].Score
	rest := Ranking(slices.Concat(hits[:i], hits[i+1:])).Top(effective.Hits()-1, effective.Floor())
	return append([]Hit{raised}, rest...), true
}

func (l *Loop) deserves(u *utterance, h Hit, effective Knobs) bool {
	if u.asks() {
		return h.clarity >= clearAnswerForAnother || h.clarity >= clearAnswer && !prose.Addresses(u.asked)
	}
	known := slices.Contains(l.Working, h.ID) || slices.ContainsFunc(l.Raised, func(r event) bool { return r.ID == h.ID })
	// Whoever announces a change knows what it was before, and the judge has yet to see it.
	return !known && !u.Change && h.strength >= 0 && l.Restraint < 1 &&
		h.clarity >= between(mostUnprompted, leastUnprompted, effective.Sensitivity)
}

// takenUp returns the ID of the last interrupt if the stream goes on to speak of
// it. To ask again, or to correct it, is not to use it.
func (l *Loop) takenUp(u *utterance, hits []Hit) int64 {
	i := slices.IndexFunc(hits, func(h Hit) bool { return h.ID == l.Offered.ID })
	if i < 0 || u.asks() || u.Change || hits[i].clarity < takenUpFrom || elapsed(l.Offered.Time, u.time) > replyWithin {
		return 0
	}
	return l.Offered.ID
}
