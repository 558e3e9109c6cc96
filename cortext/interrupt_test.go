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
