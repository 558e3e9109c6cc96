package dates

import "strings"

// shifted reads "last week", "this morning", "next March" and "the past 3 days".
func (p *parser) shifted() (Span, bool) {
	preposition := p.before(2)
	definite := p.after("the")
	rolling := isAny(&p.Scanner, "past", "coming", "upcoming") ||
		definite && isAny(&preposition, "in", "over", "for", "during", "within", "from", "of")
	// "The next day" and "my last year there" count from a story, not from now.
	narrative := definite && !rolling || p.Is("final") || p.Is("last") && p.after("my", "your", "his", "our", "their")
	lasts := p.Is("last") && p.after("will", "to", "can", "could", "should", "would", "might", "must", "not", "only")
	subject := p.after("i", "we", "he", "she", "they") // "when I last sat there"

	sign := p.advance()
	if sign == 0 && p.kind == shift {
		rolling = p.Is("past")
		sign = p.advance()
	}
	if p.kind == digits || p.kind == count {
		n, ok := p.amount()
		if !ok || sign == 0 || lasts || p.kind != period {
			return Span{}, false
		}
		return p.rolling(unit(p.advance()), sign*n.most), !p.Is("of")
	}

	what, everyday, plural := p.lexeme, p.isEveryday(), strings.HasSuffix(p.Word(), "s")
	if strings.HasSuffix(p.Word(), "'s") {
		plural, narrative = false, narrative && definite // "my last year's results"
	}
	p.advance()
	if narrative || definite && p.Is("of") || everyday && (subject || !p.atPhraseEnd()) {
		return Span{}, false
	}
	switch what.kind {
	case period:
		u := unit(what.value)
		span := p.shiftedPeriod(u, sign, rolling)
		if next := p.Peek(); u == weeks && p.Is("on") && lexemeOf(&next).kind == weekday { // "last week on Tuesday"
			p.advance()
			span = dayOf(nextWeekday(span.From, p.advance()))
		}
		return span, !plural && (u > days || u == days && rolling)
	case dayPart:
		return dayOf(days.add(p.now, sign)).part(what.value), sign == 0 || sign < 0 && what.value >= evening
	case weekday:
		return p.withDayPart(p.named(sign, func(cycle int) Span { return p.weekdayIn(cycle, what.value) })), true
	case month:
		// "This May 3rd" is read from the month on.
		return p.named(sign, func(cycle int) Span { return monthsFrom(p.now.Year()+cycle, what.value, 1) }), p.kind != digits
	case season:
		return p.named(sign, func(cycle int) Span { return monthsFrom(p.now.Year()+cycle, what.value, 3) }), true
	}
	return Span{}, false
}

// thePeriod reads "the week of 9 June" and "over the weekend".
func (p *parser) thePeriod() (Span, bool) {
	preposition, definite := p.before(2), p.after("the")
	switch {
	case p.accept("week"):
		if !p.accept("of") {
			return Span{}, false
		}
		anchor, ok := p.expression()
		return weeks.holding(anchor.From), ok && anchor.To.Sub(anchor.From) == day && p.second == Span{}
	case definite && isAny(&preposition, "over", "at", "on", "during", "for") && p.accept("weekend"):
		return p.shiftedPeriod(weekends, 0, false), true
	}
	return Span{}, false
}

// otherDay reads "the other day", which is within the past week.
func (p *parser) otherDay() (Span, bool) {
	definite := p.after("the")
	p.advance()
	return amount{1, 7}.from(p.now, days, -1), definite && p.accept("day", "night")
}

// weekdayIn returns a weekday of the week that is cycle weeks from this one.
func (p *parser) weekdayIn(cycle, weekday int) Span {
	return dayOf(days.add(weeks.holding(p.now).From, 7*cycle+weekday))
}

func (p *parser) shiftedPeriod(u unit, sign int, rolling bool) Span {
	switch {
	case u == weekends && sign == 0:
		return p.named(0, func(n int) Span { return u.holding(u.add(p.now, n)) })
	case u == weekends && sign > 0 && rolling:
		return u.holding(p.now)
	case u != weekends && sign != 0 && rolling:
		return p.rolling(u, sign)
	}
	return u.holding(u.add(p.now, sign))
}

// rolling returns the days from today to n units away.
func (p *parser) rolling(u unit, n int) Span {
	return Span{dayOf(u.add(p.now, min(n, 0))).From, dayOf(u.add(p.now, max(n, 0))).To}
}

// named picks among the occurrences of a weekday, month or season. The last is
// over, the next has not begun, and "this" is the current one or follows the tense.
func (p *parser) named(sign int, occurrence func(cycle int) Span) Span {
	if sign == 0 {
		for cycle := -1; cycle <= 0; cycle++ {
			if s := occurrence(cycle); !s.From.After(p.now) && s.To.After(p.now) {
				return s
			}
		}
		p.recurs = true
		return occurrence(p.cycle)
	}
	for cycle := -sign; ; cycle += sign {
		if s := occurrence(cycle); sign < 0 && !s.To.After(p.now) || sign > 0 && s.From.After(p.now) {
			return s
		}
	}
}
