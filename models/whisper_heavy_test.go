//go:build heavy

package models

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/x448/float16"

	"github.com/cortext/cortext/models/hub"
	"github.com/cortext/cortext/models/mel"
)

// likeSound is a cosine that fewer than 1 pair of unlike sounds in 100 reaches, and a third of the pairs of one kind.
const likeSound = 0.5

func realWhisper(t *testing.T, name string) *Whisper {
	cache := must(hub.Default())
	w := must(OpenWhisper(t.Context(), cache, must(cache.Fetch(t.Context(), name)), 0))
	t.Cleanup(func() { must(0, w.Close()) })
	return w
}

// generate returns the audio of one of ffmpeg's filter graphs.
func generate(t *testing.T, graph string) []float32 {
	raw := must(exec.CommandContext(t.Context(), "ffmpeg", "-f", "lavfi", "-i", graph, "-ar", "16000", "-ac", "1", "-f", "f32le", "-").Output())
	samples := make([]float32, len(raw)/4)
	must(binary.Decode(raw, binary.LittleEndian, samples))
	return samples
}

// speak returns English in a voice that is built into ffmpeg, after any further filters.
func speak(t *testing.T, text string, filters ...string) []float32 {
	return generate(t, strings.Join(append([]string{"flite=voice=rms:text='" + text + "'"}, filters...), ","))
}

func lowerText(h Hearing) string {
	var texts []string
	for _, s := range h.Segments {
		texts = append(texts, strings.ToLower(s.Text))
	}
	return strings.Join(strings.Fields(strings.NewReplacer(".", "", ",", "", "!", "", "?", "").Replace(strings.Join(texts, " "))), " ")
}

const (
	melody   = "aevalsrc='0.3*sin(2*PI*220*pow(2,mod(floor(3*t)*7,12)/12)*t)*exp(-4*mod(3*t,1))':d=14"
	knocking = "aevalsrc='(random(0)-0.5)*exp(-30*mod(t,0.6))':d=12,lowpass=900"
)

func TestSpeechEncoderAccuracy(t *testing.T) {
	var cases []struct {
		Model   string
		States  []int
		Float16 []byte
	}
	must(0, json.Unmarshal(must(os.ReadFile("testdata/whisper.json")), &cases))
	chirp := generate(t, "aevalsrc='0.5*sin(2*PI*4000*t*t)+0.25*eq(mod(n,112),5)':s=16000:d=1")
	for _, c := range cases {
		w, want := realWhisper(t, c.Model), make([]float32, len(c.Float16)/2)
		for i := range want {
			want[i] = float16.Frombits(binary.LittleEndian.Uint16(c.Float16[2*i:])).Float32()
		}
		sound := must(w.Sound(t.Context(), play(chirp)))
		eachKernelSet(t, func(t *testing.T) {
			wr, width := w.writers.New().(*writer), int(w.encoder.Width)
			must(0, w.encoder.encode(t.Context(), &wr.encoding, chirp))
			var got []float32
			for _, state := range c.States {
				got = append(got, wr.states[state*width:][:width]...)
			}
			states, sounds := cosine(got, want), cosine(must(w.Sound(t.Context(), play(chirp))), sound)
			if t.Logf("%s: cosine is %.4f to float32, %.4f between sets", c.Model, states, sounds); !(min(states, sounds) >= leastCosine) {
				t.Fail()
			}
		})
	}
}

func TestSpeechModel(t *testing.T) {
	w := realWhisper(t, hub.Speech)
	hear := func(t *testing.T, samples []float32) Hearing { return must(w.Hear(t.Context(), play(samples))) }
	const sentence = "the keys are in the top drawer of the desk"
	speech := speak(t, sentence)

	// Stores pin the fingerprint, and keep vectors that only a new soundRecipe may change.
	t.Run("identity", func(t *testing.T) {
		if want := "97cb47a61720eded303c6cd442af782c4214180b29d76566694210df6a5d94bd"; w.Fingerprint() != want {
			t.Errorf("fingerprint is %s, want %s", w.Fingerprint(), want)
		}
		got, want := must(w.Sound(t.Context(), play(syntheticSound(1000))))[:8], []float32{-0.046, 0.023, -0.074, -0.037, 0.002, -0.064, 0.170, -0.023}
		if !(cosine(got, want) > 0.99) {
			t.Errorf("vector starts with %.4f, want %.4f", got, want)
		}
	})

	t.Run("speech is kept", func(t *testing.T) {
		noisy := generate(t, "anoisesrc=color=pink:amplitude=0.1:seed=1:d=9")
		for i, sample := range speech {
			noisy[3*mel.Rate+i] += sample
		}
		for name, samples := range map[string][]float32{
			"clean": speech, "noisy": noisy, "faint": speak(t, sentence, "volume=0.003"),
			"overloaded": speak(t, sentence, "volume=30000"), "telephone": speak(t, sentence, "aresample=8000"),
		} {
			if h := hear(t, samples); lowerText(h) != sentence || h.Language != "en" {
				t.Errorf("%s: heard %v in %q", name, h.Segments, h.Language)
			}
		}
		for _, words := range []string{"yes", "stop", "thank you", "call me"} {
			if got := lowerText(hear(t, speak(t, words))); got != words {
				t.Errorf("heard %q for %q", got, words)
			}
		}
	})

	t.Run("other languages are not translated", func(t *testing.T) {
		for language, text := range map[string]string{
			"es": "Buenos días. Mañana por la tarde tenemos una reunión muy importante en la oficina.",
			"de": "Guten Morgen. Wir haben heute eine sehr wichtige Besprechung in der Schule.",
		} {
			path := t.TempDir() + "/speech.wav"
			must(0, exec.CommandContext(t.Context(), "espeak-ng", "-v", language, "-s", "140", "-w", path, text).Run())
			h := hear(t, generate(t, "amovie="+path))
			if first := strings.ToLower(strings.Fields(text)[0]); h.Language != language || !strings.HasPrefix(lowerText(h), first) {
				t.Errorf("%s: heard %v in %q", language, h.Segments, h.Language)
			}
		}
	})

	t.Run("sounds get no words", func(t *testing.T) {
		sounds := [][]float32{make([]float32, 35*mel.Rate), speech[:mel.Rate/20], generate(t, melody), generate(t, knocking)}
		for seed := range uint64(30) {
			sounds = append(sounds, syntheticSound(1000 + seed)[:pieceSamples>>(seed%5)])
		}
		for i, samples := range sounds {
			if h := hear(t, samples); h.Segments != nil || h.Language != "" {
				t.Errorf("sound %d: heard %v in %q", i, h.Segments, h.Language)
			}
		}
	})

	t.Run("a long recording keeps every word once, in its place", func(t *testing.T) {
		sentences := []string{
			"we walked along the river after lunch and talked about the new house", sentence,
			"my sister is coming to visit us at the end of the month", "please remember to water the plants in the kitchen",
			"the train to the airport leaves early in the morning", "he left his glasses on the table next to the window",
			"the doctor wants to see me again next week", "there is some soup in the fridge if you are hungry",
			"our neighbors have a small red car", "she finished reading the book on the way home",
			"the meeting has been moved to another room", "it was raining when we came out of the station",
		}
		between := map[int][]float32{1: make([]float32, 40*mel.Rate), 9: generate(t, melody), 10: generate(t, knocking)}
		var samples []float32
		var middles []float64
		for i, s := range sentences {
			speech := speak(t, s)
			middles = append(middles, float64(len(samples)+len(speech)/2)/mel.Rate)
			samples = slices.Concat(samples, speech, between[i])
		}
		const leastPace = 10 // letters a second: a slower segment takes in more than its words
		h := hear(t, samples)
		if lowerText(h) != strings.Join(sentences, " ") {
			t.Fatalf("heard %v", h.Segments)
		}
		for i, s := range sentences {
			if !slices.ContainsFunc(h.Segments, func(g Segment) bool {
				text, from, to := lowerText(Hearing{Segments: []Segment{g}}), g.From.Seconds(), g.To.Seconds()
				return strings.Contains(text, s) && from < middles[i] && middles[i] < to && to-from < float64(len(text))/leastPace
			}) {
				t.Errorf("%q is not around %.1f s in %v", s, middles[i], h.Segments)
			}
		}
	})

	t.Run("like sounds are close", func(t *testing.T) {
		sound := func(graph string) []float32 { return must(w.Sound(t.Context(), play(generate(t, graph)))) }
		knocks, slower := sound(knocking), sound(strings.NewReplacer("0.6", "0.8", "900", "1100", "d=12", "d=3").Replace(knocking))
		if like := cosine(knocks, slower); !(like > likeSound) {
			t.Errorf("two kinds of knocking have a cosine of %.2f", like)
		}
		for _, other := range []string{melody, "anullsrc=d=1", "flite=text=good morning"} {
			if unlike := cosine(knocks, sound(other)); !(unlike < likeSound) {
				t.Errorf("knocking and %s have a cosine of %.2f", other, unlike)
			}
		}
	})

	t.Run("calls do not disturb each other", func(t *testing.T) {
		want := hear(t, speech)
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				if got := hear(t, speech); !reflect.DeepEqual(got, want) {
					t.Errorf("heard %v, and before %v", got.Segments, want.Segments)
				}
			})
		}
		group.Wait()
	})
}
