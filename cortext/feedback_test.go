package cortext

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"
)

func (r *room) judge(v Verdict, ids ...int64) {
	r.t.Helper()
	if err := r.Feedback(r.t.Context(), Filter{}, v, ids...); err != nil {
		r.t.Fatal(err)
	}
}

func TestFeedbackSettlesACloseCallAndFades(t *testing.T) {
	for _, verdict := range []Verdict{Useful, Wrong} {
		r := newRoom(t, Options{})
		r.know("Dad enjoys jazz records.", "Dad enjoys walking by the canal.", "The bins go out on Monday.")
		q := Query{Text: "what does Dad enjoy?"}
		hits := ask(t, r.Engine, q)
		for range 30 { // being a hit is no use
			r.with(Ephemeral, q.Text)
		}
		if again := ask(t, r.Engine, q); len(hits) != 2 || again[1].Score != hits[1].Score {
			t.Fatalf("hits %+v, and then %+v", hits, again)
		}
		r.judge(verdict, map[Verdict]int64{Useful: hits[1].ID, Wrong: hits[0].ID}[verdict])
		wantFirst(t, r.Engine, q, hits[1].Text)
		r.wait(10 * 365 * 24 * time.Hour)
		wantFirst(t, r.Engine, q, hits[0].Text)
	}
}

func TestStrengthIsBounded(t *testing.T) {
	r := newRoom(t, Options{})
	ids := r.know(allergy, vetBooked, "The gate code is 1188.")
	remember(t, r.Engine, Note{Text: "Der Code ist jetzt 5203.", Replaces: ids[2]})
	for range 50 {
		r.judge(Useful, ids[1])
		r.judge(Useful, ids[2])
		r.judge(Wrong, ids[0])
	}
	wantFirst(t, r.Engine, Query{Text: "what is Bailey allergic to?"}, allergy)
	wantFirst(t, r.Engine, Query{Text: "what is the gate code?"}, "5203")
	if hits := ask(t, r.Engine, Query{Text: "capital of Peru"}); len(hits) > 0 {
		t.Errorf("an unrelated question found %q", textsOf(hits))
	}
	if err := r.Feedback(t.Context(), Filter{Scope: ScopeOf("work")}, Useful, ids[0]); !errors.Is(err, ErrNotFound) {
		t.Errorf("feedback from another scope: %v", err)
	}
}

func TestWhatWasUsefulTogetherComesTogether(t *testing.T) {
	const shelf = "Antihistamines live on the top shelf of the pantry."
	r := newRoom(t, Options{})
	ids := r.know(slices.Concat([]string{"Bailey once swelled up after a wasp got him.", shelf}, topics[1])...)
	brings := func() bool { return slices.Contains(textsOf(ask(t, r.Engine, Query{Text: "Bailey"})), shelf) }
	before := brings()
	r.judge(Useful, ids[0], ids[1])
	together := brings()
	r.judge(Wrong, ids[1])
	if after := brings(); before || !together || after {
		t.Errorf("brought along: %v at first, %v after being useful, %v after being wrong", before, together, after)
	}
}

func TestAnInterruptCountsAsUseIfItIsTakenUp(t *testing.T) {
	for reply, want := range map[string]bool{
		"I'll fetch the Benadryl for Bailey.": true,
		"The football starts at three.":       false,
		"What is Bailey allergic to?":         false,
	} {
		r := newRoom(t, Options{})
		r.know(allergy)
		if got := raised(r.hear(stung)); got != allergy {
			t.Fatalf("raised %q", got)
		}
		if r.hear(reply); bytes.Contains(exportOf(t, r.Engine), []byte(`"use"`)) != want {
			t.Errorf("after %q, used is not %v", reply, want)
		}
	}
}

func TestOnlyACapacityEvicts(t *testing.T) {
	for _, capacity := range []int{0, 10} {
		r := newRoom(t, Options{Capacity: capacity})
		r.with(Durable, allergy)
		r.with(Boundary, "The ladder is in the shed.")
		r.hear(vetBooked)
		r.hear(vetMoved)
		r.judge(Useful, r.hear("The stopcock is behind the washing machine.").Stored.ID)
		r.send(Signal{Note: Note{Text: "Elsewhere, the lift is out of order.", Scope: ScopeOf("personal/below")}})
		texts, evicted := slices.Concat(topics...), 0
		for _, text := range texts {
			evicted += len(r.send(Signal{Note: Note{Text: text, NoRevise: true}}).Evicted)
		}
		var left []string
		for _, m := range everything(t, r.Engine) {
			left = append(left, fmt.Sprint(m.ID))
		}
		want := []string{"38", "37", "36", "35", "34", "6", "5", "4", "3", "2", "1"}
		if capacity == 0 && len(left) != 6+len(texts) || capacity != 0 && !slices.Equal(left, want) || evicted+len(left) != 6+len(texts) {
			t.Errorf("capacity %d: %d evicted, and left %v", capacity, evicted, left)
		}
	}
}
