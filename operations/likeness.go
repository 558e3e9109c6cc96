package operations

import (
	"cmp"
	"math"
	"slices"

	"github.com/cortext/cortext/internal/memory"
)

// Pictures and sounds are scored apart from text, each on a curve that gives a
// half to a match that is as likely right as wrong. They then compete in one list.
const (
	// The picture model's logit is the odds for one pair among the tens of thousands
	// that it was trained on at once. A scope is smaller, and a question less exact.
	describedShift, describedGain = 3.0, 0.8
	// shownLogits is what a question adds by asking for a picture, and datedLogits by naming its date.
	shownLogits, datedLogits = 2.0, 2.0
	// datedScore is the least for "the photos from yesterday", which describes none of them.
	datedScore = 0.3
	// answered is the score from which text has answered a question.
	answered = 0.5
)

// resemblance gives, for pictures and for sounds, the cosine that scores a half, and the logits for each 1 beyond it.
var resemblance = map[string]struct{ even, gain float64 }{memory.Image: {0.74, 25}, memory.Audio: {0.6, 10}}

// The rules by which a picture or a sound is found.
const (
	ruleDescribed = "looks like what the query describes"
	ruleAlike     = "is like the query's picture or sound"
	ruleDated     = "is a picture or sound from the query's date"
)

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Names reports whether the question asks for media of a modality by name.
func (q *Question) Names(modality string) bool {
	return modality == memory.Image && q.asks.Picture || modality == memory.Audio && q.asks.Sound
}

// MayDescribe reports whether it is worth running the picture model, which costs
// many times the rest of a recall, once text has given these hits. No picture
// says when, how many or what to do, nor improves on a question's clear answer.
func (q *Question) MayDescribe(hits []Hit) bool {
	switch {
	case q.asks.Picture:
		return true
	case q.asks.Sound:
		return false
	case !q.Asks():
		return true
	}
	return !q.asks.When && !q.asks.Quantity && !q.asks.Advice && (len(hits) == 0 || hits[0].Score < answered)
}

// Described scores pictures by their cosines to the question. Logit is the picture model's own reading of a cosine.
func (q *Question) Described(pictures []memory.Likeness, logit func(float32) float32) []Hit {
	return sightings(pictures, ruleDescribed, func(l memory.Likeness) float64 {
		logits := describedGain*float64(logit(l.Cosine)) + describedShift + shownLogits*float64(bit(q.asks.Picture))
		return logistic(logits + datedLogits*float64(bit(len(q.Dates) > 0 && q.distance(l.Card.Time) == 0)))
	})
}

// Dated scores the pictures or sounds of a time that the question names.
func Dated(media []memory.Likeness) []Hit {
	return sightings(media, ruleDated, func(memory.Likeness) float64 { return datedScore })
}

// Alike scores pictures or sounds by their cosines to another. The first that
// somebody chose to keep is fit to be raised.
func Alike(media []memory.Likeness, modality string) []Hit {
	curve := resemblance[modality]
	hits := sightings(media, ruleAlike, func(l memory.Likeness) float64 { return logistic(curve.gain * (float64(l.Cosine) - curve.even)) })
	if i := slices.IndexFunc(media, func(l memory.Likeness) bool { return !l.Card.Marks.Has(memory.Overheard) }); i >= 0 {
		hits[i].Tells, hits[i].clarity = true, math.Pow(hits[i].Score, recognitions)
	}
	return hits
}

// recognitions is the power of its score that a likeness counts for when it
// would interrupt: to be of a kind is not enough, it must look like the same thing.
const recognitions = 8

func sightings(media []memory.Likeness, rule string, score func(memory.Likeness) float64) []Hit {
	hits := make([]Hit, len(media))
	for i, l := range media {
		hits[i] = Hit{ID: l.Card.ID, Score: score(l), Rule: rule, likeness: l.Cosine}
	}
	return hits
}

// Blend merges into hits those of another kind, and returns the first n that reach the floor. A memory that
// both found, such as a picture by its caption and its looks, is right unless both are wrong.
func Blend(hits, others []Hit, n int, floor float64) []Hit {
	blended := slices.Clone(hits)
	for _, other := range others {
		if i := slices.IndexFunc(hits, func(h Hit) bool { return h.ID == other.ID }); i >= 0 {
			blended[i].Score = 1 - (1-hits[i].Score)*(1-other.Score)
		} else {
			blended = append(blended, other)
		}
	}
	slices.SortStableFunc(blended, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return Ranking(blended).Top(n, floor)
}
