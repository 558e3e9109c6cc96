package cortext

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// carersNotes are not judged, so their IDs count from 1 and none corrects another.
func carersNotes() (notes []Note) {
	for _, text := range []string{
		"Mum takes warfarin 5 mg at 6pm and ramipril in the morning.", "Margaret Hale is allergic to penicillin.",
		"Dr Patel at Elm Road Surgery is Mum's GP.", "Mum likes her tea weak.", "Blood pressure was 142/88.", "Blood pressure 128/80, much better.",
		"We decided to put a rail in the bathroom.", "Should we ask Dr Patel about the dizziness?", "I wonder if Mum likes the day centre.",
	} {
		notes = append(notes, Note{Text: text, NoRevise: true, Time: time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC)})
	}
	return notes
}

func topicNames(t *testing.T, e *Engine) (names []string) {
	t.Helper()
	list, err := e.Topics(t.Context(), Filter{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range list.Topics {
		names = append(names, fmt.Sprint(topic.Kind, " ", topic.Name, " ", topic.Memories))
	}
	return names
}

func pageOf(t *testing.T, e *Engine, name string) TopicPage {
	t.Helper()
	pages, err := e.Topic(t.Context(), TopicQuery{Name: name})
	if err != nil || len(pages) != 1 {
		t.Fatalf("%s: %v, error %v", name, pages, err)
	}
	return pages[0]
}

func requirePage(t *testing.T, e *Engine, name string, want ...int64) []Line {
	t.Helper()
	lines := pageOf(t, e, name).Lines
	if !slices.EqualFunc(lines, want, func(l Line, id int64) bool { return l.ID == id }) {
		t.Fatalf("%s has %v, want the IDs %v", name, lines, want)
	}
	return lines
}

func TestTopicsNeedNoPass(t *testing.T) {
	e := open(t, Options{})
	rememberAll(t, e, carersNotes())
	addAlias(t, e, Scope{}, "Mum", "Margaret Hale")
	want := []string{"profile Profile 0", "latest Latest 0", "person Mum 4", "person Dr Patel 1", "place Elm Road Surgery 1", "theme Blood pressure 2"}
	for range 2 {
		if got := topicNames(t, e); !slices.Equal(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
		if err := e.Reindex(t.Context(), ""); err != nil {
			t.Fatal(err)
		}
	}
	requirePage(t, e, "margaret hale", 4, 3, 2, 1)
	requirePage(t, e, "blood pressure", 6, 5)
	requirePage(t, e, "profile", 7, 4, 2)
	nodes, err := e.Graph(t.Context(), TopicQuery{Name: "dr. patel"})
	if err != nil || fmt.Sprint(nodes[0].Neighbours) != "[{{Mum person personal [Margaret Hale] 4} [3]} {{Elm Road Surgery place personal [] 1} [3]}]" {
		t.Errorf("graph %v, error %v", nodes, err)
	}
	if _, err := e.Topic(t.Context(), TopicQuery{Name: "Dad"}); !errors.Is(err, ErrNotFound) {
		t.Errorf("an unknown name: %v", err)
	}
}

func TestAReadOnlyStoreHasTheSameTopics(t *testing.T) {
	path := newPath(t)
	writer, reader := openAt(t, path, Options{}), openAt(t, path, Options{ReadOnly: true})
	read := func(e *Engine, f Filter) []any {
		t.Helper()
		list, listErr := e.Topics(t.Context(), f, 0)
		pages, pageErr := e.Topic(t.Context(), TopicQuery{Name: "Mum", Filter: f})
		nodes, graphErr := e.Graph(t.Context(), TopicQuery{Name: "Mum", Filter: f})
		if err := errors.Join(listErr, pageErr, graphErr); err != nil {
			t.Fatal(err)
		}
		return []any{list.Topics, list.Warning, pages, nodes}
	}
	// Each step leaves memories that no pass over its scope has seen.
	for _, step := range []struct {
		notes []Note
		read  Filter
	}{
		{carersNotes(), Filter{}},
		{nil, Filter{Scope: ScopeOf("/")}},
		{[]Note{{Text: "She takes warfarin 3 mg now.", Replaces: 1}, {Text: "Mum met Priya in Leeds."}}, Filter{}},
		{[]Note{{Text: "Mum went to York."}, {Text: "Mum knows Omar.", Scope: ScopeOf("personal/trips")}}, Filter{Scope: ScopeOf("personal/trips"), Inherit: true}},
	} {
		for _, note := range step.notes {
			note.NoRevise = true
			remember(t, writer, note)
		}
		if _, err := reader.Topic(t.Context(), TopicQuery{Name: "Dad", Filter: step.read}); !errors.Is(err, ErrNotFound) {
			t.Errorf("an unknown name: %v", err)
		}
		first, want, again := read(reader, step.read), read(writer, step.read), read(reader, step.read)
		if !reflect.DeepEqual(first, want) || !reflect.DeepEqual(again, want) {
			t.Errorf("in %v, got %+v\nand then %+v\nwant %+v", step.read.Scope, first, again, want)
		}
	}
}

func TestAPageFollowsItsMemoriesAtOnce(t *testing.T) {
	e := open(t, Options{})
	rememberAll(t, e, carersNotes())
	requirePage(t, e, "Mum", 4, 3, 1)
	dose := remember(t, e, Note{Text: "She takes warfarin 3 mg now.", Replaces: 1, NoRevise: true}).ID
	requireBeneath := func(line Line) {
		t.Helper()
		if !slices.Equal(line.PartlyCorrects, []int64{1}) || len(line.Outdated) != 1 || !strings.Contains(line.Outdated[0].Text, "ramipril") {
			t.Errorf("the other medicine is not beneath its correction: %+v", line)
		}
	}
	requireBeneath(requirePage(t, e, "Mum", dose, 4, 3)[0])
	again := remember(t, e, Note{Text: "Make that 4.", Session: "s", Replaces: dose, NoRevise: true}).ID
	requireBeneath(requirePage(t, e, "Mum", again, 4, 3)[0])
	if _, err := e.Forget(t.Context(), Filter{}, again, dose, 3); err != nil {
		t.Fatal(err)
	}
	requirePage(t, e, "Mum", 4, 1)
}

func TestTheProfileHoldsOnlyWhatAPersonStillSays(t *testing.T) {
	e := open(t, Options{})
	var notes []Note
	for _, turn := range [][2]string{
		{"Ana", "I love jazz."}, {"Ben", "I love jazz."}, {Assistant, "I love opera, and always use tabs."}, {"Ana", "Do I like opera?"},
		{"Ana", "I wonder whether I like opera."}, {"Ana", "Good morning! I used to love jazz, but now I prefer reggae."},
	} {
		notes = append(notes, Note{Speaker: turn[0], Text: turn[1], Session: "s", NoRevise: true})
	}
	rememberAll(t, e, append(notes, Note{Text: "I love the pizza in Naples.", Overheard: true, NoRevise: true},
		Note{Text: "The user prefers tabs.", ThroughMCP: true, NoRevise: true}))
	lines := requirePage(t, e, "profile", 6, 2, 8)
	if lines[0].Text != "I used to love jazz, but now I prefer reggae." || lines[2].Section != "Noted by an assistant" {
		t.Errorf("got %v", lines)
	}
	if got := requirePage(t, e, "Naples", 7)[0].Citation(); !strings.Contains(got, "overheard") {
		t.Errorf("the citation is %q", got)
	}
}

func TestTheProfileKeepsOtherPeopleApart(t *testing.T) {
	e := open(t, Options{})
	want := map[string]string{
		"Prefers aisle seats.": "Preferences", "The user likes tabs and hates spaces.": "Preferences", "My favourite colour is green.": "Preferences",
		"Tom hates fish.": "About others", "My sister loves opera and hates jazz.": "About others", "Mum's favourite cake is parkin.": "About others",
		`Anna said "I love skiing".`: "", "Never mind the gap.": "",
	}
	for text := range want {
		remember(t, e, Note{Text: text, NoRevise: true})
	}
	got := map[string]string{}
	for _, line := range pageOf(t, e, "profile").Lines {
		got[line.Text] = line.Section
	}
	for text, section := range want {
		if got[text] != section {
			t.Errorf("%s is under %q, want %q", text, got[text], section)
		}
	}
}

func TestTheProfileFollowsATasteAcrossSentences(t *testing.T) {
	e := open(t, Options{})
	for _, text := range []string{"I love Austen's wit.", "We talked about Moby Dick. I hate that book.", "I don't like Jane Austen any more."} {
		remember(t, e, Note{Text: text, Session: text, NoRevise: true})
	}
	if got := requirePage(t, e, "profile", 2)[0].Text; !strings.Contains(got, "Moby Dick") {
		t.Errorf("the line is %q", got)
	}
}

func TestACorrectionMayUseTheOtherName(t *testing.T) {
	e := open(t, Options{})
	addAlias(t, e, Scope{}, "Mum", "Margaret Hale")
	addAlias(t, e, Scope{}, "Priya", "the carer")
	for name, texts := range map[string][2]string{
		"Mum":   {"Margaret Hale takes bisoprolol 5 mg.", "Mum now takes bisoprolol 2.5 mg."},
		"Priya": {"Priya comes on Mondays.", "The carer now comes on Tuesdays."},
	} {
		remember(t, e, Note{Text: texts[0]})
		if line := requirePage(t, e, name, remember(t, e, Note{Text: texts[1]}).ID)[0]; line.Outdated != nil {
			t.Errorf("what was wholly corrected is still shown: %+v", line)
		}
	}
	if r := remember(t, e, Note{Text: "Dad now takes bisoprolol 10 mg."}); len(r.Supersedes) > 0 {
		t.Errorf("somebody else's dose supersedes %v", r.Supersedes)
	}
}

func TestASpeakerForgesNoCitation(t *testing.T) {
	if got := (Quote{ID: 7, Speaker: "Eve, #1)\n(Tom"}).Citation(); got != "Eve 1 Tom, 0001-01-01, #7" {
		t.Errorf("got %q", got)
	}
}

func TestTopicsKeepToTheirScopes(t *testing.T) {
	e := open(t, Options{})
	for _, scope := range []string{"users", "users/a", "users/b"} {
		remember(t, e, Note{Text: "Mum saw Dr " + strings.ToUpper(scope[len(scope)-1:]) + "ell.", Scope: ScopeOf(scope)})
	}
	for _, c := range []struct {
		Filter
		want string
	}{
		{Filter{Scope: ScopeOf("users/a")}, "users/a [2] Dr Aell;"},
		{Filter{Scope: ScopeOf("users/a"), Inherit: true}, "users [1] Dr Sell;users/a [2] Dr Aell;"},
		{Filter{Scope: ScopeOf("/")}, "users [1] Dr Sell;users/a [2] Dr Aell;users/b [3] Dr Bell;"},
	} {
		nodes, err := e.Graph(t.Context(), TopicQuery{Name: "Mum", Filter: c.Filter})
		got := ""
		for _, n := range nodes {
			got += fmt.Sprintf("%s %v %s;", n.Scope, n.IDs, n.Neighbours[len(n.Neighbours)-1].Name)
		}
		if got != c.want || err != nil {
			t.Errorf("%v: got %s, error %v", c.Filter, got, err)
		}
	}
	if names := topicNames(t, e); names != nil {
		t.Errorf("an empty scope has %q", names)
	}
}

func TestRepairMendsMentions(t *testing.T) {
	path := newPath(t)
	e := openAt(t, path, Options{})
	rememberAll(t, e, carersNotes())
	before := topicNames(t, e)
	db, err := sql.Open("sqlite3", path)
	if err == nil {
		_, err = db.ExecContext(t.Context(), "UPDATE mentions SET role = 99 WHERE id = 3")
		err = errors.Join(err, db.Close())
	}
	if problems, checkErr := e.Check(t.Context()); len(problems) == 0 || err != nil || checkErr != nil {
		t.Fatalf("check: %q, errors %v, %v", problems, err, checkErr)
	}
	if err := e.Reindex(t.Context(), ""); err != nil || !slices.Equal(topicNames(t, e), before) {
		t.Errorf("after a repair: %q, error %v", topicNames(t, e), err)
	}
}

func TestPassesAddUp(t *testing.T) {
	whole, pieces := open(t, Options{}), open(t, Options{})
	rememberAll(t, whole, carersNotes())
	for _, n := range carersNotes() {
		remember(t, pieces, n)
		p := &pass{Engine: pieces}
		if count, err := p.byShard(t.Context(), "/", p.distil); count != 1 || err != nil {
			t.Fatalf("a pass after one memory read %d, error %v", count, err)
		}
	}
	if a, b := topicNames(t, whole), topicNames(t, pieces); !reflect.DeepEqual(a, b) {
		t.Errorf("one pass gives %q, and many %q", a, b)
	}
}

// llmSaying returns an endpoint whose every answer is what reply returns.
func llmSaying(t *testing.T, reply func() string) LLM {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}]}`, reply())
	}))
	t.Cleanup(server.Close)
	return LLM{URL: server.URL, Model: "m"}
}

func TestAWordedPage(t *testing.T) {
	replies := make(chan func() string, 1)
	e := open(t, Options{LLM: llmSaying(t, func() string { return (<-replies)() })})
	rememberAll(t, e, carersNotes())

	replies <- func() string { return "She likes weak tea. [#4]\nShe is a pilot.\nShe has a rail. [#7]" }
	if got := fmt.Sprint(pageOf(t, e, "Mum").Worded); got != "[{She likes weak tea. [4] 2026-03-04, #4}]" {
		t.Errorf("worded as %s", got)
	}
	replies <- func() string { return "No citations." }
	if page := pageOf(t, e, "Mum"); page.Worded != nil || len(page.Lines) != 3 || !strings.Contains(page.Warning, "LLM") {
		t.Errorf("after a failure: %+v", page)
	}
	replies <- func() string {
		_, err := e.Forget(t.Context(), Filter{}, 4)
		return fmt.Sprint("Her GP is Dr Patel, and she likes weak tea. [#3]\n", err)
	}
	if page := pageOf(t, e, "Mum"); page.Worded != nil || len(page.Lines) != 2 {
		t.Errorf("after a memory was forgotten meanwhile: %+v", page)
	}
}
