package cortext

import (
	"bytes"
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"
)

// script is a stream with something of everything.
func script() (signals []Signal) {
	for i, text := range slices.Concat(topics[0], []string{"um", "Where is the stopcock?", "yes", vetBooked, "She moved it to Friday."}, topics[1]) {
		signals = append(signals, Signal{Note: Note{Text: text, Source: []string{"hall", "hall", "phone"}[i%3]}})
	}
	return signals
}

// steady returns a packet without what differs from run to run.
func steady(p Packet) Packet {
	p.EncodeMS, p.ProcessMS, p.HydrateMS, p.TotalMS = 0, 0, 0, 0
	for i := range p.Retrieved {
		p.Retrieved[i].UID = ""
	}
	for i := range p.Working {
		p.Working[i].UID = ""
	}
	return p
}

func TestTheSameStreamGivesTheSamePackets(t *testing.T) {
	for name, meddle := range map[string]func(*room){
		"undisturbed": func(*room) {},
		"reopened":    (*room).reopen,
		"beside ephemeral signals": func(r *room) {
			defer func(now time.Time) { r.now = now }(r.now)
			r.wait(48 * time.Hour)
			r.with(Ephemeral, "Where is the stopcock?")
		},
		"beside other scopes": func(r *room) {
			defer func(now time.Time) { r.now = now }(r.now)
			if err := r.Reset(r.t.Context(), ScopeOf("personal/below")); err != nil {
				r.t.Fatal(err)
			}
			r.send(Signal{Note: Note{Text: "ok", Scope: ScopeOf("personal/below"), Source: "hall"}, Retention: Boundary})
		},
	} {
		plain, meddled := newRoom(t, Options{}), newRoom(t, Options{})
		plain.know("The stopcock is behind the washing machine.")
		meddled.know("The stopcock is behind the washing machine.")
		for _, s := range script() {
			meddle(meddled)
			if want, got := steady(plain.send(s)), steady(meddled.send(s)); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s, at %q:\n got %+v\nwant %+v", name, s.Text, got, want)
			}
		}
	}
}

func TestEphemeralWritesNothing(t *testing.T) {
	r := newRoom(t, Options{})
	r.with(Durable, allergy)
	stamps := func() (all []any) {
		for _, suffix := range []string{"", "-wal"} {
			info, err := os.Stat(r.path + suffix)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, info.Size(), info.ModTime().UnixNano())
		}
		return all
	}
	r.reopen() // so that the indexer is at rest
	before := stamps()
	p := r.with(Ephemeral, "What is Bailey allergic to?")
	if raised(p) != allergy || p.Stored != nil || p.Boundary != "explicit_turn" || len(p.Working) != 1 {
		t.Errorf("packet %+v, want the allergy raised, a boundary, and nothing stored", p)
	}
	if !slices.Equal(before, stamps()) {
		t.Error("the file changed")
	}
}

func TestRetentions(t *testing.T) {
	r := newRoom(t, Options{})
	first, second, third := r.hear(topics[0][0]), r.hear(topics[0][1]), r.with(Durable, "ok")
	if first.Boundary != "" || second.Boundary != "" || third.Boundary != "explicit_turn" || third.Stored == nil {
		t.Errorf("boundaries %q, %q, %q, and a durable filler stored as %+v", first.Boundary, second.Boundary, third.Boundary, third.Stored)
	}
	if first.Unit == 0 || second.Unit != first.Unit || third.Unit != first.Unit {
		t.Errorf("units %d, %d, %d, want one", first.Unit, second.Unit, third.Unit)
	}
	if slices.Contains(textsOf(second.Retrieved), topics[0][1]) || !slices.Contains(textsOf(second.Retrieved), topics[0][0]) {
		t.Errorf("a signal retrieved %q, want the one before it and not itself", textsOf(second.Retrieved))
	}
	links, err := r.Links(t.Context(), Filter{}, second.Stored.ID)
	if want := []Link{{From: 1, To: 2, Kind: "sequence"}, {From: 2, To: 3, Kind: "sequence"}}; err != nil || !slices.Equal(links, want) {
		t.Errorf("links %v, %v; want %v", links, err, want)
	}

	fourth, filler, fifth := r.hear(topics[0][2]), r.with(Boundary, "ok"), r.hear(topics[0][3])
	if fourth.Unit == first.Unit || filler.Dropped != "filler" || filler.Boundary != "explicit_turn" || fifth.Unit == fourth.Unit {
		t.Errorf("units %d, %d, %d around %+v", first.Unit, fourth.Unit, fifth.Unit, filler)
	}
	r.reopen()
	wantFirst(t, r.Engine, Query{Text: "what needs watering?"}, "tomatoes")
	if all := everything(t, r.Engine); len(all) != 5 || !all[0].Natural || all[2].Natural {
		t.Errorf("stored %+v", all)
	}
}

func TestUnitsClose(t *testing.T) {
	r := newRoom(t, Options{Knobs: &Knobs{Sensitivity: 0.8, Stability: 0.5}}) // for units about as long as the topics
	var units []int64
	for i, text := range slices.Concat(topics...) {
		p := r.hear(text)
		if units = append(units, p.Unit); (p.Boundary == "drift") != (i > 0 && i%len(topics[0]) == 0) || (p.Boundary != "") != (p.BoundaryScore > 0.5) {
			t.Errorf("%q: boundary %q, score %.2f", text, p.Boundary, p.BoundaryScore)
		}
	}
	if units = slices.Compact(units); len(units) != len(topics) {
		t.Errorf("%d units for %d topics", len(units), len(topics))
	}

	last := units[len(units)-1]
	for range 20 { // silence must not hide the pause
		r.hear("")
	}
	if p := r.hear("The choir meets in the church hall."); p.Boundary != "pause" || p.Unit == last {
		t.Errorf("after 20 cadences: boundary %q, unit %d after %d", p.Boundary, p.Unit, last)
	}
	for name, end := range map[string]func() error{
		"Flush": func() error { return r.Flush(t.Context(), Scope{}) },
		"Reset": func() error { return r.Reset(t.Context(), Scope{}) },
	} {
		before := r.hear("The choir has a new piano. " + name)
		err := end()
		if after := r.hear("The choir likes the piano. " + name); err != nil || after.Unit <= before.Unit || (len(after.Working) == 1) != (name == "Reset") {
			t.Errorf("%s: %v, unit %d after %d, working memory %q", name, err, after.Unit, before.Unit, workingTexts(after))
		}
	}
}

func TestNoUnitMixesSources(t *testing.T) {
	r, sources := newRoom(t, Options{}), map[int64]string{}
	for _, s := range script() {
		if p := r.send(s); p.Unit != 0 {
			if other, ok := sources[p.Unit]; ok && other != s.Source {
				t.Errorf("unit %d has signals from %s and %s", p.Unit, other, s.Source)
			}
			sources[p.Unit] = s.Source
		}
	}
	if len(sources) < 2 {
		t.Errorf("units: %v", sources)
	}
}

func TestTheWriteGate(t *testing.T) {
	type turn struct{ speaker, text, dropped string }
	for name, turns := range map[string][]turn{
		"filler":  {{"", "um", "filler"}, {"", "Okay then, thanks!", "filler"}, {"", "mm hmm", "filler"}, {"", "No.", ""}, {"", "Ok, 40 mg.", ""}},
		"silence": {{"", "", "silence"}, {"", " ... ", "silence"}, {"", "[BLANK_AUDIO]", "silence"}},
		"answers": {
			{"Ana", "Have you taken your tablets?", ""}, {"Mum", "Um", "filler"}, {"Mum", "Yes.", ""}, {"Dad", "Yes.", ""},
			{"Mum", "Yes.", "filler"}, {"Ana", "Ok", "filler"}, {"Ana", "Have you had lunch?", ""}, {"Mum", "Yes.", ""},
		},
		"late answers": {
			{"Ana", "Is the oven off?", ""}, {"Ana", "I mean the big one.", ""}, {"Mum", "Yes.", ""}, {"Mum", "Yeah", "filler"},
			{"Ana", "Did you lock up?", ""}, {"Mum", "Let me think.", ""}, {"Mum", "Ok", "filler"}, {"Mum", "Yes.", ""},
			{"Ana", "Did you eat?", ""}, {"Mum", "Yes.", ""}, {"Mum", "No.", ""}, {"Mum", "Yes.", ""},
			{"Ana", "What did you eat?", ""}, {"Mum", "Soup.", ""}, {"Mum", "Yeah", "filler"},
		},
		"nameless answers": {{"", "Is the door locked?", ""}, {"", "yep", ""}, {"", "ok", "filler"}},
		"repetition": {
			{"Mum", "I took my tablets.", ""}, {"Mum", "I took my tablets!", "repetition"}, {"Dad", "I took my tablets.", ""},
			{"Dad", "The post has come.", ""}, {"Dad", "Took my tablets", "repetition"},
		},
		"a question again": {{"Mum", "Is Ana coming?", ""}, {"Mum", "Is Ana coming?", "repetition"}, {"Dad", "Yes", ""}},
		"back again":       {{"", "Turn left.", ""}, {"", "Turn right.", ""}, {"", "Turn left.", ""}},
		"near, not same":   {{"", "Give her 5 ml.", ""}, {"", "Give her 5 mg.", ""}, {"", "Do not give her 5 mg.", ""}},
	} {
		r := newRoom(t, Options{})
		for i, turn := range turns {
			if p := r.from(turn.speaker, turn.text); p.Dropped != turn.dropped || (p.Stored == nil) == (turn.dropped == "") {
				t.Errorf("%s, turn %d, %q: dropped as %q, want %q; stored %+v", name, i, turn.text, p.Dropped, turn.dropped, p.Stored)
			}
		}
	}

	r := newRoom(t, Options{})
	r.pace = 24 * time.Hour
	for day := range 4 {
		if p := r.hear("Took my tablets."); p.Stored == nil {
			t.Errorf("day %d: dropped as %s", day, p.Dropped)
		}
	}
	r.pace = time.Second
	r.send(Signal{Note: Note{Source: "speaker", Speaker: Assistant, Text: "Shall I ring Ana?"}})
	if p := r.send(Signal{Note: Note{Source: "microphone", Text: "Yes"}}); p.Stored == nil || p.Anchor == 0 {
		t.Errorf("an answer by another source: %+v", p)
	}
	if p := r.hear("<private>PIN 1234</private>"); p.Stored == nil || !p.Stored.Private || p.Stored.ID != 0 {
		t.Errorf("a private signal: %+v", p)
	}
}

func TestWorkingMemory(t *testing.T) {
	r, texts := newRoom(t, Options{}), slices.Concat(topics...)[:30]
	var p Packet
	for _, text := range texts {
		p = r.with(Durable, text)
	}
	if got := workingTexts(p); !slices.Equal(got, texts[9:]) {
		t.Errorf("working memory is %q, want the last 21", got)
	}
	if _, err := r.Forget(t.Context(), Filter{}, p.Stored.ID); err != nil {
		t.Fatal(err)
	}
	if got := workingTexts(r.hear("ok")); !slices.Equal(got, texts[9:29]) {
		t.Errorf("after forgetting the last, it is %q", got)
	}
	if p := r.send(Signal{Note: Note{Text: "ok", Scope: ScopeOf("personal/below")}}); len(p.Working) > 0 {
		t.Errorf("another scope has %q", workingTexts(p))
	}
	r.wait(48 * time.Hour)
	if got := workingTexts(r.hear(allergy)); !slices.Equal(got, []string{allergy}) {
		t.Errorf("after two quiet days, it is %q", got)
	}
}

func TestAFollowUpIsFoundByItsSubject(t *testing.T) {
	r := newRoom(t, Options{})
	r.know(slices.Concat(topics...)...)
	subject := r.hear("Dad's appointment with Dr Patel is on Tuesday.")
	const moved, detail = "She moved it to Friday.", "It costs forty pounds."
	for _, text := range []string{moved, detail} {
		if p := r.hear(text); p.Anchor != subject.Stored.ID {
			t.Errorf("%q is anchored to %d, want %d", text, p.Anchor, subject.Stored.ID)
		}
	}
	r.wait(24 * time.Hour)
	got := textsOf(ask(t, r.Engine, Query{Text: "Dr Patel"}))
	if len(got) < 3 || got[0] != moved || !slices.Contains(got, detail) {
		t.Errorf("hits %q, want the change first and the detail too", got)
	}
	if got := raised(r.hear("When does Dad see Dr Patel?")); got != moved {
		t.Errorf("raised %q", got)
	}

	// The judge reads a change beside its subject, and not beside what it sounds like.
	r.know("Actually the film starts at 5.")
	dentist := r.hear("The dentist is on Tuesday at 3.")
	if p := r.hear("Actually it's at 4."); !slices.Equal(p.Stored.Supersedes, []int64{dentist.Stored.ID}) {
		t.Errorf("it supersedes %v, want only %d", p.Stored.Supersedes, dentist.Stored.ID)
	}

	r.from("Ana", "Did the plumber fix the leak?")
	r.from("Ben", "Yes")
	if got := textsOf(ask(t, r.Engine, Query{Text: "plumber"})); !slices.Contains(got, "Yes") {
		t.Errorf("hits %q, want the answer with its question", got)
	}
}

func TestAClockThatStepsBackHarmsNothing(t *testing.T) {
	r := newRoom(t, Options{})
	r.hear(vetBooked)
	r.wait(-3 * time.Hour)
	if p := r.hear(vetMoved); p.Stored == nil || len(p.Stored.Supersedes) != 1 || p.Working[0].SupersededBy != p.Stored.ID {
		t.Errorf("the correction gave %+v", p)
	}
	r.wait(-50 * 365 * 24 * time.Hour)
	for _, text := range topics[0] {
		if p := r.hear(text); p.Stored == nil || math.IsNaN(p.BoundaryScore) || p.Effective != DefaultKnobs() {
			t.Errorf("%q gave %+v", text, p)
		}
	}
	if got := raised(r.hear("When is the vet appointment?")); got != vetMoved {
		t.Errorf("raised %q", got)
	}
}

func TestProcessRefuses(t *testing.T) {
	for _, k := range []Knobs{{Focus: -0.1}, {Sensitivity: 1.1}, {Stability: math.NaN()}, {Focus: math.Inf(1)}} {
		if _, err := Open(t.Context(), newPath(t), Options{Knobs: &k}); !errors.Is(err, ErrInvalid) {
			t.Errorf("knobs %+v: %v", k, err)
		}
	}
	r := newRoom(t, Options{})
	before := steady(r.hear(allergy))
	for _, s := range []Signal{
		{Note: Note{Text: "a"}, Retention: "forever"},
		{Retention: Durable},
		{Note: Note{Key: "k"}},
		{Note: Note{Text: "\xff"}},
		{Note: Note{Scope: ScopeOf("/")}},
		{Note: Note{Text: "a", Replaces: 99}},
	} {
		if _, err := r.Process(t.Context(), s); !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrNotFound) {
			t.Errorf("signal %+v: %v", s, err)
		}
	}
	if after := steady(r.with(Ephemeral, "")); !reflect.DeepEqual(after.Working, before.Working) {
		t.Errorf("working memory became %q", workingTexts(after))
	}
}

func TestAStreamRoundTrips(t *testing.T) {
	r := newRoom(t, Options{})
	for _, s := range script() {
		s.Source = ""
		r.send(s)
	}
	if err := r.Feedback(t.Context(), Filter{}, Useful, 1, 5); err != nil {
		t.Fatal(err)
	}
	export, restored := exportOf(t, r.Engine), open(t, r.options)
	for _, part := range []string{`"unit"`, `"natural"`, `"use"`, `"anchor"`, `"reinforcement"`} {
		if !bytes.Contains(export, []byte(part)) {
			t.Errorf("the export has no %s", part)
		}
	}
	if _, err := restored.Import(t.Context(), bytes.NewReader(export), nil); err != nil || !bytes.Equal(exportOf(t, restored), export) {
		t.Errorf("import: %v\n%s\nwant\n%s", err, exportOf(t, restored), export)
	}
}
