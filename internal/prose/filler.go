package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Substance says how much an utterance can carry.
type Substance int

// The degrees of substance, rising.
const (
	Silence    Substance = iota // nothing, punctuation, or a transcriber's mark for nothing
	Hesitation                  // "um", "er, well"
	Assent                      // "ok", "yes, thanks": nothing by itself, but a whole answer to a question
	Content
)

// longestFiller is in bytes. More than that has something to say, if only by its length.
const longestFiller = 80

// fillers match an utterance of each degree below Content, or of a lesser one.
// "No" is absent: even unasked, it contradicts something.
var fillers = sync.OnceValue(func() (patterns [Content]*regexp.Regexp) {
	alternatives := `[\s.,!?;:–—…。、，！？-]|[\[(](?:silence|blank_audio|inaudible|pause)[\])]`
	for substance, words := range [Content]string{
		Hesitation: `u+[hm]+|e+r+m*|[aeo]+h+|h+m+|well|so+`,
		Assent: `(?:o+k+(?:ay)?|right|al+ ?right)(?: then)?|y(?:es+|eah*|ep|up)|sure|mm+|mhm+|huh|aha|got it|gotcha|i see|` +
			`thanks|thank you|thx|cheers|no problem|cool|great|nice|wow|(?:ha)+|lol`,
	} {
		if words != "" {
			alternatives += `|\b(?:` + words + `)\b`
		}
		patterns[substance] = regexp.MustCompile(`^(?:` + alternatives + `)*$`)
	}
	return patterns
})

// SubstanceOf returns the substance of an utterance. Words that it does not
// know, in any language, are content.
func SubstanceOf(text string) Substance {
	if text = strings.TrimSpace(text); len(text) <= longestFiller {
		switch bare := strings.TrimSuffix(text, "."); { // words that only look like hesitation
		case bare == "ER", slices.Contains([]string{"so-so", "so so", "uh-uh", "mm-mm"}, strings.ToLower(bare)):
			return Content
		case strings.EqualFold(bare, "well"):
			return Assent
		}
		text = strings.ToLower(text)
		for substance, pattern := range fillers() {
			if pattern.MatchString(text) {
				return Substance(substance)
			}
		}
	}
	return Content
}

// Affirms reports whether an [Assent] says yes, and not just "ok" or "thanks".
func Affirms(assent string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(assent)), func(word string) bool {
		return strings.HasPrefix(word, "ye") || strings.HasPrefix(word, "yup") || strings.HasPrefix(word, "sure")
	})
}
