//go:build heavy

package cortext

const (
	// effort multiplies the number of seeded histories.
	effort = 8
	// longWords is how many words each third of the longest text has.
	longWords = 200_000 // nearly all of it
)
