package operations

import (
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
)

// StandingKinds are the kinds of memory that a digest puts first, however old they are.
func StandingKinds() []string { return []string{"decision", "preference", "rule", "note"} }

// Stands reports whether a memory was meant to hold from then on: it is of such
// a kind, a note outside any conversation, or a person's short word on what is always to be done.
func Stands(m *memory.Memory) bool {
	if m.Overheard || m.Natural || m.Text == "" {
		return false
	}
	for _, kind := range StandingKinds() {
		if m.Kind == kind {
			return true
		}
	}
	if m.Session == "" {
		return m.Media == nil && m.Meta["path"] == nil
	}
	lower := " " + strings.ToLower(m.Text)
	return !m.ByAssistant() && len(m.Text) <= cueBytes && prose.Questions(m.Text) == "" &&
		endOfFirst(lower, " always ", " never ", " from now on", " i prefer ", " we prefer ", " we decided ") >= 0
}

// standingShare is how much of a digest's budget standing notes may take before what was done last has its turn.
const standingShare = 0.65

// Digest fills the block with standing entries, then with recent ones, each the newest first.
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
