package operations

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/words"
)

func TestTheWeightsWereFittedOnTheseFeatures(t *testing.T) {
	if got := ranker().Features; !slices.Equal(got, FeatureNames()) {
		t.Errorf("weights.json has the features\n%q\nbut the code has\n%q\nrun make ranker", got, FeatureNames())
	}
}

func TestWordingSpeaksAsTheSpeakerNamed(t *testing.T) {
	var names []memory.Term
	for _, term := range words.Append(nil, "Ana Dr Okafor nurse") {
		names = append(names, memory.Term{Hash: term.Hash, Spoken: 1})
	}
	for query, want := range map[string]string{
		"what does Ana play?":         "what does I play?",
		"where is Ana's cello?":       "where is my cello?",
		"where is Ana’s cello?":       "where is my cello?",
		"what did Dr. Okafor advise?": "what did I advise?",
		"when does the nurse come?":   "when does the nurse come?",
		"who is Ana?":                 "who is Ana?",
		"what does Ben play?":         "what does Ben play?",
	} {
		if got := Ask(query, "", time.Time{}, 1).Wording(names); got != want {
			t.Errorf("%q is embedded as %q, want %q", query, got, want)
		}
	}
}

func TestWithSuccessors(t *testing.T) {
	const now, open = 100, math.MaxInt64
	// 1 → 2 → 3 → 4 is a chain, and 5 was superseded by 6 and, apart from that, by 7.
	chain := []memory.Stub{{ID: 4, Until: open}, {ID: 3, Until: 40}, {ID: 2, Until: 30}}
	successors := map[int64][]memory.Stub{1: chain, 2: chain[:2], 3: chain[:1], 5: {{ID: 7, Until: open}, {ID: 6, Until: open}}}
	for _, c := range []struct {
		hits, want []int64
		n          int
	}{
		{[]int64{9, 1}, []int64{9, 4, 2, 1}, 9},
		{[]int64{1, 9, 3}, []int64{4, 3, 2, 1, 9}, 9},
		{[]int64{4, 9, 3}, []int64{4, 9, 3}, 9},
		{[]int64{5}, []int64{7, 6, 5}, 9},
		{[]int64{1}, []int64{4}, 1},
	} {
		var hits []Hit
		for i, id := range c.hits {
			hits = append(hits, Hit{ID: id, Score: 1 / float64(i+1)})
		}
		var got []int64
		for _, h := range WithSuccessors(hits, successors, now, c.n) {
			got = append(got, h.ID)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("hits %v became %v, want %v", c.hits, got, c.want)
		}
	}
}
