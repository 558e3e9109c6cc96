package prose

import (
	"strings"

	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// Traits describes a memory. Shares lie in 0..1.
type Traits struct {
	Questions      float32 // share of the text that is in questions
	EndsInQuestion bool
	FirstPerson    float32 // share of words such as "I", "my" and "we"
	SecondPerson   float32 // share of words such as "you"
	Number         bool    // digits or number words
	Time           bool    // a clock time, a duration or other wording of time: "at 9am", "for three years", "recently"
	Names          float32 // share of words capitalised in mid-sentence
	Preference     bool    // states a liking, dislike, wish, habit or standing instruction
	Change         bool    // states a change or correction: "moved", "no longer", "instead"
}

// TraitsOf returns the traits of text. It does not allocate.
func TraitsOf(text string) Traits {
	var t tally
	asked, total := 0, 0
	for sentence, rest := cutSentence(text); sentence != ""; sentence, rest = cutSentence(rest) {
		total += len(sentence)
		if t.EndsInQuestion = IsQuestion(sentence); t.EndsInQuestion {
			asked += len(sentence)
		}
		t.read(sentence, t.EndsInQuestion)
	}
	t.Questions = share(asked, total)
	t.FirstPerson, t.SecondPerson, t.Names = share(t.first, t.words), share(t.second, t.words), share(t.names, t.words)
	return t.Traits
}

func share(part, whole int) float32 { return float32(part) / float32(max(whole, 1)) }

// tally is Traits in the making.
type tally struct {
	Traits
	words, first, second, names int
}

func (t *tally) read(sentence string, question bool) {
	var seen, previous cue
	opened := false
	for s := scan.From(sentence, 0); s.Next(); {
		var c cue
		switch s.Class {
		case scan.Digits:
			c = number | clockCue(&s)
		case scan.Letters:
			c = cueOf(s.Word())
			if c&phrase != 0 {
				c |= phraseCue(&s, opened)
			}
			if opened && s.Capitals > 0 && c&speaker == 0 && s.Capitalised() {
				t.names++
			}
			opened = true
		case scan.Mark:
			opened = opened && !s.Is(":") && !s.Is(`"`) && !s.Is("“")
			continue
		}
		t.words++
		if c&(speaker|firstPerson) != 0 {
			t.first++
		}
		if c&secondPerson != 0 {
			t.second++
		}
		if c&liking != 0 && previous&(speaker|adverb) != 0 {
			c |= preference
		}
		if c&timeUnit != 0 && previous&(number|quantifier) != 0 {
			c |= timing
		}
		seen, previous = seen|c, c
	}
	t.Number = t.Number || seen&number != 0
	t.Time = t.Time || seen&timing != 0
	t.Preference = t.Preference || seen&preference != 0 && (!question || seen&speaker != 0)
	t.Change = t.Change || seen&change != 0
}

// cue is what a word signals, alone or with the word before it.
type cue uint16

const (
	speaker     cue = 1 << iota // the first person as subject
	firstPerson                 // its other forms
	secondPerson
	number
	timing
	preference
	change
	liking     // a preference after a speaker or an adverb: "I like", not "looks like"
	adverb     // may stand between a subject and its verb
	timeUnit   // a duration after a number or a quantifier
	quantifier // "a", "few", "every"
	phrase     // may start something that phraseCue knows
)

func cueOf(word string) cue {
	switch word {
	case "i", "i'm", "i've", "i'll", "i'd", "im", "we", "we're", "we've", "we'll", "we'd":
		return speaker
	case "me", "my", "mine", "myself", "us", "our", "ours", "ourselves":
		return firstPerson
	case "you", "you're", "you've", "you'll", "you'd", "your", "yours", "yourself", "yourselves":
		return secondPerson
	case "zero", "hundred", "hundreds", "thousand", "thousands", "million", "billion", "dozen", "twice", "half":
		return number
	case "recently", "lately", "ago", "soon", "earlier", "later", "noon", "midnight", "o'clock", "overnight",
		"today", "tonight", "yesterday", "tomorrow", "morning", "afternoon", "evening", "weekend", "weekends",
		"mornings", "evenings", "daily", "weekly", "monthly", "yearly", "annually", "nightly",
		"mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays":
		return timing
	case "second", "seconds", "minute", "minutes", "min", "mins", "hour", "hours", "hr", "hrs", "day", "days",
		"night", "nights", "week", "weeks", "month", "months", "year", "years", "decade", "decades":
		return timeUnit
	case "a", "an", "few", "several", "many", "of", "last", "next", "past", "this", "all", "per", "for", "other":
		return quantifier
	case "every", "each":
		return quantifier | phrase
	case "prefer", "prefers", "preferred", "preference", "favorite", "favourite", "favorites", "favourites", "fave",
		"likes", "loves", "enjoys", "hates", "dislike", "dislikes", "adore", "adores", "detest", "detests",
		"wants", "wishes", "avoids", "fond", "passionate", "obsessed", "habit", "usually", "normally", "typically",
		"allergic", "vegetarian", "vegan":
		return preference
	case "always", "never":
		return preference | adverb
	case "like", "liked", "love", "loved", "enjoy", "enjoyed", "hate", "hated", "want", "wish", "hope", "avoid",
		"rather", "tend", "into", "interested", "keen":
		return liking
	case "really", "also", "just", "absolutely", "totally", "definitely", "still", "much", "quite", "very", "do",
		"not", "would", "doesn't", "didn't", "often":
		return adverb
	case "don't", "dont":
		return adverb | phrase
	case "moved", "changed", "switched", "swapped", "replaced", "updated", "upgraded", "renamed", "relocated",
		"rescheduled", "postponed", "cancelled", "canceled", "quit", "stopped", "resigned", "increased", "decreased",
		"reduced", "instead", "anymore", "correction", "corrected", "update", "mistake", "nowadays", "formerly":
		return change
	case "actually":
		return change | adverb
	case "no", "any", "used", "from", "can't", "cannot", "fan", "turns", "turned", "scratch", "gave", "is", "are", "make":
		return phrase
	}
	if words.Cardinal(word) > 0 {
		return number
	}
	return 0
}

// phraseCue returns the cue of the phrase that starts at s.
func phraseCue(s *scan.Scanner, midSentence bool) cue {
	next := s.Peek()
	switch s.Word() + " " + next.Word() {
	case "no longer", "any longer", "used to", "turns out", "turned out", "scratch that", "gave up", "is now", "are now":
		return change
	case "from now":
		if next = next.Peek(); next.Is("on") {
			return change | preference
		}
	case "can't stand", "cannot stand", "fan of", "make sure":
		return preference
	}
	switch {
	case s.Is("every") || s.Is("each"):
		if cueOf(next.Word())&(timing|timeUnit) != 0 || strings.HasSuffix(next.Word(), "day") {
			return preference | timing
		}
	case strings.HasPrefix(s.Word(), "don") && !midSentence && !next.Is("worry") && !next.Is("know"):
		return preference // "Don't use tabs."
	}
	return 0
}

// clockCue returns timing if the digits at s start "9am", "9 p.m." or "9:30".
func clockCue(s *scan.Scanner) cue {
	next := s.Peek()
	third := next.Peek()
	if len(s.Text()) <= 2 && (next.Is("am") || next.Is("pm") || (next.Is("a") || next.Is("p")) && third.Is(".") ||
		next.Is(":") && third.Joined && third.Class == scan.Digits && len(third.Text()) == 2) {
		return timing
	}
	return 0
}
