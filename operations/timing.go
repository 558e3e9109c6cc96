package operations

import (
	"math"
	"time"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
)

// People tell of a day for about this long after it, and plan it for about as long before.
const dateSlack = 7 * 24 * time.Hour

// timing says how a memory lies to the dates of a question. All run from 0 to 1.
type timing struct {
	within, after, before float32 // when it was said
	mentions              float32 // how closely a date in its text coincides
}

func (q *Question) timing(c *memory.Card) (t timing) {
	said := time.UnixMicro(c.Time)
	for _, span := range q.Dates {
		switch {
		case said.Before(span.From):
			t.before = max(t.before, fade(span.From.Sub(said)))
		case said.Before(span.To):
			t.within = 1
		default:
			t.after = max(t.after, fade(said.Sub(span.To)))
		}
		if c.Marks.Has(memory.Dated) {
			t.mentions = max(t.mentions, coincidence(span, spanOf(c.Dates[0])), coincidence(span, spanOf(c.Dates[1])))
		}
	}
	return t
}

func fade(gap time.Duration) float32 { return float32(math.Exp(-gap.Hours() / dateSlack.Hours())) }

// coincidence is 1 for a mention inside the span asked about, and falls as more
// of it lies outside: "last year" says little about one day of that year.
func coincidence(asked, mention dates.Span) float32 {
	shared := min(asked.To.Unix(), mention.To.Unix()) - max(asked.From.Unix(), mention.From.Unix())
	return float32(math.Sqrt(max(float64(shared), 0) / max(mention.To.Sub(mention.From).Seconds(), 1)))
}

func spanOf(h memory.Hours) dates.Span {
	const seconds = int64(time.Hour / time.Second)
	return dates.Span{From: time.Unix(int64(h.From)*seconds, 0), To: time.Unix(int64(h.To)*seconds, 0)}
}

// coming reports whether a memory mentions a date that is not yet over.
func (q *Question) coming(c *memory.Card) bool {
	return c.Marks.Has(memory.Dated) && spanOf(c.Dates[1]).To.After(q.now)
}

// bygone reports whether a memory mentions dates and all of them are over.
func (q *Question) bygone(c *memory.Card) bool { return c.Marks.Has(memory.Dated) && !q.coming(c) }

// distance is how far a time lies from the nearest date of the question.
func (q *Question) distance(micros int64) time.Duration {
	t, nearest := time.UnixMicro(micros), time.Duration(math.MaxInt64)
	for _, span := range q.Dates {
		nearest = min(nearest, max(span.From.Sub(t), t.Sub(span.To.Add(-time.Microsecond)), 0))
	}
	return nearest
}
