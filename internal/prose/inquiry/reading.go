package inquiry

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/dates"
)

// A reading is a note, as far as it concerns a question.
type reading struct {
	*Inquiry
	Note
	mentions []dates.Mention
	words    tokens // of the clauses that may be about the right person
	spare    tokens // those that are no function words, and that the question lacks
	speaks   bool   // the speaker is the subject
	asked    tokens
}

func (q *Inquiry) read(n Note) *reading {
	r := &reading{Inquiry: q, Note: n, mentions: dates.Find(n.Text, n.Time), asked: tokenize(n.Asked, nil)}
	r.words = r.concerning(tokenize(n.Text, r.mentions))
	r.mentions = slices.DeleteFunc(r.mentions, func(m dates.Mention) bool {
		return !r.words.has(func(t token) bool { return m.Start <= t.start && t.start < m.End })
	})
	for _, t := range r.words {
		if !t.stop && !q.all.has(t.same) {
			r.spare = append(r.spare, t)
		}
	}
	return r
}

// asks reports whether a word of the note meets one of the question's.
func (q *Inquiry) asks(t token) bool {
	return slices.ContainsFunc(q.needs, func(w need) bool { return w.metBy(t) })
}

// match returns the words that the note lacks, and counts those that it has.
func (r *reading) match() (missing []need, things, people int) {
	speaker := tokenize(r.Speaker, nil)
	for _, w := range r.needs {
		found := r.asked.has(w.metBy) || speaker.has(w.same) && (r.speaks || r.all.hasWord("say", "said", "tell", "told", "mention"))
		for i := 0; i < len(r.words) && !found; i++ {
			found = w.metBy(r.words[i]) && !r.isAnothers(i) && !r.isDenied(i)
		}
		switch {
		case !found:
			missing = append(missing, w)
		case w.is("kin", "pet") || w.is("role") && r.want != aTime && r.want != aClockTime || r.isPerson(w.token):
			people++
		default:
			things++
		}
	}
	return missing, things, people
}

// isDenied reports whether the note negates a verb whose object is wanted. What Noah does not like is not what he likes.
func (r *reading) isDenied(i int) bool {
	return r.want == aThing && !r.negated && r.words.at(i-1).in("not", "never") && r.all.has(r.words[i].same)
}

// implies reports whether a word goes without saying, given how many things of the question the note names.
func (r *reading) implies(w need, things int) bool {
	switch {
	case w.is("consume") && (r.negated || r.want == yesOrNo) && r.words.hasClass("forbid"):
		return true
	case w.is("title") && w.capital && !w.final, r.isSurname(w):
		return true
	case w.is("light") && !w.named() && !isArticle(r.before(w)):
		if r.want == aPerson {
			return things > 0 && w.in("use", "see", "go", "need", "get", "got")
		}
		if r.want == aThing && w.in("get", "got", "take", "want", "like", "give", "make", "wear") && !slices.ContainsFunc(r.needs, func(w need) bool { return w.slot }) {
			return false // its object is what is wanted
		}
		return things > 0 && (r.want != yesOrNo || !w.in("like", "want", "pay", "paid", "book", "booked", "find", "found")) ||
			r.days != nil && w.in("go", "got") || r.want == aPlace && w.is("light") && r.all.hasClass("role") && w.in("go", "see", "find")
	case w.is("occasion") && !r.before(w).stop:
		return r.want == aTime || r.want == aClockTime || r.want == aPlace || r.want == yesOrNo && !r.past
	}
	return w.is("occasion") && (r.want == aTime || r.want == aClockTime) && r.words.hasClass("role")
}

// before returns the word of the question that precedes a need.
func (q *Inquiry) before(w need) token {
	return q.all.at(slices.IndexFunc(q.all, func(t token) bool { return t.start == w.start }) - 1)
}

// resembles reports whether the note has a word that may stand for a missing one.
// Names and numbers have no likes, nor have two words that the thesaurus keeps apart.
func (r *reading) resembles(w need, like Likeness) bool {
	if w.named() || w.number() || w.owns || w.is("kin", "pet", "role", "drug") {
		return false
	}
	floor := float32(nounLikeness)
	if w.slot {
		floor = slotLikeness
	} else if w.verb {
		floor = verbLikeness
	}
	var others []string
	for _, t := range r.spare {
		if !t.timely() && !t.figure() && !t.is("kin") && (w.slot || !t.named()) && !(w.listed() && t.listed()) {
			others = append(others, t.text)
		}
	}
	return others != nil && like(w.text, others) >= floor
}

// isOfAPart reports whether the note's subject only begins with what was asked
// about: "the car keys are" for the car, or "Bailey's lead is" for Bailey.
func (r *reading) isOfAPart() bool {
	if len(r.needs) == 0 || r.want == aThing || r.want == yesOrNo || r.want == aReason || r.want == aWay {
		return false
	}
	head := slices.IndexFunc(r.words, func(t token) bool { return t.is("verb") }) - 1
	if head < 1 || r.words[:head].has(func(t token) bool { return t.stop && !isArticle(t) }) {
		return false
	}
	last, before := r.words[head], r.words[head-1]
	if last.stop || last.capital || last.timely() || r.all.has(last.same) || r.asks(last) || !r.asks(before) ||
		strings.TrimSpace(strings.TrimLeft(r.Text[before.end:last.start], "'’s")) != "" {
		return false
	}
	switch r.want {
	case aPlace, aTime, aClockTime:
		return !last.is("occasion") && !last.in("address", "deadline", "pickup", "collection", "delivery", "office") || last.in("code")
	case aPerson, aName:
		return !last.in("name") && !last.is("occasion", "role")
	}
	return false
}
