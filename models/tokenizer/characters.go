package tokenizer

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// This file is BERT's view of characters. Hugging Face takes their categories from Unicode 8,
// so later additions are ordinary letters, and those that have since moved keep their old category.

// maxFolded is the most characters that one decomposes into.
const maxFolded = 4

func inUnicode8(r rune) bool { return unicode.Is(rangetable.Assigned("8.0.0"), r) }

// isDropped reports whether a character beyond ASCII is removed from the text.
func isDropped(r rune) bool {
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && inUnicode8(r)
}

func isAccent(r rune) bool {
	switch r {
	case 0x1734:
		return true
	case 0x1885, 0x1886, 0xA9BD, 0x111C9:
		return false
	}
	return unicode.Is(unicode.Mn, r) && inUnicode8(r)
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return r == 0x166D || r == 0x111C9 || unicode.IsPunct(r) && inUnicode8(r)
}

// isChinese covers the CJK ideograph blocks. The gap before 0x2B920 is Hugging Face's.
func isChinese(r rune) bool {
	return 0x3400 <= r && r <= 0x4DBF || 0x4E00 <= r && r <= 0x9FFF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2B81F || 0x2B920 <= r && r <= 0x2CEAF ||
		0x2F800 <= r && r <= 0x2FA1F
}

// fold appends what r becomes without accents and case, as far as the model ignores those.
// Unlike full NFD it does not reorder marks: the few that are not accents are
// too rare for a vocabulary to hold, so their word is unknown in any order.
func (s *settings) fold(dst []rune, r rune) []rune {
	if !s.StripAccents {
		return s.foldCase(dst, r)
	}
	var buffer [maxFolded]rune
	for _, part := range decompose(buffer[:0], r) {
		if !isAccent(part) {
			dst = s.foldCase(dst, part)
		}
	}
	return dst
}

func (s *settings) foldCase(dst []rune, r rune) []rune {
	switch {
	case !s.Lowercase:
		return append(dst, r)
	case r == 'İ':
		return append(dst, 'i', '\u0307')
	case r == 0xA7CB: // this capital and the next, of old letters, are newer than Go's tables
		return append(dst, 'ɤ')
	case r == 0xA7DC:
		return append(dst, 'ƛ')
	}
	return append(dst, unicode.ToLower(r))
}

// decompose appends the canonical decomposition of r. It avoids norm.NFD.Append, which allocates.
func decompose(dst []rune, r rune) []rune {
	// Hangul syllables are numbered by their leading consonant, vowel and optional tail.
	const vowels, tails = 21, 28
	if '가' <= r && r <= '힣' {
		n := r - '가'
		dst = append(dst, 0x1100+n/(vowels*tails), 0x1161+n/tails%vowels)
		if n%tails > 0 {
			dst = append(dst, 0x11A7+n%tails)
		}
		return dst
	}
	var buffer [utf8.UTFMax]byte
	parts := norm.NFD.Properties(utf8.AppendRune(buffer[:0], r)).Decomposition()
	if parts == nil {
		return append(dst, r)
	}
	for _, part := range string(parts) {
		dst = append(dst, part)
	}
	return dst
}
