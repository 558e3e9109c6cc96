package words

import (
	"strings"

	"github.com/cortext/cortext/internal/words/scan"
)

// role says whether a spelling carries meaning of its own.
type role uint8

const (
	content  role = iota
	function      // always a function word
	twofold       // a function word, or else a name or noun: see isContent
)

func roleOf(word string) role {
	switch word {
	case "a", "am", "can", "it", "may", "might", "mine", "must", "us", "who", "will":
		return twofold
	case "an", "the", "this", "that", "these", "those", "some", "any", "each", "every", "either", "neither",
		"both", "all", "such", "other", "another", "much", "many", "more", "most", "no", "not", "nor",
		"i", "me", "my", "myself", "we", "our", "ours", "ourselves", "you", "your", "yours", "yourself",
		"yourselves", "he", "him", "his", "himself", "she", "her", "hers", "herself", "its", "itself",
		"they", "them", "their", "theirs", "themselves", "s",
		"what", "which", "whom", "whose", "when", "where", "why", "how", "whether",
		"is", "are", "was", "were", "be", "been", "being", "have", "has", "had", "having",
		"do", "does", "did", "doing", "would", "shall", "should", "could", "cannot", "ought",
		"im", "ive", "dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "werent", "hasnt", "havent",
		"cant", "wont", "couldnt", "shouldnt", "wouldnt", "whats", "thats", "youre", "theyre",
		"and", "or", "but", "if", "then", "than", "so", "as", "because", "while", "although", "though", "unless",
		"of", "in", "on", "at", "to", "for", "from", "by", "with", "without", "about", "into", "onto", "upon",
		"over", "under", "up", "down", "out", "off", "through", "during", "before", "after", "between",
		"among", "against", "within", "until", "since", "toward", "towards",
		"there", "here", "also", "just", "very", "too", "only", "again", "ever", "yet":
		return function
	}
	return content
}

// isContent reports whether a twofold word is used here as a name or noun:
// "the US", "in may", "her will", "ask Will", "vitamin A", "9 am".
func (a analyser) isContent(start, end int) bool {
	word := scan.From(a.text[:end], start).Peek()
	before, after := a.tokenBefore(start), scan.From(a.text, end).Peek()
	shouting := isShouted(&before) && (after.Class != scan.Letters || isShouted(&after)) ||
		before.Class != scan.Letters && isShouted(&after)
	switch {
	case isShouted(&word):
		return !shouting
	case word.Is("am"):
		return before.Class == scan.Digits
	case word.Is("it"), word.Is("who"):
		return before.Is("the")
	case word.Capitals > 0 && before.Class == scan.Letters && !shouting:
		return true
	case word.Is("a"):
		return false
	case word.Is("may") && (before.Class == scan.Digits || after.Class == scan.Digits):
		return true
	}
	switch before.Word() {
	case "the", "a", "my", "your", "his", "her", "our", "their":
		return true
	case "in", "of", "since", "until", "by", "last", "next", "early", "late", "mid":
		return word.Is("may")
	}
	if word.Capitals == 0 {
		return before.Class == scan.None && after.Class == scan.None
	}
	// At the start of a sentence, "Will said" is a name and "Will you" is not.
	switch after.Word() {
	case "is", "was", "has", "had", "and":
		return true
	}
	return after.Class != scan.Letters || IsPast(after.Word())
}

func isShouted(s *scan.Scanner) bool { return s.Capitals > 1 && s.Capitals == s.End-s.Start }

// tokenBefore returns the last token that ends at or before offset.
func (a analyser) tokenBefore(offset int) scan.Scanner {
	const reach = 16 // bytes; more than any word that isContent compares
	from := max(offset-reach, 0)
	head := strings.TrimRight(a.text[from:offset], " ")
	var last scan.Scanner
	for s := scan.From(head, strings.LastIndexByte(head, ' ')+1); s.Next(); {
		last = s
	}
	return last
}
