package models

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/models/tokenizer"
)

// What a word counts towards a statement's being English, or against it. The vocabulary cuts jargon into pieces just as
// it does foreign words, so that counts less than a function word: "on metformin" is English.
const (
	englishWord = 3  // a function word of English
	wholeWord   = 1  // a word that the English vocabulary holds whole
	brokenWord  = -1 // a word that it does not
	foreignWord = -3 // a common word of another language, or a piece of a word in another script
)

// shortestWord is the fewest letters that tell anything: the vocabulary holds most shorter strings, in any language.
const shortestWord = 4

// isEnglish reports whether the words of a statement, given with its tokens, speak no more against English than for it.
func isEnglish(statement string, tokens []tokenizer.Token) bool {
	score := 0
	for opening := true; len(tokens) > 0; opening = false {
		start := int(tokens[0].Start)
		end := len(statement) - len(strings.TrimLeftFunc(statement[start:], isWordPart))
		pieces := 1
		for pieces < len(tokens) && int(tokens[pieces].Start) < end {
			pieces++
		}
		score += englishness(statement[start:end], pieces, opening)
		tokens = tokens[pieces:]
	}
	return score >= 0
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// englishness returns what a word of so many pieces counts. Names and codes belong to no language.
func englishness(word string, pieces int, opening bool) int {
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }):
		return foreignWord * pieces
	case word == "I":
		return englishWord
	case strings.ContainsFunc(word, unicode.IsDigit), unicode.IsUpper(first) && !opening:
		return 0
	}
	switch strings.ToLower(word) {
	case "the", "and", "my", "our", "your", "his", "she", "they", "their", "you", "it", "this", "that", "with", "from",
		"are", "has", "have", "not", "now", "at", "for", "of", "is":
		return englishWord
	case "to", "on": // common in Polish and in French too
		return wholeWord
	case "el", "la", "los", "las", "es", "un", "una", "del", "que", "en", "por", "para", "con", "mi", "se", "ya", "de",
		"y", "como", "está", "soy", "vivo", "tengo", "tiene", // Spanish
		"le", "les", "est", "je", "une", "du", "des", "et", "au", "mon", "nous", "pas", "sur", "à", "sont", "suis", // French
		"der", "das", "ist", "ich", "und", "nicht", "ein", "eine", "mein", "meine", "wir", "auf", "zum", "bei", "jetzt", // German
		"il", "di", "che", "è", "sono", "é", "não", "em", "meu", "uma", "het", "een", "ik", "mijn", "och", "är", "jag":
		return foreignWord
	}
	switch {
	case unicode.IsUpper(first) || len(word) < shortestWord:
		return 0
	case pieces == 1:
		return wholeWord
	case pieces == 2 && (strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")):
		return 0 // "smoke" is in the vocabulary, and "smokes" is not
	}
	return brokenWord
}
