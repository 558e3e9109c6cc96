package dates

import (
	"strings"
	"time"
)

// maxCount keeps a count of years within four-digit dates.
const maxCount = 999

// amount is a count, or the range that "a few" or "2-3" allows.
type amount struct{ least, most int }

// namedDay reads "today", "tonight" and "tomorrow morning".
func (p *parser) namedDay() (Span, bool) {
	extra, ok := p.foreignShift()
	tonight := strings.HasPrefix(p.Word(), "toni")
	span := dayOf(days.add(p.now, p.advance()+extra))
	if tonight {
		return span.part(night), true
	}
	return p.withDayPart(span), ok
}

func (p *parser) withDayPart(s Span) Span {
	if p.kind == dayPart {
		return s.part(p.advance())
	}
	return s
}

// counted reads "3 days ago", "in a few weeks" and "two days before 3 May".
func (p *parser) counted() (Span, bool) {
	if p.continuesCode() {
		return Span{}, false
	}
	start := p.cursor
	n, ok := p.amount()
	if !ok || p.kind != period && p.kind != weekday {
		return Span{}, false
	}
	afterAmount := p.cursor
	if span, ok := p.offset(n); ok || afterAmount.kind == weekday {
		return span, ok
	}
	p.cursor = start
	preposition := p.before(2)
	half := p.after("half")
	ahead := p.after("in") && !isAny(&preposition, "once", "twice", "times") ||
		preposition.Is("in") && p.after("about", "around", "just")
	p.cursor = afterAmount
	u := unit(p.advance())
	switch {
	case half && u == years:
		n, u = amount{6, 6}, months
	case half:
		return Span{}, false
	case u == years && p.acceptHalf():
		n, u = amount{12*n.least + 6, 12*n.most + 6}, months
	}
	switch {
	case p.accept("ago", "back"):
		return n.from(p.now, u, -1), true
	case ahead && p.tense(start.Start, false) != past: // "I read it in two days" is a duration
		return n.from(p.now, u, 1), true
	}
	return Span{}, false
}

// acceptHalf consumes "and a half".
func (p *parser) acceptHalf() bool {
	start := p.cursor
	if p.accept("and") && p.accept("a") && p.accept("half") {
		return true
	}
	p.cursor = start
	return false
}

// amount reads "3", "twenty-one", "a couple of" or "two or three".
func (p *parser) amount() (amount, bool) {
	article := p.accept("a", "an")
	switch {
	case p.accept("couple"):
		p.accept("of")
		return amount{2, 3}, true
	case p.accept("few"):
		return amount{2, 5}, true
	case p.accept("several"):
		return amount{3, 7}, true
	case article:
		return amount{1, 1}, true
	}
	least := p.number()
	if p.accept("-", "–", "or", "to") {
		most := p.number()
		return amount{least, most}, 0 < least && least < most
	}
	return amount{least, least}, least > 0
}

// number reads a count in digits or words, or returns 0.
func (p *parser) number() int {
	if p.kind != digits && p.kind != count || p.value > maxCount {
		return 0
	}
	tens := p.kind == count && p.value >= 20
	n := p.advance()
	if afterTens := p.cursor; tens {
		if p.accept("-"); p.kind == count && p.value < 10 {
			return n + p.advance()
		}
		p.cursor = afterTens
	}
	return n
}

// from returns the time n units before t (sign -1) or after it (sign 1).
func (n amount) from(t time.Time, u unit, sign int) Span {
	early, late := min(sign*n.least, sign*n.most), max(sign*n.least, sign*n.most)
	return Span{u.around(u.add(t, early)).From, u.around(u.add(t, late)).To}
}

// offset reads the rest of "the day before yesterday", "two weeks from now" and
// "the Friday after 9 June", from the unit or weekday on.
func (p *parser) offset(n amount) (Span, bool) {
	what, definite, sign := p.lexeme, p.after("the"), 1
	p.advance()
	switch {
	case p.accept("before"):
		sign = -1
	case p.Is("from") && !definite && what.kind == period:
		// "3 days from Monday" may as well be a length as a date.
		if p.advance(); !p.Is("now") && p.kind != namedDay {
			return Span{}, false
		}
	case !p.accept("after"):
		return Span{}, false
	}
	u := unit(what.value)
	if what.kind == period && p.accept("now") {
		return n.from(p.now, u, sign), true
	}
	p.accept("the")
	anchor, ok := p.expression()
	if !ok && what.kind == period && definite && p.kind == shift && p.value == sign { // "the week after next"
		p.advance()
		return u.holding(u.add(p.now, 2*sign)), p.atPhraseEnd()
	}
	if !ok || p.second != (Span{}) {
		return Span{}, false
	}
	edge, outside := anchor.To.Add(-day), anchor.To // the last day, and the first that is not in it
	if sign < 0 {
		edge, outside = anchor.From, anchor.From.Add(-week)
	}
	switch {
	case what.kind == weekday:
		return dayOf(weeks.add(nextWeekday(outside, what.value), sign*(n.least-1))), true
	case u == weekends:
		if sign < 0 {
			outside = outside.Add(-day) // the whole weekend comes before
		}
		return u.holding(u.add(nextWeekday(outside, saturday), sign*(n.least-1))), true
	case u == weeks && definite:
		return Span{dayOf(outside).From, dayOf(outside).From.Add(week)}, true
	case u < days:
		return anchor, true
	}
	return n.from(edge, u, sign), true
}
