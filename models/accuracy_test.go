package models

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cortext/cortext/csrc"
	"github.com/cortext/cortext/models/hub"
)

// The least cosines between the encoder's vectors and the reference's.
const leastMeanCosine, leastCosine = 0.995, 0.99

// realEncoder opens a known model, fetching it if need be, and returns it with the path of its GGUF file.
func realEncoder(tb testing.TB, name string, threads int) (*Encoder, string) {
	tb.Helper()
	cache := must(hub.Default())
	path, err := cache.Fetch(tb.Context(), name)
	if err != nil {
		tb.Fatal(err)
	}
	return openEncoder(tb, cache, path, threads), path
}

func openEncoder(tb testing.TB, cache hub.Cache, path string, threads int) *Encoder {
	tb.Helper()
	e, err := OpenEncoder(tb.Context(), cache, path, threads)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := e.Close(); err != nil {
			tb.Error(err)
		}
	})
	return e
}

// sampleTexts returns texts of many kinds that each fit one passage. The first is empty.
func sampleTexts() []string {
	return strings.Split("\n"+strings.TrimSpace(string(must(os.ReadFile("testdata/texts.txt")))), "\n")
}

// inputIDs returns the network's input for a short text.
func inputIDs(e *Encoder, text string) []int32 {
	ids := []int32{e.network.tokenizer.CLS}
	for _, token := range e.network.tokenizer.Append(nil, text) {
		ids = append(ids, token.ID)
	}
	return append(ids, e.network.tokenizer.SEP)
}

func eachKernelSet(t *testing.T, test func(t *testing.T)) {
	defer func(before string) { must(0, csrc.Use(before)) }(csrc.Active())
	for _, name := range csrc.Sets() {
		must(0, csrc.Use(name))
		t.Run(name, test)
	}
}

func TestTextModelAccuracy(t *testing.T) { testAccuracy(t, hub.Text) }

func testAccuracy(t *testing.T, model string) {
	e, path := realEncoder(t, model, 0)
	r := newReference(t, path)
	vector := func(text string) []float32 { return sumOf(r.states(inputIDs(e, text), nil)) }
	t.Run("reference", func(t *testing.T) { expectPyTorch(t, model, vector) })

	texts := sampleTexts()
	want := make([][]float32, len(texts))
	var group sync.WaitGroup
	for i, text := range texts {
		group.Go(func() { want[i] = vector(text) })
	}
	group.Wait()
	eachKernelSet(t, func(t *testing.T) {
		mean, worst := 0.0, 1.0
		for i, passages := range must(e.Encode(t.Context(), texts)) {
			c := cosine(passages[0].Vector, want[i])
			mean, worst = mean+c/float64(len(texts)), min(worst, c)
			if !(c >= leastCosine) {
				t.Errorf("cosine is %.4f for %q, want at least %g", c, texts[i], leastCosine)
			}
		}
		t.Logf("%d texts: mean cosine %.4f, worst %.4f", len(texts), mean, worst)
		if mean < leastMeanCosine {
			t.Errorf("mean cosine is %.4f, want at least %g", mean, leastMeanCosine)
		}
	})
}

// expectPyTorch compares vectors with those from tools/reference/bert_vectors.py. The GGUF file's weights are rounded to
// float16, which is all that may differ.
func expectPyTorch(t *testing.T, model string, vector func(text string) []float32) {
	type pin struct {
		Model, Text string
		Start       []float64
	}
	var pins []pin
	must(0, json.Unmarshal(must(os.ReadFile("testdata/pytorch.json")), &pins))
	if pins = slices.DeleteFunc(pins, func(p pin) bool { return p.Model != model }); len(pins) == 0 {
		t.Fatalf("no vectors for %s", model)
	}
	for _, p := range pins {
		v := vector(p.Text)
		for j, want := range p.Start {
			if got := float64(v[j]) / math.Sqrt(float64(dot(v, v))); !(math.Abs(got-want) < 2e-4) {
				t.Errorf("%q: element %d is %.6f, PyTorch has %.6f", p.Text, j, got, want)
			}
		}
	}
}
