package prose

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const sentence = "I finally went to the vet with Bailey yesterday, and she said that he's allergic to bees, so we bought 2 pens."

func TestSentences(t *testing.T) {
	// A bar marks each end of a sentence.
	for _, marked := range []string{
		"Dr. Lee gave 3.5 mg.| It helped!| Did it?",
		"Use fruit, e.g. Apples, etc. and so on.| ok.| see index.go for more",
		"J. K. Rowling visited the U.S. Senate at 5 p.m. Friday.| We chose plan B.| Then we left.",
		"We met at 5 p.m.| Anna was late.",
		"It is No. 5 on Main St.| We said no.| Fine.",
		`"Really?" she asked.| He said "yes."| Well... maybe.`,
		"Shopping:|\n- eggs|\r\n- milk|\n\n1. Mix it.|\n2. Bake for 20.| Serve",
		"A line that a mail program broke only because it had grown so long\ngoes on here.",
		"今天下雨。|「你去吗？」|不去！",
	} {
		var want []string
		for s := range strings.SplitSeq(marked, "|") {
			want = append(want, strings.TrimSpace(s))
		}
		if got := Sentences(strings.ReplaceAll(marked, "|", "")); !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestIsQuestion(t *testing.T) {
	for want, sentences := range map[bool][]string{
		true: {
			"Really?", `"Is it?!" 🙂`, "when is the vet", "ok so what's the plan", "how many cats do I have", "who called",
			"did Anna call", "can you help", "is the shop open", "what time does it start", "¿Dónde está", "你去吗", "行きますか。", "真的？",
		},
		false: {
			"", "?!x", "The vet is on Friday", "When I was young we swam", "What a day", "What is done is done.", "how to cook rice",
			"Will is late", "did the shopping", "do it now", "have a nice day", "see example.com/?q=1",
		},
	} {
		for _, s := range sentences {
			if IsQuestion(s) != want {
				t.Errorf("IsQuestion(%q) = %v", s, !want)
			}
		}
	}
}

// flags returns the names of the true fields of a struct.
func flags(of any) string {
	var names []string
	for field, value := range reflect.ValueOf(of).Fields() {
		if value.Kind() == reflect.Bool && value.Bool() {
			names = append(names, field.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestTraitFlags(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "",
		"It looks like rain.":             "",
		"Do you like jazz?":               "EndsInQuestion",
		"The code is 4821.":               "Number",
		"Standup is at 9am.":              "Number Time",
		"Standup is at 9:30.":             "Number Time",
		"I lived there for three years.":  "Number Time",
		"It took a few weeks.":            "Time",
		"She recently moved.":             "Time Change",
		"I really don’t like olives.":     "Preference",
		"Anna can't stand jazz.":          "Preference",
		"Don't use tabs.":                 "Preference",
		"Always answer in French.":        "Preference",
		"I swim every Monday.":            "Time Preference",
		"From now on, use metric.":        "Preference Change",
		"He no longer works there.":       "Change",
		"Actually, it is the blue house.": "Change",
	} {
		if got := flags(TraitsOf(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTraitShares(t *testing.T) {
	got := TraitsOf("Did you see Anna? Then I met my pal Ben.")
	want := Traits{Questions: 17.0 / 39, FirstPerson: 0.2, SecondPerson: 0.1, Names: 0.2}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAsksOf(t *testing.T) {
	for query, want := range map[string]string{
		"wifi password":                        "",
		"when is the vet":                      "When Upcoming",
		"What time is the table booked for?":   "When Upcoming",
		"When did I last see Anna?":            "When Past Latest FirstPerson",
		"Do you remember when we met?":         "When Past FirstPerson",
		"Who called when I was out?":           "Past Who FirstPerson",
		"How long has Ben had the car?":        "When Past Quantity",
		"How many cats does she have now?":     "Quantity Latest",
		"Which city did Ben originally pick?":  "Past Where Earliest",
		"Where did I use to work?":             "Past Where Earliest FirstPerson",
		"What is my next trip?":                "Upcoming FirstPerson",
		"Can you suggest a film?":              "Advice",
		"How do I fix the tap?":                "Advice FirstPerson",
		"What did you suggest for dinner?":     "Past Assistant",
		"Tell me all the books on the shelf":   "Overview",
		"What is the total for the groceries?": "Quantity Overview",
		"What is her first name?":              "",
	} {
		if got := flags(AsksOf(query)); got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestPublic(t *testing.T) {
	for _, c := range []struct {
		text, want string
		open       bool
	}{
		{" a < b \xff> </private>", " a < b \xff> </private>", false},
		{"a <private>x</private> b <PRIVATE>y\n</Private>c", "a  b c", false},
		{"a<private>x<private>y</private>z</private>b", "ab", false},
		{"a<private>x<private>y</private>z", "a", true},
		{"a<pri<private>x</private>vate>y</private>b", "ab", false},
		{"a<pri<private>x</private>vate>y", "a", true},
		{`a<private reason="x">y</private >b<Private >z</private>c`, "abc", false},
		{"ssh -i <private key> <privately> <private-ip>", "ssh -i <private key> <privately> <private-ip>", false},
		{"İK<private>x</private>é", "İKé", false},
	} {
		_, open := new(Redactor).Add([]byte(c.text))
		if got := Public(c.text); got != c.want || open != c.open {
			t.Errorf("Public(%q) = %q, open %v; want %q, %v", c.text, got, open, c.want, c.open)
		}
	}
}

func TestRedactorAgreesWithPublicOnTheWholeStream(t *testing.T) {
	pieces := []string{"<private>", "</private>", "</PRIVATE>", "<pri", "</pri", "vate>", "a", "b", "\n", "\n"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var stream string
		for range random.IntN(16) {
			stream += pieces[random.IntN(len(pieces))]
		}
		var r Redactor
		var texts [][]byte
		lines := strings.Split(stream, "\n")
		for i, line := range lines {
			if public, open := r.Add([]byte(line)); !open || i == len(lines)-1 {
				texts = append(texts, public)
			}
		}
		if got, want := string(bytes.Join(texts, []byte("\n"))), Public(stream); got != want {
			t.Fatalf("%q gives %q line by line, and %q whole", stream, got, want)
		}
	}
}

func checkText(t *testing.T, text string) {
	t.Helper()
	rest := text
	for _, s := range Sentences(text) {
		skipped, after, found := strings.Cut(rest, s)
		if !found || s == "" || s != strings.TrimSpace(s) || strings.TrimSpace(skipped) != "" {
			t.Fatalf("%q: bad sentence %q", text, s)
		}
		rest = after
	}
	if strings.TrimSpace(rest) != "" {
		t.Fatalf("%q: %q is in no sentence", text, rest)
	}
	traits := TraitsOf(text)
	for _, share := range []float32{traits.Questions, traits.FirstPerson, traits.SecondPerson, traits.Names} {
		if !(0 <= share && share <= 1) {
			t.Fatalf("%q: %+v", text, traits)
		}
	}
	if asks := AsksOf(text); asks.Past && asks.Upcoming {
		t.Fatalf("%q is both past and upcoming", text)
	}
	if public := Public(text); Public(public) != public || strings.Contains(public, openTag) {
		t.Fatalf("%q: the public text %q still has a tag", text, public)
	}
}

func TestRandomText(t *testing.T) {
	pieces := strings.Split("<private>|</private>|<pri|vate>|<|>|Dr|I|when|was|1|.|?|…|。|\"| |\n|\u00a0|\xff|\xe3", "|")
	rng := rand.New(rand.NewPCG(1, 1))
	for range 30000 {
		var text strings.Builder
		for range rng.IntN(12) {
			text.WriteString(pieces[rng.IntN(len(pieces))])
		}
		checkText(t, text.String())
	}
}

func FuzzText(f *testing.F) {
	f.Add(sentence)
	f.Add("Dr. J. asked \"when?\"\n1. 好。<pri<private>x</private>vate>")
	f.Fuzz(checkText)
}

func TestTraitsDoNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { TraitsOf(sentence + " Dr. Lee is no longer in. when is she back") }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkTraitsOf(b *testing.B) {
	for b.Loop() {
		TraitsOf(sentence)
	}
}

func BenchmarkAsksOf(b *testing.B) {
	for b.Loop() {
		AsksOf("When did I last take Bailey to the vet?")
	}
}

func BenchmarkText4MiB(b *testing.B) {
	for _, piece := range []string{sentence + " ", "a", ".", "a.", "Dr. ", "1 ", "\n", "。", "<private>", ">"} {
		text := strings.Repeat(piece, 4<<20/len(piece))
		b.Run(text[:3], func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				public := Public(text)
				TraitsOf(public)
			}
		})
	}
}
