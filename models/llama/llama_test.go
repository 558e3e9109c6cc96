//go:build llama

package llama

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/hub"
)

// sampleTexts returns texts of many kinds. The first is empty, and the last takes several passages.
func sampleTexts() []string {
	texts := strings.Split("\n"+strings.TrimSpace(string(must(os.ReadFile("../testdata/texts.txt")))), "\n")
	return append(texts, strings.Join(texts[:25], "\n"))
}

func fetch(t *testing.T, name string) string {
	return must(must(hub.Default()).Fetch(t.Context(), name))
}

// quantized returns the text model in a form that only llama.cpp reads.
func quantized(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "q5.gguf")
	if output, err := exec.Command("llama-quantize", fetch(t, hub.Text), path, "Q5_0", "1").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return path
}

func cosine(a, b []float32) (sum float64) {
	for i, x := range a {
		sum += float64(x) * float64(b[i])
	}
	return sum
}

func TestAgreesWithOurKernels(t *testing.T) {
	for _, name := range []string{hub.Text, hub.Multilingual} {
		t.Run(name, func(t *testing.T) {
			ours := must(tryOpen(t, fetch(t, name), 1))
			t.Setenv("CORTEXT_KERNELS", "llama")
			theirs := must(tryOpen(t, fetch(t, name), 1))
			if ours.Fingerprint() != theirs.Fingerprint() {
				t.Error("the fingerprints differ, so a store could not move between back ends")
			}
			want, got := slices.Concat(must(ours.Encode(t.Context(), sampleTexts()))...), slices.Concat(must(theirs.Encode(t.Context(), sampleTexts()))...)
			mean, worst := 0.0, 1.0
			for i, p := range want {
				if q := got[i]; q.Start != p.Start || q.End != p.End || q.Tokens != p.Tokens || slices.Equal(q.Vector, p.Vector) {
					t.Fatalf("passage %d covers other text, or came from the same kernels", i)
				}
				c := cosine(p.Vector, got[i].Vector)
				mean, worst = mean+c/float64(len(want)), min(worst, c)
			}
			t.Logf("%d passages: mean cosine %.4f, worst %.4f", len(want), mean, worst)
			if !(mean >= 0.995 && worst >= 0.99) {
				t.Error("want at least 0.995 and 0.99")
			}
		})
	}
}

func TestRunsWhatOurKernelsRefuse(t *testing.T) {
	exact, rough := must(tryOpen(t, fetch(t, hub.Text), 1)), must(tryOpen(t, quantized(t), 1))
	if exact.Fingerprint() == rough.Fingerprint() {
		t.Error("other weights have the same fingerprint")
	}
	text := strings.Repeat("The café's vet moved to July 14, so Zoë rang. ", 7) + "\n\n" + strings.Repeat("Bailey is allergic to bees. ", 12)
	passages := must(rough.Encode(t.Context(), []string{text}))[0]
	if len(passages) != 2 || !strings.HasPrefix(text[passages[1].Start:], "Bailey") {
		t.Fatalf("got %d passages, the first ending at %d; want one for each paragraph", len(passages), passages[0].End)
	}
	for _, p := range passages {
		want := must(exact.Encode(t.Context(), []string{text[p.Start:p.End]}))[0][0]
		if c := cosine(p.Vector, want.Vector); p.Tokens != want.Tokens || !(c > 0.98) {
			t.Errorf("got %d tokens and a cosine of %.3f, want %d and 0.98", p.Tokens, c, want.Tokens)
		}
	}
	for _, text := range []string{"plain", "Zoë's café", "Собака любит мясо", "ᚠᚢᚦᚨᚱᚲ"} {
		if got, want := must(rough.Legible(text)), must(exact.Legible(text)); math.Abs(float64(got-want)) > 0.2 {
			t.Errorf("%.2f of %q is legible, want about %.2f", got, text, want)
		}
	}
}

func TestPassagesCoverAnyText(t *testing.T) {
	texts := append(sampleTexts(), " ", "\x00", "<s></s>", "\xf4\x90\x80\x80 \xed\xa0\x80 \xc3")
	for _, unit := range []string{"a", " ", "\n", "1", "한", "\xff", "🙂", "so it goes. "} {
		texts = append(texts, strings.Repeat(unit, 5000/len(unit)))
	}
	for name, build := range tinyModels {
		t.Run(name, func(t *testing.T) {
			model := must(tryOpen(t, write(t, build().bytes()), 1))
			for i, passages := range must(model.Encode(t.Context(), texts)) {
				end := 0
				for _, p := range passages {
					part := texts[i][p.Start:p.End]
					if p.Start != end || p.Tokens > 128 || utf8.ValidString(texts[i]) && !utf8.ValidString(part) ||
						len(p.Vector) != tinyWidth || !(math.Abs(cosine(p.Vector, p.Vector)-1) < 1e-5) {
						t.Fatalf("%.20q: passage %+v follows byte %d", texts[i], p, end)
					}
					if alone := must(model.Encode(t.Context(), []string{part}))[0]; !slices.Equal(alone[0].Vector, p.Vector) {
						t.Fatalf("%.20q: the vector of bytes %d to %d is not that of their text", texts[i], p.Start, p.End)
					}
					end = p.End
				}
				if len(passages) == 0 || end != len(texts[i]) {
					t.Errorf("%.20q: %d passages cover %d of %d bytes", texts[i], len(passages), end, len(texts[i]))
				}
			}
		})
	}
}

func TestResultDependsOnlyOnTheText(t *testing.T) {
	paths := map[string]string{"quantized": quantized(t)}
	for name, build := range tinyModels {
		paths[name] = write(t, build().bytes())
	}
	texts := sampleTexts()
	texts = append(texts[:5], strings.Repeat("The vet moved to July 14. ", 6))
	for name, path := range paths {
		t.Run(name, func(t *testing.T) {
			serial, parallel := must(tryOpen(t, path, 1)), must(tryOpen(t, path, 0))
			want := must(serial.Encode(t.Context(), texts))
			var group sync.WaitGroup
			for seed := range uint64(3) {
				group.Go(func() {
					for _, i := range rand.New(rand.NewPCG(seed, 1)).Perm(len(texts)) {
						if !reflect.DeepEqual(must(parallel.Encode(t.Context(), texts[i:i+1]))[0], want[i]) {
							t.Errorf("%q differs when alone", texts[i])
						}
					}
				})
			}
			group.Wait()
		})
	}
}

func causalModel() tiny { return newTiny("llama", 3, sentencePiece()) }

func TestBadFilesAreErrors(t *testing.T) {
	set := func(key string, value any) func(tiny) { return func(m tiny) { m.metadata[key] = value } }
	for want, spoil := range map[string]func(tiny){
		`no "llama.pooling_type"`:  func(m tiny) { delete(m.metadata, "llama.pooling_type") },
		"pooling type is 4":        set("llama.pooling_type", uint32(4)),
		"context length is 64":     set("llama.context_length", uint32(64)),
		"no attention heads":       set("llama.attention.head_count", uint32(0)),
		"1 entries for 268 tokens": set("tokenizer.ggml.token_type", []int32{1}),
		"unknown tokenizer":        set("tokenizer.ggml.model", "novel"),
		"blk.0.ffn_up.weight":      func(m tiny) { delete(m.shapes, "blk.0.ffn_up") },
		"wrong shape":              set("llama.feed_forward_length", uint32(7)),
		"unknown model architecture": func(m tiny) {
			m.metadata["general.architecture"], m.metadata["novel.pooling_type"] = "novel", uint32(1)
			m.metadata["novel.attention.head_count"] = uint32(1)
		},
		"GGML_ASSERT": set("llama.expert_used_count", uint32(2)), // would abort
	} {
		m := causalModel()
		spoil(m)
		if _, err := tryOpen(t, write(t, m.bytes()), 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	whole := causalModel().bytes()
	for want, content := range map[string][]byte{"not a GGUF file": []byte("words"), "truncated": whole[:len(whole)-100]} {
		if _, err := tryOpen(t, write(t, content), 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

// Any result will do but the end of the process.
func TestDamagedMetadata(t *testing.T) {
	for name, build := range tinyModels {
		t.Run(name, func(t *testing.T) {
			for _, key := range slices.Sorted(maps.Keys(build().metadata)) {
				for _, value := range []any{uint32(0), uint32(5), uint32(1 << 30), "", []string{"a"}, []int32{1}, float32(-1)} {
					m := build()
					m.metadata[key] = value
					t.Log(key, value)
					if model, err := tryOpen(t, write(t, m.bytes()), 1); err == nil {
						_, _ = model.Encode(t.Context(), []string{"some words, é"})
					}
				}
			}
		})
	}
}

func TestCancelAndClose(t *testing.T) {
	model := must(tryOpen(t, write(t, causalModel().bytes()), 1))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := model.Encode(ctx, []string{"a"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
	must(0, model.Close())
	if _, err := model.Encode(t.Context(), []string{"a"}); !errors.Is(err, models.ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
}

// inChild runs tests in a process with more in its environment, and returns all that it printed.
func inChild(t *testing.T, tests string, environment ...string) string {
	child := exec.Command(os.Args[0], "-test.run", tests)
	child.Env = append(os.Environ(), environment...)
	output, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestNothingIsPrinted(t *testing.T) {
	if output := inChild(t, "BadFiles|CancelAndClose"); !strings.HasPrefix(output, "PASS\n") {
		t.Errorf("got %q", output)
	}
}

// Mesa's lavapipe, a Vulkan device in software, stands in for a GPU. llama.cpp looks for devices once in a process.
func TestGPULayers(t *testing.T) {
	const choice = "GGML_VK_VISIBLE_DEVICES"
	if os.Getenv(choice) == "" {
		drivers := must(filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json"))
		if len(drivers) == 0 {
			t.Fatal("this needs lavapipe, which Debian has in mesa-vulkan-drivers")
		}
		inChild(t, "^TestGPULayers$", choice+"=0", "VK_ICD_FILENAMES="+drivers[0])
		return
	}
	path, texts := write(t, causalModel().bytes()), []string{"the vet moved"}
	want := must(must(tryOpen(t, path, 1)).Encode(t.Context(), texts))[0][0].Vector
	model := must(models.OpenText(t.Context(), hub.Cache{Dir: t.TempDir()}, path, 1, 99))
	defer model.Close()
	if got := must(model.Encode(t.Context(), texts))[0][0].Vector; slices.Equal(got, want) || !(cosine(got, want) > 0.999) {
		t.Errorf("cosine to the CPU's vector is %f, want the same but for rounding", cosine(got, want))
	}
}

func TestGPULayersNeedAGPU(t *testing.T) {
	model, err := models.OpenText(t.Context(), hub.Cache{Dir: t.TempDir()}, write(t, causalModel().bytes()), 1, 1)
	if err == nil {
		must(0, model.Close())
	}
	if refused := err != nil && strings.Contains(err.Error(), "finds no GPU"); refused == hasGPU() {
		t.Errorf("got error %v, with GPU %t", err, hasGPU())
	}
}
