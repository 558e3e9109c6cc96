package cortext

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/llm"
	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// A Question is a sentence or two, in English. Only Text or Media is required.
type Question struct {
	Text string `json:"text"`
	// Media is a recording of the question.
	Media *Media `json:"-"`
	Filter
	// Time, Asker and AsOf are as in a [Query].
	Time  time.Time `json:"time,omitzero"`
	Asker string    `json:"asker,omitempty"`
	AsOf  time.Time `json:"as_of,omitzero"`
}

// An Answer is the reply to a [Question].
type Answer struct {
	// Text is nil if no memory answers. Otherwise it is one line, fit to be read aloud.
	Text *string `json:"answer"`
	// IDs are that of the current memory, and then those of the others that are quoted beside it.
	IDs []int64 `json:"ids"`
	// Overheard says that nobody vouches for the answer, and Passed that its date is over. Text says so too.
	Overheard bool `json:"overheard,omitempty"`
	Passed    bool `json:"passed,omitempty"`
	// Worded says that Text is the LLM's wording, and not the memory's own.
	Worded bool `json:"worded,omitempty"`
	// Heard is the transcript of a spoken question.
	Heard string `json:"heard,omitempty"`
	// Scope, Warning and TotalMS are as in a [Result].
	Scope   string  `json:"scope"`
	Warning string  `json:"warning,omitempty"`
	TotalMS float64 `json:"total_ms"`
}

// Ask returns one answer or none: the current memory in its own words, with who
// said it and when. It keeps silent rather than offer a memory about another
// person, thing or day. It changes nothing.
func (e *Engine) Ask(ctx context.Context, q Question) (Answer, error) {
	start, answer := time.Now(), Answer{IDs: []int64{}, Scope: q.Scope.String()}
	err := e.use(ctx, q.Filter, func(s memory.Selection) error {
		query := Query{
			Text: q.Text, Media: q.Media, Filter: q.Filter, Time: q.Time, Asker: q.Asker, AsOf: q.AsOf,
			Top: operations.CandidatesExamined, MinScore: new(0.0),
		}
		if err := e.admitQuestion(ctx, &query); err != nil {
			return err
		}
		if q.Media != nil {
			if answer.Heard = query.Text; answer.Heard == "" {
				answer.Warning = "no speech was heard in the recording"
			}
		}
		if query.Text == "" {
			return nil
		}
		var r *recall
		var said []operations.Utterance
		err := e.searchable(ctx, s, func(tx *store.Tx, enc *encoder) (err error) {
			if r, err = e.newRecall(enc, &query, nil, s); err == nil {
				c := newComposer(&Prompt{AsOf: q.AsOf}, s)
				if said, err = r.examine(ctx, tx, enc, c); err == nil {
					said, err = e.withLaterNotes(ctx, tx, enc, c, &query, said)
				}
				answer.Warning = r.warning
			}
			return err
		})
		if err == nil && said != nil {
			e.reply(ctx, r, said, &answer)
		}
		return err
	})
	answer.TotalMS = millisecondsSince(start)
	return answer, err
}

// admitQuestion checks a question, and turns its speech into text.
func (e *Engine) admitQuestion(ctx context.Context, q *Query) error {
	if err := q.admit(); err != nil {
		return err
	}
	switch sample, err := e.hear(ctx, q); {
	case err != nil:
		return err
	case sample != nil && sample.modality == Image:
		return memory.Invalid("a question is text or speech, and this is a picture")
	case len(q.Text) > maxQuestionBytes:
		return memory.Invalid("the question is %d bytes long, and the limit is %d", len(q.Text), maxQuestionBytes)
	}
	return nil
}

// examine returns what answers the question, or nil.
func (r *recall) examine(ctx context.Context, tx *store.Tx, enc *encoder, c *composer) ([]operations.Utterance, error) {
	hits, err := r.run(ctx, tx, func(text string) (memory.Vector, error) { return enc.vector(ctx, text) })
	if err != nil {
		return nil, err
	}
	aliases, err := tx.Aliases(r.selection)
	if err != nil {
		return nil, err
	}
	r.Passages, c.searches[r.question] = true, r
	words := wordVectors{known: map[string][]float32{}}
	x := r.question.Examiner(aliases, func(word string, others []string) float32 { return words.likeness(ctx, enc, word, others) })
	var candidates []operations.Candidate
	var entries []operations.Entry // of each candidate: itself, or what corrects it
	for place, h := range hits {
		if !operations.InReach(r.found[h.ID], place) {
			continue
		}
		var k operations.Candidate
		if k.Quote, k.Prior, err = c.setting(tx, r.found[h.ID], r.question); err != nil {
			return nil, err
		}
		if k.Fit = x.Weigh(k); !k.Counts() {
			continue
		}
		current, err := c.entries(tx, []offer{{k.Memory, r.question, h}})
		if err != nil {
			return nil, err
		}
		if len(current) > 0 {
			k.Memory = current[0].Memory
			candidates, entries = append(candidates, k), append(entries, current[0])
		}
	}
	if words.err != nil {
		return nil, words.err
	}
	chosen, change := x.Choose(candidates)
	var said []operations.Utterance
	for _, i := range chosen {
		entry := withOutdated(entries[i], entries)
		if change >= 0 {
			entry = amended(entry, entries[change].Memory)
		}
		more, err := r.utter(tx, c, entry)
		if err != nil {
			return nil, err
		}
		if more != nil && !slices.ContainsFunc(said, func(u operations.Utterance) bool { return u.ID == more[0].ID || u.Said == more[0].Said }) {
			said = append(said, more...)
		}
	}
	return said, nil
}

// withOutdated gives an entry what it has not replaced, if only another way of finding its memory brought that up.
func withOutdated(e operations.Entry, all []operations.Entry) operations.Entry {
	for _, other := range all {
		if other.ID == e.ID && e.Outdated == nil {
			e.Outdated = other.Outdated
		}
	}
	return e
}

// utter returns what an answer quotes of an entry, led by the last follow-up that changes it: "make that four o'clock".
// It returns nil if the filter hides the last word.
func (r *recall) utter(tx *store.Tx, c *composer, e operations.Entry) ([]operations.Utterance, error) {
	_, last, err := r.lastWord(tx, e.Memory)
	if err == nil && last.SupersededBy != 0 {
		_, last, err = c.corrections(tx, last)
	}
	if err != nil || last == nil {
		return nil, err
	}
	e = amended(e, last)
	if e.Quote, e.Prior, err = c.setting(tx, e.Memory, r.question); err != nil {
		return nil, err
	}
	return r.question.Utterances(e), nil
}

// amended returns an entry for a later memory, with an earlier one beneath it.
func amended(e operations.Entry, later *Memory) operations.Entry {
	if later.ID != e.ID {
		e.Quote, e.Outdated = operations.Quote{Memory: later}, append([]operations.Quote{e.Quote}, e.Outdated...)
	}
	return e
}

// setting returns the part of a memory that bears on a question, and the turn before it.
func (c *composer) setting(tx *store.Tx, m *Memory, q *operations.Question) (operations.Quote, *Memory, error) {
	quote, err := c.quote(tx, m, q)
	if err != nil {
		return quote, nil, err
	}
	prior, err := c.prior(tx, m)
	return quote, prior, err
}

const answerTask = `The subject is a question, from somebody who may be easily confused. Answer it in one or two short, kind sentences.
The first note is the current one. Where another differs from it, the other is out of date.
Keep any date in brackets.`

// reply words an answer. The LLM chooses nothing, and may not leave out the current memory.
func (e *Engine) reply(ctx context.Context, r *recall, said []operations.Utterance, a *Answer) {
	var sources []llm.Source
	for _, u := range said {
		a.IDs, sources = append(a.IDs, u.ID), append(sources, sourceOf(u.Memory, strings.TrimSpace(u.Asked+" "+u.Said)))
	}
	a.Text, a.Overheard, a.Passed = new(r.question.Reply(said)), said[0].Overheard, said[0].Passed
	if slices.ContainsFunc(said[1:], func(u operations.Utterance) bool { return !u.Older }) {
		return // a list of allergies or medicines is too easily cut short
	}
	lines, warning := e.word(ctx, answerTask, r.Text, sources)
	if a.Warning = cmp.Or(a.Warning, warning); lines == nil {
		return
	}
	var sentences []string
	for _, line := range lines {
		sentences = append(sentences, line.Text)
	}
	if text, faithful := r.question.Vouch(strings.Join(sentences, " "), said[0]); faithful && slices.Contains(lines[0].IDs, said[0].ID) {
		a.Text, a.Worded = &text, true
	} else {
		a.Warning = "these are the memories' own words, because the LLM strayed from the current one"
	}
}

// wordVectors embeds each word of one call once, and keeps the first failure.
type wordVectors struct {
	known map[string][]float32
	err   error
}

func (v *wordVectors) likeness(ctx context.Context, enc *encoder, word string, others []string) (best float32) {
	fresh := slices.DeleteFunc(append([]string{word}, others...), func(w string) bool { return v.known[w] != nil })
	encoded, err := enc.Encode(ctx, fresh)
	if v.err = cmp.Or(v.err, err); err != nil {
		return 0
	}
	for i, w := range fresh {
		vector, _ := pooled(encoded[i])
		v.known[w] = enc.centred(vector)
	}
	for _, other := range others {
		var cosine float32
		for i, x := range v.known[word] {
			cosine += x * v.known[other][i]
		}
		best = max(best, cosine)
	}
	return best
}
