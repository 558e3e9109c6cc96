package tokenizer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Hugging Face cuts every caption with this word before it, and then drops the word's pieces. Its score stays in the
// running sum, whose rounding decides between cuts such as "aa a" and "a aa".
const captionLead = "▁<unk>"

// Caption returns the ids that SigLIP's tokenizer gives text, without the end mark, or none for WordPiece. That
// tokenizer lowers the case, drops ASCII punctuation and runs SentencePiece itself, which differs in small ways from
// [Tokenizer.Append]: a character outside the vocabulary is spelled in bytes, and no special token is recognised.
func (t *Tokenizer) Caption(text string) []int32 {
	if !t.Unigram {
		return nil
	}
	l := lattice{t: t, word: t.normalize([]byte(captionLead), canonical(text)), rounded: true}
	l.search()
	var ids []int32
	for end := len(l.word); end > len(captionLead); end -= int(l.best[end].length) {
		p := l.best[end]
		if p.id != t.Unknown || t.FirstByte == 0 {
			ids = append(ids, p.id)
			continue
		}
		for _, b := range slices.Backward(l.word[end-int(p.length) : end]) {
			ids = append(ids, t.FirstByte+int32(b))
		}
	}
	slices.Reverse(ids)
	return ids
}

// canonical returns text in lower case, with no ASCII punctuation, and with a space for all that Python counts as one.
func canonical(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), r >= 0x1c && r <= 0x1f:
			return ' '
		case r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r)):
			return -1
		}
		return r
	}, cases.Lower(language.Und).String(text))
}

// normalize appends text to dst with the charsmap's longest matches replaced, and a mark before each word.
func (t *Tokenizer) normalize(dst []byte, text string) []byte {
	for between := true; text != ""; {
		replacement, size := t.charsmap.match(text, true)
		if size == 0 {
			_, size = utf8.DecodeRuneInString(text)
			replacement = []byte(text[:size])
		}
		text = text[size:]
		for _, r := range string(replacement) {
			if r != ' ' && between {
				dst = utf8.AppendRune(dst, wordMark)
			}
			if between = r == ' '; !between {
				dst = utf8.AppendRune(dst, r)
			}
		}
	}
	return dst
}
