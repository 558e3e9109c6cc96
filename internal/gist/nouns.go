package gist

import (
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// nouns returns the common nouns that could head a page. It must follow names.
func (s *sentence) nouns() (all []Subject) {
	for i := 0; i < len(s.tokens); i++ {
		if !s.isCommon(i) {
			continue
		}
		first := i
		for s.isCommon(i+1) && !s.tokens[i].possessive && !words.IsPast(s.tokens[i+1].word) {
			i++
		}
		// After "the" or "of", a run of words is a noun phrase. Elsewhere it starts with a verb.
		before := s.at(first - 1)
		introduced := before.isDeterminer() || before.is("of", "for", "with", "about", "in", "on", "at", "from") ||
			before.class == scan.Digits || before.isContent() && !before.named && words.IsPast(before.word) && !s.Chat ||
			s.tokens[first].opens && !s.Chat && !isCommand(s.tokens[first].word)
		if !introduced {
			for first < i && isLead(s.tokens[first].word) {
				first++
			}
			first++
		}
		for j := first; j <= i; j++ {
			if !s.isNoun(j) {
				continue
			}
			noun := Subject{Name: s.tokens[j].word, Role: memory.AsNoun}
			if j > first && s.isNoun(j-1) {
				noun.Phrase = s.tokens[j-1].word + " " + noun.Name
			} else if j < i && s.isNoun(j+1) {
				noun.Phrase = noun.Name + " " + s.tokens[j+1].word
			}
			all = append(all, noun)
		}
	}
	return all
}

func (s *sentence) isCommon(i int) bool {
	t := s.at(i)
	return t.class == scan.Letters && !t.function && !t.named && t.word != "" && !t.is("let", "please") && !s.inCode(i)
}

func (s *sentence) isNoun(i int) bool {
	word := s.tokens[i].word
	if len(word) < 3 || strings.Contains(word, "'") || words.IsPast(word) || words.Cardinal(word) > 0 || isCalendar(word) ||
		isVague(word) || isVague(singular(word)) || isInterjection(word) || isHumanVerb(word) || isNationality(word) {
		return false
	}
	for _, ending := range [...]string{"ly", "ful", "ous", "less", "ible", "ical", "ional", "cial", "ntial", "ural", "iest", "tive", "sive"} {
		if strings.HasSuffix(word, ending) && word != "family" {
			return false
		}
	}
	return true
}

func singular(word string) string {
	switch {
	case len(word) < 4 || !strings.HasSuffix(word, "s") || strings.ContainsRune("sui", rune(word[len(word)-2])):
		return word
	case strings.HasSuffix(word, "ies") && word != "movies" && word != "cookies" && len(word) > 4:
		return word[:len(word)-3] + "y"
	case strings.HasSuffix(word, "sses"), strings.HasSuffix(word, "ches"), strings.HasSuffix(word, "shes"), strings.HasSuffix(word, "xes"):
		return word[:len(word)-2]
	}
	return word[:len(word)-1]
}
