// Package prose reads the shape of English text: its sentences ([Sentences]),
// what a memory states ([TraitsOf]), what a query asks for ([AsksOf]) and what
// its writer marked private ([Public]).
//
// All but Public are cues from short word lists, for a learned model to weigh.
// Everything is safe for concurrent use, accepts any bytes, and takes time in
// proportion to the text.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/words/scan"
)

const (
	// closers may follow a sentence's last mark and still belong to it.
	closers = "\"')]*_”’»」』）"
	// minWrapped is the length in bytes from which a line may have been broken
	// only because it was full.
	minWrapped = 60
)

// Sentences returns the sentences of text in order, as substrings without the
// space round them. Each item of a list is a sentence.
func Sentences(text string) []string {
	var all []string
	for sentence, rest := cutSentence(text); sentence != ""; sentence, rest = cutSentence(rest) {
		all = append(all, sentence)
	}
	return all
}

// cutSentence returns the first sentence, which is empty only if text is blank.
func cutSentence(text string) (sentence, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	end := sentenceEnd(text)
	return strings.TrimRightFunc(text[:end], unicode.IsSpace), text[end:]
}

func sentenceEnd(text string) int {
	line := 0
	for i := 0; i < len(text); {
		c := text[i]
		if c < utf8.RuneSelf && c != '.' && c != '?' && c != '!' && c != '\n' {
			i++
			continue
		}
		r, width := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == '\n':
			if next, _ := utf8.DecodeRuneInString(text[i+1:]); i-line < minWrapped || !unicode.IsLower(next) {
				return i
			}
			line = i + 1
		case isStop(r):
			marks := len(text) - len(strings.TrimLeftFunc(text[i:], isStop))
			end := len(text) - len(strings.TrimLeft(text[marks:], closers))
			if isWideStop(r) || endsSentence(text[:i], text[i:marks], end > marks, text[end:]) {
				return end
			}
			width = end - i
		}
		i += width
	}
	return len(text)
}

func isStop(r rune) bool {
	return r == '.' || r == '?' || r == '!' || r == '…' || r == '؟' || r == '।' || isWideStop(r)
}

// isWideStop reports whether r ends a sentence with no space after it.
func isWideStop(r rune) bool { return r == '。' || r == '？' || r == '！' || r == '｡' }

// endsSentence reports whether the marks between head and rest end a sentence.
// If closed, a quotation mark or bracket followed them.
func endsSentence(head, marks string, closed bool, rest string) bool {
	next := scan.From(rest, 0).Peek()
	switch {
	case next.Class == scan.None || next.Is("\n"):
		return true
	case next.Start == 0:
		return next.Class == scan.Unspaced && marks != "." // else "3.5", "index.go", "?id=1"
	case closed, strings.HasPrefix(marks, ".."), marks == "…":
		return next.Class != scan.Letters || next.Capitalised()
	case marks != ".":
		return true
	}
	const reach = 16 // bytes; more than any abbreviation
	word := head[max(len(head)-reach, 0):]
	word = word[strings.LastIndexAny(word, " \t\n(\"")+1:]
	last := scan.From(word, strings.LastIndexByte(word, '.')+1).Peek()
	if last.End < len(word) {
		return true
	}
	switch last.Word() {
	case "mr", "mrs", "prof", "mt", "sr", "sra", "vs", "cf", "approx", "incl":
		return false
	case "no", "fig", "vol", "p", "pp", "ext", "tel",
		"jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec":
		return next.Class != scan.Digits
	case "etc", "inc", "ltd", "co", "corp", "jr", "ave", "rd", "dept":
		return next.Capitalised()
	case "dr", "st":
		return opensSentence(&next)
	case "ms":
		return last.Capitals == 0 && next.Capitalised() // milliseconds
	}
	switch {
	case last.Class == scan.Digits:
		return len(head) > len("99") // else the number of a list item
	case strings.EqualFold(word, "e.g"), strings.EqualFold(word, "i.e"):
		return false
	case last.Class == scan.Letters && len(last.Text()) == 1 && word != "I": // "J. Smith", "U.S. law", "5 p.m. sharp"
		return opensSentence(&next) || last.Capitals == 0 && next.Capitalised() && !isWeekday(&next)
	}
	return true
}

// opensSentence reports whether a word is capitalised and yet is no name.
func opensSentence(s *scan.Scanner) bool {
	switch s.Word() {
	case "i", "i'm", "i'll", "i've", "we", "you", "he", "she", "it", "it's", "they", "the", "this", "that", "there",
		"my", "our", "then", "but", "and", "so", "if", "when", "what", "how", "please":
		return s.Capitals > 0
	}
	return false
}

func isWeekday(s *scan.Scanner) bool { return strings.HasSuffix(s.Word(), "day") }
