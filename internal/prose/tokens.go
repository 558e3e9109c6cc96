package prose

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens estimates how many tokens a language model makes of text. It errs
// high, for tokenizers that split numbers into digits and for those that know
// little but English. The count of a text is the sum of the counts of its lines.
func Tokens(text string) (n int) {
	for line := range strings.Lines(text) {
		n += int(math.Ceil(lineTokens(line)))
	}
	return n
}

func lineTokens(line string) float64 {
	var sure, asEnglish, asForeign float64
	var wordCount, common int
	for i := 0; i < len(line); {
		r, width := utf8.DecodeRuneInString(line[i:])
		switch {
		case isASCIILetter(r):
			word := leadingWord(line[i:])
			known, unknown := wordTokens(word, line[:i])
			asEnglish, asForeign, width = asEnglish+known, asForeign+unknown, len(word)
			if wordCount++; isCommon(word) {
				common++
			}
		case r == ' ' && i+1 < len(line) && joinsSpace(line[i+1]):
		case r == '\'' && i > 0 && isASCIILetter(rune(line[i-1])) && isClitic(leadingWord(line[i+1:])):
			sure, width = sure+1, 1+len(leadingWord(line[i+1:]))
		default:
			sure += runeTokens(r, width)
		}
		i += width
	}
	// No vocabulary is at hand, so a line is taken for English by its share of the commonest words.
	const foreignShare, englishShare = 0.05, 0.25
	english := min(max((float64(common)/float64(max(wordCount, 1))-foreignShare)/(englishShare-foreignShare), 0), 1)
	return sure + english*asEnglish + (1-english)*asForeign
}

// wordTokens returns the cost of some letters, after the given text, as an English word and as any other.
func wordTokens(word, before string) (known, unknown float64) {
	n := float64(len(word))
	unknown = max(1, 0.3+n/2.15)
	switch spaced := strings.HasSuffix(before, " "); {
	case isCommon(word):
		return 1, 1
	case isJumble(word), before != "" && isDigit(before[len(before)-1]):
		return 0.2 + 0.85*n, 0.2 + 0.85*n
	case word[1:] != strings.ToLower(word[1:]):
		return unknown, unknown // camelCase
	case !spaced || word[0] < 'a':
		return max(1, n/3), unknown
	case n > 6 && !endsAsUsual(word):
		return n / 2.8, unknown // perhaps a drug or a program
	}
	return 1 + max(n-5, 0)/6, unknown
}

// endsAsUsual reports whether a long word has the ending of an everyday English one.
func endsAsUsual(word string) bool {
	word = strings.TrimSuffix(word, "s")
	for _, ending := range []string{"ing", "ed", "ion", "ly", "ment", "ive", "ful", "ty", "ce", "al", "er", "nt", "ble", "ure", "ate", "ry", "ie", "ou", "es", "nd", "ght"} {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

// isJumble reports whether letters look like no word: many capitals within, or a long run without a vowel.
func isJumble(word string) bool {
	run, capitals := 0, 0
	for i, c := range []byte(word) {
		if run++; strings.IndexByte("aeiouy", c|0x20) >= 0 {
			run = 0
		}
		if i > 0 && c < 'a' {
			capitals++
		}
		if 5*capitals > len(word) || run > 4 || run == len(word) {
			return true
		}
	}
	return false
}

// runeTokens is at most a token a byte, which is what a tokenizer falls back on.
func runeTokens(r rune, width int) float64 {
	switch {
	case r == '…', r == '—', r == '–':
		return 1
	case unicode.In(r, unicode.Hiragana, unicode.Katakana):
		return 1.7
	case 'а' <= r && r <= 'я':
		return 1.4
	}
	return float64(width)
}

func isCommon(word string) bool {
	if len(word) > len("should") {
		return false
	}
	switch strings.ToLower(word) {
	case "i", "the", "and", "to", "it", "you", "that", "is", "of", "for", "with", "my", "this", "was", "have", "be", "are",
		"we", "your", "they", "what", "how", "but", "not", "can", "at", "from", "our", "she", "his", "her", "will", "has",
		"had", "been", "about", "there", "would", "should", "when", "like", "just", "really", "them", "some", "too", "out", "up":
		return true
	}
	return false
}

func leadingWord(s string) string {
	return s[:len(s)-len(strings.TrimLeftFunc(s, isASCIILetter))]
}

func isClitic(s string) bool {
	return s == "s" || s == "t" || s == "m" || s == "d" || s == "re" || s == "ve" || s == "ll"
}

// joinsSpace reports whether tokenizers take a space into the token that starts with c.
func joinsSpace(c byte) bool { return '!' <= c && c <= '~' && !isDigit(c) }

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
func isDigit(c byte) bool       { return '0' <= c && c <= '9' }
