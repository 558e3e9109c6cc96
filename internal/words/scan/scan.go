// Package scan cuts text into runs of letters, runs of digits and single marks.
// It is the one scanner under the words, dates and prose packages.
//
//	for s := scan.From(text, 0); s.Next(); {
//		fmt.Println(s.Class, s.Word())
//	}
//
// A Scanner is a plain value: copy it to look ahead or to back up. It never
// allocates, and any bytes are valid input.
package scan

import (
	"unicode"
	"unicode/utf8"
)

// Class says what a token is made of.
type Class uint8

// The classes of token.
const (
	None     Class = iota // before the first token and after the last
	Letters               // a word, with its inner apostrophes and combining marks
	Digits                // ASCII or full-width
	Unspaced              // a run of a script that does not put spaces round each word
	Mark                  // one punctuation mark, symbol, newline or invalid byte
)

// maxWord is the length in bytes up to which Word works. No listed word is longer.
const maxWord = 20

// Scanner is a position in a text, and the token there.
type Scanner struct {
	text       string
	Start, End int // bytes in the text
	Capitals   int // upper-case letters in the token
	Class      Class
	Joined     bool // no space separates the token from what precedes it
	size       uint8
	lower      [maxWord]byte
}

// From returns a scanner whose first token starts at or after offset.
func From(text string, offset int) Scanner {
	return Scanner{text: text, Start: offset, End: offset}
}

// Text returns the token as it is written.
func (s *Scanner) Text() string { return s.text[s.Start:s.End] }

// Word returns the token in lower case with ASCII apostrophes and digits, for
// comparing with word lists. It is empty for a very long or an Unspaced token.
func (s *Scanner) Word() string { return string(s.lower[:s.size]) }

// Is reports whether Word is word.
func (s *Scanner) Is(word string) bool { return string(s.lower[:s.size]) == word }

// Capitalised reports whether the token starts with an upper-case letter.
func (s *Scanner) Capitalised() bool {
	if s.Capitals == 0 {
		return false
	}
	r, _ := utf8.DecodeRuneInString(s.Text())
	return unicode.IsUpper(r)
}

// Peek returns a scanner at the following token.
func (s Scanner) Peek() Scanner {
	s.Next()
	return s
}

// Next moves to the following token and reports whether there is one.
func (s *Scanner) Next() bool {
	text, i := s.text, s.End
	for i < len(text) && text[i] == ' ' {
		i++
	}
	s.Joined = i == s.End && i > 0
	s.Start, s.Capitals = i, 0

	// Nearly every token is a short ASCII word, which is read here in one pass.
	n := 0
	for ; i < len(text) && n < maxWord && text[i]|0x20-'a' < 26; i, n = i+1, n+1 {
		s.lower[n] = text[i] | 0x20
		s.Capitals += int(^text[i] >> 5 & 1)
	}
	if 0 < n && n < maxWord && (i == len(text) || text[i] < utf8.RuneSelf && text[i] != '\'') {
		s.End, s.Class, s.size = i, Letters, uint8(n)
		return true
	}
	s.readAny()
	return s.Class != None
}

// readAny reads a token of any class from s.Start.
func (s *Scanner) readAny() {
	s.End, s.Class, s.Capitals, s.size = s.Start, None, 0, 0
	fits := true
	for s.End < len(s.text) && s.Class != Mark {
		r, width := utf8.DecodeRuneInString(s.text[s.End:])
		class := classOf(r)
		switch {
		case s.Class == None && class == None:
			s.End += width
			s.Start, s.Joined = s.End, false
			continue
		case s.Class == None:
			s.Class = class
		case class != s.Class && !s.continuesWith(r, width):
			return
		}
		s.End += width
		if s.Class == Unspaced {
			continue
		}
		if unicode.IsUpper(r) {
			s.Capitals++
		}
		r = plain(r)
		if fits = fits && int(s.size)+utf8.RuneLen(r) <= maxWord; fits {
			s.size += uint8(utf8.EncodeRune(s.lower[s.size:], r))
		} else {
			s.size = 0
		}
	}
}

// continuesWith reports whether r, which follows the token and is of another
// class, belongs to it all the same.
func (s *Scanner) continuesWith(r rune, width int) bool {
	if s.Class == Letters && (r == '\'' || r == '’') {
		next, _ := utf8.DecodeRuneInString(s.text[s.End+width:])
		return classOf(next) == Letters
	}
	return s.Class != Digits && r >= utf8.RuneSelf && unicode.IsMark(r)
}

func plain(r rune) rune {
	switch {
	case r == '’':
		return '\''
	case '０' <= r && r <= '９':
		return r - '０' + '0'
	}
	return unicode.ToLower(r)
}

// classOf returns the class of token that r starts: None for a space.
func classOf(r rune) Class {
	switch {
	case '0' <= r && r <= '9', '０' <= r && r <= '９':
		return Digits
	case r != '\n' && unicode.IsSpace(r):
		return None
	case IsHan(r):
		return Unspaced
	case !unicode.IsLetter(r):
		return Mark
	case 0x0E00 <= r && r <= 0x0EFF, // Thai, Lao
		0x1000 <= r && r <= 0x109F, // Myanmar
		0x1100 <= r && r <= 0x11FF, // Hangul letters
		0x1780 <= r && r <= 0x17FF, // Khmer
		0x3040 <= r && r <= 0x31FF, // kana, Bopomofo
		0xFF66 <= r && r <= 0xFFDC, // half-width kana and Hangul
		IsHangul(r):
		return Unspaced
	}
	return Letters
}

// IsHan reports whether r is a Chinese character.
func IsHan(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || r >= '々' && unicode.Is(unicode.Han, r)
}

// IsHangul reports whether r is a Korean syllable.
func IsHangul(r rune) bool { return 0xAC00 <= r && r <= 0xD7A3 }
