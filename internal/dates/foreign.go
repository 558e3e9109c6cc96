package dates

import (
	"strings"

	"github.com/cortext/cortext/internal/words/scan"
)

// unspacedDays holds the Chinese and Japanese names of days, and how far each
// is from today. A name comes before any that it ends with.
var unspacedDays = [...]struct {
	name  string
	ahead int
}{
	{"一昨日", -2}, {"前天", -2}, {"おととい", -2},
	{"昨天", -1}, {"昨日", -1}, {"昨晚", -1}, {"昨夜", -1},
	{"今天", 0}, {"今日", 0}, {"今晚", 0}, {"今晩", 0}, {"今夜", 0}, {"今朝", 0},
	{"明天", 1}, {"明日", 1},
	{"后天", 2}, {"後天", 2}, {"明後日", 2}, {"あさって", 2},
}

// appendUnspaced appends the names of days in the run of unspaced script at the cursor.
func (p *parser) appendUnspaced(found []Mention) []Mention {
	done := 0
	for i := range p.Text() {
		for _, d := range &unspacedDays {
			if i >= done && strings.HasPrefix(p.Text()[i:], d.name) {
				done = i + len(d.name)
				found = append(found, Mention{dayOf(days.add(p.now, d.ahead)), p.Start + i, p.Start + done})
			}
		}
	}
	return found
}

// markedDate reads "2024年5月3日", and the same without the year, the day or all but the year.
func (p *parser) markedDate() (Span, bool) {
	year := 0
	if p.atYear() {
		year = p.marked("年")
	}
	m := p.marked("月")
	switch {
	case m == 0:
		return monthsFrom(year, 1, 12), year > 0
	case m > 12:
		return Span{}, false
	case year == 0:
		year, p.recurs = p.now.Year()+p.cycle, true
	}
	if d := p.marked("日号號"); d > 0 {
		return p.days(year, m, d, d), true
	}
	return monthsFrom(year, m, 1), true
}

// marked reads a number and then one of the characters in marks, or returns 0.
func (p *parser) marked(marks string) int {
	const width = len("年")
	next := p.Peek()
	if p.kind != digits || p.value == 0 || next.Class != scan.Unspaced ||
		len(next.Text()) < width || !strings.Contains(marks, next.Text()[:width]) {
		return 0
	}
	n := p.advance()
	p.End = p.Start + width // the rest of the run is scanned again
	p.advance()
	return n
}

// foreignShift corrects a Spanish, French or German name of a day for the words
// round it. It returns the days to add, or false if no day is meant.
func (p *parser) foreignShift() (int, bool) {
	prefix := p.before(2)
	switch p.Word() {
	case "mañana":
		if p.after("pasado") {
			return 1, true
		}
		return 0, !p.after("la", "esta", "una", "cada")
	case "morgen":
		return 0, !p.after("guten", "heute", "gestern", "am", "jeden", "der", "den", "diesen")
	case "demain":
		if prefix.Is("après") && p.after("-") {
			return 1, true
		}
	case "hier":
		if prefix.Is("avant") && p.after("-") {
			return -1, true
		}
		return 0, p.isFrench() // in German and Dutch it means "here"
	}
	return 0, true
}

func (p *parser) isFrench() bool {
	for s := scan.From(p.text[:min(p.End+reach, len(p.text))], max(p.Start-reach, 0)); s.Next(); {
		if isAny(&s, "j'ai", "c'était", "nous", "vous", "il", "elle", "le", "la", "les", "un", "une", "et", "est",
			"suis", "avec", "à", "fait", "était", "soir", "matin") {
			return true
		}
	}
	return false
}
