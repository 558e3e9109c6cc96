package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// Greets reports whether an utterance opens with a greeting.
func Greets(text string) bool {
	first := scan.From(text, 0).Peek()
	switch second := first.Peek(); first.Word() {
	case "hi", "hey", "hello", "hiya", "howdy":
		return true
	case "good":
		return second.Is("morning") || second.Is("afternoon") || second.Is("evening")
	}
	return false
}

// Questions returns the sentences of text that ask something, or "". A request
// such as "tell me where my keys are" is one too.
func Questions(text string) string {
	var asked []string
	for sentence, rest := cutSentence(text); sentence != ""; sentence, rest = cutSentence(rest) {
		if IsQuestion(sentence) || wonders(sentence) {
			asked = append(asked, askingPart(sentence))
		}
	}
	return strings.Join(asked, " ")
}

// askingPart leaves out what a question states first: "the vet is at two, can you drive?".
func askingPart(question string) string {
	comma := strings.LastIndex(question, ", ")
	if comma < 0 {
		return question
	}
	stated, asked := question[:comma], question[comma+len(", "):]
	const leastStatement = 4 // words; fewer only name the topic, as in "my keys, where are they?"
	if len(strings.Fields(stated)) < leastStatement || opensQuestion(stated) || wonders(stated) || !opensQuestion(asked) {
		return question
	}
	return asked
}

// Polar reports whether a question takes a yes or a no, to judge by its first word.
func Polar(question string) bool {
	s := scan.From(question, 0)
	for s.Next() && (s.Class == scan.Mark || isFiller(s.Word())) {
		continue
	}
	return isAuxiliary(s.Word())
}

// Echoes reports whether a text may be a question that lost its marks, as
// transcripts do in any language: it has none, and no word that the question
// lacks but one for asking.
func Echoes(text, question string) bool {
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(text)); unicode.IsPunct(last) || Polar(question) {
		return false // "the door is locked" answers "is the door locked?"
	}
	asked := words.Append(nil, question+" what when where who how")
	return !slices.ContainsFunc(words.Append(nil, text), func(t words.Term) bool {
		return !slices.ContainsFunc(asked, func(a words.Term) bool { return a.Hash == t.Hash })
	})
}

// wonders reports whether a statement does the work of a question: "I can't
// remember when the nurse comes".
func wonders(sentence string) bool {
	doubts, prompted := false, false
	for s := scan.From(sentence, 0); s.Next(); {
		switch word, next := s.Word(), s.Peek(); word {
		case "what", "when", "where", "who", "which", "how", "whether":
			if prompted || s.Start == 0 && next.Is("time's") {
				return true
			}
		case "find":
			if doubts && (next.Is("my") || next.Is("the") || next.Is("our")) {
				return true
			}
		case "can't", "cannot", "don't", "not", "no":
			doubts = word != "no" || next.Is("idea")
			continue
		case "want", "need", "like":
			verb := next.Peek()
			if doubts = next.Is("to") && verb.Is("know"); doubts {
				s = next
			}
			continue
		case "remember", "recall", "know", "sure", "think", "idea":
			prompted, doubts = doubts, false
			continue
		case "wonder", "wondering", "forget", "forgot", "forgotten":
			prompted = !doubts // "don't forget where the key is" tells
			continue
		case "tell", "remind":
			if prompted = next.Is("me"); prompted {
				s = next
			}
			continue
		}
		doubts, prompted = false, false
	}
	return false
}

// Addresses reports whether a question is about the person to whom it is put:
// "what did you cook?", but not "do you know where my keys are?".
func Addresses(question string) bool {
	for s := scan.From(question, 0); s.Next(); {
		if cueOf(s.Word())&secondPerson == 0 {
			continue
		}
		switch verb := s.Peek(); verb.Word() {
		case "please", "say", "check", "happen":
		case "seen", "put":
			if object := verb.Peek(); !object.Is("my") {
				return true
			}
		default:
			if !isTelling(verb.Word()) {
				return true
			}
		}
	}
	return false
}

// longestFollowUp is in bytes: about two short sentences.
const longestFollowUp = 160

// FollowsUp reports whether a statement is about something that it only points
// to, as "she moved it to Friday" is.
func FollowsUp(text string) bool {
	if len(text) > longestFollowUp {
		return false
	}
	verbs := 0
	for s := scan.From(text, 0); s.Next(); {
		switch word := s.Word(); word {
		case "it", "it's":
			next := s.Peek()
			for isAuxiliary(next.Word()) || next.Is("started") || next.Is("stopped") {
				next = next.Peek()
			}
			return !isWeather(next.Word()) // that "it" points to nothing
		case "he", "she", "they", "him", "her", "them", "his", "their",
			"he's", "she's", "they're", "they've", "he'll", "she'll", "it'll", "they'll", "that's":
			return true
		case "that": // "that is at noon" and "make that Friday", but not "I hear that Ana is ill"
			next := s.Peek()
			return verbs == 0 && isAuxiliary(next.Word()) || verbs == 1 && strings.HasSuffix(strings.ToLower(text[:s.Start]), "make ")
		case "the", "a", "an", "my", "our", "your":
			return false // it names a subject of its own
		case "i", "we", "i've", "we've", "i'll", "we'll", "actually", "sorry", "no", "now", "then", "wait", "just", "yes", "yeah":
		default:
			if s.Class == scan.Mark || isFiller(word) || isAuxiliary(word) {
				continue
			}
			// One verb may come first, as in "I moved it". A name may not: "Ana says she is well" needs nothing more.
			if verbs++; verbs > 1 || s.Class != scan.Letters || s.Capitals > 0 && !words.IsPast(word) && word != "make" {
				return false
			}
		}
	}
	return false
}

// NamesObject reports whether a follow-up says itself what was acted on, as
// "they changed the bin day" does and "they changed it" does not.
func NamesObject(text string) bool {
	for s := scan.From(text, 0); s.Next(); {
		if word := s.Word(); word == "it" || word == "it's" || word == "that" || word == "that's" || word == "them" {
			return false
		} else if next := s.Peek(); cueOf(word)&change != 0 && (next.Is("the") || next.Is("my") || next.Is("our") || next.Is("your")) {
			return true
		}
	}
	return false
}

func isWeather(word string) bool {
	switch word {
	case "raining", "snowing", "pouring", "freezing", "sunny", "windy", "foggy", "cloudy", "dark", "cold", "hot":
		return true
	}
	return false
}
