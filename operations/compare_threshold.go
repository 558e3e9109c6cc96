package operations

import "math"

// The log odds that the judge must give, as a line in the resemblance. docs/judge.md says how they were chosen.
const (
	oddsIfUnlike = 4.5 // at no resemblance
	oddsPerLike  = 5.5 // less for each unit of it
	oddsPerRival = 8.0 // more for each unit by which another memory is nearer
	oddsAtLeast  = 1.0
)

// RevisionThreshold returns the judge's probability from which a newer memory supersedes an older one, given their
// resemblance, and that of the memory being revised to its nearest neighbour.
//
// The judge sees two statements and nothing else, so beside anything with a date in it, "it has moved to Friday" looks
// like a correction. The less alike the two are, and the more like something else, the surer it has to be.
func RevisionThreshold(resemblance, nearest float32) float32 {
	odds := max(oddsIfUnlike-oddsPerLike*resemblance, oddsAtLeast) + oddsPerRival*max(nearest-resemblance, 0)
	return float32(1 / (1 + math.Exp(-float64(odds))))
}
