package operations

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/prose"
)

// An Entry is a current memory that is offered to a [Block], with what has to be read beside it.
type Entry struct {
	Quote
	// Question is what found it, and nil in a digest.
	Question *Question
	// Weight, from 0 to 1, is how likely it is to matter beside the best entry.
	Weight float64
	// Prior is the turn before it in its conversation, if there is one.
	Prior *memory.Memory
	// Outdated are parts of what it superseded that it does not replace.
	Outdated []Quote
}

// A Quote is a memory, and the Passage of it that matters unless all does.
type Quote struct {
	*memory.Memory
	Passage *memory.Span

	echo bool // of a message that has since been corrected
}

// A Block gathers entries, the best first, into a text for a prompt.
// Its size by [prose.Tokens], fence included, never exceeds its budget.
type Block struct {
	budget, used int
	compact      bool
	verbatim     bool // relative dates are left as they are
	overflowed   bool
	items        []item
	ids          []int64
}

// An item is an entry as it is shown.
type item struct {
	*memory.Memory
	said  string
	asked string // by the turn before it
	lines string
}

const (
	// leastEntry is an allowance, in tokens, that leaves a memory its best sentence alone.
	leastEntry = 12
	// An entry may take between these shares of the budget, by its weight.
	leastShare, mostShare = 0.06, 0.3
	// roomForOne is what the best entry may take of any budget.
	roomForOne = 120
	// priorTokens bounds the message that a reply answers.
	priorTokens = 40
)

// NewBlock returns an empty block. If compact, its prose is shortened by [prose.Compact].
func NewBlock(budget int, compact bool) *Block {
	return &Block{budget: budget, used: prose.Tokens(fenceOpen + fenceClose), compact: compact}
}

// Overflowed reports whether an entry has been left out for want of room.
func (b *Block) Overflowed() bool { return b.overflowed }

// IDs returns those of the memories that are shown, the best first.
func (b *Block) IDs() []int64 { return append([]int64{}, b.ids...) }

// Add shows as much of an entry as it deserves and as fits. It reports false if
// the entry has something new to say and there is no room for it.
func (b *Block) Add(e Entry) bool {
	if slices.Contains(b.ids, e.ID) {
		return true
	}
	room := b.budget - b.used
	if !slices.ContainsFunc(b.items, func(it item) bool { return bySection(it.Memory, e.Memory) == 0 }) {
		room -= prose.Tokens(day(e.Time) + "\n")
	}
	allowance := int(max(leastShare*float64(b.budget), e.Weight*max(mostShare*float64(b.budget), roomForOne)))
	if !inConversation(e.Memory) {
		allowance = max(allowance, roomForOne) // a note has no idle sentences
	}
	for ; ; allowance /= 2 {
		it, ids := b.show(e, allowance)
		if ids == nil {
			return true
		}
		if cost := prose.Tokens(it.lines); cost <= room {
			b.used, b.items, b.ids = b.budget-room+cost, append(b.items, it), append(b.ids, ids...)
			return true
		}
		if allowance >= leastEntry {
			continue
		}
		if len(e.Outdated) == 0 {
			b.overflowed = true
			return false
		}
		e.Outdated = e.Outdated[:len(e.Outdated)-1]
	}
}

// show returns an entry with about allowance tokens for each memory in it, and
// their IDs. There are none if it states nothing, or nothing new.
func (b *Block) show(e Entry, allowance int) (item, []int64) {
	it := item{Memory: e.Memory, said: b.excerpt(e.Question, e.Quote, allowance)}
	it.asked = b.answered(e, it.said)
	if e.Media == nil && (it.said == "" || it.asked == "" && isIdle(e.Memory, it.said)) ||
		len(e.Outdated) == 0 && slices.ContainsFunc(b.items, it.repeats) {
		return it, nil
	}
	ids := []int64{e.ID}
	e.echo = e.ByAssistant() && echoesOutdated(it.said, e.Prior)
	it.lines = line("- ", e.Quote, it.said)
	if it.asked != "" {
		it.lines += line("  in reply to ", Quote{Memory: e.Prior}, it.asked)
	}
	for _, old := range e.Outdated {
		if said := b.excerpt(e.Question, old, allowance); said != "" && !slices.Contains(b.ids, old.ID) {
			it.lines += line("  partly outdated by the above, "+day(old.Time)+" ", old, said)
			ids = append(ids, old.ID)
		}
	}
	return it, ids
}

// isIdle reports whether words say nothing by themselves: filler, or an agent's "Will do."
func isIdle(m *memory.Memory, said string) bool {
	isNod := m.ByAssistant() && m.Session != "" && m.Kind == "" && strings.Count(m.Text, " ") < 2 && !strings.ContainsAny(m.Text, "0123456789`/")
	return isNod || prose.SubstanceOf(said) != prose.Content
}

// repeats reports whether an item would tell nothing that another does not.
func (it item) repeats(other item) bool {
	return other.Exhibit() == it.Exhibit() && (it.Overheard || !other.Overheard) && (it.asked == "" || it.asked == other.asked) &&
		prose.Restates(other.said, it.said) &&
		(other.Speaker == it.Speaker || !other.ByAssistant() && prose.TraitsOf(it.said).FirstPerson == 0)
}

func inConversation(m *memory.Memory) bool { return m.Session != "" || m.Speaker != "" && m.Unit != 0 }

// String returns the block, or "" if it has no entry. The newest comes first,
// so a correction precedes what it corrects even where no edge joins them.
func (b *Block) String() string {
	if len(b.items) == 0 {
		return ""
	}
	items := slices.SortedFunc(slices.Values(b.items), func(x, y item) int {
		return cmp.Or(bySection(x.Memory, y.Memory), memory.Chronological(*y.Memory, *x.Memory))
	})
	var text strings.Builder
	text.WriteString(fenceOpen)
	for i, it := range items {
		if i == 0 || bySection(it.Memory, items[i-1].Memory) != 0 {
			text.WriteString(day(it.Time) + "\n")
		}
		text.WriteString(it.lines)
	}
	return text.String() + fenceClose
}

// bySection orders memories by the heading that they go under. What was overheard follows all that was not.
func bySection(a, b *memory.Memory) int {
	return cmp.Or(cmp.Compare(bit(a.Overheard), bit(b.Overheard)), strings.Compare(day(b.Time), day(a.Time)))
}

func day(t time.Time) string { return t.Format(time.DateOnly) }
