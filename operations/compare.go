package operations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

const (
	// MinResemblance is the cosine between two memories' best passages below which [Comparisons] returns nothing.
	MinResemblance float32 = 0.2
	// RevisionThreshold is the judge's probability from which the newer memory supersedes the older.
	RevisionThreshold float32 = 0.8

	// noteResemblance is the cosine from which two notes are compared even if they share no word.
	noteResemblance = 0.3
	// maxComparisons bounds the passes of the judge for one pair of memories.
	maxComparisons = 2
	// maxHolders is the number of statements above which a term says nothing about which of them is meant.
	// It also keeps the search for pairs linear.
	maxHolders = 8
)

// Comparisons returns the pairs of statements, {older, newer}, on which the judge should decide whether one memory
// outdates another, the likeliest first. It is the cheap test too: for most pairs of memories it returns none.
func Comparisons(older, newer string, cosine float32) [][2]string {
	if !(cosine >= MinResemblance) {
		return nil
	}
	olds, news := claims(older), claims(newer)
	holders := map[uint64][]int{}
	for i, c := range olds {
		for _, term := range c.topic {
			holders[term] = append(holders[term], i)
		}
	}
	type match struct {
		pair  [2]string
		score float32
	}
	var best []match
	for _, n := range news {
		shared := map[int]int{}
		if len(olds) == 1 && len(news) == 1 {
			shared[0] = 0
		}
		for _, term := range n.topic {
			if len(holders[term]) <= maxHolders {
				for _, i := range holders[term] {
					shared[i]++
				}
			}
		}
		for i, count := range shared {
			o := olds[i]
			note := len(olds) == 1 && len(news) == 1 && cosine >= noteResemblance
			if o.text != n.text && (note || count > 0 && n.Change || count > 1) {
				best = append(best, match{[2]string{o.text, n.text}, float32(count)})
			}
		}
		slices.SortFunc(best, func(a, b match) int {
			return cmp.Or(cmp.Compare(b.score, a.score), slices.Compare(a.pair[:], b.pair[:]))
		})
		best = best[:min(len(best), maxComparisons)]
	}
	var pairs [][2]string
	for _, m := range best {
		pairs = append(pairs, m.pair)
	}
	return pairs
}

// A claim is a statement with what the cheap test needs to know of it.
type claim struct {
	text  string
	topic []uint64 // its distinct content words
	prose.Traits
}

func claims(text string) []claim {
	texts := statements(text)
	if len(text) <= statementBytes && len(texts) > 1 {
		texts = []string{strings.Join(texts, " ")}
	}
	all := make([]claim, len(texts))
	var terms []words.Term
	for i, s := range texts {
		all[i] = claim{text: s, Traits: prose.TraitsOf(s)}
		terms = words.Append(terms[:0], s)
		for _, t := range terms {
			if t.Kind != words.Stop && !slices.Contains(all[i].topic, t.Hash) {
				all[i].topic = append(all[i].topic, t.Hash)
			}
		}
	}
	return all
}
