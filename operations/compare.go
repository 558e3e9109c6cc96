package operations

import (
	"cmp"
	"math"
	"slices"
)

const (
	// MinResemblance is the cosine between two memories' best passages below which [Comparisons] returns nothing.
	// It lets through 98% of the revisions in our corpus.
	MinResemblance float32 = 0.25

	// maxComparisons bounds the passes of the judge for one pair of memories.
	maxComparisons = 2
	// documentClaims is the number of claims above which a text is a document. Beside anything on its subject, some
	// sentence of a document looks like a revision, so only a stated change of a figure counts.
	documentClaims = 16
	// maxHolders is the number of statements above which a word does not tell which of them is meant.
	// It also keeps the search for pairs linear.
	maxHolders = 8
)

// The overlap of topic, as a cosine between sets of words, that two statements need in order to reach the judge.
// The less else there is to suggest a revision, the more it takes.
const (
	overlapIfBoth    = 0.1  // of the next two
	overlapIfChanged = 0.15 // the newer speaks of a change
	overlapIfFigures = 0.25 // each has a figure that the other lacks
	overlapOtherwise = 0.5
)

// Comparisons returns the pairs of statements, {older, newer}, from which the judge should decide whether one memory
// outdates another, the likeliest first. It is the cheap test too: for most turns of a conversation there are none.
// The cosine is that of the memories' best passages. Time is linear in the length of the texts.
func Comparisons(older, newer string, cosine float32) [][2]string {
	if !(cosine >= MinResemblance) || older == newer {
		return nil
	}
	olds, oldIsNote := claims(older)
	news, newIsNote := claims(newer)
	if oldIsNote && newIsNote {
		// The cosine is about these very statements, so they need no word in common: "I quit" ends "I work at Acme".
		if olds[0].wording == news[0].wording {
			return nil
		}
		return [][2]string{{olds[0].text, news[0].text}}
	}
	var pairs [][2]string
	for _, m := range bestMatches(olds, news) {
		pairs = append(pairs, [2]string{olds[m.older].text, news[m.newer].text})
	}
	return pairs
}

// A match is a pair of claims, by their indexes, that is worth judging.
type match struct {
	older, newer int
	promise      float64 // the overlap, as a multiple of what was needed
}

// bestMatches returns up to maxComparisons matches, best first.
func bestMatches(olds, news []claim) []match {
	holders, said := map[uint64][]int{}, map[uint64]bool{}
	for i, c := range olds {
		said[c.wording] = true
		for _, word := range c.topic {
			holders[word] = append(holders[word], i)
		}
	}
	documents := max(len(olds), len(news)) > documentClaims
	var best []match
	shared := map[int]int{}
	for j, c := range news {
		if said[c.wording] || documents && !c.change {
			continue
		}
		clear(shared)
		for _, word := range c.topic {
			if len(holders[word]) <= maxHolders {
				for _, i := range holders[word] {
					shared[i]++
				}
			}
		}
		for i, count := range shared {
			if p := promise(olds[i], c, count); p >= 1 && (!documents || figuresDiffer(olds[i], c)) {
				best = append(best, match{i, j, p})
			}
		}
		slices.SortFunc(best, func(a, b match) int {
			return cmp.Or(cmp.Compare(b.promise, a.promise), a.newer-b.newer, a.older-b.older)
		})
		best = best[:min(len(best), maxComparisons)]
	}
	return best
}

// promise returns the overlap of two claims that share so many words of topic, as a multiple of what they need.
func promise(older, newer claim, shared int) float64 {
	overlap := float64(shared) / math.Sqrt(float64(len(older.topic)*len(newer.topic)))
	switch {
	case newer.change && figuresDiffer(older, newer):
		return overlap / overlapIfBoth
	case newer.change:
		return overlap / overlapIfChanged
	case shared < 2:
		return 0
	case figuresDiffer(older, newer):
		return overlap / overlapIfFigures
	}
	return overlap / overlapOtherwise
}

// figuresDiffer reports whether each claim has a figure that the other lacks.
func figuresDiffer(a, b claim) bool {
	exceeds := func(a, b []uint64) bool {
		return slices.ContainsFunc(a, func(figure uint64) bool { return !slices.Contains(b, figure) })
	}
	return exceeds(a.figures, b.figures) && exceeds(b.figures, a.figures)
}
