package cortext

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestAQuestionIsAnsweredHoweverOftenItIsAsked(t *testing.T) {
	for _, pace := range []time.Duration{5 * time.Second, time.Hour} {
		r := newRoom(t, Options{Knobs: &Knobs{Focus: 1, Sensitivity: 0, Stability: 1}})
		r.pace = pace
		r.know(slices.Concat(topics[0], topics[1], []string{allergy, vetBooked})...)
		r.with(Durable, vetMoved)
		for i := range 20 {
			question := []string{
				"When is the vet appointment?",
				"when's the vet appointment",
				fmt.Sprintf("Oh dear, I have been up %d times in the night and it is so cold. When is Bailey's vet appointment?", i),
				"I can't remember when the vet appointment is.",
			}[i%4]
			if got := raised(r.from("Mum", question)); got != vetMoved {
				t.Errorf("every %v, asked %d times, %q raised %q", pace, i, question, got)
			}
		}
		wantFirst(t, r.Engine, Query{Text: "When is the vet appointment?"}, vetMoved)
	}
}

func TestAQuestionThatNothingAnswersRaisesNothing(t *testing.T) {
	r := newRoom(t, Options{})
	if p := r.hear("When is the dentist?"); p.ShouldInterrupt || len(p.Retrieved) > 0 {
		t.Errorf("an empty store gave %+v", p)
	}
	r.know(allergy, vetBooked, "It is what it is.", "The stopcock is behind the washing machine.")
	for _, question := range []string{"When is the dentist?", "When is the dentist?", "What is it?", "How are you?", "Where are my glasses?"} {
		if got := raised(r.hear(question)); got != "" {
			t.Errorf("%q raised %q", question, got)
		}
	}
}

func TestTheTalkAfterAQuestionDoesNotHideItsAnswer(t *testing.T) {
	const glasses = "Your glasses are in the top kitchen drawer."
	r := newRoom(t, Options{})
	r.know(glasses)
	for i, reply := range slices.Concat([]string{"Let me think.", "my glasses where"}, topics[0], topics[3]) {
		question := []string{"Where are my glasses?", "where have my glasses got to", "I can't find my glasses."}[i%3]
		if got := raised(r.from("Mum", question)); got != glasses {
			t.Errorf("asked %d times, %q raised %q", i, question, got)
		}
		r.from("Ana", reply)
	}
}

func TestAChangeToTheAnswerIsRaisedFromThenOn(t *testing.T) {
	const question = "What is the door code?"
	r := newRoom(t, Options{})
	want := "The door code is 4711."
	id := r.know(want)[0]
	for _, c := range []struct {
		reply   string
		changes bool
	}{
		{"They changed the bin day to Monday.", false}, {"It has stopped snowing now.", false},
		{"It has changed to 9000.", true}, {"No sorry, it has changed to 9001.", true}, {"Let me think.", false},
	} {
		if got := raised(r.from("Mum", question)); got != want {
			t.Errorf("before %q: raised %q, want %q", c.reply, got, want)
		}
		if p := r.from("Ana", c.reply); (p.Anchor == id) != c.changes {
			t.Errorf("%q is anchored to %d", c.reply, p.Anchor)
		}
		if c.changes {
			want = c.reply
		}
		r.wait(time.Hour)
	}
}

func TestAFollowUpIsNotRaisedOnceItsSubjectIsReplaced(t *testing.T) {
	r := newRoom(t, Options{})
	r.hear("The yoga class is on Monday.")
	r.hear("They moved it to Tuesday.")
	r.wait(time.Hour)
	r.hear("The yoga class is now on Thursday.")
	for _, question := range []string{"When is the yoga class?", "Have they moved yoga to Tuesday?"} {
		if got := raised(r.hear(question)); got != "The yoga class is now on Thursday." {
			t.Errorf("%q raised %q", question, got)
		}
	}
}

func TestAnAnswerHeardOnceIsRaised(t *testing.T) {
	const question, answer = "What is the wifi password?", "The wifi password is tulip42."
	r := newRoom(t, Options{})
	r.from("Mum", question)
	r.from("Ana", answer)
	r.wait(time.Hour)
	if got := raised(r.from("Mum", question)); got != answer {
		t.Errorf("raised %q", got)
	}
}

func TestNoAnchorLeavesItsScope(t *testing.T) {
	r := newRoom(t, Options{})
	remember(t, r.Engine, Note{Text: vetBooked, Scope: ScopeOf("personal/below")})
	if got := raised(r.hear("When is the vet appointment?")); got != vetBooked {
		t.Fatalf("raised %q", got)
	}
	if p := r.hear("She moved it to Friday."); p.Anchor != 0 || len(p.Stored.Supersedes) > 0 {
		t.Errorf("anchored to %d, superseding %v", p.Anchor, p.Stored.Supersedes)
	}
}

const stung = "Bailey has been stung by a bee."

func TestAMemoryInterruptsUnaskedOnlyIfItIsNews(t *testing.T) {
	r := newRoom(t, Options{})
	r.know(slices.Concat(topics[1], []string{allergy, vetBooked})...)
	for _, c := range []struct{ text, want, why string }{
		{"The weather is turning cold.", "", "nothing bears on it"},
		{stung, allergy, "it bears on it"},
		{"Bailey was stung on the nose by that bee.", "", "it was just raised"},
		{vetMoved, "", "this corrects it"},
		{topics[1][0], "", "it is the same"},
	} {
		if got := raised(r.hear(c.text)); got != c.want {
			t.Errorf("%q raised %q, want %q: %s", c.text, got, c.want, c.why)
		}
	}

	r = newRoom(t, Options{})
	r.with(Durable, allergy)
	if got := raised(r.hear(stung)); got != "" {
		t.Errorf("raised %q from working memory", got)
	}
}

func TestKnobsHaveTheirEffects(t *testing.T) {
	type counts struct{ hits, units, interrupts int }
	run := func(k Knobs) (c counts) {
		r := newRoom(t, Options{Knobs: &k})
		r.pace = 90 * time.Second
		var units []int64
		for _, topic := range topics {
			r.know(topic[:3]...)
		}
		for _, topic := range topics {
			for _, text := range topic[3:] {
				p := r.hear(text)
				c.hits, units = c.hits+len(p.Retrieved), append(units, p.Unit)
				if p.ShouldInterrupt {
					c.interrupts++
				}
			}
		}
		c.units = len(slices.Compact(units))
		return c
	}
	if low, high := run(Knobs{Sensitivity: 0.5}), run(Knobs{Focus: 1, Sensitivity: 0.5}); high.hits >= low.hits {
		t.Errorf("more focus: %+v, from %+v", high, low)
	}
	if low, high := run(Knobs{Stability: 1}), run(Knobs{Sensitivity: 1, Stability: 1}); high.units <= low.units || high.interrupts <= low.interrupts {
		t.Errorf("more sensitivity: %+v, from %+v", high, low)
	}
}

func TestRestraintOutlastsARestart(t *testing.T) {
	r := newRoom(t, Options{})
	r.know(allergy)
	r.hear(stung)
	r.reopen()
	if k := r.hear("ok").Effective; k.Sensitivity >= DefaultKnobs().Sensitivity || k.Focus <= DefaultKnobs().Focus {
		t.Errorf("just after an interrupt: %+v", k)
	}
	r.wait(time.Hour)
	if k := r.hear("ok").Effective; k != DefaultKnobs() {
		t.Errorf("after a quiet hour: %+v", k)
	}
}

func TestAFactIsNotLostForComingWithAQuestion(t *testing.T) {
	vet := [2]string{"When is the vet appointment?", "The vet appointment is on July 14 at 2pm. Can you drive me?"}
	dentist := [2]string{"When is the dentist appointment?", "The dentist appointment is on May 3 at 9, can you remind me?"}
	for _, order := range [][][2]string{{vet, dentist}, {dentist, vet}} {
		r := newRoom(t, Options{})
		r.pace = time.Hour
		r.know("The bins go out on Monday.", "The vet said Bailey is overweight.", "The dentist is on Mill Road.")
		for _, pair := range order {
			question, fact := pair[0], pair[1]
			r.hear(fact)
			if got := raised(r.hear(question)); got != fact {
				t.Errorf("%q raised %q", question, got)
			}
			wantFirst(t, r.Engine, Query{Text: question}, fact)
		}
	}
}
