package gist

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/words/scan"
)

// A Stance is what a sentence says of somebody's tastes and plans.
type Stance struct {
	// Prefers says that it states a standing instruction, or a present liking or dislike of the speaker's.
	Prefers bool
	// Hearsay says that it is a note of somebody else's.
	Hearsay bool
	// Points says that it likes or dislikes "that book", and does not say which.
	Points bool
	// Decides and Pursues say that it states a decision, or something being worked on.
	Decides, Pursues bool
	// Tastes are the things that the speaker now likes or dislikes, each as its
	// telling words, and Former those that they no longer do.
	Tastes, Former [][]string
}

// maxLead is how many words may stand between a subject and its verb: "I've really come to much prefer".
const maxLead = 8

func (s *sentence) stance() (st Stance) {
	pointer := 0 // the last verb whose object is "it" or "that book"
	for i, t := range s.tokens {
		if t.class != scan.Letters {
			continue
		}
		st.Prefers = st.Prefers || s.instructs(i)
		st.Decides = st.Decides || s.decides(i)
		st.Pursues = st.Pursues || s.pursues(i)
		if taste := s.verdict(i); taste != nil {
			st.Prefers, st.Tastes = true, append(st.Tastes, taste)
		}
		from, likes := s.likes(i)
		subject := s.subjectOf(i)
		if !likes || s.supposes(subject) {
			continue
		}
		object, over := s.object(from), s.isOver(subject, i)
		switch own := s.isOwn(subject) || t.is("favourite", "favorite") && !s.at(i-1).possessive && !s.at(i-1).is("his", "her", "their"); {
		case !own: // "Mum likes her tea weak" is a note's business, but hearsay in a chat
			stated := !s.Chat && !over && isThirdPerson(s.tokens[max(subject, 0):i+1])
			st.Prefers, st.Hearsay = st.Prefers || stated && s.isOwner(subject), st.Hearsay || stated && !s.isOwner(subject)
		case t.is("allergic", "intolerant"): // which no change of taste outdates
			st.Prefers = true
		case over && object != nil:
			st.Former = append(st.Former, object)
		case over:
		case object != nil:
			st.Prefers, st.Tastes, st.Former = true, append(st.Tastes, object), append(st.Former, s.displaced(i)...)
		case !s.Chat || s.at(from).is("it", "them", "him", "her", "his", "their", "its", "that", "this"):
			pointer = i
		}
	}
	if pointer > 0 && st.Tastes == nil { // "I used to hate olives, and now I love them"; "I read Emma and loved it"
		if st.Tastes = st.Former; st.Former == nil {
			st.Tastes = s.namedBefore(pointer)
		}
		st.Prefers, st.Former = st.Prefers || st.Tastes != nil || !s.Chat, append(slices.Clip(st.Former), s.displaced(pointer)...)
		st.Points = !st.Prefers && s.at(pointer+1).is("that", "this") && isCategory(s.at(pointer+2).word)
	}
	return st
}

// displaced returns the taste that a new one at i has taken the place of: "I now prefer tea
// to coffee". With no word of a change, the speaker may like both.
func (s *sentence) displaced(i int) [][]string {
	if !slices.ContainsFunc(s.tokens[max(i-maxLead, 0):min(i+2*maxLead, len(s.tokens))], func(t token) bool { return t.is("now", "nowadays", "lately", "started") }) {
		return nil
	}
	for j := i + 2; !s.at(j).endsClause() && j < i+2*maxLead; j++ {
		if s.at(j).is("than") || s.at(j).is("over", "to") && strings.HasPrefix(s.tokens[i].word, "prefer") {
			if object := s.object(j + 1); object != nil {
				return [][]string{object}
			}
		}
	}
	return nil
}

// verdict returns what stands before a verdict at i, as one taste: "bebop is not my cup of tea".
func (s *sentence) verdict(i int) (telling []string) {
	t, next := s.tokens[i], s.at(i+1)
	idiom := t.is("my") && (next.is("cup") && s.at(i+3).is("tea") || next.is("thing") && s.at(i+2).class != scan.Letters && s.isNegated(s.subjectOf(i), i)) ||
		t.is("appeal", "appeals") && next.is("to") && s.at(i+2).is("me")
	if !idiom || s.isOver(s.subjectOf(i), i) || s.isQuoted(i) {
		return nil
	}
	for j := s.subjectOf(i); j >= max(i-2*maxLead, 0) && (telling == nil || !s.tokens[j].endsClause()); j-- {
		if s.tokens[j].isTelling() {
			telling = slices.Insert(telling, 0, singular(s.tokens[j].word))
		}
	}
	return telling
}

// likes reports whether the word at i is one of liking or disliking, and where its object starts.
func (s *sentence) likes(i int) (object int, ok bool) {
	t, next := s.tokens[i], s.at(i+1)
	if s.at(i-1).isDeterminer() && !t.is("fan", "favourite", "favorite") || s.at(i-1).is("and") && t.is("love", "like") {
		return 0, false // a noun: "energy and love"
	}
	switch t.word {
	case "into":
		return i + 1, !s.at(i-1).is("get", "got", "come", "came", "grew", "grown", "think") ||
			s.at(i-1).is("get") && s.isNegated(s.subjectOf(i), i)
	case "about":
		return i + 1, s.at(i - 1).is("all")
	case "gone":
		return i + 2, next.is("off") && !s.at(i+2).is("to", "on", "for", "with")
	case "like":
		return i + 1, !slices.ContainsFunc(s.tokens[max(s.subjectOf(i), 0):i], func(t token) bool { return t.is("i'm", "am", "is", "was", "be", "been", "more") })
	case "likes", "liked", "liking", "love", "loves", "loved", "loving", "enjoy", "enjoys", "enjoyed", "enjoying", "adore", "adores",
		"prefer", "prefers", "preferred", "preferring", "hate", "hates", "hated", "dislike", "dislikes", "disliked", "detest", "detests",
		"loathe", "loathes", "avoid", "avoids":
		return i + 1, true
	case "appreciate", "appreciating":
		return i + 1, s.at(i-1).is("to", "started") || s.at(i-2).is("to")
	case "stand", "bear":
		return i + 1, s.at(i-1).is("can't", "cannot")
	case "fan", "fond", "keen", "drawn", "partial", "passionate", "obsessed", "hooked", "allergic", "intolerant", "gravitate", "gravitating":
		return i + 2, next.is("of", "on", "to", "towards", "toward", "about", "with")
	case "favourite", "favorite":
		return i + 1, s.at(i-1).is("my", "our") && s.at(i-2).class != scan.Letters || !s.Chat
	}
	return 0, false
}

// subjectOf returns the index of the word before the adverbs and auxiliaries that lead up to i, or -1.
func (s *sentence) subjectOf(i int) int {
	j := i - 1
	for j >= 0 && i-j <= maxLead && (isLead(s.tokens[j].word) || s.tokens[j].is("i") && s.at(j-1).is("think", "find", "found")) {
		j--
	}
	return j
}

// isOwn reports whether a subject is the speaker, also where it is left out: "I read Emma and loved it".
func (s *sentence) isOwn(subject int) bool {
	if s.at(subject).is("and", "but") {
		return slices.ContainsFunc(s.tokens[max(subject-2*maxLead, 0):subject], token.isSpeaker)
	}
	return s.at(subject).isSpeaker() && !s.isQuoted(subject)
}

// isQuoted reports whether a token stands within quotation marks that other words lead up to: Anna said "I ski".
func (s *sentence) isQuoted(i int) (quoted bool) {
	for j := max(i-4*maxLead, 0); j < i; j++ {
		if t := s.tokens[j]; t.is(`"`, "“", "”") {
			quoted = j > 0 && !t.is("”") && s.at(j+1).joined && s.at(j+1).class == scan.Letters
		}
	}
	return quoted
}

// isOwner reports whether a subject in the third person is the speaker all the same: "The user prefers tabs", "Prefers tabs".
func (s *sentence) isOwner(subject int) bool {
	if s.at(subject).is("and", "but") {
		subject = slices.IndexFunc(s.tokens, token.isContent)
	}
	t := s.at(subject)
	return subject < 0 || t.is("user") || isThirdPerson([]token{t}) || s.Speaker != "" && slices.Contains(strings.Fields(strings.ToLower(s.Speaker)), t.word)
}

// supposes reports whether a clause is only a supposition: "if I liked fish".
func (s *sentence) supposes(subject int) bool {
	return s.at(subject-1).is("if", "whether", "maybe", "perhaps", "wish", "unless", "suppose", "hope")
}

// isOver reports whether the taste at i has ended: "used to like", "don't like it any more".
func (s *sentence) isOver(subject, i int) bool {
	lead := s.tokens[subject+1 : i]
	if slices.ContainsFunc(lead, func(t token) bool { return t.is("used", "longer") }) {
		return true
	}
	for j := i; !s.at(j).endsClause() && j < i+2*maxLead; j++ {
		if s.at(j).is("anymore") || s.at(j).is("any") && s.at(j+1).is("more", "longer") {
			return true
		}
	}
	return false
}

func isThirdPerson(clause []token) bool {
	return slices.ContainsFunc(clause, func(t token) bool {
		return t.is("likes", "loves", "enjoys", "adores", "prefers", "hates", "dislikes", "detests", "loathes", "avoids",
			"doesn't", "does", "can't", "cannot", "fond", "keen", "allergic", "intolerant", "favourite", "favorite")
	})
}

// object returns the telling words of the object that starts at i. It has none if it
// leans on what was said before: "I love how it ends", "I love the colours".
func (s *sentence) object(i int) (telling []string) {
	first := s.at(i)
	leans := first.is("the", "how", "that", "this", "these", "those", "what", "when", "it", "them", "him", "her", "his", "their", "its",
		"you", "your", "our", "something", "more", "things", "to", "having", "being", "hearing", "seeing", "learning", "talking", "chatting") && !first.capital
	named := false
	for end := i + 2*maxLead; i < end; i++ {
		t := s.at(i)
		if telling == nil && t.is(",") && s.at(i+1).is("especially", "particularly") { // "films, especially westerns"
			i++
			continue
		}
		if t.endsClause() || t.isSpeaker() || telling != nil && t.is("as", "for", "when", "because", "since", "than", "over", "to", "so", "that", "which") {
			break
		}
		if t.is("you", "your") {
			return nil // it is about the listener: "I enjoyed talking with you"
		}
		if t.class == scan.Digits && s.at(i+1).is("s") {
			t.word = strings.TrimPrefix(t.word, "19") // the 1980s are the 80s
		}
		if named = named || t.named || t.class == scan.Digits || t.is(`"`, "“"); t.isTelling() {
			telling = append(telling, singular(t.word))
		}
	}
	if leans && s.Chat && (!named || !first.is("the", "to", "how")) {
		return nil
	}
	return telling
}

func (t token) isTelling() bool {
	return t.isContent() && len(t.word) > 1 && !isVague(singular(t.word)) && !isCategory(singular(t.word))
}

// namedBefore returns the words of the names before a token, as one taste.
func (s *sentence) namedBefore(i int) [][]string {
	var all []string
	for j, t := range s.tokens[:i] {
		if t.named && t.isContent() || t.class == scan.Digits && s.at(j+1).is("s") { // a decade is a name too
			all = append(all, singular(t.word))
		}
	}
	if all == nil {
		return nil
	}
	return [][]string{all}
}

// instructs reports whether a standing instruction starts at i.
func (s *sentence) instructs(i int) bool {
	t, next := s.tokens[i], s.at(i+1)
	if t.is("from") {
		return next.is("now") && s.at(i+2).is("on")
	}
	if t.is("vegetarian", "vegan", "teetotal") {
		return s.at(s.subjectOf(i)).isSpeaker()
	}
	return t.is("always", "never") && (i == 0 || s.at(i-1).is("please")) && (isCommand(next.word) || !s.Chat && next.isContent() && !next.is("mind"))
}

func (s *sentence) decides(i int) bool {
	t, subject := s.tokens[i], s.subjectOf(i)
	decided := t.is("decided", "chose", "chosen", "opted", "agreed") || t.is("settled") && s.at(i+1).is("on") ||
		t.is("going") && s.at(i+1).is("with") && s.at(subject).is("we're")
	return decided && (s.isOwn(subject) || !s.Chat) && !s.supposes(subject) && !s.isNegated(subject, i) && !s.at(i+1).endsClause()
}

func (s *sentence) pursues(i int) bool {
	t, next := s.tokens[i], s.at(i+1)
	if t.is("goal", "plan", "aim") {
		return s.at(i-1).is("my", "our") && next.is("is")
	}
	subject := s.subjectOf(i)
	pursued := t.is("building", "developing", "writing", "planning", "studying", "renovating", "organising", "organizing", "migrating") ||
		t.is("working") && next.is("on", "towards") || t.is("training", "saving", "preparing") && next.is("for") || t.is("learning") && next.is("to")
	return pursued && (s.at(subject).isSpeaker() || subject < 0 && !s.Chat) && !s.supposes(subject) && !s.isNegated(subject, i) &&
		!s.at(i-1).is("was", "were") && s.object(i+1) != nil && !s.at(i+2).is("some", "various") && !s.at(i+3).is("few")
}

func (s *sentence) isNegated(subject, i int) bool {
	return slices.ContainsFunc(s.tokens[subject+1:i], func(t token) bool { return t.is("not", "never", "can't", "haven't", "hasn't", "didn't", "longer") })
}
