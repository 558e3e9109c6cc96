package prose

import (
	"strings"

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
			asked = append(asked, sentence)
		}
	}
	return strings.Join(asked, " ")
}

// wonders reports whether a statement does the work of a question: "I can't
// remember when the nurse comes".
func wonders(sentence string) bool {
	doubts, prompted := false, false
	for s := scan.From(sentence, 0); s.Next(); {
		switch word, next := s.Word(), s.Peek(); word {
		case "what", "when", "where", "who", "which", "how", "whether":
			if prompted {
				return true
			}
		case "can't", "cannot", "don't", "not":
			doubts = true
			continue
		case "remember", "recall", "know", "sure", "think":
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
		if next := s.Peek(); cueOf(s.Word())&secondPerson != 0 && !isTelling(next.Word()) && !next.Is("please") && !next.Is("say") {
			return true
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
		case "he", "she", "it", "they", "him", "her", "them", "his", "their",
			"he's", "she's", "it's", "they're", "they've", "he'll", "she'll", "it'll", "they'll", "that's":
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
