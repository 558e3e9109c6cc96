package dates

// thirdOf reads "early May", "mid-2023" and "the end of next month".
func (p *parser) thirdOf() (Span, bool) {
	needsOf := !isAny(&p.Scanner, "early", "mid", "late")
	which := p.advance()
	if !p.accept("of", "-", "in") && needsOf {
		return Span{}, false
	}
	whole, ok := p.whole()
	return whole.third(which), ok
}

// nthOf reads "first week of May", "last weekend of June" and "2nd Monday in March".
func (p *parser) nthOf() (Span, bool) {
	const mostInMonth = 5
	n := -1
	if !p.accept("last", "final") {
		var nth bool
		if n, nth = p.dayNumber(); !nth || n > mostInMonth {
			return Span{}, false
		}
	}
	what, half := p.lexeme, p.Is("half")
	if p.advance(); !half && what.kind != weekday && what.kind != period || !p.accept("of", "in") {
		return Span{}, false
	}
	whole, ok := p.whole()
	if !ok {
		return Span{}, false
	}
	// nth returns the start of the nth step of the whole, or of its last.
	nth := func(step unit) Span {
		from := step.add(whole.From, n-1)
		if n < 0 {
			from = step.add(whole.To, -1)
		}
		return Span{from, step.add(from, 1)}
	}
	var span Span
	switch {
	case half:
		middle := dayOf(whole.From.Add(whole.To.Sub(whole.From) / 2)).From
		if span = (Span{middle, whole.To}); n == 1 {
			span = Span{whole.From, middle}
		}
	case what.kind == weekday:
		span = dayOf(nextWeekday(nth(weeks).From, what.value))
	case unit(what.value) == weekends:
		span = weekends.holding(nextWeekday(nth(weeks).From, saturday))
	default:
		span = nth(unit(what.value))
	}
	inside := !span.From.Before(whole.From) && span.From.Before(whole.To)
	return span, inside && span.To.Sub(span.From) >= day
}

// whole reads the period that a part is taken from.
func (p *parser) whole() (Span, bool) {
	if p.accept("the") || p.Is("month") {
		if p.kind != period || unit(p.value) < weeks {
			return Span{}, false
		}
		return unit(p.advance()).holding(p.now), p.atPhraseEnd()
	}
	span, ok := p.expression()
	return span, ok && p.second == Span{}
}
