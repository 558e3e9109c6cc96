package cortext

import (
	"slices"
	"strings"
	"testing"
)

// The notes are kept from the judge, as if it had missed each correction.
func TestAskQuotesLaterNotesOnAMedicine(t *testing.T) {
	const ramipril, howMuch = "Dad takes 5mg of ramipril every morning.", "how much ramipril does Dad take?"
	for name, c := range map[string]struct {
		notes    []string
		question string
		ids      []int64
	}{
		"a change that names no patient": {[]string{ramipril, "Dr Patel has doubled the ramipril."}, howMuch, []int64{1, 2}},
		"one in a list":                  {[]string{ramipril, "The ward wants the ramipril held for a week."}, "what tablets does Dad take?", []int64{1, 2}},
		"one that reads like a deed":     {[]string{ramipril, "Took him off the ramipril."}, howMuch, []int64{1, 2}},
		"an unlisted medicine":           {[]string{"Joan takes tolterodine 2.5mg at night.", "Skip the tolterodine for now."}, "does Joan take tolterodine?", []int64{1, 2}},
		"a change before chatter": {
			[]string{ramipril, "Surgery rang: ramipril 10 from Monday.", "The ramipril box is torn.", "Ramipril is in the cupboard."}, howMuch, []int64{1, 4, 2},
		},
		"somebody else's":       {[]string{ramipril, "Mum's ramipril was halved."}, howMuch, []int64{1}},
		"a dose that was given": {[]string{ramipril, "Gave him the ramipril this morning."}, howMuch, []int64{1}},
		"a question":            {[]string{ramipril, "Should we halve the ramipril?"}, howMuch, []int64{1}},
		"an earlier note":       {[]string{"The ramipril was halved.", ramipril}, howMuch, []int64{2}},
		"another medicine":      {[]string{ramipril, "The warfarin was halved to 5mg."}, howMuch, []int64{1}},
	} {
		t.Run(name, func(t *testing.T) {
			e := open(t, Options{})
			for i, text := range c.notes {
				remember(t, e, Note{Text: text, Time: morningBefore(9 - i), NoRevise: true})
			}
			got, a := answerOf(t, e, Question{Text: c.question})
			if !slices.Equal(a.IDs, c.ids) || strings.Count(got, "A later note may change this: ") != len(c.ids)-1 {
				t.Errorf("got %q %v, want %v", got, a.IDs, c.ids)
			}
		})
	}
}

func TestAskQuotesALaterNoteAsItStoodThen(t *testing.T) {
	e := open(t, Options{})
	remember(t, e, Note{Text: "Dad takes 5mg of ramipril.", Time: morningBefore(9), NoRevise: true})
	remember(t, e, Note{Text: "The ramipril is on hold.", Time: morningBefore(6), NoRevise: true})
	remember(t, e, Note{Text: "Carry on as before.", Time: morningBefore(3), Replaces: 2, NoRevise: true})
	for days, want := range map[int][]int64{7: {1}, 5: {1, 2}, 1: {1, 3}} {
		if got, a := answerOf(t, e, Question{Text: "how much ramipril does Dad take?", AsOf: morningBefore(days)}); !slices.Equal(a.IDs, want) {
			t.Errorf("%d days ago: got %q %v, want %v", days, got, a.IDs, want)
		}
	}
}
