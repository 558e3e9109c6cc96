package operations

import (
	"slices"
	"time"

	"github.com/cortext/cortext/internal/prose"
)

// The reasons for which the write gate drops a signal.
const (
	DroppedSilence    = "silence"
	DroppedFiller     = "filler"
	DroppedRepetition = "repetition"
)

// alike is the cosine from which one statement may bear on another.
const alike = 0.5

// gate returns why a signal is not worth storing, or "". Unit holds the last
// memories of its open unit.
func gate(u *utterance, answers bool, unit []Heard) string {
	switch {
	case u.Keep, u.Exhibit() != "":
		return ""
	case u.substance == prose.Hesitation:
		return DroppedFiller
	case answers && !u.asks():
		return ""
	case u.substance == prose.Assent:
		return DroppedFiller
	case repeats(u, unit):
		return DroppedRepetition
	}
	return ""
}

// repeats reports whether the speaker has said this already, with nothing since
// that gives it a new point: "left", "right", "left" is three instructions.
func repeats(u *utterance, unit []Heard) bool {
	for _, h := range slices.Backward(unit) {
		if h.Speaker == u.Speaker && h.SupersededBy == 0 && h.Standing() == u.Standing() && prose.Restates(h.Text, u.Text) {
			return true
		}
		traits := prose.TraitsOf(h.Text)
		if traits.Questions > 0 || !u.asks() && (traits.Change || h.Vector.Cosine(u.Vector) >= alike) {
			return false
		}
	}
	return false
}

const (
	// replyWithin is how long a question waits for its answer.
	replyWithin = 10 * time.Minute
	// maxAsides is how many statements may come between a question and its "yes".
	maxAsides = 2
)

// asking is the question that is in the air. It belongs to the scope, since the
// answer may well come by another source.
type asking struct {
	event
	Asker int64 `json:"asker"` // a voice, or 0 if it is unknown
	Polar bool  `json:"polar"`
	// Voices have answered, and Assented are those whose last word was a bare "yes".
	Voices   []int64 `json:"voices"`
	Assented []int64 `json:"assented"`
	// Asides counts the statements since that were nobody's first answer.
	Asides int `json:"asides"`
}

// answeredBy returns the ID of the question that an utterance answers, or 0.
func (a *asking) answeredBy(u *utterance) int64 {
	first := a.Asides == 0 && !slices.Contains(a.Voices, u.Voice)
	// "Let me think. Yes." and "Yes. No. Yes." both end in the answer.
	late := a.Polar && u.substance == prose.Assent && prose.Affirms(u.Text) && !slices.Contains(a.Assented, u.Voice)
	if u.substance < prose.Assent || u.Voice == a.Asker || !first && !late {
		return 0
	}
	return a.ID
}

func (a *asking) note(u *utterance, kept bool) {
	if u.asks() {
		// A question that was kept gets its ID from Hold. One that was repeated has it still.
		*a = asking{event: event{ID: a.ID * int64(bit(!kept)), Time: u.time}, Polar: prose.Polar(u.asked)}
		if u.Speaker != "" {
			a.Asker = u.Voice
		}
		return
	}
	if !kept {
		return
	}
	if a.answeredBy(u) != 0 {
		a.Voices = push(a.Voices, u.Voice, maxStreams)
	} else if a.Asides++; !a.Polar || a.Asides > maxAsides {
		*a = asking{} // the talk has moved on
		return
	}
	a.Assented = slices.DeleteFunc(a.Assented, func(v int64) bool { return v == u.Voice })
	if u.substance == prose.Assent {
		a.Assented = push(a.Assented, u.Voice, maxStreams)
	}
}
