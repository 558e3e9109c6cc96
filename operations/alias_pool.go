package operations

import (
	"math"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// A Search is one wording of a question, with what it found.
type Search struct {
	*Question
	Pool *memory.Pool
}

// RankTogether is [Rank] for wordings that differ only in their names, the asker's own first.
//
// The ranker compares candidates within one pool, so this makes one. Its terms are
// those of the wording with the shortest names. A memory counts as holding
// those if it holds the names of the wording that suits it best, whose cosine it takes.
func RankTogether(searches []Search) Ranking {
	if len(searches) == 1 {
		return Rank(searches[0].Question, searches[0].Pool)
	}
	frame := slices.MinFunc(searches, func(a, b Search) int { return len(a.Pool.Terms) - len(b.Pool.Terms) })
	isOwn := func(t memory.Term) bool {
		return slices.ContainsFunc(searches, func(s Search) bool { return termIndex(s.Pool, t.Hash) < 0 })
	}
	pool := &memory.Pool{Selected: searches[0].Pool.Selected, Terms: slices.Clone(frame.Pool.Terms)}
	name := memory.Term{IDF: math.MaxFloat32}
	places := map[int64]int{}
	for _, s := range searches {
		pool.UsualLength = max(pool.UsualLength, s.Pool.UsualLength)
		for _, t := range s.Pool.Terms {
			if isOwn(t) {
				name.IDF, name.Spoken = min(name.IDF, t.IDF), max(name.Spoken, t.Spoken)
			}
		}
		recounted := map[*memory.Conversation]*memory.Conversation{}
		for _, c := range s.Pool.Candidates {
			if recounted[c.Conversation] == nil {
				recounted[c.Conversation] = recount(c.Conversation, s.Pool, pool, isOwn)
			}
			c.Conversation = recounted[c.Conversation]
			if i, seen := places[c.Card().ID]; !seen {
				places[c.Card().ID], pool.Candidates = len(pool.Candidates), append(pool.Candidates, c)
			} else if suitability(c) > suitability(pool.Candidates[i]) {
				pool.Candidates[i] = c
			}
		}
	}
	for i, t := range pool.Terms {
		if isOwn(t) {
			pool.Terms[i].IDF, pool.Terms[i].Spoken = name.IDF, name.Spoken
		}
	}
	return Rank(frame.Question, pool)
}

func termIndex(p *memory.Pool, hash uint64) int {
	return slices.IndexFunc(p.Terms, func(t memory.Term) bool { return t.Hash == hash })
}

// suitability says how well a wording suits a candidate: by its terms and its speaker, and then by meaning.
func suitability(c memory.Candidate) float32 {
	held := c.Cosine() + bit(c.Named)
	for _, count := range c.Conversation.CountsAt(c.At) {
		held += bit(count > 0)
	}
	return held
}

// recount returns a conversation of one pool with counts for the terms of another. A turn
// holds the same share of the other's own terms as it does of its pool's, rounded down.
func recount(c *memory.Conversation, from, to *memory.Pool, isOwn func(memory.Term) bool) *memory.Conversation {
	own := func(p *memory.Pool) (places []int) {
		for i, t := range p.Terms {
			if isOwn(t) {
				places = append(places, i)
			}
		}
		return places
	}
	theirs, ours := own(from), own(to)
	out := &memory.Conversation{Cards: c.Cards, Cosines: c.Cosines, Counts: make([]uint8, len(c.Cards)*len(to.Terms))}
	for turn := range c.Cards {
		before, after := c.CountsAt(turn), out.CountsAt(turn)
		for i, t := range to.Terms {
			if !slices.Contains(ours, i) {
				after[i] = before[termIndex(from, t.Hash)]
			}
		}
		held := 0
		for _, i := range theirs {
			held += int(bit(before[i] > 0))
		}
		for _, i := range ours[:held*len(ours)/max(len(theirs), 1)] {
			after[i] = 1
		}
	}
	return out
}
