package words

import (
	"strings"

	"github.com/cortext/cortext/internal/words/scan"
)

// A chain is letters and digits held together by marks: a path, an address, an
// identifier, a code. It is cut at its loosest marks first, and every piece on
// the way down is a term, so "pkg/db.openFile" is found by "db.openFile", by
// "openFile" and by "file".
const (
	pathLevel = iota + 1
	addressLevel
	dotLevel
	hyphenLevel
	underscoreLevel
)

const (
	// maxJoint is the most marks in a row inside a chain, as in "://".
	maxJoint = 3
	// maxTails is how many trailing parts of a path are terms. Without a bound
	// their total length would be quadratic.
	maxTails = 6
)

// levelOf returns how loosely c joins, or 0 if it does not.
func levelOf(c byte) int {
	switch c {
	case '/', '\\':
		return pathLevel
	case ':', '@', '=':
		return addressLevel
	case '.':
		return dotLevel
	case '-':
		return hyphenLevel
	case '_':
		return underscoreLevel
	}
	return 0
}

// chainEnd returns the end of the chain that has been read up to end.
func (a analyser) chainEnd(end int) int {
	for {
		next := end
		for next < len(a.text) && next-end < maxJoint && levelOf(a.text[next]) != 0 {
			next++
		}
		if a.isThousands(end) {
			next++
		}
		if next == len(a.text) || a.text[next] <= ' ' {
			return end
		}
		joint, s := a.text[end:next], scan.From(a.text, next).Peek()
		lineNumber := joint == ":" && s.Class == scan.Digits && !isDigit(a.text[end-1])
		if s.Start != next || s.Class != scan.Letters && s.Class != scan.Digits ||
			lineNumber || strings.Contains(joint, "..") || strings.Contains(joint, "--") {
			return end
		}
		end = s.End
	}
}

// appendChain appends a range, which has no marks of level cut or looser
// inside it, and then its parts.
func (a analyser) appendChain(dst []Term, start, end, cut int) []Term {
	start, end = a.trim(start, end)
	if suffix := a.unitStart(start, end); suffix < end {
		dst = a.appendChain(dst, start, suffix, cut)
		if !IsOrdinalSuffix(a.text[suffix:end]) {
			dst = a.appendWord(dst, suffix, end)
		}
		return dst
	}
	level := cut + 1
	for level <= underscoreLevel && a.cutAt(start, end, level) == end {
		level++
	}
	switch whole := a.text[start:end]; {
	case level > underscoreLevel:
		return a.appendRuns(dst, start, end)
	case isInitialism(whole):
		letters := make([]byte, 0, maxStemmed)
		for i := 0; i < len(whole); i += 2 {
			letters = append(letters, whole[i]|0x20)
		}
		hash, _ := lookUp(letters)
		return append(dst, term(hash, Word, start, end))
	case level != hyphenLevel || strings.ContainsAny(whole, "0123456789_"):
		dst = a.appendExact(dst, Compound, start, end) // but "well-known" is only "well known"
	}
	return a.appendPieces(dst, start, end, level)
}

// appendPieces appends what lies between the marks of one level. A memory's path
// is also found by its trailing parts.
func (a analyser) appendPieces(dst []Term, start, end, level int) []Term {
	slashes := 0 // still to come
	if level == pathLevel && !a.query {
		slashes = strings.Count(a.text[start:end], "/") + strings.Count(a.text[start:end], `\`)
	}
	for from := start; from < end; slashes-- {
		to := a.cutAt(from, end, level)
		if first, last := a.trim(from, to); start < first && first < last && 0 < slashes && slashes < maxTails {
			dst = a.appendExact(dst, Compound, first, end)
		}
		dst = a.appendChain(dst, from, to, level)
		from = to + 1
	}
	return dst
}

// trim returns a range without the marks at its ends.
func (a analyser) trim(start, end int) (int, int) {
	for start < end && levelOf(a.text[start]) != 0 {
		start++
	}
	for start < end && levelOf(a.text[end-1]) != 0 {
		end--
	}
	return start, end
}

// cutAt returns the place of the first mark of a level in a range, or its end.
// A point between digits belongs to a number and cuts nothing.
func (a analyser) cutAt(start, end, level int) int {
	for i := start; i < end; i++ {
		if levelOf(a.text[i]) == level && !a.isDecimalPoint(i) {
			return i
		}
	}
	return end
}

// appendRuns appends a range that has only letters and numbers: "E1042", "v1.2".
func (a analyser) appendRuns(dst []Term, start, end int) []Term {
	text := a.text[:end]
	for s := scan.From(text, start); s.Next(); {
		from, to := s.Start, s.End
		if s.Class == scan.Digits {
			to = a.numberEnd(to, end)
		}
		if from == start && to < end {
			dst = a.appendExact(dst, Compound, start, end)
		}
		if s.Class == scan.Digits {
			dst = a.appendNumber(dst, from, to)
			s = scan.From(text, to)
		} else {
			dst = a.appendLetters(dst, &s)
		}
	}
	return dst
}

// appendSigned appends "C++" or "F#" if the chain just read ends in such a name.
func (a analyser) appendSigned(dst []Term, start, end int) []Term {
	rest, sign := a.text[end:], 0
	switch {
	case strings.HasPrefix(rest, "++"):
		sign = len("++")
	case strings.HasPrefix(rest, "#"):
		sign = len("#")
	}
	if sign == 0 || isDigit(a.text[end-1]) {
		return dst
	}
	last := dst[len(dst)-1]
	if start = max(start, int(last.Start)); sign == len("#") && end-start > 1 {
		return dst // "issue#12" is no language
	}
	return append(a.appendExact(dst[:len(dst)-1], Compound, start, end+sign), last)
}

// isInitialism reports whether s is single letters and points, like "U.S".
func isInitialism(s string) bool {
	for i := range len(s) {
		if i%2 == 0 && s[i]|0x20-'a' >= 26 || i%2 == 1 && s[i] != '.' {
			return false
		}
	}
	return true
}
