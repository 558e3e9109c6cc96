package dates

import "github.com/cortext/cortext/internal/words/scan"

// numeric reads "2024-05-03", "2024-05", "13/05/2024", "5/13/24" and "on 5/13".
func (p *parser) numeric() (Span, bool) {
	mark := p.Peek()
	if !mark.Joined || !isAny(&mark, "-", "/", ".") || p.after("version", "v", "ver", "release", "build") {
		return Span{}, false
	}
	// A full ISO date counts even inside a file name.
	inName, inCode, introduced := p.Joined && p.after("_", "-", "/"), p.continuesCode(), p.after("on", "due")
	var field, width [3]int
	n := 0
	for {
		if p.kind != digits || n == len(field) {
			return Span{}, false
		}
		width[n] = len(p.Word())
		field[n] = p.advance()
		n++
		if next := p.Peek(); !p.Joined || p.Text() != mark.Text() || !next.Joined || next.Class != scan.Digits {
			break
		}
		p.advance()
	}
	a, b, c := field[0], field[1], field[2]
	yearFirst := minYear <= a && a <= maxYear
	switch {
	case n == 3 && yearFirst && width[2] <= 2 && (!inCode || inName):
		return realDay(a, b, c)
	case inCode || p.inCode():
		return Span{}, false
	case n == 2 && yearFirst && width[1] == 2 && mark.Is("-") && !inName:
		return monthsFrom(a, b, 1), 1 <= b && b <= 12
	case n == 2 && mark.Is("/") && introduced && p.atPhraseEnd():
		return p.eitherOrder(p.nearestYear(a, b), p.nearestYear(b, a), a, b)
	case n == 3 && width[2] == 2 && mark.Is("/"):
		c = p.fullYear(c)
	}
	if c < minYear || c > maxYear {
		return Span{}, false
	}
	return p.eitherOrder(c, c, a, b)
}

// eitherOrder reads a and b as day and month of one year, and as month and day
// of the other.
func (p *parser) eitherOrder(dayFirstYear, monthFirstYear, a, b int) (Span, bool) {
	dayFirst, ok := realDay(dayFirstYear, b, a)
	monthFirst, monthFirstOK := realDay(monthFirstYear, a, b)
	if !ok {
		return monthFirst, monthFirstOK
	}
	if a != b {
		p.second = monthFirst
	}
	return dayFirst, true
}

// nearestYear returns the year in which a day and month are nearest to now.
func (p *parser) nearestYear(dayOfMonth, month int) int {
	const halfYear = 183 * day
	switch ahead := date(p.now.Year(), month, dayOfMonth).Sub(p.now); {
	case ahead > halfYear:
		return p.now.Year() - 1
	case ahead < -halfYear:
		return p.now.Year() + 1
	}
	return p.now.Year()
}

// fullYear gives a two-digit year its century.
func (p *parser) fullYear(short int) int {
	const horizon = 20 // years; plans reach less far ahead than birthdays reach back
	latest := p.now.Year() + horizon
	return latest - (latest-short)%100
}

func realDay(year, month, dayOfMonth int) (Span, bool) {
	t := date(year, month, dayOfMonth)
	if int(t.Month()) != month || t.Day() != dayOfMonth {
		return Span{}, false
	}
	return dayOf(t), true
}
