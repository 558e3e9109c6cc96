package operations

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/gist"
	"github.com/cortext/cortext/internal/memory"
)

// Sections returns those of a profile, in their order.
func Sections() []string { return []string{Preferences, Decisions, Projects, Others, Reported} }

// Profile returns those of some statements, the latest first, that belong in a
// profile. Of a speaker's words on one taste only the last does, whether or not
// the judge has found that it corrects the others.
func Profile(statements []Statement) (kept []Statement) {
	var ended Statement // the last so far, in the order of time
	for i, s := range slices.Backward(statements) {
		switch holds := s.Section != Preferences || s.stillHolds(statements[:i]); {
		case s.Section == "", s.Section == Preferences && s.enlargesOn(ended):
		case !holds:
			ended = s
		default:
			if kept = append(kept, s); s.SupersededBy != 0 && s.Section == Preferences {
				ended = s
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

// enlargesOn reports whether a remark only gives the reason for the speaker's remark
// before: it follows at once, and describes at length what it does not name.
func (s Statement) enlargesOn(before Statement) bool {
	const turns, leastWords = 2, 3
	return before.Memory != nil && !IsNote(s.Memory) && s.Session == before.Session && s.Speaker == before.Speaker &&
		s.ID > before.ID && s.ID <= before.ID+turns && len(s.tastes) == 1 && len(s.tastes[0]) >= leastWords &&
		!slices.ContainsFunc(s.Subjects, func(subject gist.Subject) bool {
			return subject.Role <= memory.AsThing && subject.Name != s.Speaker && !strings.Contains(before.Text, subject.Name)
		})
}

// stillHolds reports whether some taste of s has been neither ended nor stated anew.
func (s Statement) stillHolds(later []Statement) bool {
	return s.tastes == nil || slices.ContainsFunc(s.tastes, func(taste []string) bool {
		return !slices.ContainsFunc(later, func(l Statement) bool {
			return l.ID != s.ID && strings.EqualFold(l.Speaker, s.Speaker) &&
				(slices.ContainsFunc(l.former, func(former []string) bool { return s.isEnded(former, taste) }) ||
					slices.ContainsFunc(l.tastes, func(t []string) bool { return slices.Equal(t, taste) }))
		})
	})
}

// isEnded reports whether a former taste is this one of s: they share most words of the shorter, and half of the former's.
// To go off somebody is also to go off what is theirs: "Dickens's humour".
func (s Statement) isEnded(former, taste []string) bool {
	if surname := former[len(former)-1]; surname == taste[0] && strings.Contains(strings.ToLower(strings.ReplaceAll(s.Words(), "’", "'")), surname+"'s") {
		return true
	}
	shared := 0
	for _, word := range former {
		shared += int(bit(slices.Contains(taste, word)))
	}
	return 2*shared > min(len(former), len(taste)) && 2*shared >= len(former)
}

// KindIn returns the kind that puts a person's note in a section, if there is one.
func KindIn(section string) string {
	return map[string]string{Preferences: "preference", Decisions: "decision", Projects: "project"}[section]
}
