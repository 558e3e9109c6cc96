package operations

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
)

const (
	// shortAnswer is the most words that an answer has if it cannot stand alone.
	shortAnswer = 6
	// An older statement must be nearer by this cosine, for each that has come
	// since, to be taken for the subject.
	anchorRecency = 0.04
)

// AnchorResemblance stands in for the cosine between a follow-up and its subject, which says nothing.
const AnchorResemblance = 0.5

// Amends reports whether a memory announces a change to something that it only points to.
func Amends(m *memory.Memory) bool {
	return prose.FollowsUp(m.Text) && prose.TraitsOf(m.Text).Change && !prose.NamesObject(m.Text)
}

// anchor returns the ID of the memory without which an utterance makes no
// sense, or 0: the answer just raised, if it announces a change to that; the
// question that it answers; or else the recent statement that its pronouns most
// likely point to.
func (l *Loop) anchor(u *utterance, question int64, recent []Heard) (id int64) {
	if u.asks() || len(u.Text) > longestHeld {
		return 0
	}
	follows := prose.FollowsUp(u.Text)
	if l.Offered.ID != 0 && l.Offered.Time == l.Asking.Time && Amends(u.Memory) {
		return l.Offered.ID
	}
	if question != 0 && (follows || len(strings.Fields(u.Text)) <= shortAnswer) {
		return question
	}
	if !follows {
		return 0
	}
	best, handicap := float32(-1), float32(0)
	for _, h := range slices.Backward(recent) {
		if prose.FollowsUp(h.Text) || prose.SubstanceOf(h.Text) != prose.Content {
			continue
		}
		if score := h.Vector.Cosine(u.Vector) - handicap; score > best {
			id, best = h.ID, score
		}
		handicap += anchorRecency
	}
	return id
}
