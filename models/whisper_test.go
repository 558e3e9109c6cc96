package models

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cortext/cortext/models/mel"
)

// A recording is a SampleReader of itself.
type recording []float32

func (r *recording) Read(samples []float32) (int, error) {
	if len(*r) == 0 {
		return 0, io.EOF
	}
	n := copy(samples, *r)
	*r = (*r)[n:]
	return n, nil
}

func play(samples []float32) SampleReader { return (*recording)(&samples) }

// tinyWhisper rearranges the random weights of a tiny BERT.
func tinyWhisper() *tinyModel {
	const width = 64
	source := newTinyModel(width, width, 1, 2)
	tokens := []string{"Ġa", "b", "Ã©", "<|endoftext|>", "<|startoftranscript|>", "<|en|>", "<|de|>",
		"<|translate|>", "<|transcribe|>", "<|startoflm|>", "<|startofprev|>", "<|nocaptions|>", "<|notimestamps|>"}
	for i := range windowStates + 1 {
		tokens = append(tokens, fmt.Sprintf("<|%.2f|>", float64(i)/50))
	}
	m := &tinyModel{tensors: map[string][][]float32{}, metadata: map[string]any{"general.architecture": "whisper", "tokenizer.ggml.tokens": tokens}}
	for key, value := range source.metadata {
		if rest, ok := strings.CutPrefix(key, "bert."); ok {
			m.metadata["whisper.encoder."+rest], m.metadata["whisper.decoder."+rest] = value, value
		}
	}
	rename := strings.NewReplacer("attn_output_norm", "attn_norm", "layer_output_norm", "ffn_norm", "token_embd_norm", "output_norm")
	for name, rows := range source.tensors {
		name = rename.Replace(name)
		m.tensors["enc."+name], m.tensors["dec."+name], m.tensors["dec."+strings.Replace(name, "attn_", "cross_attn_", 1)] = rows, rows, rows
	}
	values := slices.Repeat(slices.Concat(source.tensors["blk.0.attn_q.weight"]...), 25)
	table := func(rows, columns int) [][]float32 { return slices.Collect(slices.Chunk(values, columns))[:rows] }
	m.tensors["enc.position_embd.weight"], m.tensors["dec.token_embd.weight"] = table(windowStates, width), table(len(tokens), width)
	m.tensors["enc.conv1.weight"], m.tensors["enc.conv1.bias"] = table(width, taps*mel.Bands), table(1, width)
	m.tensors["enc.conv2.weight"], m.tensors["enc.conv2.bias"] = table(width, taps*width), table(1, width)
	return m
}

func TestWhisperWithRandomWeights(t *testing.T) {
	cache, path := tinyWhisper().write(t)
	w, ctx := must(OpenWhisper(t.Context(), cache, path, 1)), t.Context()
	v := &w.decoder.vocabulary
	if got := v.text([]int32{0, 1, 2}) + v.language(v.afterLanguage-1); got != " abéde" {
		t.Errorf("tokens spell %q", got)
	}

	sound := syntheticSound(1000)
	for _, samples := range [][]float32{nil, {0.5}, sound[:mel.Rate], make([]float32, 40*mel.Rate), slices.Repeat([]float32{3e38, -3e38}, 999)} {
		h := must(w.Hear(ctx, play(samples)))
		if !slices.Equal(h.Sound, must(w.Sound(ctx, play(samples)))) || len(h.Sound) != w.Dim() || !(math.Abs(float64(innerProduct(h.Sound, h.Sound))-1) < 1e-5) {
			t.Errorf("%d samples: the sound is not one unit vector", len(samples))
		}
		if h.Duration.Seconds() != float64(len(samples))/mel.Rate {
			t.Errorf("%d samples last %v", len(samples), h.Duration)
		}
	}

	drafts := func(threads int) any {
		wr := w.writers.New().(*writer)
		wr.threads = threads // more than this machine may have
		return []any{must(wr.draft(ctx, sound, "de")), wr.states, wr.logits}
	}
	if !reflect.DeepEqual(drafts(1), drafts(5)) {
		t.Error("a draft depends on the number of threads")
	}

	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := w.Hear(cancelled, play(nil)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	must(0, errors.Join(w.Close(), w.Close()))
	if _, err := w.Sound(ctx, play(sound)); !errors.Is(err, ErrClosed) {
		t.Errorf("after Close: got %v", err)
	}
}

func TestOpenWhisperRefusesOtherModels(t *testing.T) {
	for want, damage := range map[string]func(*tinyModel){
		`want "whisper"`: func(m *tinyModel) { *m = *smallestModel() },
		"want 64 each":   func(m *tinyModel) { m.metadata["whisper.encoder.attention.head_count"] = uint32(2) },
		"want 1500":      func(m *tinyModel) { m.tensors["enc.position_embd.weight"] = m.tensors["dec.position_embd.weight"] },
		"enc.conv1.bias": func(m *tinyModel) { delete(m.tensors, "enc.conv1.bias") },
	} {
		m := tinyWhisper()
		damage(m)
		cache, path := m.write(t)
		if _, err := OpenWhisper(t.Context(), cache, path, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for want, tokens := range map[string][]string{"not Whisper's": make([]string, 2000), "notation": {"鍵", 1999: ""}, "1 tokens have": {"a"}} {
		if _, err := compileSpeechVocabulary(tokens, 2000); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRepetition(t *testing.T) {
	for text, want := range map[string]int{
		"a short text without any loop": 0, "xy" + strings.Repeat("no", 7): 0, "xy" + strings.Repeat("no", 8): 4,
		"x" + strings.Repeat("one line ", 2): 0, "x" + strings.Repeat("one line ", 3): 10,
	} {
		if got := repetition([]int32(text)); got != want {
			t.Errorf("%q repeats from %d, want %d", text, got, want)
		}
	}
}
