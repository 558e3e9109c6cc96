package memory

// A Link ties two memories of one scope without either outdating the other.
// From was written before To.
type Link struct {
	From int64    `json:"from"`
	To   int64    `json:"to"`
	Kind LinkKind `json:"kind"`
}

// Other returns the end of the link that is not id.
func (l Link) Other(id int64) int64 { return l.From + l.To - id }

// A LinkKind says what a link means.
type LinkKind string

// The kinds of link. Only anchors and reinforcements are stored as such. The
// others follow from a memory's unit and from its family.
const (
	Sequence      LinkKind = "sequence"      // To came next in From's unit
	Anchor        LinkKind = "anchor"        // To is a follow-up that makes sense only with From
	Reinforcement LinkKind = "reinforcement" // both were useful at once
	Consolidation LinkKind = "consolidation" // To says what From says
)

// A Use sums up the feedback on a memory. The zero Use is none.
type Use struct {
	// Strength lies between -1 and 1, and has been fading since Time.
	Strength float64 `json:"strength"`
	// Time is that of the last feedback, in Unix microseconds.
	Time int64 `json:"time"`
	// Count is how often it was useful.
	Count int `json:"count"`
}

// A Trace is what has become of a memory since it was written.
type Trace struct {
	Use
	// Family is equal for memories that say the same, and 0 if none does.
	Family int64
	// Linked says that it brings other memories along.
	Linked bool
}
