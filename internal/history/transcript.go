package history

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/lines"
	"github.com/cortext/cortext/internal/secrets"
)

// opening matches what stands before a turn's text: a name and a colon, with
// perhaps a time before or after the name, and perhaps in bold.
var opening = sync.OnceValue(func() *regexp.Regexp {
	const (
		stamp = `(\d[\d:./,TZ+ -]{2,32}\d(?: ?(?i:[ap]m|z|utc))?)`
		name  = `(\pL[\pL\pM\pN_.'’@-]{0,39}(?: [\pL\pN][\pL\pM\pN_.'’-]{0,19}){0,3}?)`
	)
	return regexp.MustCompile(`^(?:[\[(]?` + stamp + `[\])]?\s+(?:- )?)?(?:\*\*)?` + name + `(?:\*\*)?(?: [\[(]` + stamp + `[\])])? ?(?::(?:\*\*)?(?:\s|$)|：)`)
})

// colours are what a terminal's log keeps of its colours.
var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

func plainSpace(r rune) rune {
	if unicode.IsSpace(r) {
		return ' '
	}
	return r
}

// labels begin a line within a turn, or a heading, far more often than they name someone.
var labels = strings.Fields(`note notes nb ps p.s. example examples step option warning error todo tip summary answer question result output input
	title subject topic date time location participants attendees agenda source url link update edit important reason total address phone email`)

// A script tells the lines that begin turns from those that go on with one.
// The first turn sets the pattern, since a colon is common within text too.
type script struct {
	begun, stamped, small bool
	user, assistant       bool // once both have spoken, nobody else does
	inCode                bool
	day                   string // from a heading, for times that have no date
}

// turn returns the turn that a line begins, if it does, with the speaker as written.
func (s *script) turn(line string) (t Turn, ok bool) {
	const longestOpening = 160
	if strings.HasPrefix(strings.TrimSpace(line), "```") {
		s.inCode = !s.inCode
	}
	if strings.Contains(line, "\x1b") {
		line = colours().ReplaceAllString(line, "")
	}
	m := opening().FindStringSubmatch(strings.Map(plainSpace, line[:min(len(line), longestOpening)]))
	if m == nil {
		return t, false
	}
	name, stamp := m[2], m[1]+m[3]
	for range m[0] { // in runes, since its spaces may have been wider
		_, size := utf8.DecodeRuneInString(line)
		line = line[size:]
	}
	t = Turn{Speaker: name, Text: strings.TrimSpace(line)}
	speaker, reason := speakerOf(name)
	if s.user && (name == "Claude" || name == "Agent") { // who may otherwise be people
		t.Speaker, speaker = cortext.Assistant, cortext.Assistant
	}
	words := strings.Fields(name)
	isRole := speaker == User || speaker == cortext.Assistant || reason != ""
	switch {
	case secrets.RedactValue(name, t.Text) == secrets.Mark && cortext.Redact(t.Text) != secrets.Mark:
		return t, false // as a speaker, "Password" would no longer give its value away
	case stamp != "":
	case s.stamped, s.inCode && !isRole, slices.Contains(labels, strings.ToLower(words[0])):
		return t, false
	case isRole:
	case s.user && s.assistant, len(words) > 1 && isSmall(words[len(words)-1]), s.begun && isSmall(name) && !s.small:
		return t, false
	}
	if !s.begun && reason == "" {
		s.begun, s.stamped, s.small = true, stamp != "", isSmall(name)
	}
	s.user = s.user || speaker == User && !strings.EqualFold(name, "me")
	s.assistant = s.assistant || speaker == cortext.Assistant
	s.inCode = strings.HasPrefix(t.Text, "```") && strings.Count(t.Text, "```") == 1
	t.Time = cmp.Or(parseTime(stamp), parseTime(strings.TrimSpace(s.day+" "+stamp)))
	return t, true
}

func isSmall(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLower(first)
}

// heading reports whether a line gives the day of the turns below it. A bare
// date within a turn is part of it.
func (s *script) heading(line string) bool {
	day := strings.TrimSpace(strings.TrimPrefix(strings.Trim(line, "#=-[]* "), "Date:"))
	if _, err := time.Parse(time.DateOnly, day); err != nil || s.begun && (line == day || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")) {
		return false
	}
	s.day = day
	return true
}

// isTranscript reports whether a text begins as a dialogue. One that nobody
// named must show it: it has nothing but turns, or someone speaks again.
func isTranscript(head string, strict bool) bool {
	const longestPreamble = 10 // lines
	var s script
	var turns, others int
	speakers := map[string]bool{}
	for line := range strings.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if t, ok := s.turn(line); ok {
			turns, speakers[t.Speaker] = turns+1, true
		} else if others++; turns == 0 && others > longestPreamble {
			return false
		}
	}
	if strict {
		return len(speakers) > 1 && (others == 0 && !s.small || s.user && s.assistant || s.stamped || turns >= 2*len(speakers) && turns > others/4)
	}
	return turns > 0
}

// transcript reads lines of "Name: text".
func (r *reader) transcript() error {
	r.begin(Transcript, "", time.Time{})
	var (
		s       script
		private cortext.Redactor
		turn    Turn
		text    strings.Builder
		last    int // the number of the line before
	)
	end := func() {
		if speaker, reason := speakerOf(turn.Speaker); reason != "" {
			r.skip(reason)
		} else if speaker != "" {
			turn.Speaker, turn.Text = speaker, text.String()
			r.add(turn)
		}
		text.Reset()
	}
	take := func(line string, gap int) {
		if s.heading(line) {
			return
		}
		switch next, begins := s.turn(line); {
		case begins:
			end()
			turn = next
			text.WriteString(next.Text)
		case turn.Speaker == "":
			r.skip(Record)
		case text.Len() > lines.MaxBytes:
			r.skip(TooLong)
		default:
			text.WriteString(strings.Repeat("\n", min(gap, 2)) + line)
		}
	}
	var public []byte
	var open bool
	for line, err := range lines.Read(r.input) {
		if err := cmp.Or(err, line.Err, r.err, r.ctx.Err()); err != nil {
			return err
		}
		if !utf8.Valid(line.Text) {
			return errors.New("the text is not UTF-8; convert it first")
		}
		if public, open = private.Add(line.Text); !open {
			take(string(public), line.Number-last)
		}
		last = line.Number
	}
	if open {
		take(string(public), 1)
	}
	end()
	return nil
}
