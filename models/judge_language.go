package models

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/models/tokenizer"
)

// What a word counts towards a statement's being English, or against it. Names and jargon are cut into pieces too, so
// that counts least: "takes metformin" is English.
const (
	englishWord  = 3  // a function word that other languages lack
	wholeWord    = 1  // a longer word that the English vocabulary holds whole
	brokenWord   = -1 // a word in lower case that it does not
	foreignWord  = -3 // a common word of another language, or a word in another script
	shortestWord = 4  // letters; the vocabulary holds most shorter strings whole, whatever their language
)

// isEnglish reports whether the words of a statement, given with its tokens, speak no more against English than for it.
func isEnglish(statement string, tokens []tokenizer.Token) bool {
	score := 0
	for start, end := 0, 0; len(tokens) > 0; {
		start = int(tokens[0].Start)
		end = start + len(statement[start:]) - len(strings.TrimLeftFunc(statement[start:], isWordPart))
		pieces := 1
		for pieces < len(tokens) && int(tokens[pieces].Start) < end {
			pieces++
		}
		score += weigh(statement[start:end], pieces)
		tokens = tokens[pieces:]
	}
	return score >= 0
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// weigh returns what a word counts. A word in another script counts once for each of its pieces, since some scripts
// have no spaces.
func weigh(word string, pieces int) int {
	if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }) {
		return foreignWord * pieces
	}
	if word == "" || strings.ContainsFunc(word, unicode.IsDigit) {
		return 0
	}
	lower := strings.ToLower(word)
	switch lower {
	case "the", "and", "my", "our", "your", "his", "she", "they", "their", "you", "it", "this", "that", "with", "from",
		"are", "has", "have", "not", "now", "at", "for", "of", "to", "on", "is":
		return englishWord
	case "el", "la", "los", "las", "es", "un", "una", "del", "que", "en", "por", "para", "con", "mi", "se", "ya", "de", // Spanish
		"le", "les", "est", "je", "une", "du", "des", "et", "au", "mon", "nous", "pas", "sur", "à", "sont", // French
		"der", "das", "ist", "ich", "und", "nicht", "ein", "eine", "mein", "meine", "wir", "auf", "um", "jetzt", // German
		"il", "di", "che", "è", "sono", "é", "não", "em", "meu", "uma", "het", "een", "ik", "mijn", "och", "är", "jag":
		return foreignWord
	}
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case unicode.IsUpper(first) || len(word) < shortestWord:
		return 0
	case pieces == 1:
		return wholeWord
	}
	return brokenWord
}
