package cortext

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

// askedAt is a Wednesday afternoon.
var askedAt = time.Date(2026, time.June, 10, 15, 0, 0, 0, time.UTC)

func morningBefore(days int) time.Time { return askedAt.AddDate(0, 0, -days).Add(-6 * time.Hour) }

func answerOf(t *testing.T, e *Engine, q Question) (string, Answer) {
	t.Helper()
	q.Time = askedAt
	a, err := e.Ask(t.Context(), q)
	if err != nil || (a.Text == nil) != (len(a.IDs) == 0) {
		t.Fatalf("ask %q: %+v, error %v", q.Text, a, err)
	}
	if a.Text == nil {
		return "", a
	}
	return *a.Text, a
}

func TestAskWords(t *testing.T) {
	for name, c := range map[string]struct {
		notes          []Note
		question, want string
		ids            []int64
	}{
		"a relative date that has passed": {
			[]Note{{Text: "The dentist is tomorrow at 10.", Speaker: "Sarah", Time: morningBefore(3)}},
			"when is the dentist?", "Sarah said on Sunday 7 June: “The dentist is tomorrow (Monday 8 June) at 10.” That date has passed.", []int64{1},
		},
		"one that is today": {
			[]Note{{Text: "The dentist is tomorrow at 4pm.", Time: morningBefore(1)}},
			"when is the dentist?", "Noted yesterday at 9:00 am: “The dentist is tomorrow (Wednesday 10 June, which is today) at 4pm.”", []int64{1},
		},
		"the asker's own deed": {
			[]Note{{Text: "Took my tablets.", Speaker: "Ann", Time: morningBefore(1)}, {Text: "Took my tablets.", Speaker: "Ann", Time: morningBefore(0)}},
			"have I had my pills?", "You said today at 9:00 am: “Took my tablets.”", []int64{2},
		},
		"yesterday's deed": {[]Note{{Text: "Took my tablets.", Time: morningBefore(1)}}, "have I had my pills?", "", nil},
		"a correction and what it leaves": {
			[]Note{{Text: "The vet is on 15 June with Dr Shah.", Time: morningBefore(5)}, {Text: "The vet moved to 22 June.", Time: morningBefore(2), Replaces: 1}},
			"who is the vet?", "Noted on Monday 8 June: “The vet moved to 22 June.” " +
				"An older note, which is partly out of date: Noted on Friday 5 June: “The vet is on 15 June with Dr Shah.”", []int64{2, 1},
		},
		"a correction in other words": {
			[]Note{{Text: "My manager is Oskar.", Time: morningBefore(5)}, {Text: "After the reorg I answer to Helen.", Time: morningBefore(2), Replaces: 1}},
			"who is my manager?", "Noted on Monday 8 June: “After the reorg I answer to Helen.”", []int64{2},
		},
		"a change that no edge records": {
			[]Note{{Text: "The key is under the mat.", Time: morningBefore(5)}, {Text: "Moved the key to the shed.", Time: morningBefore(2), NoRevise: true}},
			"where is the key?", "Noted on Monday 8 June: “Moved the key to the shed.”", []int64{2},
		},
		"two allergies": {
			[]Note{
				{Text: "Mum is allergic to penicillin.", Time: morningBefore(5)}, {Text: "Mum has a latex allergy.", Time: morningBefore(2)},
				{Text: "Dad is allergic to nuts.", Time: morningBefore(1)},
			},
			"does Mum have any allergies?", "Noted on Monday 8 June: “Mum has a latex allergy.” " +
				"Another note: Noted on Friday 5 June: “Mum is allergic to penicillin.”", []int64{2, 1},
		},
		"medicines, one of them corrected, and a dose that was taken": {
			[]Note{
				{Text: "Mum takes metformin.", Time: morningBefore(9)}, {Text: "Mum takes 3 mg of warfarin.", Time: morningBefore(5)},
				{Text: "Mum takes 5 mg of warfarin.", Time: morningBefore(2), Replaces: 2}, {Text: "Mum took her tablets.", Time: morningBefore(0)},
			},
			"what tablets does Mum take?", "Noted on Monday 8 June: “Mum takes 5 mg of warfarin.” " +
				"Another note: Noted on Monday 1 June: “Mum takes metformin.”", []int64{3, 1},
		},
		"a stored question": {[]Note{{Text: "Is the dentist on Friday?", Time: morningBefore(1)}}, "when is the dentist?", "", nil},
		"wondering":         {[]Note{{Text: "I wonder if the dentist is on Friday.", Time: morningBefore(1)}}, "when is the dentist?", "", nil},
		"a reply": {
			[]Note{{Text: "Where is the ladder?", Speaker: "Ann", Session: "s", Time: morningBefore(0)}, {Text: "In the shed.", Speaker: "Tom", Session: "s", Time: morningBefore(0)}},
			"where's the ladder", "Tom said today at 9:00 am, in reply to “Where is the ladder?”: “In the shed.”", []int64{2},
		},
		"overheard alone": {
			[]Note{{Text: "The ladder is in the shed.", Overheard: true, Time: morningBefore(0)}},
			"where is the ladder?", "Overheard today at 9:00 am, and not confirmed: “The ladder is in the shed.”", []int64{1},
		},
		"overheard after a note": {
			[]Note{{Text: "The ladder is in the loft.", Time: morningBefore(2)}, {Text: "The ladder is now in the shed.", Overheard: true, Time: morningBefore(0)}},
			"where is the ladder?", "Noted on Monday 8 June: “The ladder is in the loft.”", []int64{1},
		},
		"one line of text": {
			[]Note{{Text: "The ladder is\x1b in the shed.\nMind the step.", Speaker: "Tom: “x”", Time: morningBefore(2)}},
			"where is the ladder?", "Tom x said on Monday 8 June: “The ladder is in the shed. Mind the step.”", []int64{1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := open(t, Options{Now: func() time.Time { return askedAt }})
			for _, n := range c.notes {
				remember(t, e, n)
			}
			if got, a := answerOf(t, e, Question{Text: c.question, Asker: "Ann"}); got != c.want || !slices.Equal(a.IDs, c.ids) {
				t.Errorf("got  %q %v\nwant %q %v", got, a.IDs, c.want, c.ids)
			}
		})
	}
}

func TestAskKeepsToItsScopeFilterAndTime(t *testing.T) {
	e := open(t, Options{})
	remember(t, e, Note{Text: "The gate code is 1111.", Key: "gate", Speaker: "Tom", Time: morningBefore(5)})
	remember(t, e, Note{Text: "The gate code is 2222.", Key: "gate", Speaker: "Ann", Time: morningBefore(1)})
	for i, c := range []struct {
		Question
		want []int64
	}{
		{Question{}, []int64{2}},
		{Question{AsOf: morningBefore(3)}, []int64{1}},
		{Question{Filter: Filter{Speaker: "Tom"}}, nil}, // what is superseded never answers alone
		{Question{Filter: Filter{Scope: ScopeOf("work")}}, nil},
	} {
		c.Text = "what is the gate code?"
		if _, a := answerOf(t, e, c.Question); !slices.Equal(a.IDs, c.want) {
			t.Errorf("case %d: got %v, want %v", i, a.IDs, c.want)
		}
	}
	for _, text := range []string{" ", strings.Repeat("why ", maxQuestionBytes)} {
		if _, err := e.Ask(t.Context(), Question{Text: text}); !errors.Is(err, ErrInvalid) {
			t.Errorf("%.20q: error %v", text, err)
		}
	}
}

func TestAskHonoursAliases(t *testing.T) {
	e, q := open(t, Options{}), Question{Text: "what is Mum allergic to?"}
	remember(t, e, Note{Text: "Margaret Hale is allergic to penicillin.", Time: morningBefore(1)})
	if got, _ := answerOf(t, e, q); got != "" {
		t.Errorf("without an alias: %s", got)
	}
	if _, err := e.AddAlias(t.Context(), Scope{}, "Mum", "Margaret Hale"); err != nil {
		t.Fatal(err)
	}
	for _, q := range []Question{q, {Text: "what am I allergic to?", Asker: "Mum"}} {
		if got, _ := answerOf(t, e, q); !strings.Contains(got, "penicillin") {
			t.Errorf("%s: got %q", q.Text, got)
		}
	}
}

func TestAskWithAnLLM(t *testing.T) {
	const own = "Sarah said on Sunday 7 June: “The dentist is on 8 June at 10.” That date has passed."
	for reply, want := range map[string]string{
		"It was on 8 June at 10. [#1]\nBring money.": "It was on 8 June at 10. (Sarah said on Sunday 7 June.) That date has passed.",
		"It was on 9 June. [#1]":                     own,
		"It is tomorrow at 10. [#1]":                 own,
		"It was on Tuesday. [#1]":                    own,
		"It was not on 8 June. [#1]":                 own,
		"It was on 8 June, so take aspirin. [#1]":    own,
		"It was in June. [#2]":                       own,
	} {
		calls := 0
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls++
			fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, reply)
		}))
		e := open(t, Options{LLM: LLM{URL: server.URL, Model: "m"}})
		remember(t, e, Note{Text: "The dentist is on 8 June at 10.", Speaker: "Sarah", Time: morningBefore(3)})
		got, a := answerOf(t, e, Question{Text: "when is the dentist?"})
		if got != want || a.Worded != (want != own) || a.Worded != (a.Warning == "") {
			t.Errorf("%q: got %q, %+v", reply, got, a)
		}
		got, _ = answerOf(t, e, Question{Text: "when is the vet?"})
		if server.Close(); got != "" || calls != 1 {
			t.Errorf("a near miss gave %q, after %d calls in all", got, calls)
		}
	}
}
