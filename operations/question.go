// Package operations holds Cortext's decisions as pure functions of values.
//
// A recall reads its query with [Ask], scores the store's candidates with
// [Rank], and places corrections with [WithSuccessors]. A write finds what it
// outdates with [Disputes]. A stream goes through [Loop.Step].
// Nothing here knows SQL, C or the clock.
package operations

import (
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

// A Question is a query, read.
type Question struct {
	// Terms are the distinct hashes to search for.
	Terms []uint64
	// Dates are those that it mentions, in the asker's zone.
	Dates []dates.Span

	text    string
	asker   string
	terms   []words.Term // of the text, in order
	words   map[uint64]queryWord
	now     time.Time
	asks    prose.Asks
	isAsked bool    // some sentence of it is a question
	byAsker bool    // it says "I", and who that is is known
	trust   float32 // in its vector, from 0 to 1
}

type queryWord struct {
	text   string
	exact  bool // a number, identifier, path or code
	inDate bool
	common bool // "the nurse": a topic, even if some speaker is called that
}

// Ask reads a query that the asker, who may be unknown, puts at time now.
// Legible is the share of the text that the model can read.
func Ask(text, asker string, now time.Time, legible float32) *Question {
	q := &Question{text: text, asker: asker, now: now, asks: prose.AsksOf(text), words: map[uint64]queryWord{}}
	q.isAsked = prose.Questions(text) != ""
	// A stray foreign name costs nothing. Where half is illegible the vector says only which script it is.
	q.trust = min(max((legible-0.5)/0.3, 0), 1)
	mentions := dates.Find(text, now)
	for _, m := range mentions {
		q.Dates = append(q.Dates, m.Span)
	}
	q.terms = q.addTerms(text, mentions)
	if q.byAsker = q.asks.FirstPerson && asker != ""; q.byAsker {
		q.addTerms(asker, nil)
	}
	return q
}

func (q *Question) addTerms(text string, mentions []dates.Mention) []words.Term {
	terms := words.AppendQuery(nil, text)
	// Function words count only where there is nothing else: "The Who".
	idle := func(t words.Term) bool { return t.Kind == words.Stop || isAboutAsking(text[t.Start:t.End]) }
	if slices.ContainsFunc(terms, func(t words.Term) bool { return !idle(t) }) {
		terms = slices.DeleteFunc(terms, idle)
	}
	for _, t := range terms {
		if _, seen := q.words[t.Hash]; seen {
			continue
		}
		w := queryWord{text: text[t.Start:t.End], common: endsInArticle(text[:t.Start])}
		w.inDate = slices.ContainsFunc(mentions, func(m dates.Mention) bool { return m.Start <= int(t.Start) && int(t.End) <= m.End })
		w.exact = !w.inDate && (t.Kind == words.Number || t.Kind == words.Compound)
		q.Terms, q.words[t.Hash] = append(q.Terms, t.Hash), w
	}
	return terms
}

// isAboutAsking reports whether a word belongs to the act of asking, and so says nothing of the answer.
func isAboutAsking(word string) bool {
	switch strings.ToLower(word) {
	case "please", "tell", "told", "say", "said", "mention", "mentioned", "remember", "remind", "know",
		"happen", "happened", "happening", "anything", "something", "kind", "sort", "type":
		return true
	}
	return false
}

func endsInArticle(text string) bool {
	text = strings.TrimSuffix(text[max(len(text)-len(" the "), 0):], " ")
	switch strings.ToLower(text[strings.LastIndexByte(text, ' ')+1:]) {
	case "the", "a", "an", "my", "our":
		return true
	}
	return false
}

// isName reports whether the question uses a term to name a speaker.
func (q *Question) isName(t memory.Term) bool { return t.Spoken > 0 && !q.words[t.Hash].common }

// Wording returns the text to embed, given which terms are speakers' names.
//
// People call themselves "I", and their name turns up mostly where others greet
// them. So "what does Ana play?" is nearer to its answer as "what does I play?".
func (q *Question) Wording(terms []memory.Term) string {
	isName := func(t words.Term) bool {
		return slices.ContainsFunc(terms, func(s memory.Term) bool { return s.Hash == t.Hash && q.isName(s) })
	}
	if !slices.ContainsFunc(q.terms, func(t words.Term) bool { return !isName(t) }) {
		return q.text
	}
	var b []byte
	done := 0
	for _, t := range q.terms {
		start, end := int(t.Start), int(t.End)
		if start < done || !isName(t) {
			continue
		}
		if gap := q.text[done:start]; done == 0 || strings.Trim(gap, " .") != "" { // else it is more of the same name
			b = append(b, gap+"I"...)
		}
		done = end
		for _, possessive := range []string{"'s", "’s"} {
			if strings.HasPrefix(q.text[end:], possessive) {
				b, done = append(b[:len(b)-1], "my"...), end+len(possessive)
			}
		}
	}
	return string(b) + q.text[done:]
}

// Weaken shortens the question's vector by how little it can be trusted.
func (q *Question) Weaken(v memory.Vector) memory.Vector {
	v.Scale *= q.trust
	return v
}
