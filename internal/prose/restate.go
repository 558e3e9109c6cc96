package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Restates reports whether two texts say the same in nearly the same words. They
// may differ in punctuation, capitals, contractions, articles and an opening
// "well", and by a phrase of time or place moved from one end to the other. No
// other word may differ, and no two may swap places: "from the shed to the loft"
// is not "from the loft to the shed".
func Restates(a, b string) bool {
	if a == b {
		return true
	}
	if len(a) > 2*len(b)+longestFiller || len(b) > 2*len(a)+longestFiller {
		return false
	}
	x, y := gist(a), gist(b)
	if len(x) != len(y) || x == "" || IsQuestion(a) != IsQuestion(b) {
		return false
	}
	return x == y || (opensWithSetting(x) || opensWithSetting(y)) && strings.Contains(x+x+" ", y+" ")
}

// opensWithSetting reports whether a gist begins by saying when or where.
func opensWithSetting(gist string) bool {
	switch first, _, _ := strings.Cut(gist[1:], " "); first {
	case "on", "in", "at", "every", "last", "next", "this", "today", "tonight", "tomorrow", "yesterday":
		return true
	}
	return false
}

var contractions = strings.NewReplacer("can't", "can not", "cannot", "can not", "won't", "will not",
	"n't", " not", "'s", " is", "'re", " are", "'m", " am", "'ve", " have", "'ll", " will")

// gist returns the words that matter, each after a space.
func gist(text string) string {
	var kept []string
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, "’", "'")) {
		word := strings.TrimLeft(strings.TrimRight(field, `.,;:!?"”)。！？`), `"“(`)
		if word == "A" && len(kept) > 0 { // "vitamin A"
			kept = append(kept, word)
			continue
		}
		for word := range strings.FieldsSeq(contractions.Replace(uncapitalised(word))) {
			opens := len(kept) == 0 && isFiller(strings.ToLower(word))
			if !opens && !slices.Contains([]string{"the", "a", "an", "i", "really", "please", "um", "uh"}, word) {
				kept = append(kept, word)
			}
		}
	}
	return strings.Join(append([]string{""}, kept...), " ")
}

// uncapitalised lowers only the first letter, since the case of the rest may be the point: "mW" and "MW".
func uncapitalised(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	if size == 0 || strings.ContainsFunc(word[size:], func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }) {
		return word
	}
	return string(unicode.ToLower(first)) + word[size:]
}
