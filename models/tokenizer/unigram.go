package tokenizer

import (
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const (
	// wordMark starts every word, in place of the space before it.
	wordMark = '▁'
	// maxWholeCluster is the size, in bytes, of the largest grapheme cluster that Hugging Face
	// looks up whole. It then replaces all of the cluster even if only a prefix matched.
	maxWholeCluster = 5
)

// appendUnigram normalises text[from:], splits it at white space and segments each word.
func (t *Tokenizer) appendUnigram(dst []Token, text string, from int) []Token {
	l := newLattice(t, dst)
	for i := from; i < len(text); {
		cluster := firstCluster(text[i:])
		if len(cluster) > maxWholeCluster || !l.addReplacement(cluster, i) {
			for j, r := range cluster {
				// A cluster of one valid character has just been looked up.
				if utf8.RuneLen(r) == len(cluster) && r != utf8.RuneError || !l.addReplacement(string(r), i+j) {
					l.add(r, i+j)
				}
			}
		}
		i += len(cluster)
	}
	return l.finish()
}

// firstCluster returns the grapheme cluster that text starts with.
func firstCluster(text string) string {
	// Within ASCII only CR LF join.
	if len(text) == 1 || text[0]|text[1] < utf8.RuneSelf && text[0] != '\r' {
		return text[:1]
	}
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return cluster
}

// addReplacement adds what the charsmap makes of key, if anything.
func (l *lattice) addReplacement(key string, start int) bool {
	replacement, size := l.t.charsmap.match(key, false)
	for _, r := range string(replacement) {
		l.add(r, start)
	}
	return size > 0
}

// add takes a normalised character that comes from the given offset in the text.
func (l *lattice) add(r rune, start int) {
	switch {
	case unicode.IsSpace(r):
		l.endWord()
		return
	case r == wordMark:
		l.endWord()
	case len(l.word) == 0:
		l.extend(wordMark, start)
	}
	l.extend(r, start)
}
