package operations

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

// MaySupersede reports whether the speaker of newer has the standing to outdate
// older by any means. An assistant never does that to a person.
func MaySupersede(older, newer *memory.Memory) bool {
	return !newer.ByAssistant() || older.ByAssistant()
}

// Disputes returns the pairs of statements, {older, newer}, that the judge
// should read for two memories: their [Comparisons], less those in which
// newer's speaker has no say.
func Disputes(older, newer *memory.Memory, cosine float32) [][2]string {
	if !MaySupersede(older, newer) {
		return nil
	}
	pairs := Comparisons(older.Text, newer.Text, cosine)
	if strings.EqualFold(older.Speaker, newer.Speaker) {
		return pairs
	}
	// What people say of themselves is outdated by another only if they are named.
	pairs = slices.DeleteFunc(pairs, func(p [2]string) bool {
		return prose.TraitsOf(p[0]).FirstPerson > 0 && !names(p[1], older.Speaker)
	})
	for i, p := range pairs {
		pairs[i] = [2]string{attributed(p[0], older.Speaker), attributed(p[1], newer.Speaker)}
	}
	return pairs
}

// attributed puts the speaker's name for "I", since the judge sees only the words.
func attributed(statement, speaker string) string {
	if speaker == "" {
		return statement
	}
	fields := strings.Fields(statement)
	for i, field := range fields {
		switch strings.ToLower(strings.ReplaceAll(field, "’", "'")) {
		case "i", "me":
			fields[i] = speaker
		case "my", "i'm", "i've":
			fields[i] = speaker + "'s"
		}
	}
	return strings.Join(fields, " ")
}

// names reports whether a statement holds a word of a speaker's name.
func names(statement, speaker string) bool {
	said := words.Append(nil, statement)
	return slices.ContainsFunc(words.Append(nil, speaker), func(name words.Term) bool {
		return slices.ContainsFunc(said, func(t words.Term) bool { return t.Hash == name.Hash && t.Kind != words.Stop })
	})
}

// Spanning returns the edges that would join m to some identical memories,
// which were written before it and are in chronological order. If m outdates
// their text, edges come from the copies said before m that were still current,
// or else from the last of them. If their text outdates m, one goes to the first
// copy said after m.
func Spanning(twins []memory.Stub, m *memory.Memory) (from, to []memory.Edge) {
	said := m.Time.UnixMicro()
	for i, t := range twins {
		if t.Time > said {
			return from, []memory.Edge{{Old: m.ID, New: t.ID, Origin: memory.ByJudge}}
		}
		if last := i+1 == len(twins) || twins[i+1].Time > said; t.Until > said || last && from == nil {
			from = append(from, memory.Edge{Old: t.ID, New: m.ID, Origin: memory.ByJudge})
		}
	}
	return from, nil
}
