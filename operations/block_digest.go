package operations

import (
	"cmp"
	"slices"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
)

// standingKinds are the kinds of memory that a digest puts first, however old they are.
var standingKinds = []string{"decision", "preference", memory.KindRule, "note"}

// LikelyToStand returns the parts of a selection in which to look for old standing
// notes. Each is read apart, so that many of one sort hide none of another.
func LikelyToStand(s memory.Selection) []memory.Selection {
	notes := s.With(memory.Facet{Field: memory.OfSession}).With(memory.Facet{Field: memory.Stated})
	parts := []memory.Selection{notes, notes.With(memory.Facet{Field: memory.OfSpeaker})}
	for _, kind := range standingKinds {
		parts = append(parts, s.With(memory.Facet{Field: memory.OfKind, Value: kind}))
	}
	return parts
}

// Standing returns the memories that were meant to hold from then on: a person's before an agent's, and the newest first.
func Standing(memories []memory.Memory) []memory.Memory {
	memories = slices.DeleteFunc(memories, func(m memory.Memory) bool { return !stands(&m) })
	slices.SortFunc(memories, func(a, b memory.Memory) int {
		return cmp.Or(cmp.Compare(bit(a.ByAssistant()), bit(b.ByAssistant())), memory.Chronological(b, a))
	})
	return memories
}

// stands reports whether a memory is of a standing kind, a note outside any
// conversation or file, or a person's short word on how things are to be done.
func stands(m *memory.Memory) bool {
	switch {
	case m.Overheard || m.Natural || m.Text == "":
		return false
	case slices.Contains(standingKinds, m.Kind):
		return true
	case m.Session == "":
		return m.Media == nil && m.Meta["path"] == nil
	}
	return !m.ByAssistant() && prose.LaysDownRule(m.Text)
}

// Lately thins out the latest memories, so that a run of one kind, such as an agent's edits, leaves room for the rest.
// An agent's answer of a few words goes, since it means nothing without its prompt.
func Lately(latest []memory.Memory) []memory.Memory {
	const mostOfKind = 3
	seen := map[string]int{}
	return slices.DeleteFunc(latest, func(m memory.Memory) bool {
		seen[m.Kind]++
		if m.Kind == "" {
			return m.ByAssistant() && m.Session != "" && isTerse(m.Text)
		}
		return seen[m.Kind] > mostOfKind
	})
}

// standingShare is how much of a digest's budget standing notes may take before what was done last has its turn.
const standingShare = 0.65

// Digest fills the block with standing entries, then with recent ones.
func (b *Block) Digest(standing, recent []Entry) {
	const weight = 0.5
	fill := func(entries []Entry, budget int) {
		whole := b.budget
		b.budget = budget
		for _, e := range entries {
			// What does not fit ends the list, since it may correct something older.
			if e.Weight = weight; !b.Add(e) {
				break
			}
		}
		b.budget = whole
	}
	fill(standing, int(standingShare*float64(b.budget)))
	fill(recent, b.budget)
	fill(standing, b.budget)
}
