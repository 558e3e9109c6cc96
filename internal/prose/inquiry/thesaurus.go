package inquiry

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/cortext/cortext/internal/words"
)

//go:embed thesaurus.txt
var thesaurusText string

// longestPhrase is the most words that a phrase of the thesaurus has.
const longestPhrase = 3

// A thesaurus knows words and phrases by their hashes.
type thesaurus struct {
	answers map[uint64][]uint64 // what a note may say in place of a question's word
	classes map[uint64][]string // has every word of the file
}

// english is read when the first question is asked, and not at start-up.
var english = sync.OnceValue(func() *thesaurus {
	t := &thesaurus{answers: map[uint64][]uint64{}, classes: map[uint64][]string{}}
	members := map[string][]uint64{}
	hashes := func(list string) (all []uint64) {
		for word := range strings.FieldsSeq(list) {
			if word[0] == '@' {
				all = append(all, members[word[1:]]...)
			} else {
				all = append(all, hashOf(strings.ReplaceAll(word, "_", " ")))
			}
		}
		return all
	}
	for line := range strings.Lines(thesaurusText) {
		switch line[0] {
		case '#':
		case '@':
			class, list, _ := strings.Cut(line[1:], " ")
			for _, h := range hashes(list) {
				members[class], t.classes[h] = append(members[class], h), append(t.classes[h], class)
			}
		default:
			left, right, _ := strings.Cut(line, ">")
			same := hashes(left)
			all := slices.Concat(same, hashes(right))
			for _, h := range same {
				t.answers[h] = append(t.answers[h], all...)
			}
			for _, h := range all {
				t.classes[h] = append(t.classes[h], "listed")
			}
		}
	}
	return t
})

func hashOf(phrase string) (hash uint64) {
	for _, t := range words.Append(nil, phrase) {
		hash = extend(hash, t.Hash)
	}
	return hash
}

// extend returns the hash of a phrase with one more word. That of no words is 0.
func extend(phrase, word uint64) uint64 { return phrase*0x100000001b3 + word }
