package operations

import (
	"cmp"
	"math"
	"slices"
)

// An Explanation says why a hit ranks where it does.
type Explanation struct {
	// Words are those of the query that the memory holds.
	Words []string `json:"words"`
	// Cosine is how near its best passage, or else its picture or sound, is to the query.
	Cosine float64 `json:"cosine"`
	// Reasons are the kinds of evidence, the weightiest first.
	Reasons []Reason `json:"reasons"`
	// Rule names what put it ahead of a memory with better evidence, if anything did.
	Rule string `json:"rule,omitempty"`
}

// A Reason is one kind of evidence: words, meaning, context, speaker, date or form.
type Reason struct {
	Name string `json:"name"`
	// Effect is how many logits the hit would lose if this evidence were only
	// that of the average candidate. One logit is odds of e to 1.
	Effect float64 `json:"effect"`
}

// Explain returns an explanation of each of the hits, which come from r.
func (r Ranking) Explain(hits []Hit) []Explanation {
	var average inputs
	for _, h := range r {
		for i, x := range h.Features() {
			average[i] += x / float32(len(r))
		}
	}
	explanations := make([]Explanation, len(hits))
	for n, h := range hits {
		explanations[n] = Explanation{Words: []string{}, Cosine: rounded(h.likeness), Reasons: []Reason{}, Rule: h.Rule}
		if h.evidence != nil {
			h.explain(&explanations[n], &average)
		}
	}
	return explanations
}

func (h Hit) explain(x *Explanation, average *inputs) {
	e := h.evidence
	x.Cosine = rounded(e.Cosine())
	for i, count := range e.Conversation.CountsAt(e.At) {
		if count > 0 {
			x.Words = append(x.Words, e.kinds[i].text)
		}
	}
	var with inputs
	e.inputs(&with)
	without, logit := with, ranker().logit(&with)
	for i, f := range features {
		without[i] = average[i]
		if f.group != "" && features[i+1].group != f.group { // the question's own features come last
			x.Reasons = append(x.Reasons, Reason{f.group, rounded(logit - ranker().logit(&without))})
			without = with
		}
	}
	slices.SortStableFunc(x.Reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
}

// rounded keeps three decimals, and drops the sign of a zero.
func rounded(x float32) float64 { return math.Round(float64(x)*1000)/1000 + 0 }
