package prose

import (
	"slices"
	"strings"
)

// LaysDownRule reports whether a short text says how things are to be done from then on.
func LaysDownRule(text string) bool {
	const longest = 240 // bytes
	return len(text) <= longest && slices.ContainsFunc(Sentences(text), isRule)
}

func isRule(sentence string) bool {
	sentence = strings.ToLower(strings.TrimSpace(sentence))
	for _, lead := range []string{"ok, ", "no, ", "also, ", "also ", "and ", "but ", "please "} {
		sentence = strings.TrimPrefix(sentence, lead)
	}
	if strings.HasSuffix(sentence, "?") {
		return false
	}
	for _, opening := range []string{"always ", "never ", "we never "} {
		if rest, ok := strings.CutPrefix(sentence, opening); ok {
			verb, _, _ := strings.Cut(rest, " ")
			return isImperative(strings.TrimRight(verb, ".,;:!"))
		}
	}
	return slices.ContainsFunc([]string{"from now on", "remember that ", "i prefer ", "we prefer ", "we decided "}, func(opening string) bool {
		return strings.HasPrefix(sentence, opening)
	})
}

// isImperative tells "never push" from "never mind", "never worked" and "always fails".
func isImperative(verb string) bool {
	switch verb {
	case "mind", "seen", "saw", "heard", "had", "got", "did", "been", "thought", "knew", "the", "a":
		return false
	case "embed", "seed", "exceed", "proceed", "focus", "alias":
		return true
	}
	return !strings.HasSuffix(verb, "ed") && (!strings.HasSuffix(verb, "s") || strings.HasSuffix(verb, "ss"))
}
