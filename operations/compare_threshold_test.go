package operations

import (
	"strings"
	"testing"

	"github.com/cortext/cortext/internal/memory"
)

func TestRevisionThresholdRisesWithDoubt(t *testing.T) {
	previous := float32(1)
	for resemblance := MinResemblance; resemblance <= 1; resemblance += 0.05 {
		alone := RevisionThreshold(resemblance, resemblance)
		if !(alone > 0.5 && alone <= previous) {
			t.Errorf("at a resemblance of %.2f the threshold is %.3f, want above 0.5 and at most %.3f", resemblance, alone, previous)
		}
		if rivalled := RevisionThreshold(resemblance, resemblance+0.1); rivalled <= alone {
			t.Errorf("at %.2f, a nearer memory takes the threshold from %.3f to %.3f", resemblance, alone, rivalled)
		}
		if named := RevisionThreshold(resemblance, resemblance-0.1); named != alone {
			t.Errorf("at %.2f, a farther memory takes the threshold from %.3f to %.3f", resemblance, alone, named)
		}
		previous = alone
	}
}

func TestResemblanceAllowsForANameInPlaceOfI(t *testing.T) {
	const cosine float32 = 0.2
	ana := &memory.Memory{Speaker: "Ana", Text: "I live in Leeds."}
	for _, c := range []struct {
		speaker, text string
		raised        bool
	}{
		{"Ben", "Ana has moved to Bristol.", true},
		{"Ben", "Cleo has moved to Bristol.", false},
		{"Ben", "Thanks, Ana! The shop has moved.", false},
		{"Ana", "Ana has moved to Bristol.", false},
	} {
		other := &memory.Memory{Speaker: c.speaker, Text: c.text}
		got := Resemblance(ana, other, cosine)
		if got > cosine != c.raised || got != Resemblance(other, ana, cosine) {
			t.Errorf("%s says %q: resemblance %g, want it raised: %t, and the same both ways", c.speaker, c.text, got, c.raised)
		}
	}
}

func TestAnAssistantsEssayIsNotDisputed(t *testing.T) {
	const fact = "The rent is $900."
	essay := fact + strings.Repeat(" It pays to read the small print of any lease with care before you sign it, and to keep a copy.", 12)
	newer := &memory.Memory{Text: "The rent has increased to $950."}
	for _, c := range []struct {
		speaker, text string
		want          int
	}{{"assistant", fact, 1}, {"assistant", essay, 0}, {"Ana", essay, 1}} {
		if got := Disputes(&memory.Memory{Speaker: c.speaker, Text: c.text}, newer, 0.6); len(got) != c.want {
			t.Errorf("%d bytes by %s: disputes %q, want %d", len(c.text), c.speaker, got, c.want)
		}
	}
}

func TestDoubt(t *testing.T) {
	note, turn := &memory.Memory{}, &memory.Memory{Session: "1"}
	for _, c := range []struct {
		in           *memory.Memory
		older, newer string
		want         float32
	}{
		{note, "The party is at one.", "The party is at two.", 0},
		{turn, "The party is at one.", "The party is at two.", surest},
		{turn, "The party is at one.", "The party has moved to two.", 0},
		{note, "Use the left eye drops twice a day.", "Use the right eye drops once a day.", never},
		{note, "The front door code is 1188.", "The back door code is 5203.", never},
		{note, "The key is in the left drawer.", "The key is in the right drawer.", 0},
		{note, "Drops go in the left eye twice.", "Correction: drops go in the right eye once.", 0},
		{note, "src/v1/users.go handles sign-up.", "src/v2/users.go handles sign-up and login.", never},
		{note, "src/v1/users.go handles sign-up.", "src/v1/users.go handles login.", 0},
		{note, "Mum takes ramipril every morning.", "Gave Mum her morning tablets.", surest},
		{note, "Mum ate half her lunch.", "Mum ate all her lunch.", surest},
		{note, "Mum walks every day.", "Mum stopped walking.", 0},
	} {
		if got := Doubt(c.in, c.in, c.older, c.newer); got != c.want {
			t.Errorf("%q, then %q: %v, want %v", c.older, c.newer, got, c.want)
		}
	}
}
