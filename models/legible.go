package models

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// smallVocabulary is the size below which a vocabulary has whole words in few languages.
const smallVocabulary = 60_000

// Legible returns the share of a text's bytes that the model can read.
//
// It cannot read a word that is unknown to it, nor, if its vocabulary is small, one that it has to spell out in
// letters of another alphabet. All such texts get much the same vector, whatever they say.
func (e *Encoder) Legible(text string) (float32, error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.closed {
		return 0, ErrClosed
	}
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return 1, nil
	}
	vocabulary := e.network.tokenizer
	tokens := vocabulary.Append(nil, text)
	illegible, end := 0, len(text)
	for i := len(tokens) - 1; i >= 0; i-- {
		start := int(tokens[i].Start)
		piece := strings.TrimRightFunc(text[start:end], func(r rune) bool { return unicode.IsSpace(r) || unicode.IsMark(r) })
		r, size := utf8.DecodeRuneInString(piece)
		spelt := size == len(piece) && isOtherAlphabet(r)
		if tokens[i].ID == vocabulary.Unknown && unicode.IsLetter(r) || spelt && vocabulary.Size < smallVocabulary {
			illegible += end - start
		}
		end = start
	}
	return 1 - float32(illegible)/float32(len(text)), nil
}

func isOtherAlphabet(r rune) bool {
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Han)
}
