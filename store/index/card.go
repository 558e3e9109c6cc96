package index

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
)

// cardOf summarises a memory that has the given number of terms and dates.
func cardOf(m *memory.Memory, terms int, mentions []dates.Mention) memory.Card {
	traits := prose.TraitsOf(m.Text)
	var asked string
	if (m.Unit != 0 || m.Spoken()) && m.Text != "" {
		// Speech asks without question marks, and tacks questions on to statements.
		asked = prose.Questions(m.Text)
		traits.Questions = min(float32(len(asked))/float32(len(m.Text)), 1)
	}
	c := memory.Card{
		ID:           m.ID,
		Time:         m.Time.UnixMicro(),
		Twin:         hashOf(kindTwin, m.Scope, m.Speaker, m.Text, m.Standing()),
		Length:       memory.LengthOf(terms),
		Questions:    share(traits.Questions),
		FirstPerson:  share(traits.FirstPerson),
		SecondPerson: share(traits.SecondPerson),
		Names:        share(traits.Names),
		Marks: markIf(memory.ByAssistant, m.ByAssistant()) |
			markIf(memory.EndsInQuestion, traits.EndsInQuestion) |
			markIf(memory.HasNumber, traits.Number) |
			markIf(memory.HasTime, traits.Time) |
			markIf(memory.Dated, len(mentions) > 0) |
			markIf(memory.Preference, traits.Preference) |
			markIf(memory.Change, traits.Change) |
			markIf(memory.Wonders, asked != "") |
			markIf(memory.Overheard, m.Overheard) |
			markIf(memory.Undated, m.Undated()) |
			markIf(memory.Mirrors, m.IsPassage()) |
			markIf(memory.Exhibit, m.Exhibit() != ""),
	}
	if m.Session != "" {
		c.Thread = uint32(hashOf(kindThread, m.Scope, m.Session)) | 1
	} else if m.Unit != 0 {
		c.Thread = uint32(hashOf(kindThread, m.Scope, "", strconv.FormatInt(m.Unit, 36))) | 1
	}
	if m.Speaker != "" {
		c.Voice = uint32(hashOf(kindVoice, m.Speaker)) | 1
	}
	if len(mentions) > 0 {
		byStart := func(a, b dates.Mention) int { return a.From.Compare(b.From) }
		c.Dates[0] = hours(slices.MinFunc(mentions, byStart).Span)
		c.Dates[1] = hours(slices.MaxFunc(mentions, byStart).Span)
	}
	return c
}

// isName tells a name from a role, which a query does not use for a speaker:
// "user login" is no question about what the user said.
func isName(speaker string) bool {
	return !slices.Contains([]string{"", memory.Assistant, "user", "system", "tool"}, strings.ToLower(speaker))
}

func share(x float32) uint8 { return uint8(x*math.MaxUint8 + 0.5) }

func markIf(mark memory.Marks, set bool) memory.Marks {
	if set {
		return mark
	}
	return 0
}

func hours(s dates.Span) memory.Hours {
	const seconds = int64(time.Hour / time.Second)
	return memory.Hours{From: int32(s.From.Unix() / seconds), To: int32(s.To.Unix() / seconds)}
}
