package operations

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestStatements(t *testing.T) {
	for sentence, want := range map[string]string{
		"The vet is on Monday.":                                     "The vet is on Monday.",
		"My son, who is five, likes trains.":                        "My son, who is five, likes trains.",
		"Is the vet on Monday?":                                     "",
		"is the vet on Monday":                                      "",
		"The vet is on Monday?":                                     "",
		"The vet is on Monday, right?":                              "",
		"Is it true that the vet moved to Monday?":                  "",
		"If the vet moved to Monday, could we still go?":            "",
		"Should I go on Monday, or wait until Friday?":              "",
		"I wonder if the vet moved to Monday.":                      "",
		"Can you move the vet to Monday.":                           "",
		"I fly on Monday, what should I pack?":                      "I fly on Monday",
		"I fly on Monday - can you help me pack":                    "I fly on Monday",
		"What should I pack, now that I fly on Monday?":             "I fly on Monday",
		"I fly on Monday, what should I pack, given that it rains?": "I fly on Monday, that it rains",
		"What do I pack for my flight, which is now on Friday?":     "my flight, which is now on Friday",
		"I dread the flight, which is on Friday, what do I do?":     "I dread the flight, which is on Friday",
		"I can do Monday or Friday, which suits you?":               "",
		"How do I stick to my $40 food budget?":                     "my $40 food budget",
		"How do I meet the new deadline of May 3?":                  "the new deadline of May 3",
		"What if I miss the new deadline of May 3?":                 "",
		"Is my score of 72 right?":                                  "",
		"How do I raise my budget to $40?":                          "",
		"How do I move my appointment to May 3?":                    "",
		"Does that mean that the vet moved to Monday?":              "",
		"Can you help me pack, I fly on Monday, not Friday?":        "I fly on Monday, not Friday",
	} {
		if got := strings.Join(statements(sentence), "|"); got != want {
			t.Errorf("%q states %q, want %q", sentence, got, want)
		}
	}
}

func TestComparisons(t *testing.T) {
	const (
		vet     = "The vet appointment is on July 12."
		moved   = "The vet appointment was moved to July 14."
		weather = "What a week! It rained for days. The roof held up. "
	)
	for _, c := range []struct {
		name, older, newer string
		want               [][2]string
	}{
		{"notes are judged whole", vet, "Bad news. They can't see us then.", [][2]string{{vet, "Bad news. They can't see us then."}}},
		{"the same text", vet, vet, nil},
		{"the same words", vet, "the vet  appointment is on july 12", nil},
		{"a repeated sentence", weather + moved, "Hi! Guess what. " + moved, nil},
		{"a newer question", vet, "Was the vet appointment moved to July 14?", nil},
		{"an older question", "Is the vet appointment on July 12?", moved, nil},
		{"greetings", "Thanks, Sam!", "Hey Sam, bye!", nil},
		{"sentences among others", weather + vet, "Hi! I baked bread. " + moved, [][2]string{{vet, moved}}},
		{"a change of something else", weather + vet, "Hi! Guess what. I changed jobs.", nil},
		{"one topic and no change", weather + "I walk the dog daily.", "Hi! Guess what. The dog loves snow and sticks.", nil},
		{
			"a silent change of a figure", weather + "Rent on the flat is $900.", "Hi! Guess what. We pay $950 rent for the flat.",
			[][2]string{{"Rent on the flat is $900.", "We pay $950 rent for the flat."}},
		},
		{
			"a sentence that refers back", "Kim is my dentist.", weather + "I met Kim. She has moved abroad.",
			[][2]string{{"Kim is my dentist.", "I met Kim. She has moved abroad."}},
		},
		{"formulas", weather + `The winning odds are \(1/6\).`, weather + `The winning odds are now \(1/5\).`, nil},
		{"a document, and a change of no figure", strings.Repeat(weather, 6) + "The vet is Kim.", "The vet has changed to Lee.", nil},
		{"a document, and a change of a figure", strings.Repeat(weather, 6) + vet, moved, [][2]string{{vet, moved}}},
		{"code", "Try this:\n```\nserver port = 80\n```", "Or this:\n```\nserver port = 81\n```", nil},
	} {
		if got := Comparisons(c.older, c.newer, 0.6); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	for _, cosine := range []float32{MinResemblance - 0.01, float32(math.NaN())} {
		if got := Comparisons(vet, moved, cosine); got != nil {
			t.Errorf("at a cosine of %g: got %q, want nothing", cosine, got)
		}
	}
}

// filler returns sentences that share no topic with those of another prefix.
func filler(rng *rand.Rand, prefix string, count int) string {
	var b strings.Builder
	for range count {
		fmt.Fprintf(&b, "The %s%c%c is here. ", prefix, 'a'+rng.IntN(26), 'a'+rng.IntN(26))
	}
	return b.String()
}

func TestComparisonsFindAChangeAnywhere(t *testing.T) {
	const before, after = "The boiler service costs 80 pounds.", "The boiler service increased to 95 pounds."
	for seed := range uint64(50) {
		rng := rand.New(rand.NewPCG(seed, 0))
		older := filler(rng, "zim", rng.IntN(60)) + before + " " + filler(rng, "zim", rng.IntN(60))
		newer := filler(rng, "quo", rng.IntN(60)) + after + " " + filler(rng, "quo", 3+rng.IntN(60))
		if got := Comparisons(older, newer, 0.5); !slices.Equal(got, [][2]string{{before, after}}) {
			t.Errorf("seed %d: got %q", seed, got)
		}
	}
}

// checkComparisons tests what holds for any two texts.
func checkComparisons(t *testing.T, older, newer string) {
	t.Helper()
	pairs := Comparisons(older, newer, 1)
	if len(pairs) > maxComparisons {
		t.Fatalf("got %d pairs, want at most %d", len(pairs), maxComparisons)
	}
	for _, pair := range pairs {
		for i, text := range []string{older, newer} {
			if s := pair[i]; s == "" || len(s) > statementBytes+noteSentences || utf8.ValidString(text) && !utf8.ValidString(s) {
				t.Fatalf("bad statement %q", s)
			}
		}
		if pair[0] == pair[1] {
			t.Fatalf("%q is compared with itself", pair[0])
		}
	}
}

// A quadratic step would make this run for hours.
func TestComparisonsOfHugeTexts(t *testing.T) {
	for _, unit := range []string{"The rent rose to 9. ", "é", "rent, ", "why rent? "} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		checkComparisons(t, text, strings.ReplaceAll(text, "9", "8")+" now")
	}
}

func FuzzComparisons(f *testing.F) {
	f.Add("I fly on Monday, what should I pack?", "Now that I fly on Friday — can you help?")
	f.Add(strings.Repeat("日本 ", 90)+"```", "İ wonder, \xff since 日本 moved")
	f.Fuzz(checkComparisons)
}

func BenchmarkComparisons(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	for _, sentences := range []int{4, 200, 200_000} {
		older, newer := filler(rng, "zim", sentences), filler(rng, "zim", sentences)
		b.Run(fmt.Sprint(sentences), func(b *testing.B) {
			b.SetBytes(int64(len(older) + len(newer)))
			for b.Loop() {
				Comparisons(older, newer, 1)
			}
		})
	}
}
