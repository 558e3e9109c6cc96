package cortext

import (
	"bytes"
	"slices"
	"testing"
	"time"
)

func (r *room) consolidate(scope Scope, deadline time.Time) (c Consolidation, counts []int) {
	r.t.Helper()
	c, err := r.Consolidate(r.t.Context(), scope, deadline)
	if err != nil {
		r.t.Fatal(err)
	}
	for _, stage := range c.Stages {
		counts = append(counts, stage.Count)
	}
	return c, counts
}

func TestConsolidateGroupsNearDuplicates(t *testing.T) {
	r := newRoom(t, Options{})
	same := []string{"I took my blood pressure tablets this morning.", "Took my blood pressure tablets this morning", "This morning I took my blood pressure tablets!"}
	others := []Note{
		{Text: "I took my blood pressure tablets this evening."},
		{Text: "Mum took her blood pressure tablets this morning."},
		{Text: same[0], Speaker: "Ben"},
	}
	for _, n := range slices.Concat(notesOf(same...), notesOf(same[0]), others) {
		r.wait(time.Hour)
		remember(t, r.Engine, n)
	}
	q := Query{Text: "blood pressure tablets", Top: 20}
	before, export := ask(t, r.Engine, q), exportOf(t, r.Engine)
	if c, counts := r.consolidate(Scope{}, time.Time{}); !c.Done || !slices.Equal(counts, []int{0, 3, 7, 1}) {
		t.Errorf("the first pass: %+v", c)
	}
	if c, counts := r.consolidate(Scope{}, time.Time{}); !c.Done || !slices.Equal(counts, []int{0, 0, 0, 0}) {
		t.Errorf("the second pass: %+v", c)
	}
	after := ask(t, r.Engine, q)
	group := slices.IndexFunc(after, func(h Hit) bool { return h.Count == 4 && h.ID == 4 })
	if len(before) != 6 || len(after) != 1+len(others) || group < 0 {
		t.Errorf("hits %q became %q", textsOf(before), textsOf(after))
	}
	if !bytes.Equal(exportOf(t, r.Engine), export) {
		t.Error("a memory changed")
	}

	if _, err := r.Forget(t.Context(), Filter{}, 1); err != nil {
		t.Fatal(err)
	}
	if hits := ask(t, r.Engine, q); len(hits) != len(after) {
		t.Errorf("without the first of the family: %q", textsOf(hits))
	}
	if links, err := r.Links(t.Context(), Filter{}, 2); err != nil || len(links) != 2 || links[0].Kind != "consolidation" {
		t.Errorf("links %v, %v", links, err)
	}
}

func TestConsolidateStopsAtItsDeadlineAndGoesOn(t *testing.T) {
	r, d := newRoom(t, Options{sizes: tiny}), newDice(1)
	notes, stored := []Note{{Text: vetBooked, NoRevise: true}, {Text: vetMoved, NoRevise: true}}, 0
	for len(notes) < requiredBacklog {
		notes = append(notes, Note{Text: d.coin(), Speaker: d.speaker(), NoRevise: true})
	}
	state := func() string { return r.with(Ephemeral, "").Consolidation }
	for i, size := range []int{recommendedBacklog - 1, recommendedBacklog, requiredBacklog} {
		rememberAll(t, r.Engine, notes[stored:size])
		if stored = size; state() != []string{"none", "recommended", "required"}[i] {
			t.Errorf("with %d new memories the state is %q", size, state())
		}
	}
	if r.consolidate(ScopeOf("work"), time.Time{}); state() != "required" {
		t.Errorf("a pass over another scope made the state %q", state())
	}

	passes, revised := 0, 0
	for done := false; !done; passes++ {
		c, counts := r.consolidate(Scope{}, time.Now().Add(-time.Second))
		done, revised = c.Done, revised+counts[0]
		if passes > requiredBacklog {
			t.Fatalf("no end of passes: %+v", c)
		}
	}
	if passes < requiredBacklog/stepMemories || revised != requiredBacklog || state() != "none" || slices.Contains(current(t, r.Engine), vetBooked) {
		t.Errorf("%d passes revised %d memories, and left the state %q", passes, revised, state())
	}
}

func TestACorrectionReachesEveryWording(t *testing.T) {
	e := open(t, Options{})
	for _, text := range []string{
		"The gate code is 1188.", "gate code is 1188", "The gate code's 1188!", "Well, the gate code is 1188.", "Gate code is 1188.", "OK, gate code is 1188",
	} {
		remember(t, e, Note{Text: text})
	}
	const changed = "The gate code has changed to 5203."
	remember(t, e, Note{Text: changed})
	wantCurrent(t, e, changed)
}
