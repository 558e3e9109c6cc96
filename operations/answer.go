package operations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/prose/inquiry"
	"github.com/cortext/cortext/internal/strs"
)

const (
	// answerTokens is about how much of a memory an answer quotes: three short sentences.
	answerTokens = 60
	// CandidatesExamined is how far down a recall an answer is looked for. Talk holds a question's
	// words by chance far more often than notes do, so a turn must be among the first turnsExamined.
	CandidatesExamined, turnsExamined = 20, 3
)

// InReach reports whether a memory ranks high enough, at a place from 0, to be examined.
func InReach(m *memory.Memory, place int) bool { return m.Session == "" || place < turnsExamined }

// A Candidate is a memory that may answer a question.
type Candidate struct {
	Quote
	// Prior is the turn before it in its conversation, if there is one.
	Prior *memory.Memory
	Fit   inquiry.Fit
}

// Counts reports whether a weighed candidate answers, or may be a change to what does.
func (c Candidate) Counts() bool {
	return c.Fit >= inquiry.Loose || c.Fit == inquiry.Related && c.SupersededBy == 0
}

// An Examiner holds memories to a question.
type Examiner struct {
	question *Question
	aliases  []memory.Alias
	// readings are the question as it was put, for any scope, and then under other names.
	readings []scopedInquiry
	like     inquiry.Likeness
}

type scopedInquiry struct {
	scope string
	*inquiry.Inquiry
}

// Examiner returns one that knows some aliases, and compares words by like.
func (q *Question) Examiner(aliases []memory.Alias, like inquiry.Likeness) *Examiner {
	x := &Examiner{q, aliases, []scopedInquiry{{"", inquiry.Read(q.text, q.now)}}, like}
	for _, other := range Rewordings(aliases, q.text) {
		x.readings = append(x.readings, scopedInquiry{other.Scope, inquiry.Read(other.Text, q.now)})
	}
	return x
}

// said returns the statements of a memory that an answer would quote, and the question that they reply to.
func (q *Question) said(from Quote, prior *memory.Memory) (said, asked string) {
	b := Block{verbatim: true}
	said = b.excerpt(q, from, answerTokens)
	if asked = b.answered(Entry{Quote: from, Question: q, Prior: prior}, said); !prose.IsQuestion(asked) {
		asked = ""
	}
	return said, asked
}

// Weigh returns how a memory fits. Only what an answer would quote of it counts, less what that asks or wonders.
func (x *Examiner) Weigh(c Candidate) (best inquiry.Fit) {
	said, asked := x.question.said(c.Quote, c.Prior)
	stated, question := assertions(said)
	note := inquiry.Note{Text: stated, Speaker: c.Speaker, Time: c.Time, Asked: cmp.Or(question, asked)}
	if note.Text == "" {
		return inquiry.Apart
	}
	if asker := x.question.asker; asker != "" {
		note.Asker = Namesakes(x.aliases, c.Scope, asker)
	}
	for _, r := range x.readings {
		if best < inquiry.Close && (r.scope == "" || memory.Covers(r.scope, c.Scope)) {
			best = max(best, r.Weigh(note, x.like))
		}
	}
	return best
}

// assertions returns what a text states, a sentence a line, and the last sentence that only asks.
func assertions(text string) (stated, asked string) {
	var b strings.Builder
	for _, sentence := range prose.Sentences(text) {
		switch clauses := asserted(sentence); {
		case clauses == nil:
			asked = sentence
		case !imagines(sentence):
			b.WriteString(strings.Join(clauses, "") + "\n")
		}
	}
	return b.String(), asked
}

// imagines reports whether a sentence tells what would be so if things were otherwise.
func imagines(sentence string) bool {
	lower := " " + strs.LowerASCII(sentence)
	return endOfFirst(lower, " if ", " suppose ", " imagine ") >= 0 && endOfFirst(lower, " would ", "'d ", " could ") >= 0
}

// Choose returns which of some weighed candidates, in the order of their rank, answer. What was overheard
// does so only where no note does. There are several, the latest first, only if the question's answers add up.
// If there is one, and a later note announces a change to the same thing though no edge joins the two,
// change is that note, and otherwise -1.
func (x *Examiner) Choose(all []Candidate) (chosen []int, change int) {
	noted := slices.ContainsFunc(all, func(c Candidate) bool { return !c.Overheard && c.Fit >= inquiry.Loose })
	answers := func(c Candidate) bool { return c.Fit >= inquiry.Loose && (!c.Overheard || !noted) }
	best := -1
	for i, c := range all {
		if answers(c) && (best < 0 || x.displaces(c, all[best])) {
			best = i
		}
	}
	if best < 0 {
		return nil, -1
	}
	if !x.readings[0].Several() || !all[best].isNote() {
		return []int{best}, slices.IndexFunc(all, func(c Candidate) bool { return c.Fit < all[best].Fit && x.changes(c, all[best]) })
	}
	for i, c := range all {
		amends := slices.ContainsFunc(all, func(held Candidate) bool { return answers(held) && x.changes(c, held) })
		if c.isNote() && (answers(c) || amends) {
			chosen = append(chosen, i)
		}
	}
	slices.SortStableFunc(chosen, func(i, j int) int { return memory.Chronological(*all[j].Memory, *all[i].Memory) })
	return chosen, -1
}

// isNote reports whether a candidate is no turn of a conversation, and no part of a document.
func (c Candidate) isNote() bool { return c.Session == "" && !c.IsPassage() }

// follows reports whether a candidate is later than another, and has the standing to correct it.
func (x *Examiner) follows(c, held Candidate) bool {
	return memory.Chronological(*c.Memory, *held.Memory) > 0 && !x.question.asks.Earliest && MaySupersede(held.Memory, c.Memory)
}

func (x *Examiner) changes(c, held Candidate) bool {
	return x.follows(c, held) && prose.TraitsOf(c.Text).Change
}

// displaces reports whether a candidate is a better answer than one of higher rank.
func (x *Examiner) displaces(c, held Candidate) bool {
	q := x.question
	if c.ByAssistant() && !held.ByAssistant() {
		return false
	}
	over := func(c Candidate) float32 { return bit(q.asks.Upcoming && inquiry.Passed(c.Text, c.Time, q.now)) }
	// Of two notes that answer alike the later holds. Turns of a conversation are alike too often for that.
	notes := c.Session == "" && held.Session == "" && q.Dates == nil
	return cmp.Or(
		cmp.Compare(c.Fit, held.Fit),
		cmp.Compare(bit(x.changes(c, held)), bit(x.changes(held, c))),
		cmp.Compare(over(held), over(c)),
		cmp.Compare(bit(x.follows(c, held) && (q.asks.Latest || notes)), 0)) > 0
}
