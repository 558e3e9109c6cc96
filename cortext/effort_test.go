//go:build !heavy

package cortext

const (
	// effort multiplies the number of seeded histories.
	effort = 1
	// longWords is how many words each third of the longest text has.
	longWords = 500 // and blank lines for the rest, which is quick to encode
)
