package dates

import (
	"strings"

	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// Four digits outside these bounds are far more often a quantity than a year.
const minYear, maxYear = 1900, 2099

// dayFirst reads "3 May", "the 3rd of May, 2023", "3-5 May" and "on the 14th".
func (p *parser) dayFirst() (Span, bool) {
	if p.Is("a") || p.Is("an") || p.continuesCode() {
		return Span{}, false
	}
	preposition := p.before(2)
	introduced := p.kind == digits && p.after("the") && (p.depth > 1 || isAny(&preposition,
		"on", "by", "until", "till", "since", "from", "to", "for", "before", "after", "is", "was", "due"))
	spelt := p.kind != digits
	first, nth := p.dayNumber()
	if first == 0 || spelt && !nth {
		return Span{}, false
	}
	last := p.lastDay(first)
	afterDays := p.cursor
	of := p.accept("of")
	if spelt && !of {
		return Span{}, false
	}
	if of && p.kind == shift {
		if n := p.advance(); p.accept("month") {
			return p.days(p.now.Year(), int(p.now.Month())+n, first, last), true
		}
	}
	if p.Joined {
		p.accept("-", "/", ".")
	}
	if p.kind == month {
		everyday := p.isEveryday() && !of
		m := p.advance()
		year, given := p.year()
		return p.days(year, m, first, last), given || !everyday || p.atPhraseEnd()
	}
	p.cursor = afterDays
	if !introduced || !nth || !p.atPhraseEnd() {
		return Span{}, false
	}
	p.recurs = true
	return p.days(p.now.Year(), int(p.now.Month())+p.cycle, first, last), true
}

// monthFirst reads "May 3rd, 2023", "March 2023" and "in March".
func (p *parser) monthFirst() (Span, bool) {
	everyday, alone := p.isEveryday(), p.isMonthAlone()
	abbreviated := p.isAbbreviated()
	m := p.advance()
	afterMonth := p.cursor
	if abbreviated {
		p.accept(".")
	}
	the := p.accept("the")
	if p.kind == digits || p.kind == ordinal || the && p.kind == count {
		spelt := p.kind != digits
		first, nth := p.dayNumber()
		last := p.lastDay(first)
		if first > 0 && !p.inCode() && (nth || !the && !spelt) && (nth || p.kind != period) {
			year, given := p.year()
			if given || nth && !spelt || !everyday && !spelt || p.atPhraseEnd() {
				return p.days(year, m, first, last), true
			}
		}
	}
	p.cursor, p.recurs = afterMonth, false
	year, given := p.year()
	return monthsFrom(year, m, 1), given || alone
}

// isMonthAlone reports whether the month at the cursor would be one with no day
// or year beside it. Many are also verbs, first names or short for other words.
func (p *parser) isMonthAlone() bool {
	switch {
	case p.depth > 1 && !p.isEveryday(), !p.isAbbreviated() && !isAny(&p.Scanner,
		"march", "april", "may", "june", "august", "april's", "may's", "june's"):
		return true
	case strings.HasSuffix(p.Word(), "'s"):
		return false
	case p.after("in", "since", "during", "until", "till", "throughout", "early", "mid", "late"),
		p.depth > 1 && p.after("of", "-"):
		next := p.Peek()
		return !p.isEveryday() || !isAny(&next, "be", "have", "not")
	case p.isEveryday():
		return false
	}
	verb, next := p.before(2), p.Peek()
	if isAny(&next, "to", "through") {
		if end := next.Peek(); lexemeOf(&end).kind == month {
			return true
		}
	}
	return p.after("by", "before", "after", "through") || p.after("for", "from", "to", "of", "and") &&
		(p.Is("march") || p.Is("august") || isScheduling(verb.Word()) || verb.End == p.lastEnd)
}

// weekday reads "Friday", "Friday night", "Friday 3 May" and "Friday next week".
func (p *parser) weekday() (Span, bool) {
	if p.after("every", "each", "any") {
		return Span{}, false
	}
	alone := !p.isAbbreviated() || !isAny(&p.Scanner, "sat", "sun", "wed", "mon")
	introduced, titled := p.after("on", "until", "till", "by", "since"), p.titled()
	which := p.advance()
	afterName := p.cursor
	p.accept(",", ".", "of")
	p.accept("the")
	if p.kind == digits || p.kind == month || p.kind == shift {
		span, ok := p.expression()
		switch length := span.To.Sub(span.From); {
		case ok && length == day && (alone || titled || introduced):
			return span, true
		case ok && length == week && alone:
			return dayOf(nextWeekday(span.From, which)), true
		}
	}
	p.cursor, p.recurs, p.impossible, p.second = afterName, true, false, Span{}
	span := dayOf(days.add(weeks.holding(p.now).From, which+7*p.cycle))
	alone = alone || introduced && (titled || p.atPhraseEnd())
	return p.withDayPart(span), alone
}

// seasonOfYear reads "summer 2023" and "the winter of 2019".
func (p *parser) seasonOfYear() (Span, bool) {
	first := p.advance()
	year, given := p.year()
	return monthsFrom(year, first, 3), given
}

// bareYear reads the year of "in 2019", but not of "port 2024" or "in 2000 steps".
func (p *parser) bareYear() (Span, bool) {
	if !p.atYear() {
		return Span{}, false
	}
	plain := p.after("in", "since", "during", "until", "till", "throughout", "year") || p.depth > 1
	likely := p.after("by", "from", "to", "before", "after", "of", "for") && p.value <= p.now.Year()+10
	year := p.advance()
	counts := p.kind == period || strings.HasSuffix(p.Word(), "s") && len(p.Word()) > len("this")
	return monthsFrom(year, 1, 12), plain && !counts && !p.inCode() || likely && p.atPhraseEnd()
}

func (p *parser) atYear() bool { return p.kind == digits && minYear <= p.value && p.value <= maxYear }

// year reads the year after a day or month: ", 2023", "of 2023", "last year".
// If there is none, the date recurs.
func (p *parser) year() (year int, given bool) {
	start := p.cursor
	p.accept(".")
	sameSentence := p.Start == start.Start || p.kind == digits
	p.accept(",", "of", "-", "/")
	switch {
	case p.atYear():
		if year = p.advance(); p.kind != period && !p.inCode() {
			return year, true
		}
	case p.kind == shift && sameSentence:
		if year = p.now.Year() + p.advance(); p.accept("year") {
			return year, true
		}
	}
	p.cursor, p.recurs = start, true
	return p.now.Year() + p.cycle, false
}

// dayNumber reads "3", "3rd", "third" or "twenty-third". It returns 0 for
// anything that cannot be a day of the month.
func (p *parser) dayNumber() (n int, nth bool) {
	switch p.kind {
	case digits:
		n = p.advance()
		if nth = p.Joined && words.IsOrdinalSuffix(p.Text()); nth {
			p.advance()
		}
	case count:
		tens := p.advance()
		if p.accept("-"); tens >= 20 && p.kind == ordinal {
			n, nth = tens+p.advance(), true
		}
	case ordinal:
		n, nth = p.advance(), true
	}
	if n > 31 {
		return 0, false
	}
	return n, nth
}

// lastDay reads the "-5" of "3-5 May", and without one returns first.
func (p *parser) lastDay(first int) int {
	start := p.cursor
	if p.accept("-", "–", "to", "through") && p.Class == scan.Digits {
		if last, _ := p.dayNumber(); last > first && !p.inCode() && !isAny(&p.Scanner, "am", "pm") {
			return last
		}
	}
	p.cursor = start
	return first
}

// days returns the days from first to last of a month, which may be outside 1 to 12.
func (p *parser) days(year, month, first, last int) Span {
	end := date(year, month, last)
	p.impossible = end.Day() != last
	return Span{date(year, month, first), end.Add(day)}
}
