package transcript

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// babble returns a tone that swells four times a second, as syllables do.
func babble(seconds, volume float64) []float32 {
	samples := make([]float32, int(seconds*rate))
	for i := range samples {
		t := float64(i) / rate
		samples[i] = float32(volume * math.Sin(2*math.Pi*500*t) * (0.6 - 0.4*math.Cos(2*math.Pi*4*t)))
	}
	return samples
}

func hiss(seconds, volume float64) []float32 {
	rng, samples := rand.New(rand.NewPCG(1, 2)), make([]float32, int(seconds*rate))
	for i := range samples {
		samples[i] = float32(volume * rng.NormFloat64())
	}
	return samples
}

func say(from, to float64, text string) Phrase {
	return Phrase{From: int(from * rate), To: int(to * rate), Text: text, Likelihood: 0.8}
}

func sure(phrases ...Phrase) Draft {
	return Draft{NoSpeech: 0.01, Language: "en", Certainty: 1, Phrases: phrases}
}

func doubtful(noSpeech, certainty float64, phrases ...Phrase) Draft {
	return Draft{NoSpeech: noSpeech, Language: "en", Certainty: certainty, Phrases: phrases}
}

func TestScribe(t *testing.T) {
	const long = "This sentence has about enough letters for five seconds."
	noise := Draft{NoSpeech: 0.9}
	for _, c := range []struct {
		name    string
		samples []float32
		drafts  []Draft // all that the model must be asked for, in order
		want    string
	}{
		{"nothing", nil, nil, ""},
		{"a moment of silence", hiss(0.3, 0), nil, ""},
		{"silence", hiss(20, 0), nil, ""},
		{"loud steady noise", hiss(20, 0.3), nil, ""},
		{"faint speech", babble(2, 0.001), []Draft{sure(say(0, 2, " Hello."))}, "0-2 Hello."},
		{"words for noise", babble(2, 0.1), []Draft{doubtful(0.7, 1, say(0, 2, "Thank you."))}, ""},
		{"several doubts", babble(2, 0.1), []Draft{doubtful(0.55, 0.2, say(0, 2, "Thank you."))}, ""},
		{"one doubt", babble(1, 0.1), []Draft{doubtful(0.5, 0.9, say(0, 1, "Yes."))}, "0-1 Yes."},
		{"a bark", babble(2, 0.1), []Draft{doubtful(0.3, 0.9, say(0, 2, "No, no, no."))}, ""},
		{"a refusal", babble(2, 0.1), []Draft{sure(say(0, 2, "No, no, no."))}, "0-2 No, no, no."},
		{
			"a long silence is not heard", slices.Concat(hiss(3, 0), babble(2, 0.1), hiss(9, 0), babble(1, 0.1)),
			[]Draft{sure(say(0, 2.4, "One")), sure(say(0, 1.2, "two."))}, "3-5 One|14-15 two.",
		},
		{
			"words for a short silence", slices.Concat(babble(2, 0.1), hiss(1.8, 0), babble(1, 0.1)),
			[]Draft{sure(say(0, 2, "One."), say(2.2, 3.6, "Thank you."), say(3.8, 4.8, "Two."))}, "0-2 One.|4-5 Two.",
		},
		{
			"phrases join into sentences", babble(3, 0.1),
			[]Draft{sure(say(0, 1, " One,"), say(1, 2, ` "two."`), say(2, 3, " Three"))}, `0-2 One, "two."|2-3 Three`,
		},
		{
			"what was skipped is heard again", babble(12, 0.1),
			[]Draft{sure(say(0, 2, "One."), say(6, 8, "Three.")), sure(say(0.5, 3, "Two.")), noise}, "0-2 One.|2-5 Two.|6-8 Three.",
		},
		{
			"an unlikely phrase must stand alone", babble(6, 0.1),
			[]Draft{sure(say(0, 2, "One."), Phrase{2 * rate, 6 * rate, "Subscribe!", 0.1}), noise}, "0-2 One.",
		},
		{
			"too few words for the time", slices.Concat(babble(9, 0.1), hiss(0.4, 0), babble(10.6, 0.1)),
			[]Draft{sure(say(0, 20, long)), noise, sure(say(1, 6, long)), noise}, "10-15 " + long,
		},
		{
			"two languages", babble(6, 0.1),
			[]Draft{doubtful(0.1, 0.5, say(0, 6, long)), sure(say(0, 3, "One.")), sure(say(0, 3, "Dos."))}, "0-3 One.|3-6 Dos.",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var s Scribe
			err := s.Add(c.samples, func([]float32, string) (d Draft, _ error) {
				if len(c.drafts) == 0 {
					return d, errors.New("asked for too many drafts")
				}
				d, c.drafts = c.drafts[0], c.drafts[1:]
				return d, nil
			})
			var got []string
			for _, segment := range s.Segments() {
				got = append(got, fmt.Sprintf("%.0f-%.0f %s", segment.From.Seconds(), segment.To.Seconds(), segment.Text))
			}
			if strings.Join(got, "|") != c.want || err != nil || len(c.drafts) > 0 || (s.Language() == "") != (got == nil) {
				t.Errorf("got %q in %q, %v, with %d drafts left; want %q", got, s.Language(), err, len(c.drafts), c.want)
			}
		})
	}
}

func TestAnyDraftsGiveOrderedSegments(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var window []float32
		for range rng.IntN(7) {
			window = slices.Concat(window, babble(rng.Float64()*3, 0.1), hiss(math.Pow(rng.Float64(), 4)*3, 0))
		}
		model := func(samples []float32, _ string) (Draft, error) {
			d := doubtful(math.Pow(rng.Float64(), 3), rng.Float64())
			for at := 0; rng.IntN(4) > 0; {
				from := min(at+rng.IntN(3*rate), len(samples))
				at = min(from+rng.IntN(8*rate), len(samples))
				d.Phrases = append(d.Phrases, Phrase{from, at, []string{"Go.", "and", "[Music]"}[rng.IntN(3)], rng.Float64()})
			}
			return d, nil
		}
		var s Scribe
		if err := errors.Join(s.Add(window, model), s.Add(window, model)); err != nil {
			t.Fatal(err)
		}
		var last Segment
		for _, segment := range s.Segments() {
			if segment.From < last.To || segment.To < segment.From || segment.To > s.Duration() {
				t.Fatalf("seed %d: %v follows %v in %v", seed, segment, last, s.Duration())
			}
			last = segment
		}
	}
}

func TestSpoken(t *testing.T) {
	for text, want := range map[string]string{
		" [Music]": "", " (upbeat music)": "", " ♪♪": "", " ♪ la vie en rose ♪": "", "*coughs*": "", "(笑)": "", " [BLANK": "",
		" ...": "", " Ow! Ow!": "", "Hahaha, aaah": "", " Whooo!": "", "\xe4\xb8": "",
		" Who?":                      "Who?",
		" Oh, the vet.":              "Oh, the vet.",
		" - [Anna] Hi (laughs) Ben.": "Hi Ben.",
		" >> Call (555) 010-2030.":   "Call (555) 010-2030.",
		" 42":                        "42",
		"鍵は\xe4\xb8ここ。\x1b":          "鍵はここ。",
	} {
		if got := spoken(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func FuzzSpoken(f *testing.F) {
	f.Add(" - [a] (1) *b* ♪ \xff c")
	f.Fuzz(func(t *testing.T, text string) {
		if got := spoken(text); !utf8.ValidString(got) || got != strings.TrimSpace(got) {
			t.Errorf("%q became %q", text, got)
		}
	})
}

type readerFunc func([]float32) (int, error)

func (f readerFunc) Read(samples []float32) (int, error) { return f(samples) }

// inPieces supplies so many samples at a time, and the last together with io.EOF.
func inPieces(samples []float32, size int) Reader {
	return readerFunc(func(p []float32) (int, error) {
		n := copy(p, samples[:min(size, len(samples))])
		if samples = samples[n:]; len(samples) == 0 {
			return n, io.EOF
		}
		return n, nil
	})
}

func TestWindowsEndAtPausesAndLoseNothing(t *testing.T) {
	recording := slices.Repeat(slices.Concat(babble(9.6, 0.1), hiss(0.4, 0.001)), 7)
	for _, size := range []int{333, windowSamples, len(recording)} {
		var joined []float32
		var ends []int
		err := Windows(inPieces(recording, size), func(window []float32) error {
			joined = append(joined, window...)
			ends = append(ends, (len(joined)-1)*2/rate)
			return nil
		})
		if want := []int{39, 79, 119, 139}; err != nil || !slices.Equal(joined, recording) || !slices.Equal(ends, want) {
			t.Errorf("reads of %d: windows end in the half seconds %v, want %v; error %v", size, ends, want, err)
		}
	}
}

func TestWindowsRefuseBadReaders(t *testing.T) {
	for want, r := range map[string]Reader{
		"a sample is NaN":  inPieces([]float32{0, float32(math.NaN())}, 1),
		"a sample is -Inf": inPieces([]float32{float32(math.Inf(-1))}, 1),
		"unexpected EOF":   readerFunc(func([]float32) (int, error) { return 1, fmt.Errorf("cut short: %w", io.ErrUnexpectedEOF) }),
		"no data or error": readerFunc(func([]float32) (int, error) { return 0, nil }),
	} {
		if err := Windows(r, func([]float32) error { return nil }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
