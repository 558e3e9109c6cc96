package models

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/cortext/cortext/models/hub"
)

// unrelatedCosine is the most that the probes should have in common, on average. It is a little above what the named
// text models give them, on whose cosines every threshold was set.
const unrelatedCosine = 0.1

// probes are texts of the kinds that a store sees, no two about one thing. Stored vectors depend on them and on
// unrelatedCosine, so a change to either means that stores must be reindexed.
var probes = [...]string{
	"My aunt keeps three goats behind the orchard.",
	"When does the ferry leave on Sundays?",
	"The build fails because a header is missing.",
	"I prefer green tea without sugar.",
	"Who painted the ceiling of that chapel?",
	"Rent went up by forty euros in March.",
	"That was such a good match, I still can't believe the last goal!",
	"Take one tablet after breakfast for ten days.",
	"How far away is the nearest star?",
	"We agreed to postpone the merger until the audit is done.",
	"spare bicycle tyre",
	"Tomas is learning to play the cello.",
	"What did she say about the wedding dress?",
	"Heavy snow closed the mountain pass overnight.",
	"Simmer the lentils gently, then stir in cumin and lemon.",
	"Sorry, I was asleep and missed your call.",
	"Which password manager do we use?",
	"The empire collapsed after a long civil war.",
	"Our daughter starts secondary school next autumn.",
	"Why is the washing machine leaking?",
	"Add an index on the customer column to speed up the report.",
	"I have been feeling anxious lately, and long walks seem to help.",
	"Where can I renew a passport?",
	"The novel ends with the detective's confession.",
	"Coral reefs bleach when the water gets too warm.",
	"Can you recommend a cheap camera for beginners?",
	"He resigned from the council over the parking scandal.",
	"dentist, Thursday 4pm",
	"Prune the roses before the buds open.",
	"Do you remember the name of that hotel in Lisbon?",
	"A prime number has exactly two divisors.",
	"Thanks, the blue paint looks lovely in the hallway.",
}

// Centre returns what to subtract from a model's vectors so that unrelated texts are no more alike than with the named
// models. Many models put all texts in a narrow cone, where any two have a cosine of 0.7 or more. For others it is
// zero, and it grows smoothly from there, so that back ends that differ by rounding agree on it.
func Centre(ctx context.Context, cache hub.Cache, model TextModel) ([]float32, error) {
	centre := make([]float32, model.Dim())
	data, err := memoised(ctx, cache, fmt.Sprintf("%.32s.v1.centre", model.Fingerprint()), 4*len(centre), func() ([]byte, error) {
		encoded, err := model.Encode(ctx, probes[:])
		if err != nil {
			return nil, err
		}
		return binary.Append(nil, binary.LittleEndian, excess(encoded))
	})
	if err == nil {
		_, err = binary.Decode(data, binary.LittleEndian, centre)
	}
	return centre, err
}

// excess returns the part of the texts' mean vector that raises their mean cosine above unrelatedCosine.
func excess(texts [][]Passage) []float32 {
	mean, n := make([]float32, len(texts[0][0].Vector)), float64(len(texts))
	for _, passages := range texts {
		for j, x := range passages[0].Vector {
			mean[j] += x / float32(n)
		}
	}
	square := 0.0
	for _, x := range mean {
		square += float64(x) * float64(x)
	}
	// Each vector is a shared part, whose squared length is the mean cosine, and a part of its own.
	shared := min(max((n*square-1)/(n-1), unrelatedCosine), 1)
	kept := math.Sqrt(unrelatedCosine * (1 - shared) / (shared * (1 - unrelatedCosine)))
	for j := range mean {
		mean[j] *= float32(1 - kept)
	}
	return mean
}
