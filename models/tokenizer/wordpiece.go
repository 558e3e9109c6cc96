package tokenizer

import (
	"unicode"
	"unicode/utf8"
)

// maxWordRunes is the length, after normalising, above which BERT calls a word unknown.
const maxWordRunes = 100

// A word collects normalised characters. It is small enough to live on the stack.
type word struct {
	runes  int // may exceed maxWordRunes; the excess is not kept
	size   int
	bytes  [maxWordRunes * utf8.UTFMax]byte
	starts [maxWordRunes * utf8.UTFMax]int32 // the offset in the text that each byte comes from
}

func (w *word) addByte(b byte, start int) {
	if w.runes++; w.runes <= maxWordRunes {
		w.bytes[w.size], w.starts[w.size] = b, int32(start)
		w.size++
	}
}

func (w *word) addRune(r rune, start int) {
	if w.runes++; w.runes <= maxWordRunes {
		for range utf8.EncodeRune(w.bytes[w.size:], r) {
			w.starts[w.size] = int32(start)
			w.size++
		}
	}
}

// appendWordPiece normalises text[from:] and splits it into words in one pass: a word ends at
// white space, and a punctuation mark or Chinese character is a word of its own.
func (t *Tokenizer) appendWordPiece(dst []Token, text string, from int) []Token {
	var w word
	for i := from; i < len(text); i++ {
		switch c := text[i]; {
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9':
			w.addByte(c, i)
		case c == ' ', c == '\n', c == '\t', c == '\r':
			dst = t.endWord(dst, &w)
		case 'A' <= c && c <= 'Z':
			if t.Lowercase {
				c += 'a' - 'A'
			}
			w.addByte(c, i)
		case c < ' ', c == unicode.MaxASCII:
			// Control characters vanish without ending the word.
		case c < utf8.RuneSelf:
			dst = t.endWord(dst, &w)
			w.addByte(c, i)
			dst = t.endWord(dst, &w)
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			dst = t.addNonASCII(dst, &w, r, i)
			i += size - 1
		}
	}
	return t.endWord(dst, &w)
}

func (t *Tokenizer) addNonASCII(dst []Token, w *word, r rune, start int) []Token {
	if isDropped(r) {
		return dst
	}
	if unicode.IsSpace(r) {
		return t.endWord(dst, w)
	}
	var buffer [maxFolded]rune
	for _, folded := range t.fold(buffer[:0], r) {
		alone := isChinese(r) || isPunctuation(folded)
		if alone {
			dst = t.endWord(dst, w)
		}
		w.addRune(folded, start)
		if alone {
			dst = t.endWord(dst, w)
		}
	}
	return dst
}

// endWord appends the pieces of w, each the longest that fits, and empties w.
// If any part of the word has no piece, the whole word is unknown.
func (t *Tokenizer) endWord(dst []Token, w *word) []Token {
	size, tooLong, before := w.size, w.runes > maxWordRunes, len(dst)
	w.size, w.runes = 0, 0
	for i, root := 0, pieces; i < size; root = suffixes {
		id, n := longest(&t.trie, root, w.bytes[i:size])
		if n == 0 || tooLong {
			return append(dst[:before], Token{t.Unknown, w.starts[0]})
		}
		dst = append(dst, Token{id, w.starts[i]})
		i += n
	}
	return dst
}
