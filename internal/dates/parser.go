package dates

import (
	"time"

	"github.com/cortext/cortext/internal/words"
	"github.com/cortext/cortext/internal/words/scan"
)

// maxDepth bounds nesting, as in "the day after the first week of May", and so
// keeps the work at each word constant.
const maxDepth = 3

// cursor is the token that is to be read next. Copying it saves the position.
type cursor struct {
	scan.Scanner
	lexeme
	consumed int    // end of the token before
	behind   [2]int // starts of the two tokens before, nearest first
}

// parser holds the rules of the grammar. A rule consumes tokens and reports
// whether they matched; after a failure its caller restores the cursor.
type parser struct {
	cursor
	text    string
	now     time.Time // wall clock
	lastEnd int       // end of the previous mention

	cycle      int  // in: which occurrence of a recurring date to give, 0 being in the current week, month or year
	recurs     bool // out: the expression used cycle
	impossible bool // out: it named a day that does not exist
	second     Span // out: its other reading, if it has one
	depth      int  // expressions being read, one inside another
}

// read reads the expression at start. Its span is zero if no such day exists.
func (p *parser) read(start *cursor, cycle int) (Span, bool) {
	p.cursor, p.cycle, p.recurs, p.impossible, p.second = *start, cycle, false, false, Span{}
	span, ok := p.expression()
	if p.impossible {
		span = Span{}
	}
	return span, ok
}

// expression reads any date expression, or fails and consumes nothing.
func (p *parser) expression() (span Span, ok bool) {
	if p.depth == maxDepth {
		return Span{}, false
	}
	p.depth++
	start := p.cursor
	matches := func(s Span, matched bool) bool {
		if span, ok = s, matched; !ok {
			p.cursor = start
		}
		return ok
	}
	switch p.kind {
	case digits:
		_ = matches(p.numeric()) || matches(p.markedDate()) || matches(p.counted()) ||
			matches(p.nthOf()) || matches(p.dayFirst()) || matches(p.bareYear())
	case ordinal:
		_ = matches(p.nthOf()) || matches(p.dayFirst())
	case count:
		_ = matches(p.counted()) || matches(p.dayFirst())
	case shift:
		_ = matches(p.nthOf()) || matches(p.shifted())
	case weekday:
		_ = matches(p.offset(amount{1, 1})) || matches(p.weekday())
	case period:
		_ = matches(p.offset(amount{1, 1})) || matches(p.thePeriod())
	case month:
		matches(p.monthFirst())
	case season:
		matches(p.seasonOfYear())
	case namedDay:
		matches(p.namedDay())
	case third:
		matches(p.thirdOf())
	case other:
		matches(p.otherDay())
	}
	p.depth--
	return span, ok
}

// advance consumes a token and returns its value.
func (p *parser) advance() int {
	value := p.value
	p.consumed, p.behind = p.End, [2]int{p.Start, p.behind[0]}
	p.Next()
	p.lexeme = lexemeOf(&p.Scanner)
	return value
}

// accept consumes the token if it is one of the choices.
func (p *parser) accept(choices ...string) bool {
	if !isAny(&p.Scanner, choices...) {
		return false
	}
	p.advance()
	return true
}

// before returns the token n places back, for n of 1 or 2. Near the start of
// the text there may be none.
func (p *parser) before(n int) scan.Scanner {
	limit := p.Start
	if n == 2 {
		limit = p.behind[0]
	}
	return scan.From(p.text[:limit], p.behind[n-1]).Peek()
}

// after reports whether the previous token is one of the choices.
func (p *parser) after(choices ...string) bool {
	previous := p.before(1)
	return isAny(&previous, choices...)
}

func isAny(s *scan.Scanner, choices ...string) bool {
	for _, choice := range choices {
		if s.Is(choice) {
			return true
		}
	}
	return false
}

// atPhraseEnd reports whether the next token cannot continue a noun or verb
// phrase. It tells "on the 14th at noon" from "on the 14th floor".
func (p *parser) atPhraseEnd() bool {
	if p.Class != scan.Letters {
		return !p.inCode()
	}
	return p.kind == dayPart || words.IsPast(p.Word()) || isAny(&p.Scanner,
		"at", "in", "on", "to", "for", "from", "with", "by", "until", "after", "before", "around", "about",
		"and", "or", "but", "so", "then", "when", "if", "as", "because", "instead", "now", "too", "please",
		"i", "i'm", "i'll", "we", "we're", "we'll", "you", "he", "she", "it", "they", "there",
		"the", "a", "my", "our", "is", "will", "works")
}

// inCode reports whether what was just consumed runs on into a longer code or
// figure, as the 3 does in "3x", "3:15", "3.5" and "3%".
func (p *parser) inCode() bool {
	if !p.Joined {
		return false
	}
	next := p.Peek()
	return p.Class == scan.Letters || p.Is("%") || p.Is("_") ||
		isAny(&p.Scanner, ".", ":", "/", "-") && next.Joined && next.Class == scan.Digits
}

// continuesCode reports whether the token continues a code or figure that began
// earlier, as the 3 does in "v3", "1.3" and "$3".
func (p *parser) continuesCode() bool {
	if !p.Joined || p.depth > 1 {
		return false
	}
	previous, earlier := p.before(1), p.before(2)
	return previous.Class == scan.Letters || isAny(&previous, "$", "£", "€", "#", "_") ||
		isAny(&previous, ".", ":", "/", "-") && previous.Joined && earlier.Class == scan.Digits
}

// titled reports whether the token is written as a name is: "May", not "MAY".
func (p *parser) titled() bool { return p.Capitals == 1 }
