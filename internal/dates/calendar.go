package dates

import "strings"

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
	needsYear := p.Joined && p.accept(".") // "I am 25. May I go?"
	if p.Joined {
		p.accept("-", "/")
	}
	if p.kind == month {
		everyday := p.isEveryday() && !of
		m := p.advance()
		year, given := p.year()
		return p.days(year, m, first, last), given || !needsYear && (!everyday || p.atPhraseEnd())
	}
	p.cursor = afterDays
	if !introduced || !nth || !p.atPhraseEnd() {
		return Span{}, false
	}
	p.recurs = true
	return p.days(p.now.Year(), int(p.now.Month())+p.cycle, first, last), true
}

// monthFirst reads "May 3rd, 2023", "March 2023", "March to May" and "in March".
func (p *parser) monthFirst() (Span, bool) {
	everyday, alone := p.isEveryday(), p.isMonthAlone()
	abbreviated, between := p.isAbbreviated(), p.after("between")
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
	if p.acceptRange(between) && p.kind == month && !p.isEveryday() && !everyday {
		last := p.advance()
		if year, given := p.year(); given || p.kind != digits {
			length := (last-m+12)%12 + 1
			return monthsFrom(year, last+1-length, length), true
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
	lead := p.before(2)
	return p.after("by", "before", "after", "through") || p.after("for", "from", "to", "of", "and") &&
		(p.Is("march") || p.Is("august") || lead.Is("month") || isScheduling(lead.Word()) || lead.End == p.lastEnd)
}

// weekday reads "Friday", "Friday night", "Friday 3 May" and "Friday next week".
func (p *parser) weekday() (Span, bool) {
	if p.after("every", "each", "any") {
		return Span{}, false
	}
	alone := !p.isAbbreviated() || !isAny(&p.Scanner, "sat", "sun", "wed", "mon")
	introduced, titled := p.after("on", "until", "till", "by", "since"), p.titled()
	which := p.advance()
	if isAny(&p.Scanner, "mornings", "afternoons", "evenings", "nights") {
		return Span{}, false
	}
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
	span := p.weekdayIn(p.cycle, which)
	alone = alone || introduced && (titled || p.atPhraseEnd())
	return p.withDayPart(span), alone
}

// seasonOfYear reads "summer 2023" and "the winter of 2019".
func (p *parser) seasonOfYear() (Span, bool) {
	first := p.advance()
	year, given := p.year()
	return monthsFrom(year, first, 3), given
}

// bareYear reads "in 2019" and "from 2019 to 2021", but not "port 2024" or "in 2000 steps".
func (p *parser) bareYear() (Span, bool) {
	if !p.atYear() {
		return Span{}, false
	}
	plain := p.after("in", "since", "during", "until", "till", "throughout", "year") || p.depth > 1
	likely := p.after("by", "from", "to", "before", "after", "of", "for") && p.value <= p.now.Year()+10
	ranged, between := p.after("from", "in", "between"), p.after("between")
	year := p.advance()
	if afterYear := p.cursor; ranged {
		if p.acceptRange(between) && p.atYear() && p.value > year {
			return Span{date(year, 1, 1), date(p.advance()+1, 1, 1)}, p.atPhraseEnd()
		}
		p.cursor = afterYear
	}
	counts := p.kind == period || strings.HasSuffix(p.Word(), "s") && len(p.Word()) > len("this")
	return monthsFrom(year, 1, 12), plain && !counts && !p.inCode() || likely && p.atPhraseEnd()
}
