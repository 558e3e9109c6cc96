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
	// evenLogit is the picture model's logit that scores a half for a lone picture.
	// The more there are, the better the best fits by chance.
	evenLogit, evenPerPicture = -5.1, 0.3
	describedGain             = 1.5
	// hintLogits is what it adds to ask for a picture, or to name its date, and
	// what it costs to ask a question that may be about anything.
	hintLogits = 1.0
	// datedScore is the least for "the photos from yesterday", which describes none of them.
	datedScore = 0.3
	// answered is the score from which text has answered a question.
	answered = 0.5
)

// resemblance gives, for pictures and for sounds, the cosines from which two are
// more likely than not of one kind, and of the same thing, and the slope of both curves.
var resemblance = map[string]struct{ kind, same, gain float64 }{memory.Image: {0.74, 0.9, 25}, memory.Audio: {0.5, 0.9, 15}}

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

// Described scores the best of so many pictures by their cosines to the
// question. Logit is the picture model's own reading of a cosine.
func (q *Question) Described(best []memory.Likeness, among int, logit func(float32) float32) []Hit {
	even := evenLogit + evenPerPicture*math.Log(float64(among))
	if q.asks.Picture {
		even -= hintLogits
	} else if q.Asks() {
		even += hintLogits
	}
	return sightings(best, ruleDescribed, func(l memory.Likeness) float64 {
		dated := hintLogits * bit(q.distance(l.Card.Time) == 0)
		return logistic(describedGain * (float64(logit(l.Cosine)+dated) - even))
	})
}

// Yield makes room for what a question asks for by name. Talk about dogs, however
// apt, goes below any picture that is likely to be "the photo of the dog".
func (q *Question) Yield(hits, pictures []Hit) {
	if q.asks.Picture && slices.ContainsFunc(pictures, func(p Hit) bool { return p.Score > answered }) {
		for i := range hits {
			if !hits[i].has(memory.Exhibit) {
				hits[i].Score = min(hits[i].Score, answered)
			}
		}
	}
}

// Dated scores the pictures or sounds of a time that the question names.
func Dated(media []memory.Likeness) []Hit {
	return sightings(media, ruleDated, func(memory.Likeness) float64 { return datedScore })
}

// Alike scores pictures or sounds by their cosines to another. The first that
// somebody chose to keep is fit to be raised, if it is of the same thing.
func Alike(media []memory.Likeness, modality string) []Hit {
	curve := resemblance[modality]
	hits := sightings(media, ruleAlike, func(l memory.Likeness) float64 { return logistic(curve.gain * (float64(l.Cosine) - curve.kind)) })
	if i := slices.IndexFunc(media, func(l memory.Likeness) bool { return !l.Card.Marks.Has(memory.Overheard) }); i >= 0 {
		hits[i].Tells, hits[i].clarity = true, logistic(curve.gain*(float64(media[i].Cosine)-curve.same))
	}
	return hits
}

func sightings(media []memory.Likeness, rule string, score func(memory.Likeness) float64) []Hit {
	hits := make([]Hit, len(media))
	for i, l := range media {
		hits[i] = Hit{ID: l.Card.ID, Score: score(l), Rule: rule, likeness: l.Cosine, seen: l.Card.Marks}
	}
	return hits
}

// Blend merges into hits those of another kind, and returns the first n that reach the floor. A memory that
// both found, such as a picture by its caption and its looks, is right unless both are wrong. The others
// lift nothing that was overheard above a likely hit that was not.
func Blend(hits, others []Hit, n int, floor float64) []Hit {
	blended := slices.Clone(hits)
	merge := func(overheard bool, ceiling float64) {
		for _, other := range others {
			if other.has(memory.Overheard) != overheard {
				continue
			}
			if i := slices.IndexFunc(hits, func(h Hit) bool { return h.ID == other.ID }); i >= 0 {
				blended[i].Score = max(hits[i].Score, beneath(ceiling, 1-(1-hits[i].Score)*(1-other.Score)))
			} else {
				other.Score = beneath(ceiling, other.Score)
				blended = append(blended, other)
			}
		}
	}
	merge(false, 1)
	merge(true, leastLikelyNote(blended))
	slices.SortStableFunc(blended, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return Ranking(blended).Top(n, floor)
}
