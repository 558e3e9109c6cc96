package memory

import "math"

// A Card is what ranking knows of a memory without reading its row. The index
// stores cards as they lie in memory, so the layout is part of its format.
type Card struct {
	ID int64
	// Time is when it was said, in Unix microseconds.
	Time int64
	// Twin is equal for identical texts of one speaker in one scope.
	Twin uint64
	// Thread is equal within one session of one scope, or else within one unit, and 0 with neither.
	Thread uint32
	// Voice is equal for one speaker, and 0 with no speaker.
	Voice uint32
	// Dates are the earliest and the latest that the text mentions, if Dated.
	Dates  [2]Hours
	Length Length
	// Shares of the text, from 0 to 255.
	Questions, FirstPerson, SecondPerson, Names uint8

	_     uint8
	Marks Marks
}

// Hours is a half-open span of time, in hours since the Unix epoch.
type Hours struct{ From, To int32 }

// Marks are a memory's yes-or-no traits.
type Marks uint16

// The marks.
const (
	ByAssistant Marks = 1 << iota
	EndsInQuestion
	HasNumber
	HasTime
	Dated
	Preference
	Change
	Wonders // it came by a stream, and holds a question
	Overheard
	Exhibit // it is a picture or a sound, and any text only its caption
	Mirrors // it is a passage of a file
	Undated // its time is a guess
)

// Has reports whether any of the given marks is set.
func (m Marks) Has(marks Marks) bool { return m&marks != 0 }

// A Length is a number of terms, on a square-root scale that fits a byte.
type Length uint8

const lengthSteps = 3 // per unit of the root, so that 255 stands for 7,225 terms

// LengthOf returns the Length nearest to a number of terms.
func LengthOf(terms int) Length {
	return Length(min(math.Round(lengthSteps*math.Sqrt(float64(terms))), math.MaxUint8))
}

// Terms returns the number of terms that l stands for.
func (l Length) Terms() float32 {
	return float32(l) * float32(l) / (lengthSteps * lengthSteps)
}

// BM25's usual constants: how soon repeats of a word stop counting, and how
// much a long text is discounted.
const (
	bm25K1 = 1.2
	bm25B  = 0.75
)

// Saturation is BM25's factor, from 0 to 1, for a term that occurs count times
// in a text that is relativeLength times as long as usual.
func Saturation(count, relativeLength float32) float32 {
	return count / (count + bm25K1*(1-bm25B+bm25B*relativeLength))
}

// A Pool is all that one search found out. Its statistics cover the selected
// memories alone, so that no other scope can sway a result.
type Pool struct {
	// Selected counts the memories that were searched.
	Selected int
	// UsualLength is the length, in terms, of the memories that matched a term.
	UsualLength float32
	Terms       []Term
	Candidates  []Candidate
}

// A Term is a query term with its statistics.
type Term struct {
	Hash uint64
	// Matches counts the selected memories that hold it, and IDF weighs that.
	Matches int
	IDF     float32
	// Spoken counts the selected memories whose speaker has it in their name.
	Spoken int
}

// A Candidate is a memory that may be a hit: turn At of a Conversation.
type Candidate struct {
	Conversation *Conversation
	At           int
	// Vector is that of the passage nearest to the query.
	Vector Vector
	// Named says that the query names its speaker.
	Named bool
}

// Card returns the candidate's own card.
func (c *Candidate) Card() *Card { return c.Conversation.Cards[c.At] }

// Cosine returns that of the candidate's best passage to the query.
func (c *Candidate) Cosine() float32 { return c.Conversation.Cosines[c.At] }

// Context is how many turns on each side of a candidate have a cosine.
const Context = 2

// A Conversation is a run of one session's memories in the order of writing.
// A memory with no session is a conversation of one turn.
type Conversation struct {
	Cards []*Card
	// Counts says how often each of the pool's terms occurs, turn after turn.
	Counts []uint8
	// Cosines to the query are known within Context turns of a candidate, else 0.
	Cosines []float32
}

// CountsAt returns how often each of the pool's terms occurs in one turn.
func (c *Conversation) CountsAt(turn int) []uint8 {
	terms := len(c.Counts) / len(c.Cards)
	return c.Counts[turn*terms:][:terms]
}
