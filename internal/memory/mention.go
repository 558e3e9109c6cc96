package memory

// A Role is how a memory bears on a topic. Its number is stored.
type Role uint8

// The roles. Where a memory has several for one topic, the first counts.
const (
	AsPerson  Role = 1 + iota
	AsPlace        // it is named as a place
	AsThing        // it is named, and nothing says as what
	AsOpening      // it opens a sentence, and so may be no name at all
	AsNoun         // a common noun or a tag
	InProfile      // it states a preference, a decision or a project, or ends one
)

// A Mention ties the memory ID to a Topic, which is a salted hash of the topic's
// scope and key. It holds no words.
type Mention struct {
	ID, Topic  int64
	Role       Role
	Importance float64
	// Place is its position among those of its memory, which orders topics that tie. It is not read back.
	Place int
	// These are as they were when it was read.
	Use        Use
	Superseded bool
}

// A Tally sums up the mentions of one topic by current memories.
type Tally struct {
	Topic int64
	Roles [InProfile + 1]int
	// Weight is their importance, raised or lowered by feedback.
	Weight float64
}
