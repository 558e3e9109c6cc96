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
	speaker  tokens
}

func (q *Inquiry) read(n Note) *reading {
	r := &reading{Inquiry: q, Note: n, mentions: dates.Find(n.Text, n.Time), asked: tokenize(n.Asked, nil), speaker: tokenize(n.Speaker, nil)}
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
	for _, w := range r.needs {
		found := r.asked.has(w.metBy) || r.speaker.has(w.same) && (r.speaks || r.all.hasWord("say", "said", "tell", "told", "mention"))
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
	modified := !r.before(w).stop
	switch {
	case w.is("consume") && (r.negated || r.want == yesOrNo) && r.words.hasClass("forbid"),
		w.is("title") && w.capital && !w.final, r.isSurname(w),
		w.is("charge") && modified && r.want == aPrice,
		r.want == yesOrNo && things > 0 && (r.isAlternative(w) || r.hasOpposite(w)),
		w.in("gone") && r.want == aPlace && r.words.hasWord("away", "off", "holiday", "vacation"),
		w.is("provider") && things > 0 && r.words.hasWord("with") && r.spare.has(token.named),
		w.in("open") && r.all.hasWord("late", "until", "till"):
		return true
	case w.slot:
		return w.is("sort") && things > 0 && r.spare.has(token.named)
	case w.is("light") && !w.named() && !isArticle(r.before(w)):
		return r.impliesVerb(w, things)
	case w.is("occasion") && modified:
		return r.want == aTime || r.want == aClockTime || r.want == aPlace || r.want == yesOrNo && !r.past
	}
	return w.is("occasion") && (r.want == aTime || r.want == aClockTime) && r.words.hasClass("role")
}

// impliesVerb is implies for a verb of little meaning.
func (r *reading) impliesVerb(w need, things int) bool {
	is := func(verbs ...string) bool {
		return slices.ContainsFunc(verbs, func(v string) bool { return hashOf(v) == w.hashes[0] })
	}
	switch {
	case is("live") && r.before(w).named():
		return false
	case things == 0:
		return r.days != nil && is("go", "get") || r.all.hasClass("role") &&
			(r.want == aPlace && is("go", "see", "find") || r.want == aPrice || r.want == aNumber)
	case r.want == aPerson:
		return is("use", "see", "go", "need", "get")
	case r.want == yesOrNo:
		return is("go", "get", "take", "keep", "see", "use", "need", "come", "give", "say", "tell", "mention", "run", "wear", "allow", "play", "put")
	case r.want == aThing && !slices.ContainsFunc(r.needs, func(w need) bool { return w.slot }):
		return !is("get", "take", "want", "like", "give", "make", "wear", "bring") ||
			!r.before(w).in("i", "we") && r.before(w).stop // else its object is wanted
	}
	return true
}

// hasOpposite reports whether the note answers "is it open?" and the like with the other state.
func (r *reading) hasOpposite(w need) bool {
	return slices.ContainsFunc([][]string{
		{"open", "shut", "closed"}, {"alive", "dead", "died"}, {"locked", "unlocked"}, {"enabled", "disabled"},
		{"awake", "asleep"}, {"public", "private"}, {"required", "optional"}, {"working", "broken"},
	}, func(states []string) bool { return w.in(states...) && r.words.hasWord(states...) })
}

// isAlternative reports whether a word is one side of an "or", of which a note need name only the other.
func (r *reading) isAlternative(w need) bool {
	or := slices.IndexFunc(r.all, func(t token) bool { return t.in("or") })
	if or < 1 {
		return false
	}
	left, right := r.all[or-1], r.all.at(or+1)
	if isArticle(right) {
		right = r.all.at(or + 2)
	}
	return w.start == left.start && r.words.has(right.metBy) || w.start == right.start && r.words.has(left.metBy)
}

// before returns the word of the question that precedes a need.
func (q *Inquiry) before(w need) token {
	return q.all.at(slices.IndexFunc(q.all, func(t token) bool { return t.start == w.start }) - 1)
}

// The least cosines at which a word that the note lacks is taken for one that it has: a sort for
// a name, a sort for a common word, a verb for a verb, and the same where all else is matched well.
const nameLikeness, sortLikeness, verbLikeness, backedLikeness = 0.3, 0.46, 0.45, 0.35

// resembles reports whether the note has a word that may stand for a missing verb or sort.
// Two words that the thesaurus lists, and does not join, are apart however alike: "open" and "close".
func (r *reading) resembles(w need, things int, like Likeness) bool {
	reaches := func(floor float32, fits func(token) bool) bool {
		var others []string
		for _, t := range r.spare {
			if !t.timely() && !t.figure() && !t.is("kin") && (!w.listed() || !t.listed()) && fits(t) {
				others = append(others, t.text)
			}
		}
		return others != nil && like(w.text, others) >= floor
	}
	common := func(t token) bool { return !t.named() }
	switch {
	case w.slot:
		return !w.named() && (!w.is("work") || !r.spare.hasClass("work")) &&
			(reaches(nameLikeness, token.named) || reaches(sortLikeness, common))
	case w.is("pointed") || things == 0 || r.want == aPerson || r.want == yesOrNo || r.past:
		return reaches(verbLikeness, common)
	case r.want != aThing && !r.spare.has(func(t token) bool { return t.past() || t.is("pointed") }) && r.words.hasWord("is", "are"):
		return true // "the rent is 875" has no verb of its own to differ by
	case things > 1, r.want == aTime, r.want == aPlace:
		return reaches(backedLikeness, common)
	}
	return reaches(verbLikeness, common)
}

// isNarrower reports whether the note qualifies a noun that the question leaves bare: "the back door" for "the door".
func (r *reading) isNarrower() bool {
	for i, t := range r.words {
		if before := r.words.at(i - 1); r.asks(t) && !t.capital && isArticle(r.words.at(i-2)) && !before.stop && !before.owns &&
			!before.is("plain") && !r.asks(before) && !before.timely() {
			return true
		}
	}
	return false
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
	if last.stop || last.capital || last.timely() || r.all.has(last.same) || r.words[head:].has(r.asks) || !r.words[:head].has(r.asks) ||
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
