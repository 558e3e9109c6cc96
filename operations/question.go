// Package operations holds Cortext's decisions as pure functions of values.
//
// A recall reads its query with [Ask], scores the store's candidates with
// [Rank], and places corrections with [WithSuccessors]. A write finds what it
// outdates with [MaySupersede] and [Comparisons]. Nothing here knows SQL, C or
// the clock.
package operations

import (
	"slices"
	"time"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

// A Question is a query, read.
type Question struct {
	// Terms are the distinct hashes to search for.
	Terms []uint64
	// Dates are those that it mentions, in the asker's zone.
	Dates []dates.Span

	now   time.Time
	asks  prose.Asks
	words map[uint64]queryWord
}

type queryWord struct {
	text   string
	exact  bool // a number, identifier, path or code
	inDate bool
}

// Ask reads a query that the asker, who may be unknown, puts at time now.
func Ask(text, asker string, now time.Time) *Question {
	q := &Question{now: now, asks: prose.AsksOf(text), words: map[uint64]queryWord{}}
	mentions := dates.Find(text, now)
	for _, m := range mentions {
		q.Dates = append(q.Dates, m.Span)
	}
	q.addTerms(text, mentions)
	if q.asks.FirstPerson {
		q.addTerms(asker, nil)
	}
	return q
}

func (q *Question) addTerms(text string, mentions []dates.Mention) {
	terms := words.AppendQuery(nil, text)
	// Function words count only where there is nothing else: "The Who".
	isStop := func(t words.Term) bool { return t.Kind == words.Stop }
	if slices.ContainsFunc(terms, func(t words.Term) bool { return !isStop(t) }) {
		terms = slices.DeleteFunc(terms, isStop)
	}
	for _, t := range terms {
		if _, seen := q.words[t.Hash]; seen {
			continue
		}
		inDate := slices.ContainsFunc(mentions, func(m dates.Mention) bool { return m.Start <= int(t.Start) && int(t.End) <= m.End })
		q.Terms = append(q.Terms, t.Hash)
		q.words[t.Hash] = queryWord{text[t.Start:t.End], !inDate && (t.Kind == words.Number || t.Kind == words.Compound), inDate}
	}
}
