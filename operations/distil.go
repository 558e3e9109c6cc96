package operations

import (
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/gist"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
)

const (
	// lineBytes is the most that a line of a page quotes. A note that fits is quoted whole.
	lineBytes = 480
	// distilledBytes is how much of a memory is read for its topics.
	distilledBytes = 16 << 10
	// noteImportance is that of whatever somebody chose to write down. A remark in a chat may at best equal it.
	noteImportance = 5
	// leastImportance is that of a remark that is worth a line.
	leastImportance = 1.5
	// asideShare is what is left of a statement's importance on the page of a speaker whom it is not about.
	asideShare = 0.25
)

// The sections of a profile, in their order.
const (
	Preferences = "Preferences"
	Decisions   = "Decisions"
	Projects    = "Projects"
	// Others holds the tastes and allergies of anybody but the speaker.
	Others = "About others"
	// Reported holds what would be in one of the others, had a person said it.
	Reported = "Noted by an assistant"
)

// ProfileKey is the key of the topic that a scope's profile is made from.
const ProfileKey = "profile"

// A Statement is a stretch of a memory that can stand as a line of a page.
type Statement struct {
	*memory.Memory
	Start, End int // bytes of the text
	Importance float64
	// Section is the part of the profile that it belongs in, if any.
	Section  string
	Subjects []gist.Subject

	tastes, former [][]string
	points         bool // to the sentence before
}

// Words returns what it quotes.
func (s Statement) Words() string { return s.Text[s.Start:s.End] }

// IsNote reports whether somebody chose to write m down, and did not just say it in passing.
func IsNote(m *memory.Memory) bool {
	return m.Session == "" && !m.Natural && !m.Overheard && !m.Spoken() || slices.Contains(standingKinds, m.Kind)
}

// Statements distils a memory. Questions, small talk, code and an assistant's side of a conversation give none.
func Statements(m *memory.Memory) (all []Statement) {
	note := IsNote(m)
	if m.IsPassage() || m.IsAlias() || m.ByAssistant() && !note {
		return nil
	}
	text := m.Text
	if len(text) > distilledBytes {
		text = text[:strings.LastIndexAny(text[:distilledBytes], ".\n")+1]
	}
	before, end, fenced, whole := -1, 0, false, note && len(m.Text) <= lineBytes
	for _, sentence := range prose.Sentences(text) {
		start := end + strings.Index(text[end:], sentence)
		end = start + len(sentence)
		code := fenced || strings.Contains(sentence, "```")
		fenced = fenced != (strings.Count(sentence, "```")%2 == 1)
		if code || len(sentence) > lineBytes || prose.IsQuestion(sentence) {
			before, whole = -1, false
			continue
		}
		s, worthy := statementOf(m, start, end, note)
		if s.points && before >= 0 && end-before <= lineBytes {
			if both, _ := statementOf(m, before, end, note); both.Section != "" {
				s, worthy, all = both, true, slices.DeleteFunc(all, func(o Statement) bool { return o.End > before })
			}
		}
		if before, whole = start, whole && worthy; worthy {
			all = append(all, s)
		}
	}
	if !whole || len(all) < 2 {
		return all
	}
	joined := all[0]
	for _, s := range all[1:] {
		joined.End, joined.Subjects = s.End, append(joined.Subjects, s.Subjects...)
		if joined.Section == "" || joined.Section == Others && s.Section != "" {
			joined.Section = s.Section
		}
		joined.tastes, joined.former = nil, append(joined.former, s.former...) // it says too much to be outdated by one taste
	}
	return []Statement{joined}
}

func statementOf(m *memory.Memory, start, end int, note bool) (s Statement, worthy bool) {
	sentence, speaker := m.Text[start:end], speakerName(m)
	g := gist.Read(sentence, gist.Setting{Speaker: speaker, Chat: !note})
	s = Statement{Memory: m, Start: start, End: end, Importance: noteImportance, Section: sectionOf(m, g.Stance), Subjects: g.Subjects, points: g.Points}
	if !m.Overheard && !m.ByAssistant() {
		s.tastes, s.former = g.Tastes, g.Former
	}
	if !note {
		s.Importance = remarkImportance(g, len(dates.Find(sentence, m.Time)) > 0)
	}
	if speaker != "" {
		role := memory.AsPerson
		if !g.FirstPerson {
			role = speaking
		}
		s.Subjects = append(s.Subjects, gist.Subject{Name: speaker, Role: role})
	}
	for _, tag := range m.Tags {
		s.Subjects = append(s.Subjects, gist.Subject{Name: tag, Role: memory.AsNoun})
	}
	return s, !g.Wonders && (s.Importance >= leastImportance || s.Section != "" || s.former != nil)
}

// speaking is the role of a speaker who is not telling of themselves. It is stored as a [memory.AsPerson] of little importance.
const speaking = memory.InProfile + 1

// speakerName returns m's speaker, unless that is only a part in a conversation.
func speakerName(m *memory.Memory) string {
	if HasName([]string{memory.Assistant, "user", "human", "me", "system", "tool"}, m.Speaker) || len(m.Speaker) > lineBytes {
		return ""
	}
	return strings.TrimSpace(m.Speaker)
}

// remarkImportance prefers what people tell of their own lives, with names and dates, to what they say of the listener's.
func remarkImportance(g gist.Gist, dated bool) float64 {
	var named, nouns float32
	for _, s := range g.Subjects {
		named, nouns = max(named, bit(s.Role <= memory.AsThing)), nouns+bit(s.Role == memory.AsNoun)
	}
	if g.Content < 3 || named+nouns == 0 {
		return 0
	}
	own := bit(g.FirstPerson)
	return min(noteImportance, float64(0.75*own+1.25*named+bit(dated)+0.75*own*bit(g.Past)+0.25*min(nouns, 4)+
		bit(g.Prefers || g.Decides || g.Pursues)-2*bit(g.SecondPerson)-bit(g.Leans)))
}

func sectionOf(m *memory.Memory, st gist.Stance) (section string) {
	switch {
	case m.Overheard:
		return ""
	case m.Kind == "preference", m.Kind == "rule":
		section = Preferences
	case m.Kind == "decision", st.Decides && m.Kind != "project":
		section = Decisions
	case m.Kind == "project", st.Pursues && !st.Prefers:
		section = Projects
	case st.Prefers:
		section = Preferences
	case st.Hearsay:
		section = Others
	}
	if section != "" && m.ByAssistant() {
		return Reported
	}
	return section
}

// Mentions returns one for each topic that a memory bears on. Topic turns a key into its number.
func Mentions(m *memory.Memory, topic func(key string) int64) (all []memory.Mention) {
	places := map[string]int{}
	add := func(key string, role memory.Role, importance float64) {
		i, seen := places[key]
		if !seen {
			i, places[key] = len(all), len(all)
			all = append(all, memory.Mention{ID: m.ID, Topic: topic(key), Role: role})
		}
		all[i].Role, all[i].Importance = min(all[i].Role, role), max(all[i].Importance, importance)
	}
	for _, s := range Statements(m) {
		if s.Section != "" || s.former != nil {
			add(ProfileKey, memory.InProfile, s.Importance)
		}
		for _, subject := range s.Subjects {
			if subject.Role == speaking {
				add(subject.Key(), memory.AsPerson, asideShare*s.Importance)
			} else {
				add(subject.Key(), subject.Role, s.Importance)
			}
		}
	}
	return all
}
