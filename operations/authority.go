package operations

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

// MaySupersede reports whether the speaker of newer has the standing to outdate
// older by any means. An assistant never does that to a person, nor what
// was overheard to what was not, and aliases and the passages of files take no part.
func MaySupersede(older, newer *memory.Memory) bool {
	return !older.IsPassage() && !newer.IsPassage() && !older.IsAlias() && !newer.IsAlias() &&
		(!newer.ByAssistant() || older.ByAssistant()) && (!newer.Overheard || older.Overheard)
}

// namingLoss is what the cosine of two statements about one person falls by, on average in our corpus, when one of
// them says "Ana" where the other says "I".
const namingLoss float32 = 0.18

// MinCosine returns the cosine below which m's neighbours are not worth reading. It allows for [Resemblance] only in
// a conversation, so that a plain note which resembles nothing costs nothing.
func MinCosine(m *memory.Memory) float32 {
	if m.Speaker == "" {
		return MinResemblance
	}
	return MinResemblance - namingLoss
}

// Resemblance returns how alike two memories are, given the cosine of their best passages. That understates it where
// one's speaker says "I" and the other tells of them by name.
func Resemblance(a, b *memory.Memory, cosine float32) float32 {
	tellsOf := func(teller, told *memory.Memory) bool {
		return !told.ByAssistant() && !teller.ByAssistant() && names(teller.Text, told.Speaker) && prose.TraitsOf(told.Text).FirstPerson > 0
	}
	if !strings.EqualFold(a.Speaker, b.Speaker) && (tellsOf(a, b) || tellsOf(b, a)) {
		return min(cosine+namingLoss, 1)
	}
	return cosine
}

// essayBytes is the length above which an assistant's text is advice or a worked example more than a record. Later
// talk differs from one of its sentences all the time, and that does not outdate it.
const essayBytes = 1000

// Disputes returns the pairs of statements, {older, newer}, that the judge
// should read for two memories: their [Comparisons], less those in which
// newer's speaker has no say.
func Disputes(older, newer *memory.Memory, resemblance float32) [][2]string {
	if !MaySupersede(older, newer) || newer.Undated() || older.ByAssistant() && len(older.Text) > essayBytes {
		return nil
	}
	if older.Exhibit() != "" && newer.Exhibit() != "" {
		return nil // "at the park" and "at the beach" are two pictures, and both are true
	}
	pairs := Comparisons(older.Text, newer.Text, resemblance)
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

// names reports whether a text tells of a speaker by a word of their name. "Thanks, Sam!" only addresses them.
func names(text, speaker string) bool {
	name := words.Append(nil, speaker)
	return len(name) > 0 && slices.ContainsFunc(words.Append(nil, text), func(t words.Term) bool {
		return t.Kind != words.Stop && slices.ContainsFunc(name, func(n words.Term) bool { return n.Hash == t.Hash }) &&
			!isAddress(text, t)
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
