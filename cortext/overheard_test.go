package cortext

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func passOn(t *testing.T, e *Engine, s Signal) Packet {
	t.Helper()
	p, err := e.Process(t.Context(), s)
	if err != nil {
		t.Fatalf("process %q: %v", s.Text, err)
	}
	return p
}

func overhear(t *testing.T, e *Engine, text string) Packet {
	t.Helper()
	return passOn(t, e, Signal{Note: Note{Text: text, Overheard: true, Source: "microphone"}})
}

func TestCameraDoesNotBuryWhatWasRemembered(t *testing.T) {
	e := openEquipped(t, Options{})
	photo := remember(t, e, Note{Media: swatch(250, 60, 0)})
	note := remember(t, e, Note{Text: "The red pillbox is in the kitchen drawer."})
	for i := range 40 {
		passOn(t, e, Signal{Note: Note{Media: swatch(250, byte(i), 0)}, Unfiltered: true})
	}
	pictures := Filter{Modality: Image}
	for _, c := range []struct {
		query Query
		first []int64
	}{
		{Query{Text: "a photo of something red", Filter: pictures}, []int64{photo.ID}},
		{Query{Text: "photos from today", Filter: pictures}, []int64{photo.ID}},
		{Query{Text: "the red pillbox"}, []int64{photo.ID, note.ID}},
		{Query{Media: swatch(250, 30, 0)}, []int64{photo.ID}},
	} {
		ids, hits := hitsOf(t, e, c.query)
		if len(ids) != defaultTop || !slices.Equal(slices.Sorted(slices.Values(ids[:len(c.first)])), c.first) || !hits[defaultTop-1].Overheard {
			t.Errorf("%q found %v, want %v and then the camera's", c.query.Text, ids, c.first)
		}
	}
}

func TestOverheardFollowUpsHideNoNote(t *testing.T) {
	e := open(t, Options{})
	subject := remember(t, e, Note{Text: "The dentist appointment is on Monday at 10am."})
	second := remember(t, e, Note{Text: "Take the insurance card to the dentist appointment."})
	const question = "When is the dentist appointment?"
	overhear(t, e, question)
	change := passOn(t, e, Signal{Note: Note{Text: "It has moved to Tuesday.", NoRevise: true}, Retention: Durable})
	if change.Anchor != subject.ID {
		t.Fatalf("the change follows up %d", change.Anchor)
	}
	for i := range followUpsRead {
		overhear(t, e, question)
		overhear(t, e, fmt.Sprintf("It has moved to room %d.", i))
	}
	if ids, _ := hitsOf(t, e, Query{Text: "the dentist appointment", Top: 3}); len(ids) < 3 ||
		!slices.Equal(slices.Sorted(slices.Values(ids[:3])), []int64{subject.ID, second.ID, change.Stored.ID}) {
		t.Errorf("found %v, want the three notes first", ids)
	}
	if p := overhear(t, e, question); !p.ShouldInterrupt || p.Retrieved[0].ID != change.Stored.ID {
		t.Errorf("raised %v: %+v, want the change", p.ShouldInterrupt, p.Retrieved[0])
	}
}

func TestOverheardReplyFollowsTheNote(t *testing.T) {
	e := open(t, Options{})
	note := remember(t, e, Note{Text: "Mum takes two of the white tablets each morning."})
	for _, text := range []string{"How many tablets does Mum take?", "I think it was four."} {
		overhear(t, e, text)
	}
	if ids, _ := hitsOf(t, e, Query{Text: "How many tablets does Mum take?"}); ids[0] != note.ID || !slices.Contains(ids, 3) {
		t.Errorf("found %v, want the note and then the reply", ids)
	}
}

func TestOverheardIsNotRaisedAgainstANote(t *testing.T) {
	e := open(t, Options{Knobs: &Knobs{Focus: 0.5, Sensitivity: 1, Stability: 0.5}})
	const fact = "The dentist appointment is on Monday at 10am."
	rememberAll(t, e, []Note{{Text: fact}, {Text: "The dentist appointment is on Friday at 10am.", Overheard: true}})
	if p := passOn(t, e, Signal{Note: Note{Text: fact}, Retention: Ephemeral}); p.ShouldInterrupt || p.Retrieved[0].Overheard {
		t.Errorf("raised %v: %+v", p.ShouldInterrupt, p.Retrieved[0])
	}
}

func TestOverheardEvictsOnlyItsOwnKind(t *testing.T) {
	e := openEquipped(t, Options{Capacity: 4})
	var typed []int64
	say := func(text string) Packet {
		p := passOn(t, e, Signal{Note: Note{Text: text}})
		typed = append(typed, p.Stored.ID)
		return p
	}
	say("Mum is allergic to penicillin.")
	say("The boiler was serviced in March.")
	for i := range 10 {
		passOn(t, e, Signal{Note: Note{Media: swatch(250, byte(i), 0)}, Unfiltered: true})
	}
	say("The bins go out on Sunday.")
	say("Tom has the spare key.")
	if p := overhear(t, e, "Rain is on the way tonight."); !slices.Equal(p.Evicted, []int64{p.Stored.ID}) {
		t.Errorf("with no room left, what was overheard evicted %v", p.Evicted)
	}
	if _, err := e.Get(t.Context(), Filter{}, typed...); err != nil {
		t.Error(err)
	}
	if p := say("The piano tuner is called Ivo."); !slices.Equal(p.Evicted, typed[:1]) {
		t.Errorf("evicted %v, want the oldest", p.Evicted)
	}
}

func TestSupersededPictureIsNotRaised(t *testing.T) {
	e := openEquipped(t, Options{})
	hourAgo := time.Now().Add(-time.Hour)
	remember(t, e, Note{Media: swatch(250, 0, 0), Key: "tablets", Text: "Take two of these", Time: hourAgo})
	look := Signal{Note: Note{Media: swatch(250, 0, 0)}, Retention: Ephemeral}
	if p := passOn(t, e, look); !p.ShouldInterrupt {
		t.Fatalf("the current picture is not raised: %+v", p)
	}
	current := remember(t, e, Note{Key: "tablets", Text: "The red tablets have been stopped."})
	for _, look.Retention = range []Retention{Ephemeral, Natural} {
		if p := passOn(t, e, look); !p.ShouldInterrupt || p.Retrieved[0].ID != current.ID {
			t.Errorf("%s: raised %v: %+v, want the correction", look.Retention, p.ShouldInterrupt, p.Retrieved[0])
		}
	}
}

func TestCameraLeavesAConversationAlone(t *testing.T) {
	e := openEquipped(t, Options{})
	note := remember(t, e, Note{Text: "The dentist appointment is on Monday at 10am."})
	asked := passOn(t, e, Signal{Note: Note{Text: "When is the dentist appointment?"}})
	for i := range 30 {
		passOn(t, e, Signal{Note: Note{Media: swatch(250, byte(i), 0), Source: "camera"}, Unfiltered: true})
	}
	p := passOn(t, e, Signal{Note: Note{Text: "It has moved to Tuesday."}})
	if p.Anchor != note.ID {
		t.Errorf("the change follows up %d, want the note", p.Anchor)
	}
	if len(p.Working) != 3 || p.Working[0].ID != asked.Stored.ID || p.Working[1].ID != p.Stored.ID-1 {
		t.Errorf("working memory holds %d, want the talk and the last picture", len(p.Working))
	}
}

func TestCorrectionFindsItsNoteAmongWhatWasOverheard(t *testing.T) {
	e := open(t, Options{})
	note := remember(t, e, Note{Text: "Mum's dentist appointment is on Monday at 10am."})
	var heard []Note
	for i := range 40 {
		heard = append(heard, Note{Text: fmt.Sprintf("The dentist appointment has moved to Friday at 3:%02dpm.", i+10), Overheard: true, NoRevise: true})
	}
	rememberAll(t, e, heard)
	if r := remember(t, e, Note{Text: "The dentist appointment has moved to Friday at 4pm."}); !slices.Contains(r.Supersedes, note.ID) {
		t.Errorf("it supersedes %v, and not the note", r.Supersedes)
	}
}
