package operations

import (
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

const (
	// Hosts is how many of the first hits bring their linked memories along.
	Hosts = 3
	// MaxCompanions is how many each of them brings.
	MaxCompanions = 2
)

// A Companion is a memory that is linked to a hit.
type Companion struct {
	*memory.Memory
	Link memory.Link
}

// WithCompanions returns the hits with each one's companions right below it,
// unless they rank higher already. A follow-up that announces a change goes
// right above instead, and what was overheard of a note waits for the notes that
// follow that. Companions take the score of the hit above them.
func WithCompanions(hits []Hit, hosts map[int64]*memory.Memory, companions map[int64][]Companion) []Hit {
	var result, waiting []Hit
	place := func(h Hit) {
		if !slices.ContainsFunc(result, func(placed Hit) bool { return placed.ID == h.ID }) {
			result = append(result, h)
		}
	}
	for i, h := range hits {
		for _, c := range companions[h.ID] {
			if c.Amends(hosts[h.ID]) {
				place(Hit{ID: c.ID, Score: h.Score, Rule: ruleAmends, clarity: h.clarity})
			}
		}
		place(h)
		for _, c := range companions[h.ID] {
			var linked Hit
			if j := slices.IndexFunc(hits, func(own Hit) bool { return own.ID == c.ID }); j >= 0 {
				linked = hits[j] // it bears on the query no less for being moved up
			}
			if linked.ID, linked.Score, linked.Rule = c.ID, h.Score, ruleLinked; c.Overheard {
				waiting = append(waiting, linked)
			} else {
				place(linked)
			}
		}
		if hosts[h.ID].Overheard || i+1 == len(hits) || hosts[hits[i+1].ID].Overheard {
			for _, linked := range waiting {
				linked.Score = h.Score
				place(linked)
			}
			waiting = nil
		}
	}
	return result
}

// Amends reports whether the companion announces a change to its host.
func (c Companion) Amends(host *memory.Memory) bool {
	return c.Link.Kind == memory.Anchor && c.Link.To == c.ID && MaySupersede(host, c.Memory) && Amends(c.Memory)
}
