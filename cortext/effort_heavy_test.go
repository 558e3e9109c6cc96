//go:build heavy

package cortext

// effort multiplies the number of seeded histories.
const effort = 8
