package models

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cortext/cortext/models/gguf"
	"github.com/cortext/cortext/models/hub"
)

// tinySigLIP has the tiny BERT's weights in both towers, under their names.
func tinySigLIP() *tinyModel {
	const width = 64
	source := newTinyModel(width, 128, 1, 2)
	tokens := source.metadata["tokenizer.ggml.tokens"].([]string)
	m := &tinyModel{tensors: map[string][][]float32{"logit_scale": {{0}}, "logit_bias": {{-3}}}, metadata: gguf.Metadata{
		"general.architecture":  "siglip",
		"general.source.sha256": "abc",
		"tokenizer.ggml.model":  "t5",
		"tokenizer.ggml.tokens": tokens,
		"tokenizer.ggml.scores": make([]float32, len(tokens)),
	}}
	names := strings.NewReplacer("attn_output_norm", "attn_norm", "layer_output_norm", "ffn_norm", "token_embd_norm", "output_norm")
	for tower, prefix := range map[string]string{"siglip.vision.": "v.", "siglip.text.": "t."} {
		for key, value := range source.metadata {
			if key, ok := strings.CutPrefix(key, "bert."); ok {
				m.metadata[tower+key] = value
			}
		}
		for name, rows := range source.tensors {
			m.tensors[prefix+names.Replace(name)] = rows
		}
	}
	places, weights, bias := source.tensors["position_embd.weight"], source.tensors["blk.0.attn_q.weight"], source.tensors["blk.0.attn_q.bias"]
	maps.Copy(m.tensors, map[string][][]float32{
		"t.position_embd.weight": places[:64],
		"t.output.weight":        weights,
		"t.output.bias":          bias,
		"v.position_embd.weight": slices.Repeat(places, 2)[:patches],
		"v.probe":                places[:1],
		"v.patch_embd.weight":    slices.Collect(slices.Chunk(slices.Repeat(slices.Concat(weights...), patchValues/width), patchValues)),
		"v.patch_embd.bias":      bias,
	})
	return m
}

func openSigLIP(tb testing.TB, cache hub.Cache, path string, threads int) *SigLIP {
	s := must(OpenSigLIP(tb.Context(), cache, path, threads))
	tb.Cleanup(func() { must(0, s.Close()) })
	return s
}

func noise(width, height int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	must(rand.NewChaCha8([32]byte{}).Read(picture.Pix))
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 255
	}
	return picture
}

func TestSigLIPPacksOnlyTheTowerInUse(t *testing.T) {
	for part, use := range map[string]func(*SigLIP) ([]float32, error){
		".pictures.": func(s *SigLIP) ([]float32, error) { return s.Picture(t.Context(), noise(PictureSide, PictureSide)) },
		".text.":     func(s *SigLIP) ([]float32, error) { return s.Text(t.Context(), "words") },
	} {
		cache, path := tinySigLIP().write(t)
		s := openSigLIP(t, cache, path, 1)
		if vector := must(use(s)); len(vector) != s.Dim() || !strings.Contains(packedFile(t, cache), part) {
			t.Errorf("%s gave %d values and packed %s", part, len(vector), packedFile(t, cache))
		}
		must(0, s.Close())
		if _, err := use(s); !errors.Is(err, ErrClosed) {
			t.Errorf("%s after Close: got %v", part, err)
		}
	}
}

func TestSigLIPVectorsDoNotDependOnThreads(t *testing.T) {
	cache, path := tinySigLIP().write(t)
	picture := noise(PictureSide, PictureSide)
	both := func(s *SigLIP) []float32 {
		return append(must(s.Picture(t.Context(), picture)), must(s.Text(t.Context(), "some words"))...)
	}
	want := both(openSigLIP(t, cache, path, 1))
	var group sync.WaitGroup
	for _, threads := range []int{2, 3, 7, 64} {
		s := openSigLIP(t, cache, path, 1)
		s.threads = threads // more than this machine may have
		for range 3 {
			group.Go(func() {
				if !slices.Equal(both(s), want) {
					t.Errorf("%d threads gave other vectors", threads)
				}
			})
		}
	}
	group.Wait()
}

func TestSigLIPInputs(t *testing.T) {
	cache, path := tinySigLIP().write(t)
	s, ctx := openSigLIP(t, cache, path, 1), t.Context()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := s.Text(cancelled, "a"); !errors.Is(err, context.Canceled) { // and the next call opens the tower
		t.Errorf("cancelled: got %v", err)
	}
	words := func(n int, rest string) []float32 { return must(s.Text(ctx, strings.Repeat("a ", n)+rest)) }
	if !slices.Equal(words(63, ""), words(63, strings.Repeat("b ", 10_000))) || slices.Equal(words(62, "b"), words(62, "c")) {
		t.Error("a text was not cut after 63 tokens")
	}

	crop := noise(300, 250).SubImage(image.Rect(9, 5, 9+PictureSide, 5+PictureSide)).(*image.NRGBA)
	same := noise(PictureSide, PictureSide)
	draw.Draw(same, same.Rect, crop, crop.Rect.Min, draw.Src)
	if !slices.Equal(must(s.Picture(ctx, crop)), must(s.Picture(ctx, same))) {
		t.Error("a part of a larger picture differs from its copy")
	}
	if _, err := s.Picture(ctx, noise(PictureSide, 100)); err == nil || !strings.Contains(err.Error(), "224 by 100") {
		t.Errorf("wrong size: got %v", err)
	}
}

func TestUnusableSigLIPIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*tinyModel){
		`architecture is "bert"`:     func(m *tinyModel) { *m = *smallestModel() },
		"64 dimensions for pictures": func(m *tinyModel) { m.metadata["siglip.text.embedding_length"] = uint32(128) },
		"2 heads have a width of 64": func(m *tinyModel) { m.metadata["siglip.vision.attention.head_count"] = uint32(2) },
		"v.probe is missing":         func(m *tinyModel) { delete(m.tensors, "v.probe") },
	} {
		m := tinySigLIP()
		spoil(m)
		cache, path := m.write(t)
		s, err := OpenSigLIP(t.Context(), cache, path, 1)
		if err == nil {
			_, err = s.Picture(t.Context(), noise(PictureSide, PictureSide))
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}
