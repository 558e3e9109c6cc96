package operations

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/strs"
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
		// "What do I like?" has a subject, whatever its words.
		if subjectTerms(prompt) > 0 || prose.Questions(prompt) != "" && !prose.Polar(prompt) && !prose.Addresses(prompt) {
			return []string{prompt}
		}
		return nil
	}
	var said []string
	for part, code := range prose.Parts(prompt) {
		if listing := code && strings.HasPrefix(part, "```") && strings.HasSuffix(part, "```"); !listing || len(part) <= cueBytes {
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
		sentence = strs.Prefix(sentence, 2*cueBytes)
		cues[len(cues)-1] = strings.TrimSpace(cues[len(cues)-1] + " " + sentence)
	}
	cues = slices.DeleteFunc(cues, func(cue string) bool { return subjectTerms(cue) < 2 })
	if len(cues) > maxCues {
		cues = slices.Delete(cues, maxCues/2, len(cues)-maxCues/2)
	}
	return cues
}

// How clearly a hit must bear on a cue for any to go into a prompt, on the scale
// of [evidence.bearing]. An instruction, unlike a question, gives no reason to think
// that a memory is wanted, and each further cue is another chance to match by accident.
const (
	clearForInstruction, clearAmongCues = 0.08, 0.13
	// The first sureHits of a clear cue need no bearing of their own, and the rest little.
	sureHits, leastForRest = 3, -0.1
	// For a question, one of its words will do for the rest, or else this cosine.
	cosineForRest = 0.15
)

// Warranted returns those hits of one of so many cues that deserve a place in a prompt.
func (q *Question) Warranted(hits []Hit, cues int) []Hit {
	least := clearAmongCues
	if cues == 1 {
		if least = clearForInstruction; q.Asks() && !isAboutTheTask(q.text) {
			return withoutStrays(hits, func(e *evidence) bool { return e.own.cover == 0 && e.Cosine() < cosineForRest })
		}
	}
	isClear := func(h Hit) bool { return h.likeness > 0 || h.evidence != nil && h.evidence.pertinence() >= least }
	if !slices.ContainsFunc(hits[:min(len(hits), rivalHits)], isClear) {
		return nil
	}
	return withoutStrays(hits, func(e *evidence) bool { return e.pertinence() < leastForRest })
}

// withoutStrays drops the hits, after the sure ones, that only their neighbours have brought in.
// A correction goes like any other, since a block finds it again if what it corrects stays.
func withoutStrays(hits []Hit, strays func(*evidence) bool) []Hit {
	sure := min(len(hits), sureHits)
	return append(hits[:sure], slices.DeleteFunc(hits[sure:], func(h Hit) bool {
		if h.evidence == nil {
			return h.Rule == ruleSupersedes
		}
		return (h.Rule == "" || h.Rule == ruleSupersedes) && strays(h.evidence)
	})...)
}

// isAboutTheTask reports whether a question is about what is at hand: "why is this slow?", "can you run it?".
func isAboutTheTask(question string) bool {
	lower := strs.LowerASCII(question)
	points := endOfFirst(strings.ReplaceAll(lower, "?", " "), " is this ", " does this ", " are these ", " do these ") >= 0
	return points || opensWith(lower, "can you ", "could you ") && endOfFirst(lower, " me ", " remember ", " recall ") < 0
}

// pertinence is bearing with less credit for having all of a few common words, and more for a code or a path.
func (e *evidence) pertinence() float64 {
	cover := float64(e.own.cover)
	return e.bearing() - 0.2*cover*cover*cover + 0.3*float64(e.exact)
}

// subjectTerms counts the terms of a text that are about something, and do not just steer: "try again", "can you help me?".
func subjectTerms(text string) (n int) {
	for _, t := range words.AppendQuery(nil, text) {
		switch strings.ToLower(text[t.Start:t.End]) {
		case "ok", "okay", "yes", "please", "thanks", "thank", "help", "try", "trying", "retry", "continue", "proceed", "go", "going",
			"ahead", "keep", "look", "looks", "sounds", "good", "sure", "think", "want", "need", "like", "make", "fix", "check",
			"figure", "suggest", "improve", "same", "now", "next", "done", "let's":
		default:
			n += int(bit(isTopical(t)))
		}
	}
	return n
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
