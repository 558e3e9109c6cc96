package models

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cortext/cortext/models/hub"
)

func realJudge(tb testing.TB, threads int) *Judge {
	tb.Helper()
	j, err := OpenJudge(tb.Context(), must(hub.Default()), threads)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := j.Close(); err != nil {
			tb.Error(err)
		}
	})
	return j
}

// A judgement is an everyday pair, with the probability that tools/judge/reference.py got for it from PyTorch.
type judgement struct {
	Older, Newer string
	Revises      bool
	Probability  float64
}

func judgements() (cases []judgement, pairs [][2]string) {
	if err := json.Unmarshal(must(os.ReadFile("testdata/judge.json")), &cases); err != nil {
		panic(err)
	}
	for _, c := range cases {
		pairs = append(pairs, [2]string{c.Older, c.Newer})
	}
	return cases, pairs
}

func TestJudgeAgreesWithPyTorchAndCommonSense(t *testing.T) {
	const tolerance = 0.35 // in log odds
	logOdds := func(p float64) float64 { return math.Log(p / (1 - p)) }
	j := realJudge(t, 0)
	cases, pairs := judgements()
	eachKernelSet(t, func(t *testing.T) {
		for i, p := range must(j.Revises(t.Context(), pairs)) {
			c := cases[i]
			if !(math.Abs(logOdds(float64(p))-logOdds(c.Probability)) <= tolerance) {
				t.Errorf("%q: probability is %.3f, and %.3f in PyTorch", pairs[i], p, c.Probability)
			}
			if c.Revises && p < 0.9 || !c.Revises && p > 0.5 {
				t.Errorf("%q: probability is %.3f, but revises is %t", pairs[i], p, c.Revises)
			}
		}
	})
}

func TestJudgementDependsOnlyOnThePair(t *testing.T) {
	serial, parallel := realJudge(t, 1), realJudge(t, 0)
	_, pairs := judgements()
	pairs = slices.Insert(pairs, 3, [2]string{"", "unread"})
	var alone []float32
	for _, pair := range pairs {
		alone = append(alone, must(serial.Revises(t.Context(), [][2]string{pair}))...)
	}
	var group sync.WaitGroup
	for _, j := range []*Judge{serial, parallel, parallel} {
		group.Go(func() {
			if got := must(j.Revises(t.Context(), pairs)); !slices.Equal(got, alone) {
				t.Errorf("together %v, alone %v", got, alone)
			}
		})
	}
	group.Wait()
}

func TestJudgeReadsOnlyEnglish(t *testing.T) {
	j := realJudge(t, 0)
	const english = "The appointment is on Monday."
	for text, readable := range map[string]bool{
		"La cita con el veterinario es el 12 de julio.":     false,
		"Ahora vivo en Sevilla.":                            false,
		"Trabajo como enfermera.":                           false,
		"兽医预约改到了7月14日。":                                     false,
		"WiFi密码是 hunter2":                                   false,
		"Der Termin wurde auf Freitag verschoben.":          false,
		"Anna wohnt in Berlin.":                             false,
		"Le rendez-vous est reporté à vendredi.":            false,
		"J'habite à Lyon.":                                  false,
		"Встреча перенесена на пятницу.":                    false,
		"Spotkanie przełożono na piątek.":                   false,
		"":                                                  false,
		"wifi password: xkq7zz":                             true,
		"Metformin 500mg twice daily":                       true,
		"Grandpa takes atorvastatin and lisinopril.":        true,
		"I live in Los Angeles.":                            true,
		"Moved to Las Vegas":                                true,
		"Dinner at La Petite Maison with José":              true,
		"Gita smokes.":                                      true,
		"Use pnpm, not npm.":                                true,
		"Our guide in Kyoto is called 田中 and she is great.": true,
	} {
		for _, p := range must(j.Revises(t.Context(), [][2]string{{text, english}, {english, text}})) {
			if (p > 0) != readable {
				t.Errorf("%q: probability is %g, but readable is %t", text, p, readable)
			}
		}
	}
}

func TestJudgeReadsOnlyTheStartOfHugeStatements(t *testing.T) {
	j, long := realJudge(t, 0), strings.Repeat("The rent is due. ", 1<<18)
	got := must(j.Revises(t.Context(), [][2]string{{long, long}, {long[:1000], long[:1000]}}))
	if got[0] != got[1] || got[0] == 0 {
		t.Errorf("probabilities are %v, want two that are equal and above 0", got)
	}
}

func TestJudgeErrors(t *testing.T) {
	if _, err := OpenJudge(t.Context(), must(hub.Default()), -1); err == nil {
		t.Error("opened with -1 threads")
	}
	j := realJudge(t, 0)
	_, pairs := judgements()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := j.Revises(ctx, pairs); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled, the error is %v", err)
	}
	if err := j.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := j.Revises(t.Context(), pairs); !errors.Is(err, ErrClosed) {
		t.Errorf("when closed, the error is %v", err)
	}
}

func TestJudgeRefusesAnotherModel(t *testing.T) {
	_, encoder := realEncoder(t, hub.Text, 0)
	cache := hub.Cache{Dir: t.TempDir()}
	list := cache.List()
	path := list[slices.IndexFunc(list, func(s hub.Status) bool { return s.Name == hub.Judge })].Path
	if err := os.WriteFile(path, must(os.ReadFile(encoder)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := OpenJudge(t.Context(), cache, 0); err == nil || !strings.Contains(err.Error(), "2 token types") {
		t.Errorf("error is %v, want one about token types", err)
	}
}

func FuzzJudge(f *testing.F) {
	j := realJudge(f, 1)
	f.Add("The vet is on Monday.", "[SEP] \xff é日本 ǅ moved")
	f.Fuzz(func(t *testing.T, older, newer string) {
		if p := must(j.Revises(t.Context(), [][2]string{{older, newer}}))[0]; !(p >= 0 && p <= 1) {
			t.Errorf("probability is %g", p)
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	j := realJudge(b, 1)
	_, pairs := judgements()
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			if err := must(OpenJudge(b.Context(), must(hub.Default()), 1)).Close(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("pair", func(b *testing.B) {
		for b.Loop() {
			must(j.Revises(b.Context(), pairs[:1]))
		}
	})
}
