package operations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/prose/inquiry"
)

// answerTokens is about how much of a memory an answer quotes: three short sentences.
const answerTokens = 60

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
	note := inquiry.Note{Speaker: c.Speaker, Time: c.Time, Asked: asked}
	for _, sentence := range prose.Sentences(said) {
		if stated := asserted(sentence); stated != nil {
			note.Text += strings.Join(stated, "") + "\n"
		} else {
			note.Asked = sentence
		}
	}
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

// Choose returns which of some weighed candidates, in the order of their rank, answers, or -1.
// What was overheard answers only where no note does. If a later note announces a change to
// the same thing, though no edge joins the two, change is that note, and otherwise -1.
func (x *Examiner) Choose(all []Candidate) (best, change int) {
	noted := slices.ContainsFunc(all, func(c Candidate) bool { return !c.Overheard && c.Fit >= inquiry.Loose })
	best = -1
	for i, c := range all {
		if c.Fit >= inquiry.Loose && !(c.Overheard && noted) && (best < 0 || x.displaces(c, all[best])) {
			best = i
		}
	}
	return best, slices.IndexFunc(all, func(c Candidate) bool { return best >= 0 && c.Fit < all[best].Fit && x.changes(c, all[best]) })
}

func (x *Examiner) changes(c, held Candidate) bool {
	return memory.Chronological(*c.Memory, *held.Memory) > 0 && !x.question.asks.Earliest &&
		MaySupersede(held.Memory, c.Memory) && prose.TraitsOf(c.Text).Change
}

// displaces reports whether a candidate is a better answer than one of higher rank.
func (x *Examiner) displaces(c, held Candidate) bool {
	q := x.question
	if c.ByAssistant() && !held.ByAssistant() {
		return false
	}
	over := func(c Candidate) float32 { return bit(q.asks.Upcoming && inquiry.Passed(c.Text, c.Time, q.now)) }
	return cmp.Or(
		cmp.Compare(c.Fit, held.Fit),
		cmp.Compare(bit(x.changes(c, held)), bit(x.changes(held, c))),
		cmp.Compare(over(held), over(c)),
		cmp.Compare(bit(q.asks.Latest && memory.Chronological(*c.Memory, *held.Memory) > 0), 0)) > 0
}
