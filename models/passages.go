package models

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/models/tokenizer"
)

const (
	// passageTokens bounds a passage, CLS and SEP included. The text models were trained on inputs of this length.
	passageTokens = 128
	// longestPassage and shortestPassage count the text's own tokens. The latter holds only where a text is cut:
	// a few words torn from their context make a misleading vector.
	longestPassage  = passageTokens - 2
	shortestPassage = 32
	// passageBytes is more than a passage of words covers, and bounds the search for its end.
	passageBytes = 16 * passageTokens
)

// closers may follow the mark that ends a sentence.
const closers = `"')]’”»」』）`

// A boundary says how good a place is to cut a text.
type boundary int

const (
	withinCharacter boundary = iota // one character can give several tokens
	withinWord
	betweenWords
	betweenLines // below sentences, since text may be wrapped at a fixed width
	betweenSentences
	betweenParagraphs
)

// firstPassage returns how many of a text's remaining tokens make up its next passage: all of them if they fit, and
// otherwise those before the last of the best boundaries that leave enough on both sides.
func firstPassage(text string, tokens []tokenizer.Token) int {
	if len(tokens) <= longestPassage {
		return len(tokens)
	}
	cut, best := 0, withinCharacter
	for i := shortestPassage; i <= min(longestPassage, len(tokens)-shortestPassage); i++ {
		b := withinCharacter
		if at := tokens[i].Start; at > tokens[i-1].Start {
			// Looking only at the nearest tokens keeps the work linear.
			b = classify(text[tokens[i-2].Start:at], text[at:tokens[i+1].Start])
		}
		if b >= best {
			cut, best = i, b
		}
	}
	return cut
}

// firstFitting is firstPassage in bytes, for a tokenizer that can say only whether some text fits a passage.
func firstFitting(text string, fits func(string) bool) int {
	if len(text) <= passageBytes && fits(text) {
		return len(text)
	}
	const near = 16 // bytes on each side that tell what a boundary is
	reach := sort.Search(min(len(text), passageBytes), func(n int) bool { return !fits(text[:n+1]) })
	for {
		shortest := reach * shortestPassage / passageTokens
		_, first := utf8.DecodeRuneInString(text)
		cut, best := first, withinCharacter
		for at := range text {
			if at > min(reach, len(text)-shortest) {
				break
			}
			if b := classify(text[max(at-near, 0):at], text[at:min(at+near, len(text))]); at > shortest && b >= best {
				cut, best = at, b
			}
		}
		if cut == first || fits(text[:cut]) {
			return cut
		}
		reach = cut - 1 // less text can make more tokens
	}
}

// classify rates the boundary between two stretches of text. Tokenizers differ in which one gets the space.
func classify(before, after string) boundary {
	word := strings.TrimRightFunc(before, unicode.IsSpace)
	trailing, leading := before[len(word):], after[:len(after)-len(strings.TrimLeftFunc(after, unicode.IsSpace))]
	spaced := trailing != "" || leading != ""
	newlines := strings.Count(trailing, "\n") + strings.Count(leading, "\n")
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(word, closers))
	switch {
	case newlines > 1:
		return betweenParagraphs
	// A full stop needs a space after it, unlike the marks of scripts that are written without spaces.
	case unicode.Is(unicode.Sentence_Terminal, last) && (spaced || last > unicode.MaxASCII):
		return betweenSentences
	case newlines > 0:
		return betweenLines
	case spaced:
		return betweenWords
	}
	return withinWord
}
