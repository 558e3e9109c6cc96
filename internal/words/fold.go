package words

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/cortext/cortext/internal/words/scan"
)

// maxGrowth bounds how many times longer folding makes a character. It stops only
// "ﷺ", a whole phrase in three bytes, from being spelt out.
const maxGrowth = 6

// folded is a text in NFKC, without accents or invisible marks. It keeps its
// letter case, which tells "getUser" from "getuser" and "US" from "us".
type folded struct {
	text []byte
	// origin[i] is where the character that gave text[i] starts in the source.
	// One more entry holds the length of the source.
	origin []int32
}

func fold(source string) folded {
	f := folded{make([]byte, 0, len(source)), make([]int32, 0, len(source)+1)}
	var scratch []byte
	for i := 0; i < len(source); {
		r, width := utf8.DecodeRuneInString(source[i:])
		switch {
		case r < utf8.RuneSelf && (i+1 == len(source) || source[i+1] < utf8.RuneSelf):
			f.text = append(f.text, byte(r))
		case isSettled(r) && (i+width == len(source) || isSettled(firstRune(source[i+width:]))):
			f.text = append(f.text, source[i:i+width]...)
		case r == utf8.RuneError:
			f.text = append(f.text, ' ')
		case isApostrophe(r):
			f.text = append(f.text, '\'')
		default:
			width = max(width, norm.NFKC.NextBoundaryInString(source[i:], true))
			scratch = norm.NFKD.AppendString(scratch[:0], source[i:i+width])
			if len(scratch) > maxGrowth*width {
				scratch = append(scratch[:0], source[i:i+width]...)
			}
			f.appendCharacter(r, scratch)
		}
		for len(f.origin) < len(f.text) {
			f.origin = append(f.origin, int32(i))
		}
		i += width
	}
	f.origin = append(f.origin, int32(len(source)))
	return f
}

// appendCharacter appends one character, given its first rune as written and
// its decomposition.
func (f *folded) appendCharacter(first rune, decomposed []byte) {
	// "Acme™" and "1½" must not become "AcmeTM" and "11⁄2".
	if first >= utf8.RuneSelf && !scan.IsHan(first) && utf8.RuneCount(decomposed) > 1 &&
		unicode.In(first, unicode.So, unicode.No) {
		f.text = append(f.text, ' ')
	}
	start, kept := len(f.text), 0
	var base rune
	for _, r := range string(decomposed) {
		switch plain := respell(r); {
		case plain != "":
			f.text = append(f.text, plain...)
		case r < utf8.RuneSelf || !isDecoration(base, r):
			f.text = utf8.AppendRune(f.text, r)
			kept++
		}
		base = r
	}
	if kept > 1 {
		f.text = append(f.text[:start], norm.NFC.Bytes(f.text[start:])...)
	}
}

// source maps a range of folded bytes to the whole characters that gave them.
func (f *folded) source(start, end int32) (int32, int32) {
	for f.origin[end] == f.origin[end-1] {
		end++
	}
	return f.origin[start], f.origin[end]
}

// isSettled reports whether r is among the common characters that folding
// leaves alone and that never combine with the one before.
func isSettled(r rune) bool {
	return r < utf8.RuneSelf || 0x4E00 <= r && r <= 0x9FFF || scan.IsHangul(r) ||
		'ぁ' <= r && r <= 'ゖ' || 'ァ' <= r && r <= 'ヺ' || 'А' <= r && r <= 'я'
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func isApostrophe(r rune) bool {
	return r == '’' || r == '‘' || r == 'ʼ' || r == 'ʻ' || r == '´' || r == '′'
}

// isDecoration reports whether r, after base, is something that writers leave
// out at will. The vowels of Thai and Indic scripts, Japanese voicing marks and
// the marks of Cyrillic й and ї are not: they make a different word.
func isDecoration(base, r rune) bool {
	const breve, diaeresis, tatweel = 0x0306, 0x0308, 0x0640
	switch {
	case r == breve:
		return !unicode.Is(unicode.Cyrillic, base)
	case r == diaeresis:
		return base != 'і' && base != 'І'
	case 0x0591 <= r && r <= 0x06FF: // Hebrew and Arabic
		return r == tatweel || unicode.IsMark(r) || unicode.Is(unicode.Cf, r)
	case 0x3000 <= r && r <= 0xD7FF: // Chinese, Japanese and Korean
		return false
	}
	return unicode.In(r, unicode.Inherited, unicode.Cf)
}

// respell returns the ASCII spelling of a character that Unicode does not
// decompose, or "".
func respell(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'ẞ':
		return "SS"
	case 'æ':
		return "ae"
	case 'Æ':
		return "Ae"
	case 'œ':
		return "oe"
	case 'Œ':
		return "Oe"
	case 'þ':
		return "th"
	case 'Þ':
		return "Th"
	case 'ø':
		return "o"
	case 'Ø':
		return "O"
	case 'ł':
		return "l"
	case 'Ł':
		return "L"
	case 'đ', 'ð':
		return "d"
	case 'Đ', 'Ð':
		return "D"
	case 'ħ':
		return "h"
	case 'Ħ':
		return "H"
	case 'ı':
		return "i"
	case '‐', '−':
		return "-"
	case '⁄':
		return "/"
	}
	if r >= utf8.RuneSelf && unicode.IsDigit(r) {
		// Unicode encodes every set of decimal digits in order from zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return "0123456789"[(r-zero)%10:][:1]
	}
	return ""
}
