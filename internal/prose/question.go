package prose

import (
	"strings"
	"unicode"

	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// IsQuestion reports whether a sentence asks something. Its last marks decide;
// without any, its opening words do: "when is the vet".
func IsQuestion(sentence string) bool {
	body := strings.TrimRightFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	marks := sentence[len(body):]
	switch {
	case strings.ContainsAny(marks, "?？؟"), strings.Contains(sentence, "¿"):
		return true
	case strings.HasSuffix(body, "吗"), strings.HasSuffix(body, "嗎"), strings.HasSuffix(body, "すか"):
		return true
	case strings.ContainsAny(marks, ".!:。！"):
		return false
	}
	return opensQuestion(body)
}

// opensQuestion reports whether text starts in the word order of a question.
func opensQuestion(text string) bool {
	s := scan.From(text, 0)
	for s.Next() && (s.Class == scan.Mark || isFiller(s.Word())) {
		continue
	}
	first, next := s.Word(), s.Peek()
	second := next.Word()
	switch first {
	case "what's", "whats", "when's", "where's", "who's", "how's", "why's":
		return true
	case "who":
		return !isSubject(second)
	case "when", "where", "why":
		return isAuxiliary(second) // not "when I was young"
	case "what", "which", "whose", "how":
		// The verb may come after a few words: "how many cats do I have".
		const maxPhrase = 4
		for range maxPhrase {
			word := next.Word()
			if isSubject(word) || word == "a" || word == "an" || word == "to" {
				return false // "what I want", "what a day", "how to cook"
			}
			if isAuxiliary(word) || words.IsPast(word) || word == "about" {
				return true
			}
			next.Next()
		}
		return false
	case "is", "are", "does", "isn't", "aren't", "doesn't":
		return next.Class != scan.None && !strings.HasSuffix(second, "ing") && second != "not"
	case "do", "don't", "have", "had":
		return isSubject(second) && second != "it" // not "do it now"
	}
	// "Will is late" and "did the shopping" are statements.
	return isAuxiliary(first) && (isSubject(second) || second == "there" || second == "anyone" ||
		first != "did" && (second == "the" || second == "my" || second == "this" || second == "that") ||
		first == "did" && next.Capitalised())
}

func isFiller(word string) bool {
	switch word {
	case "and", "but", "so", "ok", "okay", "hey", "hi", "oh", "well", "also", "btw", "please", "um":
		return true
	}
	return false
}

func isSubject(word string) bool {
	switch word {
	case "i", "you", "u", "he", "she", "it", "we", "they":
		return true
	}
	return false
}

func isAuxiliary(word string) bool {
	switch word {
	case "am", "is", "are", "was", "were", "do", "does", "did", "have", "has", "had",
		"can", "could", "will", "would", "shall", "should", "may", "might", "must",
		"isn't", "aren't", "wasn't", "don't", "doesn't", "didn't", "can't", "won't", "wouldn't", "shouldn't":
		return true
	}
	return false
}
