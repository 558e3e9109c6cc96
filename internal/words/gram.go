package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/words/scan"
)

const (
	// functionHan holds the Chinese particles, pronouns and question words.
	functionHan = "的了是在我你您他她它们們这這那哪什么麼吗嗎呢吧啊和与與也都就很不有个個谁誰怎私何"
	// koreanParticles holds the first syllables of the particles that attach to nouns.
	koreanParticles = "은는이가을를에의도와과로으만"
)

// appendGrams appends a run of unspaced script as its characters and their
// overlapping pairs, which finds words without a dictionary. A character is a
// letter and its combining marks.
func (a analyser) appendGrams(dst []Term, start, end int) []Term {
	for i, next := start, a.characterEnd(start, end); i < end; {
		after := a.characterEnd(next, end)
		if !a.query || a.standsAlone(start, i, next, after, end) {
			kind := Gram
			if strings.Contains(functionHan, a.text[i:next]) {
				kind = Stop
			}
			dst = a.appendExact(dst, kind, i, next)
		}
		if next < end {
			dst = a.appendExact(dst, Gram, i, after)
		}
		i, next = next, after
	}
	return dst
}

// standsAlone reports whether the character from i to next may be a word by
// itself, in a query's run from start to end. The one that follows ends at after.
func (a analyser) standsAlone(start, i, next, after, end int) bool {
	if i == start && next == end {
		return true
	}
	r := firstRune(a.text[i:])
	if scan.IsHangul(r) {
		return i == start && strings.Contains(koreanParticles, a.text[next:after])
	}
	// Two Chinese characters are one word, but a longer run is a phrase, and
	// many of the words in a phrase are one character long.
	first, width := utf8.DecodeRuneInString(a.text[start:end])
	last, lastWidth := utf8.DecodeLastRuneInString(a.text[start:end])
	oneWord := width+lastWidth == end-start && scan.IsHan(first) && scan.IsHan(last)
	return scan.IsHan(r) && !oneWord
}

func (a analyser) characterEnd(start, limit int) int {
	for i, r := range a.text[start:limit] {
		if i > 0 && (scan.IsHan(r) || !unicode.IsMark(r)) {
			return start + i
		}
	}
	return limit
}
