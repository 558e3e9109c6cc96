package operations

import (
	"cmp"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/prose/inquiry"
)

const (
	// LaterExamined is how many later mentions of a medicine are read: half a year of daily notes.
	LaterExamined = 200
	// laterQuoted is how many of them a listener is told.
	laterQuoted = 2
)

// Medicines returns the names of those that an utterance speaks of, or "".
func (u Utterance) Medicines() string { return inquiry.RegimenOf(u.Said).Medicines() }

// Revisiting returns the memories to quote after an utterance because they say more of its medicines, the latest first.
// The judge misses some corrections, and an old dose must not stand alone. Those that state a change or a figure are preferred.
func Revisiting(u Utterance, mentions []*memory.Memory, aliases []memory.Alias) []*memory.Memory {
	regimen, names := inquiry.RegimenOf(u.Said), u.Speaker
	for _, other := range Rewordings(aliases, u.Said) {
		if memory.Covers(other.Scope, u.Scope) {
			names += "\n" + other.Text
		}
	}
	later := slices.DeleteFunc(mentions, func(m *memory.Memory) bool {
		stated, _ := assertions(m.Text)
		return m.Scope != u.Scope || memory.Chronological(*m, *u.Memory) <= 0 || !MaySupersede(u.Memory, m) || !regimen.MayChange(stated, names)
	})
	latestFirst := func(a, b *memory.Memory) int { return memory.Chronological(*b, *a) }
	weight := func(m *memory.Memory) float32 {
		t := prose.TraitsOf(m.Text)
		return bit(t.Change || t.Number)
	}
	slices.SortFunc(later, func(a, b *memory.Memory) int { return cmp.Or(cmp.Compare(weight(b), weight(a)), latestFirst(a, b)) })
	later = later[:min(len(later), laterQuoted)]
	slices.SortFunc(later, latestFirst)
	return later
}
