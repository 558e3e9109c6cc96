// Package inquiry decides whether a note answers an English question, or only comes near it.
//
// [Read] takes a question apart: the sort of answer that it wants (want.go),
// whom it is about (people.go), which day (days.go), and the words that remain.
// [Inquiry.Weigh] then holds a note to all four. Each word must be in the note,
// or be met there by way of the thesaurus or of a word that is very like it.
package inquiry

import (
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/dates"
)

// An Inquiry is a question, taken apart.
type Inquiry struct {
	all   tokens
	needs []need
	want  want
	now   time.Time
	days  []dates.Span

	past    bool // it asks what happened
	negated bool // "what can't he eat?"
	self    bool // it says "I"
	mine    bool // it says "my" or "me"
}

// A need is a word of the question that a note has to account for.
type need struct {
	token
	slot  bool // it names the sort of answer, which a note seldom does: "which airport"
	verb  bool // by its place in the question
	final bool // no other word of its noun phrase follows
}

// framing matches the ways of leading up to a question.
var framing = pattern(`(?i)\b((can|could|would|will) you( please)? |do you( happen to)? |does any(one|body) |i (need|want|wanted|would like) to |i'd like to )?` +
	`(tell me|remind me|let me know)( of| about)?\b` +
	`|\b((can|could|do) you( happen to)?|does any(one|body)|i (need|want|would like) to|i'd like to) (know|remember|recall|check)\b` +
	`|\bi('ve| have| keep|'m| am| was)? ((can'?t|cannot|don'?t|do not) (remember|recall|know)|forg[eo]t\w*|wonder\w*|not sure)\b|\bany idea\b|\bexcuse me\b|\bthank you\b`)

// lost matches a way of asking where something is.
var lost = pattern(`(?i)\b(i (can'?t|cannot) find|i('ve| have)? lost|i'?m looking for|(have you|has any(one|body)) seen)\b`)

// Read takes apart a question that is asked at the time now.
func Read(question string, now time.Time) *Inquiry {
	question = strings.ReplaceAll(question, "’", "'")
	question = lost().ReplaceAllString(framing().ReplaceAllString(question, ""), "where is")
	mentions := dates.Find(question, now)
	q := &Inquiry{all: tokenize(question, mentions), now: now}
	q.past = asksOfThePast(q.all)
	for _, m := range mentions {
		// A bare weekday lies on the side of today that the tense says.
		if bare := tokenize(question[m.Start:m.End], nil); isBareWeekday(bare) && !q.past && !m.To.After(now) {
			m.From, m.To = m.From.AddDate(0, 0, 7), m.To.AddDate(0, 0, 7)
		}
		q.days = append(q.days, m.Span)
	}
	q.self, q.mine = q.all.hasWord("i", "im", "ive") && !q.all.hasWord("see", "seeing"), q.all.hasWord("my", "me", "mine")
	q.negated = q.all.hasWord("not", "never", "cannot", "avoid")
	spent, slots := q.readWant()
	for i, t := range q.all {
		if t.stop || t.dated || t.partOfDay() != anyPart && !t.is("routine") || spent[i] || isIdle(q.all, i) {
			continue
		}
		before := q.all.at(i - 1)
		verb := before.in("i", "we", "you", "they", "he", "she", "to", "who", "been", "be") || t.past() && !q.all.at(i+1).is("kin") || strings.HasSuffix(t.text, "ing") && !isArticle(before)
		q.needs = append(q.needs, need{t, slots[i], verb, q.all.at(i+1).stop || q.all.at(i+1).timely() || q.all.at(i+1).is("idle")})
	}
	return q
}

func isArticle(t token) bool {
	return t.owns || t.in("the", "a", "an", "my", "our", "his", "her", "their", "your")
}

func isIdle(all tokens, i int) bool {
	t := all[i]
	switch {
	case t.in("love", "dear", "right", "well"):
		return all.at(i-1).end < t.start-1 || i == 0 // after a comma
	case t.in("plan", "type", "people", "person"):
		return !all.at(i-1).listed() && all.at(i-1).stop || all.at(i-1).in("many")
	case t.in("last"):
		return !all.hasWord("long")
	case t.in("go", "goes", "went", "gone"):
		return false
	}
	return t.is("idle") && !t.named()
}

func asksOfThePast(all tokens) bool {
	for i, t := range all {
		switch {
		case t.in("did", "didn", "was", "were"):
			return true
		case t.in("has", "have") || t.owns && t.in("who"):
			return all[i:].has(func(t token) bool { return t.past() && t.text != "got" })
		case t.is("verb") || t.in("am", "whats", "wheres", "whens") || t.owns && t.stop:
			return false
		case t.past():
			return true
		}
	}
	return false
}

// A Note is what a memory says, without what it only asks.
type Note struct {
	Text    string
	Speaker string
	Time    time.Time
	// Asked is the question that the note replies to, if any.
	Asked string
	// Asker lists the names of whoever asks now, as the note's scope knows them.
	Asker []string
}

// Likeness returns the greatest cosine between a word and some others.
type Likeness func(word string, others []string) float32

// A Fit says how a note stands to a question.
type Fit int

// The fits, from the worst to the best.
const (
	Apart   Fit = iota // it is about something else
	Related            // it is about the same, but does not hold the answer
	Loose              // it answers, if a word is taken for a like one or left out
	Close              // it answers
)

// The least cosines at which a word that the note lacks is taken for one that it has.
// Two things of one kind are much alike, so a noun needs most.
const slotLikeness, verbLikeness, nounLikeness = 0.3, 0.45, 0.72

// Weigh returns how a note fits the question.
func (q *Inquiry) Weigh(n Note, like Likeness) Fit {
	r := q.read(n)
	missing, things, people := r.match()
	if things+people == 0 && (len(missing) > 0 || q.days == nil || q.want == yesOrNo) || !r.onTheDay() {
		return Apart
	}
	fit := Close
	missing = slices.DeleteFunc(missing, func(w need) bool { return r.implies(w, things) })
	if len(missing) > things+people {
		return Apart
	}
	answers := r.holdsWant() && r.inTense() && !r.isOfAPart()
	for _, w := range missing {
		if fit = Loose; !answers || !r.resembles(w, like) {
			return Apart
		}
	}
	if !answers {
		return Related
	}
	return fit
}
