package operations

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

const (
	// cueBytes is about as much as one search can be about.
	cueBytes = 240
	// leastCueBytes is the size below which a sentence of a long prompt joins the next.
	leastCueBytes = 40
	// maxCues bounds the searches for one prompt.
	maxCues = 8
	// promptBytes is how much is read at each end of a prompt. What lies between was pasted.
	promptBytes = 16 << 10
)

// Cues returns the texts to search by for a prompt. A short prompt is its own
// cue, and filler has none. In a long one each sentence may be about something
// else, and those near its ends are the likeliest to be what its writer wants.
func Cues(prompt string) []string {
	if prompt = strings.TrimSpace(prompt); prose.SubstanceOf(prompt) != prose.Content {
		return nil
	}
	if len(prompt) <= cueBytes {
		return []string{prompt}
	}
	var said []string
	for part, code := range prose.Parts(prompt) {
		if !code || len(part) <= cueBytes {
			said = append(said, part)
		}
	}
	if text := strings.Join(said, ""); strings.TrimSpace(text) != "" {
		prompt = text
	}
	if len(prompt) > 2*promptBytes {
		prompt = strings.ToValidUTF8(prompt[:promptBytes]+"\n"+prompt[len(prompt)-promptBytes:], "")
	}
	cues := []string{""}
	for _, sentence := range prose.Sentences(prompt) {
		if last := &cues[len(cues)-1]; len(*last) >= leastCueBytes {
			cues = append(cues, "")
		}
		sentence = strings.ToValidUTF8(sentence[:min(len(sentence), 2*cueBytes)], "")
		cues[len(cues)-1] = strings.TrimSpace(cues[len(cues)-1] + " " + sentence)
	}
	cues = slices.DeleteFunc(cues, func(cue string) bool { return !slices.ContainsFunc(words.AppendQuery(nil, cue), isTopical) })
	if len(cues) > maxCues {
		cues = slices.Delete(cues, maxCues/2, len(cues)-maxCues/2)
	}
	return cues
}

// The least score of a cue's first hit, as a multiple of the floor. An
// instruction, unlike a question, gives no reason to think that a memory is
// wanted, and each further cue is another chance to match by accident.
const unaskedFloor, manyCuesFloor = 3, 5

// Warrants reports whether the first hit of one of so many cues is clear enough to put any hit into a prompt.
func (q *Question) Warrants(first Hit, floor float64, cues int) bool {
	switch {
	case cues > 1:
		floor *= manyCuesFloor
	case !q.Asks():
		floor *= unaskedFloor
	}
	return first.Score >= min(floor, 0.9)
}

// Repeats reports whether a memory is only the same prompt, given before.
func (q *Question) Repeats(m *memory.Memory) bool {
	return m.Media == nil && m.Session != "" && prose.Restates(m.Text, q.text)
}

// Weight says how likely a hit is to matter beside the best one, from 0 to 1.
func (h Hit) Weight(best Hit) float64 {
	if best.Score == 0 {
		return 1
	}
	return h.Score / best.Score
}
