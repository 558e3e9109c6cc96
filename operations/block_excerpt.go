package operations

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
	"github.com/cortext/cortext/internal/words"
)

const (
	// longText is the size in bytes above which a memory is quoted from, and not shown.
	longText = 1000
	// passageReach is how many bytes on each side of a passage are read for the rest of its sentences.
	passageReach = 300
	// sentenceBytes bounds a piece of an excerpt. A longer sentence is cut between clauses.
	sentenceBytes = 320
	gap           = "…"
)

// A piece is a sentence of a text that may go into an excerpt.
type piece struct {
	start, end int
	text       string // as it is shown
	worth      float64
	code       bool // it starts within code
	skip       bool // it states nothing, so that leaving it out leaves no gap
	kept       bool
}

// excerpt returns the statements of a memory that matter most to a question, in
// their order: the best one, and those of the others that fit the allowance.
func (b *Block) excerpt(q *Question, from Quote, allowance int) string {
	pieces := q.sift(from.Memory, piecesOf(from))
	var order []*piece
	for i := range pieces {
		if p := &pieces[i]; !p.skip {
			p.worth, order = q.worth(from.Text[p.start:p.end]), append(order, p)
			if s := from.Passage; s != nil && (p.end <= s.Start || s.End <= p.start) {
				p.worth /= 4
			}
		}
	}
	slices.SortStableFunc(order, func(x, y *piece) int { return cmp.Compare(y.worth, x.worth) })
	for i, p := range order {
		if p.text = from.Text[p.start:p.end]; !p.code {
			p.text = b.worded(p.text, from.Time)
		}
		if cost := prose.Tokens(" " + p.text); i == 0 || cost <= allowance {
			p.kept, allowance = true, allowance-cost
		}
	}
	return joined(from.Text, pieces)
}

// worded returns some text that was said at a time, as it is shown.
func (b *Block) worded(text string, said time.Time) string {
	if b.verbatim {
		return text
	}
	if text = withDates(text, said, bracketed); b.compact {
		return prose.Compact(text)
	}
	return text
}

// sift marks the pieces that state nothing. Of a note that is only ever all of
// them, since its questions are its doubts or headings. In a conversation it is
// each courtesy, and each question that the next sentence can do without.
func (q *Question) sift(m *memory.Memory, pieces []piece) []piece {
	asks := func(p piece) bool {
		sentence := m.Text[p.start:p.end]
		return !p.code && m.Exhibit() == "" && prose.IsQuestion(sentence) && len(statements(sentence)) == 0
	}
	if !slices.ContainsFunc(pieces, func(p piece) bool { return !asks(p) }) {
		return nil
	}
	var sifted []piece
	for _, p := range slices.Backward(pieces) {
		sentence, asking := m.Text[p.start:p.end], asks(p)
		if n := len(sifted) - 1; asking && n >= 0 && !sifted[n].skip {
			if next := &sifted[n]; !inConversation(m) && next.end-p.start <= sentenceBytes || q.leansOn(m.Text[next.start:next.end], sentence) {
				next.start, next.code = p.start, false
				continue
			}
		}
		p.skip = inConversation(m) && (asking || len(pieces) > 1 && !p.code && isCourtesy(sentence))
		sifted = append(sifted, p)
	}
	slices.Reverse(sifted)
	return sifted
}

// leansOn reports whether an answer says too little without what was asked:
// it is a few words, or some of the question's own are only in the asking.
func (q *Question) leansOn(answer, asked string) bool {
	return isTerse(answer) || q != nil && q.covered(asked+" "+answer) > q.covered(answer)
}

func isTerse(text string) bool {
	const fewTerms = 3
	return len(text) <= longText && len(slices.DeleteFunc(words.Append(nil, text), func(t words.Term) bool { return !isTopical(t) })) <= fewTerms
}

// piecesOf returns the sentences of a memory, or those in and near the passage of a long one.
func piecesOf(q Quote) (pieces []piece) {
	start, end := 0, min(len(q.Text), 2*longText)
	if q.Passage != nil && len(q.Text) > longText {
		start, end = max(q.Passage.Start-passageReach, 0), min(q.Passage.End+passageReach, len(q.Text))
	}
	for start > 0 && !utf8.RuneStart(q.Text[start]) {
		start--
	}
	for end < len(q.Text) && !utf8.RuneStart(q.Text[end]) {
		end++
	}
	at := start
	for _, sentence := range prose.Sentences(q.Text[start:end]) {
		at += strings.Index(q.Text[at:], sentence)
		from := at
		for _, clause := range clauses(sentence) {
			if at+len(clause)-from > sentenceBytes {
				pieces, from = append(pieces, piece{start: from, end: at}), at
			}
			at += len(clause)
		}
		pieces = append(pieces, piece{start: from, end: at})
	}
	ticks, counted := 0, 0
	for i, p := range pieces {
		ticks, counted = ticks+strings.Count(q.Text[counted:p.start], "`"), p.start
		pieces[i].code = ticks%2 == 1
	}
	// A sentence that the window cut may have lost its "not".
	if start > 0 && len(pieces) > 1 {
		pieces = pieces[1:]
	}
	if end < len(q.Text) && len(pieces) > 1 {
		pieces = pieces[:len(pieces)-1]
	}
	return pieces
}

// joined returns the pieces that are kept, with a mark wherever a statement is missing.
func joined(text string, pieces []piece) string {
	if !slices.ContainsFunc(pieces, func(p piece) bool { return p.kept }) {
		return ""
	}
	var b strings.Builder
	missing := strings.TrimSpace(text[:pieces[0].start]) != ""
	for i, p := range pieces {
		if !p.kept {
			missing = missing || !p.skip
			continue
		}
		switch {
		case missing:
			b.WriteString(" " + gap + " ")
		case i > 0 && pieces[i-1].kept:
			b.WriteString(text[pieces[i-1].end:p.start])
		default:
			b.WriteByte(' ')
		}
		b.WriteString(p.text)
		missing = false
	}
	if missing || strings.TrimSpace(text[pieces[len(pieces)-1].end:]) != "" {
		b.WriteString(" " + gap)
	}
	return strings.TrimSpace(b.String())
}

// worth says how much a sentence tells. Without a question, it goes by its particulars alone.
func (q *Question) worth(sentence string) float64 {
	t := prose.TraitsOf(sentence)
	worth := 1 + bit(t.FirstPerson > 0) + bit(t.Number || t.Time) + bit(t.Names > 0)/2 + bit(t.Preference)/2 + 2*bit(t.Change) +
		bit(prose.Negates(sentence))/2 - bit(t.SecondPerson > t.FirstPerson)/2
	if q != nil {
		worth += 1.5 * float32(q.covered(sentence))
	}
	return float64(worth)
}

// isCourtesy reports whether a sentence of a conversation only greets, thanks or admires.
func isCourtesy(sentence string) bool {
	if prose.Negates(sentence) {
		return false
	}
	courteous := false
	for _, t := range words.Append(nil, sentence) {
		switch strings.ToLower(sentence[t.Start:t.End]) {
		case "hi", "hey", "hello", "bye", "thanks", "thank", "congrats", "congratulations", "wow", "oh", "haha",
			"great", "cool", "nice", "awesome", "amazing", "wonderful", "fantastic", "glad", "sorry":
			courteous = true
		case "good", "see", "hear", "sounds", "looks", "really", "lot":
		default:
			if t.Kind != words.Stop && !isAddress(sentence, t) {
				return false
			}
		}
	}
	return courteous
}

// answered returns what the turn before an entry asked, or told an agent to do, if the entry leans on that.
func (b *Block) answered(e Entry, said string) (asked string) {
	prior := e.Prior
	if prior == nil || prior.Speaker == e.Speaker && e.Speaker != "" || e.ByAssistant() && e.Kind != "" { // a note of an edit answers nothing
		return ""
	}
	questions := prose.Sentences(prose.Questions(strings.ToValidUTF8(prior.Text[max(len(prior.Text)-longText, 0):], "")))
	for len(questions) > 1 && prose.Tokens(strings.Join(questions, " ")) > priorTokens {
		questions = questions[1:]
	}
	switch asked = strings.Join(questions, " "); {
	case len(asked) > sentenceBytes:
		asked = gap + strings.ToValidUTF8(asked[len(asked)-sentenceBytes:], "")
	case asked != "":
		asked = b.worded(asked, prior.Time)
	case e.ByAssistant() && prior.SupersededBy == 0 && !slices.Contains(b.ids, prior.ID):
		asked = b.excerpt(e.Question, Quote{Memory: prior}, priorTokens)
	}
	if !e.Question.leansOn(said, asked) {
		return ""
	}
	return asked
}
