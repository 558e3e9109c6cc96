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
var framing = pattern(`(?i)\b((can|could|would|will) you( please)? |do you( happen to)? |does any(one|body) ` +
	`|i (need|want|wanted|would like) to |i'd like to )?` +
	`(tell me|remind me|let me know)( of| about)?\b` +
	`|\b((can|could|do) you( happen to)?|does any(one|body)|i (need|want|would like) to|i'd like to) (know|remember|recall|check)\b` +
	`|\bi('ve| have| keep|'m| am| was)? ((can'?t|cannot|don'?t|do not) (remember|recall|know)|forg[eo]t\w*|wonder\w*|not sure)\b` +
	`|\b(any idea|excuse me|thank you|right now|just now|by the way|by any chance|out of interest|quick question|at all|at present)\b` +
	`|\b(lately|roughly|basically|honestly|definitely|generally|typically|officially)\b`)

var bareNegative = pattern(`(?i)\b(ca|wo|do|does|did|is|are|was|has|have|should|must)nt\b`)

var occupation = pattern(`(?i)\bwhat does ((my )?\pL+) do\W*$`)

// lost matches a way of asking where something is.
var lost = pattern(`(?i)\b(i (can'?t|cannot) find|i('ve| have)? lost|i'?m looking for|(have you|has any(one|body)) seen` +
	`|what (have i done|did i do) with|whereabouts( is| are)?)\b`)

// Read takes apart a question that is asked at the time now.
func Read(question string, now time.Time) *Inquiry {
	question = strings.ReplaceAll(question, "’", "'")
	question = bareNegative().ReplaceAllString(question, "${1}n't")
	question = lost().ReplaceAllString(framing().ReplaceAllString(question, ""), "where is")
	question = occupation().ReplaceAllString(question, "what is $1's job")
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
		t.noun = t.is("twofold") && isArticle(q.all.at(i-1)) && len(t.hashes) == 1
		q.needs = append(q.needs, need{t, slots[i], !slots[i] && isVerbAt(q.all, i), endsPhrase(q.all, i)})
	}
	if i := slices.IndexFunc(q.all, func(t token) bool { return t.in("old", "age", "address", "name", "number") }); i >= 0 && q.needs == nil {
		q.needs = []need{{token: q.all[i]}} // "how old am I?" has nothing else to go by
	}
	return q
}

// Several reports whether notes may add up to the answer, as allergies do, where otherwise a later one replaces an earlier.
func (q *Inquiry) Several() bool {
	medicines := !q.past && q.all.hasWord("tablets", "pills", "meds", "medication", "medications", "medicine", "medicines", "drugs")
	switch q.want {
	case aThing:
		return medicines || q.negated || q.all.hasClass("manifold") || q.isAgenda() ||
			slices.ContainsFunc(q.needs, func(w need) bool { return w.slot && w.plural() })
	case yesOrNo:
		return medicines || q.all.hasWord("any", "anything") && (q.all.hasClass("manifold") || q.isAgenda())
	case aTime, aClockTime:
		return medicines
	default:
		return false
	}
}

// isAgenda reports whether the question names a day and nothing else: "what is happening on Friday?"
func (q *Inquiry) isAgenda() bool {
	return q.days != nil && !slices.ContainsFunc(q.needs, func(w need) bool { return !w.in("go", "got") })
}

func endsPhrase(all tokens, i int) bool {
	next := all.at(i + 1)
	return next.stop || next.timely() || next.is("idle")
}

// isVerbAt reports whether a word of a question is a verb, by its place and its ending.
func isVerbAt(all tokens, i int) bool {
	t, before := all[i], all.at(i-1)
	switch {
	case t.named() || isArticle(before):
		return false
	case before.in("i", "we", "you", "they", "he", "she", "who", "been", "be") && !before.owns:
		return !all.at(i-2).in("am", "are", "is", "was", "were") || t.past() || strings.HasSuffix(t.text, "ing")
	case before.in("to"):
		return all.at(i-2).in("need", "have", "has", "want", "going", "supposed", "meant", "how")
	case t.past() || strings.HasSuffix(t.text, "ing"):
		return endsPhrase(all, i) || before.stop && all.at(i+1).capital
	}
	// After "does" the first phrase is the subject, and ends in the verb: "does the auth service talk to".
	start := i
	for start > 0 && (!all[start-1].stop || isArticle(all[start-1])) {
		start--
	}
	person := before.named() || before.is("kin", "pet", "role")
	return start < i && all.at(start-1).in("do", "does", "did", "will", "can", "should", "would") && (person || endsPhrase(all, i)) &&
		!slices.ContainsFunc(all[start:i-1], func(t token) bool { return (t.named() || t.is("kin")) && !t.owns && !person })
}

func isArticle(t token) bool {
	return t.owns && !t.stop || t.in("the", "a", "an", "my", "our", "his", "her", "their", "your")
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
	case t.in("go", "goes", "went", "gone"), strings.HasSuffix(t.text, "er") && t.text != "er" && t.text != "ever": // "planner" only shares a stem
		return false
	}
	return t.is("idle") && (!t.named() || t.in("ok"))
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
	Loose              // it answers, if a word is taken for a like one or overlooked
	Close              // it answers
)

// Distorts reports whether another wording of a note brings in a medicine or a food, or gains or loses a "not".
func Distorts(wording, note string) bool {
	worded, noted := tokenize(wording, nil), tokenize(note, nil)
	denies := func(t token) bool { return t.in("not", "cannot") || t.is("forbid") }
	return worded.has(denies) != noted.has(denies) ||
		worded.has(func(t token) bool { return t.is("drug", "food") && !noted.has(t.same) })
}

// Weigh returns how a note fits the question.
func (q *Inquiry) Weigh(n Note, like Likeness) Fit {
	r := q.read(n)
	missing, things, people := r.match()
	missing = slices.DeleteFunc(missing, func(w need) bool { return r.implies(w, things) })
	if things+people == 0 && (len(missing) > 0 || q.days == nil || q.want == yesOrNo) || !r.onTheDay() {
		return Apart
	}
	if slices.ContainsFunc(missing, func(w need) bool { return !w.slot && !w.verb }) {
		return Apart // word vectors cannot tell another name for a thing from another thing of its kind
	}
	answers := r.holdsWant() && r.inTense() && !r.isOfAPart()
	switch {
	case !answers && len(missing) == 0:
		return Related
	case !answers, slices.ContainsFunc(missing, func(w need) bool { return !r.resembles(w, things, like) }):
		return Apart
	case len(missing) > 0 || r.isNarrower():
		return Loose
	}
	return Close
}
