package cortext

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	allergy    = "Bailey is allergic to bee stings and needs Benadryl within 10 minutes."
	vetBooked  = "The vet appointment for Bailey is on July 12 at 9am with Dr. Okafor."
	vetMoved   = "Correction: the vet appointment was moved to July 14 at 2pm."
	vetMovedOn = "The vet appointment has moved again, to July 21 at 11am."
)

// current returns the texts that nothing supersedes, sorted.
func current(t *testing.T, e *Engine) (texts []string) {
	t.Helper()
	page, err := e.List(t.Context(), Filter{}, "", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range page.Memories {
		if m.SupersededBy == 0 {
			texts = append(texts, m.Text)
		}
	}
	slices.Sort(texts)
	return texts
}

func wantCurrent(t *testing.T, e *Engine, want ...string) {
	t.Helper()
	if got := current(t, e); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("current: %q\nwant: %q", got, want)
	}
}

func TestACorrectionWins(t *testing.T) {
	e := open(t, Options{})
	remember(t, e, Note{Text: allergy, Time: daysAgo(3)})
	booked := remember(t, e, Note{Text: vetBooked, Time: daysAgo(2)})
	moved := remember(t, e, Note{Text: vetMoved, Time: daysAgo(1)})
	if !slices.Equal(moved.Supersedes, []int64{booked.ID}) {
		t.Fatalf("the correction supersedes %v, want only %d", moved.Supersedes, booked.ID)
	}
	wantCurrent(t, e, allergy, vetMoved)
	wantFirst(t, e, Query{Text: "when is the vet appointment?", Top: 1}, "July 14")
	wantFirst(t, e, Query{Text: "Okafor", Top: 1}, "July 14")
	if hits := ask(t, e, Query{Text: "who is the vet?"}); len(hits) < 2 || hits[1].Text != vetBooked || hits[1].SupersededBy != moved.ID {
		t.Errorf("who is the vet? gave %+v, want Dr. Okafor, marked, beneath the correction", hits)
	}
	if h := wantFirst(t, e, Query{Text: "when is the vet appointment?", AsOf: daysAgo(2)}, "July 12"); h.SupersededBy != 0 {
		t.Errorf("as of before the correction, the booking is superseded by %d", h.SupersededBy)
	}

	if err := e.Unlink(t.Context(), Filter{}, booked.ID, moved.ID); err != nil {
		t.Fatal(err)
	}
	wantCurrent(t, e, allergy, vetBooked, vetMoved)
}

func TestTheOrderOfLoadingChangesNoCurrentFact(t *testing.T) {
	for _, history := range [][]string{
		{vetBooked, vetMoved, vetMovedOn},
		{"The gate code is 1188.", "The gate code is 5203.", "The gate code is 1188."},
		{"The gate code is 1188.", "The gate code is 1188.", "The gate code is 5203."},
	} {
		for seed := range uint64(8) {
			e, order := open(t, Options{}), rand.New(rand.NewPCG(seed, 0)).Perm(len(history))
			var notes []Note
			for _, i := range order {
				notes = append(notes, Note{Text: history[i], Time: daysAgo(10 - i)})
			}
			// Half the seeds load in one batch, and half one by one.
			for batch := range slices.Chunk(notes, 1+2*int(seed%2)) {
				if _, err := e.RememberAll(t.Context(), batch); err != nil {
					t.Fatal(err)
				}
			}
			if got := current(t, e); !slices.Equal(got, history[2:]) {
				t.Errorf("loaded in the order %v, current is %q, want %q", order, got, history[2])
			}
			wantFirst(t, e, Query{Text: history[0]}, history[2])
		}
	}
}

func TestWhoMayCorrectWhom(t *testing.T) {
	const lives, moved = "I live in Leeds.", "I have moved to Bristol."
	for name, c := range map[string]struct {
		older, newer Note
		want         bool
	}{
		"oneself":                   {Note{Speaker: "Ana", Text: lives}, Note{Speaker: "Ana", Text: moved}, true},
		"another's own statement":   {Note{Speaker: "Ana", Text: lives}, Note{Speaker: "Ben", Text: moved}, false},
		"another, by name":          {Note{Speaker: "Ana", Text: lives}, Note{Speaker: "Ben", Text: "Ana has moved to Bristol."}, true},
		"a fact, by anyone":         {Note{Speaker: "Ana", Text: vetBooked}, Note{Speaker: "Ben", Text: vetMoved}, true},
		"a person, by assistant":    {Note{Text: vetBooked}, Note{Speaker: Assistant, Text: vetMoved}, false},
		"an assistant, by person":   {Note{Speaker: Assistant, Text: vetBooked}, Note{Text: vetMoved}, true},
		"a question":                {Note{Text: vetBooked}, Note{Text: "Was the vet appointment moved to July 14?"}, false},
		"another scope":             {Note{Text: vetBooked}, Note{Scope: ScopeOf("personal/pets"), Text: vetMoved}, false},
		"a language it cannot read": {Note{Text: "La cita es el martes a las 10."}, Note{Text: "La cita es el jueves a las 15."}, false},
		"a script it cannot read":   {Note{Text: "会议在3号房间。"}, Note{Text: "会议改到9号房间。"}, false},
	} {
		e := open(t, Options{})
		remember(t, e, c.older)
		if r := remember(t, e, c.newer); len(r.Supersedes) > 0 != c.want || r.Warning != "" {
			t.Errorf("%s: supersedes %v, warning %q; want an edge: %v", name, r.Supersedes, r.Warning, c.want)
		}
	}
}

func TestACorrectionHitsOnlyWhatItIsAbout(t *testing.T) {
	e := open(t, Options{})
	others := []string{"The electrician comes on Monday at 8.", "Yoga is on Wednesday at 6.", "The tax return is due on 31 January."}
	for _, text := range append(others, "The optician is on Tuesday at 4.") {
		remember(t, e, Note{Text: text})
	}
	const moved = "The optician phoned, it has been moved to Friday at 11."
	remember(t, e, Note{Text: moved})
	wantCurrent(t, e, append(others, moved)...)
}

func TestConsolidateCatchesUpOnAMissingJudge(t *testing.T) {
	cache, offline := t.TempDir(), httptest.NewServer(http.NotFoundHandler())
	defer offline.Close()
	model, err := FetchModel(t.Context(), "text", Options{})
	if err == nil {
		err = os.Symlink(model, filepath.Join(cache, filepath.Base(model)))
	}
	if err != nil {
		t.Fatal(err)
	}
	path := newPath(t)
	t.Run("without the judge", func(t *testing.T) {
		t.Setenv("CORTEXT_MODEL_CACHE_DIR", cache)
		t.Setenv("HF_ENDPOINT", offline.URL)
		e := openAt(t, path, Options{})
		remember(t, e, Note{Text: vetBooked})
		if r := remember(t, e, Note{Text: "Descale the kettle."}); r.Warning != "" {
			t.Errorf("a write that resembles no other needed the judge: %s", r.Warning)
		}
		if r := remember(t, e, Note{Text: vetMoved}); !strings.Contains(r.Warning, "consolidate") || len(r.Supersedes) > 0 {
			t.Errorf("receipt %+v, want it stored with a warning", r)
		}
	})

	e := openAt(t, path, Options{})
	for _, want := range []int{1, 0} { // a second pass finds nothing to do
		c, err := e.Consolidate(t.Context(), Scope{}, time.Time{})
		if err != nil || c.Stages[0].Count != want || len(c.Edges) != want {
			t.Errorf("consolidate: %+v, %v; want %d memories revised and as many edges", c, err, want)
		}
	}
	wantCurrent(t, e, "Descale the kettle.", vetMoved)
}
