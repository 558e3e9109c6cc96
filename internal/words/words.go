// Package words turns text into the terms that word search stores and looks up.
//
// Start with [Append] and [AppendQuery]. Text is folded (fold.go), scanned, and
// read as ordinary words (word.go), identifiers and numbers (compound.go) or
// unspaced script (gram.go). Everything is safe for concurrent use, accepts any
// bytes, and takes time in proportion to the text. ASCII text needs no allocation
// beyond dst, except to stem a word that has not been seen lately.
//
// Hashes are stored on disk. A change to the terms of any text needs a rebuild
// of the search index.
package words

import (
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/cortext/cortext/internal/words/scan"
)

// Kind labels one occurrence of a term. It is no part of the hash: "May" the
// month and "may" the verb match each other, and differ only in Kind.
type Kind uint8

// The kinds of term.
const (
	Word     Kind = iota
	Stop          // a function word: "the", "is", "what"
	Number        // digits, with any decimal points
	Compound      // a whole identifier, path or code; its parts follow it
	Gram          // one or two characters of an unspaced script
)

// Term is something that a text can be found by.
type Term struct {
	Hash       uint64 // xxHash64 of the folded, stemmed form
	Kind       Kind
	Start, End int32 // bytes in the text; the range of a whole covers its parts
}

// Append appends the terms of a memory to dst, in order of Start.
func Append(dst []Term, text string) []Term { return analyse(dst, text, false) }

// AppendQuery appends the terms of a query to dst. They are those of [Append],
// less the fragments that would make a query less exact than it was written.
func AppendQuery(dst []Term, text string) []Term { return analyse(dst, text, true) }

func analyse(dst []Term, text string, query bool) []Term {
	if isASCII(text) {
		return analyser{text, query}.appendAll(dst)
	}
	folded := fold(text)
	terms := analyser{string(folded.text), query}.appendAll(dst)
	for i := len(dst); i < len(terms); i++ {
		terms[i].Start, terms[i].End = folded.source(terms[i].Start, terms[i].End)
	}
	return terms
}

// analyser reads folded text. Its methods take ranges of bytes in that text.
type analyser struct {
	text  string
	query bool
}

func (a analyser) appendAll(dst []Term) []Term {
	for s := scan.From(a.text, 0); s.Next(); {
		switch s.Class {
		case scan.Unspaced:
			dst = a.appendGrams(dst, s.Start, s.End)
		case scan.Letters, scan.Digits:
			start, end := s.Start, s.End
			if end < len(a.text) && a.text[end] != ' ' {
				end = a.chainEnd(end)
			}
			if end == s.End && s.Class == scan.Letters {
				dst = a.appendLetters(dst, &s)
			} else {
				dst = a.appendChain(dst, start, end, 0)
				s = scan.From(a.text, end)
			}
			dst = a.appendSigned(dst, start, end)
		}
	}
	return dst
}

// appendExact appends a range as one unstemmed term.
func (a analyser) appendExact(dst []Term, kind Kind, start, end int) []Term {
	var buf [256]byte
	return append(dst, term(xxhash.Sum64(appendLower(buf[:0], a.text[start:end])), kind, start, end))
}

func term(hash uint64, kind Kind, start, end int) Term {
	return Term{hash, kind, int32(start), int32(end)}
}

// appendLower appends the spelling that is hashed: lower case, with Windows
// paths as Unix ones and no thousands separators or apostrophes.
func appendLower(dst []byte, s string) []byte {
	for _, r := range s {
		switch {
		case r >= utf8.RuneSelf && scan.IsHan(r):
			dst = utf8.AppendRune(dst, r)
		case r >= utf8.RuneSelf:
			dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r))) // by way of upper case, for Greek ς
		case 'A' <= r && r <= 'Z':
			dst = append(dst, byte(r)|0x20)
		case r == '\\':
			dst = append(dst, '/')
		case r != ',' && r != '\'':
			dst = append(dst, byte(r))
		}
	}
	return dst
}

func isASCII(s string) bool {
	var bits byte
	for i := range len(s) {
		bits |= s[i]
	}
	return bits < utf8.RuneSelf
}
