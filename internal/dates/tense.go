package dates

import (
	"strings"

	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

type tense uint8

const (
	unknown tense = iota
	past
	present
	future
)

const (
	// reach is how many bytes on each side of a date are read for its tense:
	// a clause or two, and a bound that keeps endless sentences linear.
	reach = 120
	// maxCycles is the longest wait for a date that recurs: 29 February.
	maxCycles = 8
	// maxLean is how far ahead the present tense looks. "The fair is on 3 May",
	// said a week later, is about the fair just gone.
	maxLean = 305 * day
)

// settle chooses among the occurrences of the recurring date at start. A weekday
// with no tense may be the last or the next, and has both, the nearer first.
func (p *parser) settle(start *cursor) (likelier, other Span) {
	end := p.cursor
	defer func() { p.cursor = end }()
	when := unknown
	if start.Peek().Class != scan.Unspaced { // only English tense is read
		when = p.tense(start.Start, start.kind == weekday)
	}
	// A plan for "Friday", made on a Friday, is for the next.
	skipToday := start.kind == weekday && (when == future || when == present)
	var latest, coming Span
	for cycle := 1; cycle >= -maxCycles && latest == (Span{}); cycle-- {
		if s, ok := p.read(start, cycle); ok && !s.From.After(p.now) {
			latest = s
		}
	}
	for cycle := -1; cycle <= maxCycles && coming == (Span{}); cycle++ {
		if s, ok := p.read(start, cycle); ok && s.To.After(p.now) && (!skipToday || s.From.After(p.now)) {
			coming = s
		}
	}
	today := dayOf(p.now)
	wait := coming.From.Sub(today.From)
	open := when == unknown && start.kind == weekday && coming.From.Sub(latest.From) == 7*day
	switch {
	case latest == Span{}:
		return coming, Span{}
	case coming == Span{}, when == past:
		return latest, Span{}
	case when == future, when == present && wait <= maxLean, wait <= today.To.Sub(latest.To):
		likelier, other = coming, latest
	default:
		likelier, other = latest, coming
	}
	if !open {
		other = Span{}
	}
	return likelier, other
}

// tense returns the tense of the clause round offset: that of the last verb
// before it in the sentence, or else of the first one after.
func (p *parser) tense(offset int, isWeekday bool) tense {
	from := max(offset-reach, 0)
	if from > 0 {
		from += strings.IndexByte(p.text[from:offset], ' ') + 1
	}
	var c clause
	for s := scan.From(p.text[:min(offset+reach, len(p.text))], from); s.Next(); {
		ends := isAny(&s, "\n", "!", "?", ";") || s.Is(".") && !s.Peek().Joined && !c.abbreviation
		switch {
		case s.Start == offset && c.tense == unknown && c.origin && isWeekday:
			return past
		case s.Start == offset && c.scheduled:
			return present
		case s.Start >= offset && (ends || c.tense != unknown):
			return c.tense
		case ends:
			c = clause{}
		case s.Start != offset: // "Sat" is no verb
			c.read(s.Word())
		}
	}
	return c.tense
}

// clause follows the tense through a sentence, word by word.
type clause struct {
	tense        tense
	fixed        bool // an auxiliary set the tense, and the verbs that follow it do not
	scheduling   bool // a verb such as "moved" has been read
	scheduled    bool // and the last word was its "to" or "for"
	origin       bool // the last word was "from", as in "photos from Sunday"
	abbreviation bool // a full stop here would not end the sentence
	begun        bool // a word has been read
	afterVerb    bool // the last word was a verb in the past tense
	consequence  bool // a "so" that follows no such verb has come since the last
}

func (c *clause) read(word string) {
	c.abbreviation, c.origin = false, word == "from"
	c.scheduled = c.scheduling && (word == "for" || word == "to" || word == "until") || c.scheduled && word == "the"
	begun, afterVerb := c.begun, c.afterVerb
	c.begun, c.afterVerb = true, false
	switch word {
	case "so":
		c.consequence = !afterVerb // unlike "was so tired"
	case "until", "till":
		if begun && c.tense == unknown || c.consequence && c.tense == past { // an instruction, as in "so 2 mg until Friday"
			c.tense = present
		}
	case "dr", "mr", "mrs", "ms", "st", "prof":
		c.abbreviation = true
	case "will", "won't", "shall", "gonna", "remind", "upcoming", "let's":
		c.tense, c.fixed = future, true
	case "was", "were", "did", "wasn't", "weren't", "didn't", "been":
		c.tense, c.fixed, c.afterVerb, c.consequence = past, true, true, false
	case "since":
		c.tense = past
	case "is", "are", "am", "isn't", "aren't", "i'm", "we're", "you're", "they're",
		"it's", "he's", "she's", "that's", "there's", "what's", "when's", "can", "should", "must":
		c.tense, c.fixed = present, true
	case "have", "has", "do", "does", "need", "needs", "want", "wants", "plan", "plans", "planning", "hope", "due", "ready",
		"starts", "begins", "ends", "opens", "closes", "leaves", "arrives", "expires":
		if !c.fixed {
			c.tense = present
		}
	case "pm", "o'clock", "appointment", "come", "comes", "go", "goes", "visits", "calls", "meet", "meets", "see", "sees", "takes", "collects":
		if c.tense == unknown { // weak signs, which yield to any verb before them
			c.tense = present
		}
	case "going":
		if c.tense == present {
			c.tense = future
		}
	case "and", "but", "that", "because", "who", "which", ",":
		c.fixed, c.scheduling = false, false
	case "i", "we", "he", "she", "they":
		c.fixed = c.fixed && c.tense != present // "did I", "will we", but "I'm glad we met"
	default:
		c.readVerb(word)
	}
}

func (c *clause) readVerb(word string) {
	switch {
	case strings.HasSuffix(word, "'ll"):
		c.tense, c.fixed = future, true
	case words.IsPast(word):
		c.scheduling, c.afterVerb, c.consequence = isScheduling(word), true, false
		if !c.fixed {
			c.tense = past
		}
	}
}

// isScheduling reports whether a verb in the past tense puts something on a
// coming date, as in "booked for Friday" and "moved to July".
func isScheduling(word string) bool {
	switch word {
	case "booked", "reserved", "scheduled", "rescheduled", "planned", "arranged", "confirmed",
		"moved", "postponed", "pushed", "delayed", "changed", "shifted", "extended":
		return true
	}
	return false
}
