package operations

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cortext/cortext/internal/dates"
	"github.com/cortext/cortext/internal/memory"
)

// An Edit puts Text in place of some bytes of a memory's.
type Edit struct {
	Start, End int
	Text       string
}

// Edited returns the correction that a person's edits make of a memory. All that they
// did not touch is kept. It reports false if two of them overlap and differ.
//
// The correction has no time, which means now, unless it keeps a date such as
// "tomorrow" that means what it did only at the old memory's time.
func Edited(old *memory.Memory, edits []Edit, now time.Time) (m memory.Memory, agree bool) {
	slices.SortFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End, cmp.Compare(a.Text, b.Text)) })
	var text strings.Builder
	done := 0
	for _, e := range slices.Compact(edits) {
		if e.Start < done {
			return m, false
		}
		text.WriteString(old.Text[done:e.Start] + laidOutLike(old.Text[e.Start:e.End], e.Text))
		done = e.End
	}
	m = *old
	m.Text, m.Time = text.String()+old.Text[done:], time.Time{}
	if old.ByAssistant() {
		m.Speaker, m.Session = "", "" // a person vouches for it now
	}
	today := dates.Find(m.Text, now)
	for _, then := range dates.Find(m.Text, old.Time) {
		kept := strings.Contains(old.Text, m.Text[then.Start:then.End])
		if kept && !slices.ContainsFunc(today, func(d dates.Mention) bool {
			return d.Start == then.Start && d.From.Format(time.DateOnly) == then.From.Format(time.DateOnly)
		}) {
			m.Time = old.Time
		}
	}
	if m.Time.IsZero() && m.Undated() {
		m.Meta = nil
	}
	return m, true
}

// maxAligned bounds the work on one edit, far above that of a line which has grown tenfold.
const maxAligned = 1 << 22

// laidOutLike gives an edited text the line breaks and indents of its original, which a page shows as single spaces.
func laidOutLike(original, edited string) string {
	olds, news := strings.Fields(original), strings.Fields(edited)
	if strings.Join(olds, " ") == original || len(olds)*len(news) > maxAligned {
		return edited
	}
	gaps := make([]string, len(olds)) // before each word
	for i, word := range olds {
		gaps[i], original, _ = strings.Cut(original, word)
	}
	var text strings.Builder
	done := 0
	for j, i := range aligned(olds, news) {
		gap := " "
		for ; done <= i; done++ { // a deleted word leaves its line break to the next
			if gaps[done] != " " && (gap == " " || done == i) {
				gap = gaps[done]
			}
		}
		if j > 0 {
			text.WriteString(cmp.Or(gap, " "))
		}
		text.WriteString(news[j])
	}
	return text.String()
}

// aligned returns for each new word the index of the old one that it keeps or replaces, or -1 if it was inserted.
func aligned(olds, news []string) []int {
	// common[i][j] is the most words that olds[i:] and news[j:] share, in order.
	common := make([][]int32, len(olds)+1)
	for i := range slices.Backward(common) {
		common[i] = make([]int32, len(news)+1)
		for j := len(news) - 1; j >= 0 && i < len(olds); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); olds[i] == news[j] {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	places := slices.Repeat([]int{-1}, len(news))
	for i, j := 0, 0; i < len(olds) && j < len(news); {
		switch {
		case olds[i] == news[j], common[i][j] == common[i+1][j+1]:
			places[j], i, j = i, i+1, j+1
		case common[i][j] == common[i+1][j]:
			i++
		default:
			j++
		}
	}
	return places
}
