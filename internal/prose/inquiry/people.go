package inquiry

import (
	"slices"
	"strings"
)

// concerning returns the words of the clauses that are not about somebody else,
// and settles whether the speaker is the subject of one.
func (r *reading) concerning(all tokens) (kept tokens) {
	var subject token
	for _, clause := range clausesOf(all, r.Text) {
		if s, ok := subjectOf(clause); ok {
			subject = s
		}
		speaks := subject.in("i", "my") || subject.text == "" && clause[0].past()
		if r.isAboutAnother(clause, subject, speaks) {
			continue
		}
		r.speaks = r.speaks || speaks || clause.hasWord("i", "me", "my")
		kept = append(kept, clause...)
	}
	return kept
}

// clausesOf cuts a note wherever a sentence starts, or another subject after a comma or a conjunction.
func clausesOf(all tokens, text string) (clauses []tokens) {
	const shortest = 2 // "Mum and Dad" is one subject
	start := 0
	for i := 1; i < len(all); i++ {
		between := text[min(all[i-1].end, all[i].start):all[i].start]
		joined := all[i-1].in("and", "but", "so", "while", "that", "says", "said") || strings.ContainsAny(between, ",;")
		if all[i].opens && !strings.Contains(between, ":") || joined && i-start > shortest && isSubjectAt(all, i) && isVerb(all.at(i+1)) {
			clauses, start = append(clauses, all[start:i]), i
		}
	}
	if start < len(all) {
		clauses = append(clauses, all[start:])
	}
	return clauses
}

// subjectOf returns the person whom a clause opens with, or no word if it opens with a thing.
// It reports false if the clause carries on from the one before.
func subjectOf(clause tokens) (token, bool) {
	for i, t := range clause {
		switch {
		case t.in("my", "the", "our") && clause.at(i+1).is("kin", "pet"), t.is("title") && clause.at(i+1).capital,
			t.in("great", "step", "little", "big", "young", "old") && clause.at(i+1).is("kin"):
		case isSubjectAt(clause, i):
			return t, true
		case !t.timely() && !t.in("on", "at", "in", "every", "and", "but", "so"):
			return token{}, !t.in("he", "she", "they", "his", "her", "their") && (t.opens || t.stop) && !isVerb(t)
		}
	}
	return token{}, false
}

func isSubjectAt(all tokens, i int) bool {
	t, next := all[i], all.at(i+1)
	return t.in("i", "my") || t.is("kin", "pet") || t.named() ||
		t.capital && !t.timely() && !t.listed() && !t.past() && (t.owns || isVerb(next) || next.in("the", "from", "next") || next.capital)
}

func isVerb(t token) bool {
	return t.is("verb") || t.past() || t.in("am", "doesn", "isn", "don", "hasn", "won", "never", "always", "only", "also", "now") ||
		strings.HasSuffix(t.text, "s") && !t.capital
}

// isPerson reports whether a word of the question names somebody, as far as can be told.
func (r *reading) isPerson(t token) bool {
	if t.is("kin", "pet") || r.speaker.has(t.same) {
		return true
	}
	i := slices.IndexFunc(r.words, t.same)
	return i >= 0 && !t.listed() && r.words[i].capital && strings.ToUpper(t.text) != r.Text[r.words[i].start:r.words[i].end] &&
		(r.words[i].owns || t.named() && r.words[i].opens)
}

func (r *reading) isAsker(t token) bool {
	return t.in("you", "your") || slices.ContainsFunc(r.Asker, func(name string) bool {
		first := tokenize(name, nil).at(0)
		return first.same(t) || first.is("kin") && first.metBy(t)
	})
}

// byAnother reports whether the note is known to be somebody else's than the asker's.
func (r *reading) byAnother() bool {
	return r.Speaker != "" && r.Asker != nil && !r.isAsker(r.speaker.at(0))
}

// namesSomebody reports whether the question has a name or a word for a relative or a pet.
func (q *Inquiry) namesSomebody() bool {
	return slices.ContainsFunc(q.needs, func(w need) bool { return w.named() || w.owns || w.is("kin", "pet") })
}

// isAboutAnother reports whether a clause has a subject whom the question is not about, and leaves out whom it is about.
func (r *reading) isAboutAnother(clause tokens, subject token, speaks bool) bool {
	switch {
	case r.want == aPerson, subject.text == "" && !speaks, r.asks(subject), speaks && r.speaker.has(r.asks):
		return false
	case len(r.needs) == 1 && r.namesSomebody() && (r.want == aPlace || r.want == anAge):
		return !clause.has(func(t token) bool { return r.asks(t) && t.is("kin", "pet") }) && !r.asks(clause.at(2)) && !r.asks(clause.at(1))
	case r.namesSomebody() && (!r.self || r.all.hasClass("kin", "pet")):
		return !speaks && !clause.has(func(t token) bool { return (t.capital || t.is("kin", "pet")) && r.asks(t) }) && !r.speaker.has(r.asks)
	case !r.self && !r.mine, r.want == aPlace && r.mine, clause.has(r.isAsker), r.isAsker(subject):
		return false
	case r.want != yesOrNo && actsOnAnother(clause, subject) && !clause.has(func(t token) bool { return t.past() && r.asks(t) }):
		return false
	case speaks:
		return r.byAnother() && subject.text != ""
	}
	return !clause.hasWord("me", "my", "us") || r.byAnother()
}

// actsOnAnother reports whether a clause's subject did something that need not concern them: "Dr Rao raised the dose".
func actsOnAnother(clause tokens, subject token) bool {
	i := slices.IndexFunc(clause, subject.same)
	if i < 0 || clause.hasWord("his", "her", "their", "my") {
		return false
	}
	doctor := clause.at(i-1).in("dr", "doctor")
	if clause.at(i+1).in("has", "have", "'ve") {
		i++
	}
	verb := clause.at(i + 1)
	return doctor && !verb.is("verb") ||
		verb.past() && !verb.in("had", "took", "taken", "got", "ate", "was", "went", "paid") && clause.at(i+2).in("the", "a", "some")
}

// isAnothers reports whether a word of the note belongs to somebody whom the
// question is not about, as "Dad's glasses" do, or is only whose relative is meant.
func (r *reading) isAnothers(i int) bool {
	if next := r.words.at(i + 1); r.words[i].owns && next.is("kin", "pet") && !r.asks(next) && r.want != aPerson {
		return true
	}
	if !r.self && !r.mine && !r.namesSomebody() || r.words[i].capital {
		return false
	}
	for j := i - 1; j > 0 && !r.words[j].opens; j-- { // "Mum gave Dad his tablets"
		if who := r.words[j-1]; r.words[j].in("his", "her", "to") && (who.is("kin", "pet") || who.named()) && !r.words.at(j-2).stop && j > 1 &&
			!r.asks(who) && !r.isAsker(who) && r.want != aPerson {
			return true
		}
	}
	for i--; i >= 0 && !r.words[i].stop && !r.words[i].owns && !r.words[i].past(); i-- {
		continue
	}
	switch owner := r.words.at(i); {
	case owner.in("my"):
		return r.mine && r.byAnother()
	case owner.owns && !owner.timely() && (owner.capital || owner.is("kin", "pet")):
		meant := r.asks(owner) || (r.self || r.mine) && r.isAsker(owner)
		return !meant && (r.mine || r.all.has(func(t token) bool { return t.owns && !t.stop }))
	}
	return false
}

// isSurname reports whether a missing word ends a name that the note gives by its first word alone.
func (r *reading) isSurname(w need) bool {
	first := r.before(w)
	if !w.named() || !first.capital || first.owns || first.is("title") || w.listed() {
		return false
	}
	i := slices.IndexFunc(r.words, first.same)
	return i >= 0 && isSubjectAt(r.words, i) && (r.words[i].owns || isVerb(r.words.at(i+1))) && r.words[i].opens ||
		r.speaks && strings.EqualFold(r.Speaker, first.text)
}
