package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/cortext/cortext/internal/words/scan"
)

// appendLetters appends the terms of a run of letters and apostrophes.
func (a analyser) appendLetters(dst []Term, s *scan.Scanner) []Term {
	switch {
	case strings.IndexByte(s.Text(), '\'') >= 0:
		return a.appendContraction(dst, s.Start, s.End)
	case s.Capitals == 0:
		return a.appendWord(dst, s.Start, s.End)
	}
	return a.appendCased(dst, s.Start, s.End)
}

// appendWord appends one stemmed word.
func (a analyser) appendWord(dst []Term, start, end int) []Term {
	var buf [maxStemmed]byte
	hash, role := lookUp(appendLower(buf[:0], a.text[start:end]))
	kind := Word
	if role == function || role == twofold && !a.isContent(start, end) {
		kind = Stop
	}
	return append(dst, term(hash, kind, start, end))
}

// appendCased appends a word that may be in camel case. Such a word is kept
// exactly, and also stemmed, so that "YouTube" and "youtube" find each other.
func (a analyser) appendCased(dst []Term, start, end int) []Term {
	hump := a.humpEnd(start, end)
	if hump == end {
		return a.appendWord(dst, start, end)
	}
	dst = a.appendExact(dst, Compound, start, end)
	dst = a.appendWord(dst, start, end)
	if n := len(dst); dst[n-1].Hash == dst[n-2].Hash {
		dst = dst[:n-1]
	}
	for start < end {
		dst = a.appendWord(dst, start, hump)
		start, hump = hump, a.humpEnd(hump, end)
	}
	return dst
}

// humpEnd returns where the first part of a camel-case word ends:
// "get|User", "HTTP|Server", "PDF|s".
func (a analyser) humpEnd(start, end int) int {
	capitals, last, afterLower := 0, start, false
	for i, r := range a.text[start:end] {
		i += start
		switch {
		case unicode.IsUpper(r) && afterLower:
			return i
		case unicode.IsUpper(r):
			capitals, last = capitals+1, i
		case !unicode.IsLower(r):
		case capitals > 1 && a.text[i:end] == "s":
			return i
		case capitals > 1:
			return last
		default:
			afterLower = true
		}
	}
	return end
}

// appendContraction appends a word with apostrophes as the words it stands for.
func (a analyser) appendContraction(dst []Term, start, end int) []Term {
	mark := start + strings.LastIndexByte(a.text[start:end], '\'')
	var buf [maxStemmed]byte
	second := ""
	switch string(appendLower(buf[:0], a.text[mark:end])) {
	case "s":
	case "m":
		second = "am"
	case "re":
		second = "are"
	case "ve":
		second = "have"
	case "ll":
		second = "will"
	case "d":
		second = "would"
	case "t":
		if verb := negated(string(appendLower(buf[:0], a.text[start:end]))); verb != "" {
			return append(dst, stop(verb, start, mark), stop("not", mark, end))
		}
		fallthrough
	default:
		mark = end
	}
	dst = a.appendElided(dst, start, mark)
	if second != "" {
		dst = append(dst, stop(second, mark, end))
	}
	return dst
}

// appendElided appends "O'Brien" as "obrien" and "brien", "l'hôtel" likewise.
func (a analyser) appendElided(dst []Term, start, end int) []Term {
	if strings.IndexByte(a.text[start:end], '\'') < 0 {
		return a.appendCased(dst, start, end)
	}
	dst = a.appendWord(dst, start, end)
	for part := range strings.SplitSeq(a.text[start:end], "'") {
		if utf8.RuneCountInString(part) > 1 {
			dst = a.appendWord(dst, start, start+len(part))
		}
		start += len(part) + 1
	}
	return dst
}

func stop(word string, start, end int) Term {
	return term(xxhash.Sum64String(word), Stop, start, end)
}

// negated returns the verb of a negative contraction spelt without its
// apostrophe, or "".
func negated(word string) string {
	switch word {
	case "cant":
		return "can"
	case "wont":
		return "will"
	case "shant":
		return "shall"
	case "aint":
		return "is"
	}
	for _, verb := range [...]string{
		"do", "does", "did", "is", "are", "was", "were", "has", "have", "had",
		"could", "should", "would", "must", "might", "need",
	} {
		if len(word) == len(verb)+len("nt") && strings.HasPrefix(word, verb) && strings.HasSuffix(word, "nt") {
			return verb
		}
	}
	return ""
}
