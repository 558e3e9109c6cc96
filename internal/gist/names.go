package gist

import (
	"strings"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/strs"
	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// maxNameTokens is the length beyond which a run of capitals is a heading, or shouting.
const maxNameTokens = 7

// names returns the names in the sentence, and marks their tokens.
func (s *sentence) names() (all []Subject) {
	for i := 0; i < len(s.tokens); i++ {
		if !s.startsName(i) {
			if name := s.relative(i); name != "" {
				all, s.tokens[i].named = append(all, Subject{Name: name, Role: memory.AsPerson}), true
			}
			continue
		}
		first := i
		for i-first <= maxNameTokens {
			next := s.continuation(first, i)
			if next == 0 {
				break
			}
			i = next
		}
		role := s.roleOf(first, i)
		for j := first; j <= i; j++ {
			s.tokens[j].named = role != memory.AsOpening
		}
		if role != 0 {
			end := s.tokens[i].end
			if s.tokens[first].is("st") && s.tokens[i].possessive {
				end = scan.From(s.text, s.tokens[i].start).Peek().End
			}
			all = append(all, Subject{Name: strs.OneLine(s.text[s.tokens[first].start:end]), Role: role})
		}
	}
	return all
}

// mayName reports whether a token could be part of a name.
func (s *sentence) mayName(i int) bool {
	t := s.at(i)
	return t.capital && !t.function && !isCalendar(t.word) && !t.is("ok", "am", "pm") && !s.inCode(i)
}

// inCode reports whether a token is part of a path, an address or an identifier.
func (s *sentence) inCode(i int) bool {
	before, after := s.at(i-1), s.at(i+1)
	return s.at(i).joined && (before.is("/", "_", ".", "@", "\\", "`", "=") || before.class == scan.Digits) ||
		after.joined && (after.is("/", "_", "@", "(", "=") || after.is(".") && s.at(i+2).joined && s.at(i+2).class == scan.Letters)
}

func (s *sentence) startsName(i int) bool {
	t, next := s.tokens[i], s.at(i+1)
	switch {
	case !s.mayName(i), isKin(t.word) && s.at(i-1).isDeterminer() && !next.capital:
		return false
	case !t.opens, isKin(t.word), isTitle(t.word):
		return true
	case isInterjection(t.word), isCommand(t.word), isVague(t.word), words.IsPast(t.word), words.Cardinal(t.word) > 0:
		return false
	}
	return !next.capital || !strings.HasSuffix(t.word, "ing") && !isKin(next.word) && !isTitle(next.word)
}

// continuation returns the next token of the name that so far runs from first to last, or 0.
func (s *sentence) continuation(first, last int) int {
	t, next, third := s.tokens[last], s.at(last+1), last+2
	switch {
	case t.possessive && !s.tokens[first].is("st") && !s.at(first-1).is(`"`, "“", "*"), t.is("mum", "mom", "dad"):
		return 0
	case s.mayName(last + 1), next.class == scan.Digits && next.joined, next.capital && next.is("may") && s.at(third).class != scan.Digits:
		return last + 1
	case next.is("of") && s.at(third).is("the") && !t.opens:
		third++
	case next.is(".") && (isTitle(t.word) || t.is("st", "mt") || len(t.word) == 1),
		next.is("-") && next.joined && s.at(third).joined,
		next.is("&", "de", "da", "del", "van", "von", "bin", "upon"),
		next.is("of") && !isKin(t.word) && (!t.opens || isPlace(t.word)):
	default:
		return 0
	}
	if s.mayName(third) {
		return third
	}
	return 0
}

// roleOf says what the words round a name make of it, or 0 if it is none.
func (s *sentence) roleOf(first, last int) memory.Role {
	head, tail, before, after := s.tokens[first], s.tokens[last], s.at(first-1), s.at(last+1)
	alone := first == last
	if before.is("the") {
		before = s.at(first - 2)
	}
	switch {
	case last-first >= maxNameTokens, s.Chat && s.isAddress(first, last), after.is("-") && after.joined,
		alone && (utf8.RuneCountInString(s.text[head.start:head.end]) < 2 || isNationality(head.word) || isInterjection(head.word) || isVague(head.word)),
		isNationality(tail.word) && head.is("north", "south", "east", "west", "latin", "middle"),
		alone && (isTitle(head.word) || isOccupation(head.word) && !head.opens), (!alone || !isKin(head.word)) && isShouted(s.text):
		return 0
	case !alone && (isPlace(tail.word) || isPlace(head.word) && s.at(first+1).is("of") || head.is("st", "mt", "mount", "lake", "river")):
		return memory.AsPlace
	case isKin(head.word), isTitle(head.word), isKin(before.word) && !before.possessive && !before.capital, isOccupation(before.word), before.is(",") && isKin(s.at(first-2).word):
		return memory.AsPerson
	case !s.at(first-1).isDeterminer() && (!head.opens || !alone || !s.Chat) && s.actsAt(last+1) && (!alone || !isOccupation(head.word)):
		return memory.AsPerson
	case alone && s.at(first-1).is(`"`, "“", "'", "‘") && head.joined && after.class == scan.Letters:
		return memory.AsOpening // of a quotation
	case alone && head.opens && (!tail.possessive || isOccupation(head.word) || !s.isCommon(last+1) || !s.isNoun(last+1) || strings.HasSuffix(after.word, "ing")):
		return memory.AsOpening
	case alone && head.is("uk", "us", "usa", "eu", "nyc"):
		return memory.AsPlace
	case alone && isShouted(strings.TrimSuffix(s.text[head.start:head.end], "s")):
		return memory.AsNoun // most abbreviations name a kind of thing: "API", "MRI"
	case !tail.possessive && (after.function || after.class != scan.Letters || isVague(after.word)) &&
		(before.is("in", "near", "around") || before.is("to", "from") && isMotion(s.at(first-2).word)):
		return memory.AsPlace
	}
	return memory.AsThing
}

// actsAt reports whether something that only people do is told at i.
func (s *sentence) actsAt(i int) bool {
	return isHumanVerb(s.at(i).word) || s.at(i).is("is", "was") && s.at(i+1).is("visiting", "staying", "bringing", "driving", "allergic", "married", "born")
}

// isAddress reports whether a name only addresses the listener: "Thanks, Sam!".
func (s *sentence) isAddress(first, last int) bool {
	before, after := s.at(first-1), s.at(last+1)
	return first == last && (isInterjection(before.word) ||
		after.class != scan.Letters && !s.tokens[last].possessive && (s.tokens[first].opens || before.is(",", "you") && !s.at(first-2).named && !isKin(s.at(first-2).word)))
}

// relative returns a name for the kinship word at i, if it is clear whose relative that is.
func (s *sentence) relative(i int) string {
	t, owner := s.tokens[i], s.at(i-1)
	if !isKin(t.word) || t.is("friend", "neighbour", "neighbor") || s.mayName(i+1) || s.at(i+1).is("-") && s.at(i+1).joined {
		return ""
	}
	switch {
	case owner.is("my", "our") && s.Speaker != "":
		return s.Speaker + "'s " + t.word
	case owner.possessive && owner.named:
		return s.text[owner.start:owner.end] + "'s " + t.word
	case owner.is("my", "our"), t.is("mum", "mom", "dad", "nan", "gran", "grandma", "grandpa", "grandad") && (owner.function || i == 0 || words.IsPast(owner.word) || isCommand(owner.word)) && !owner.isDeterminer():
		return strings.ToUpper(t.word[:1]) + t.word[1:]
	}
	return ""
}

func isShouted(text string) bool { return text == strings.ToUpper(text) }
