package operations

import (
	"cmp"
	"slices"
	"strings"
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
	skip       bool // it states nothing, so that leaving it out leaves no gap
	kept       bool
}

// excerpt returns the statements of a memory that matter most to a question, in
// their order: the best one, and those of the others that fit the allowance.
func (b *Block) excerpt(q *Question, from Quote, allowance int) string {
	pieces := piecesOf(from)
	var order []*piece
	for i := range pieces {
		p := &pieces[i]
		sentence := from.Text[p.start:p.end]
		if p.skip = len(statements(sentence)) == 0 && from.Exhibit() == "" || len(pieces) > 1 && isCourtesy(from.Memory, sentence); !p.skip {
			p.worth, order = q.worth(sentence), append(order, p)
			if s := from.Passage; s != nil && (p.end <= s.Start || s.End <= p.start) {
				p.worth /= 4
			}
		}
	}
	slices.SortStableFunc(order, func(x, y *piece) int { return cmp.Compare(y.worth, x.worth) })
	for i, p := range order {
		p.text = b.worded(from.Memory, p.start, p.end)
		if cost := prose.Tokens(" " + p.text); i == 0 || cost <= allowance {
			p.kept, allowance = true, allowance-cost
		}
	}
	return joined(from.Text, pieces)
}

// worded returns part of a memory as it is shown. What starts within code is left as it is.
func (b *Block) worded(m *memory.Memory, start, end int) string {
	text := m.Text[start:end]
	if strings.Count(m.Text[:start], "`")%2 == 1 {
		return text
	}
	if text = withDates(text, m.Time); b.compact {
		return prose.Compact(text)
	}
	return text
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
	worth := 1 + bit(t.FirstPerson > 0) + bit(t.Number || t.Time) + bit(t.Names > 0)/2 + bit(t.Preference)/2 + 2*bit(t.Change) -
		bit(t.SecondPerson > t.FirstPerson)/2
	if q != nil {
		worth += 1.5 * float32(q.covered(sentence))
	}
	return float64(worth)
}

// isCourtesy reports whether a sentence of a conversation only greets, thanks or admires.
func isCourtesy(m *memory.Memory, sentence string) bool {
	if m.Speaker == "" || prose.Negates(sentence) {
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
			if t.Kind != words.Stop && !(sentence[t.Start] < 'a' && isAddress(sentence, t)) {
				return false
			}
		}
	}
	return courteous
}

// answered returns what the turn before an entry asked, if the entry says too
// little without it: it is a few words, or the query's words are in the asking.
func (b *Block) answered(e Entry, said string) string {
	const fewTerms = 3
	prior := e.Prior
	if prior == nil || prior.Speaker == e.Speaker && e.Speaker != "" || len(prior.Text) > 2*longText {
		return ""
	}
	asked := prose.Questions(prior.Text)
	if asked == "" && e.ByAssistant() && prior.SupersededBy == 0 && !slices.Contains(b.ids, prior.ID) {
		asked = b.excerpt(e.Question, Quote{Memory: prior}, priorTokens) // an instruction
	} else {
		asked = b.lastOf(prior, asked)
	}
	terms := slices.DeleteFunc(words.Append(nil, said), func(t words.Term) bool { return !isTopical(t) })
	if q := e.Question; len(terms) <= fewTerms || q != nil && q.covered(asked+" "+said) > q.covered(said) {
		return asked
	}
	return ""
}

// lastOf returns the last of a memory's questions that fit in priorTokens, and at least one.
func (b *Block) lastOf(m *memory.Memory, questions string) string {
	all := prose.Sentences(questions)
	for len(all) > 1 && prose.Tokens(strings.Join(all, " ")) > priorTokens {
		all = all[1:]
	}
	text := withDates(strings.Join(all, " "), m.Time)
	if b.compact {
		return prose.Compact(text)
	}
	return text
}
