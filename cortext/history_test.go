package cortext

import (
	"slices"
	"testing"
)

func TestCorrectionsSayWhatStillHoldsInPart(t *testing.T) {
	e := open(t, Options{})
	rememberAll(t, e, []Note{
		{Text: "The vet appointment is on July 12 at 9am with Dr. Okafor.", NoRevise: true},
		{Text: "The vet appointment was moved to July 14 at 2pm.", Replaces: 1, NoRevise: true},
		{Text: "The garage code is 4417.", NoRevise: true},
		{Text: "The garage code is now 9021.", Replaces: 3, NoRevise: true},
	})
	h, err := e.Corrections(t.Context(), Filter{}, 2, 3, 4)
	if err != nil || len(h.Memories) != 4 || len(h.Edges) != 2 || !slices.Equal(h.PartlyOutdated, []int64{1}) {
		t.Errorf("got %+v, error %v", h, err)
	}
}
