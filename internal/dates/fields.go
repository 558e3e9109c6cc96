package dates

import (
	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// Four digits outside these bounds are far more often a quantity than a year.
const minYear, maxYear = 1900, 2099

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
	if p.acceptRange(false) && p.Class == scan.Digits {
		if last, _ := p.dayNumber(); last > first && !p.inCode() && !isAny(&p.Scanner, "am", "pm") {
			return last
		}
	}
	p.cursor = start
	return first
}

// acceptRange consumes the word between the two ends of a range.
func (p *parser) acceptRange(between bool) bool {
	return p.accept("-", "–", "to", "through") || between && p.accept("and")
}

// days returns the days from first to last of a month, which may be outside 1 to 12.
func (p *parser) days(year, month, first, last int) Span {
	end := date(year, month, last)
	p.impossible = end.Day() != last
	return Span{date(year, month, first), end.Add(day)}
}
