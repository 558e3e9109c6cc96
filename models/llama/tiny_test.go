//go:build llama

package llama

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cortext/cortext/models"
	"github.com/cortext/cortext/models/gguf"
	"github.com/cortext/cortext/models/hub"
)

// tinyWidth is not a multiple of 8, which the index needs.
const tinyWidth = 36

// A tiny is a model with random weights that our kernels cannot run. A test can alter it before writing it.
type tiny struct {
	metadata gguf.Metadata
	shapes   map[string][]int
}

// tinyModels has one of each way to run a network, to tokenize, and to pool.
var tinyModels = map[string]func() tiny{
	"causal, SentencePiece, last token": func() tiny { return newTiny("llama", 3, sentencePiece()) },
	"causal, bytes, no marks, mean":     func() tiny { return newTiny("qwen3", 1, bytePairs()) },
	"encoder, no pooling named":         func() tiny { return newTiny("t5encoder", 0, sentencePiece()) },
}

func sentencePiece() gguf.Metadata {
	tokens, types := []string{"<unk>", "<s>", "</s>"}, []int32{2, 3, 3}
	for b := range 256 {
		tokens, types = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(types, 6)
	}
	for _, token := range []string{"▁", "a", "e", "h", "t", "▁a", "▁t", "he", "▁the"} {
		tokens, types = append(tokens, token), append(types, 1)
	}
	return gguf.Metadata{
		"tokenizer.ggml.model": "llama", "tokenizer.ggml.tokens": tokens, "tokenizer.ggml.token_type": types,
		"tokenizer.ggml.add_eos_token": true,
	}
}

func bytePairs() gguf.Metadata {
	tokens := []string{"he", "the"}
	for r := '!'; r < 0x144; r++ { // the characters that stand for bytes, among others
		tokens = append(tokens, string(r))
	}
	return gguf.Metadata{
		"tokenizer.ggml.model": "gpt2", "tokenizer.ggml.pre": "qwen2", "tokenizer.ggml.tokens": tokens,
		"tokenizer.ggml.merges": []string{"h e", "t he"},
	}
}

func newTiny(architecture string, pooling uint32, metadata gguf.Metadata) tiny {
	const heads, inner, buckets = 2, 48, 8
	metadata["general.architecture"] = architecture
	for key, value := range map[string]uint32{
		"context_length": 512, "embedding_length": tinyWidth, "feed_forward_length": inner, "block_count": 1,
		"attention.head_count": heads, "attention.relative_buckets_count": buckets, "pooling_type": pooling,
	} {
		if value != 0 {
			metadata[architecture+"."+key] = value
		}
	}
	metadata[architecture+".attention.layer_norm_rms_epsilon"] = float32(1e-5)
	row, square := []int{tinyWidth}, []int{tinyWidth, tinyWidth}
	shapes := map[string][]int{
		"output_norm": row, "blk.0.attn_norm": row, "blk.0.ffn_norm": row,
		"blk.0.attn_q": square, "blk.0.attn_k": square, "blk.0.attn_v": square, "blk.0.attn_output": square,
		"blk.0.ffn_gate": {tinyWidth, inner}, "blk.0.ffn_up": {tinyWidth, inner}, "blk.0.ffn_down": {inner, tinyWidth},
	}
	switch architecture {
	case "qwen3":
		shapes["blk.0.attn_q_norm"], shapes["blk.0.attn_k_norm"] = []int{tinyWidth / heads}, []int{tinyWidth / heads}
	case "t5encoder":
		delete(shapes, "blk.0.attn_output")
		shapes["blk.0.attn_o"], shapes["blk.0.attn_rel_b"] = square, []int{heads, buckets}
		for _, name := range slices.Collect(maps.Keys(shapes)) {
			shapes["enc."+name] = shapes[name]
			delete(shapes, name)
		}
	}
	shapes["token_embd"] = []int{tinyWidth, len(metadata["tokenizer.ggml.tokens"].([]string))}
	return tiny{metadata, shapes}
}

func (m tiny) bytes() []byte {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(row []float32, _ int) error {
		for j := range row {
			row[j] = float32(0.3 * rng.NormFloat64())
		}
		return nil
	}
	var sources []gguf.Source
	for _, name := range slices.Sorted(maps.Keys(m.shapes)) {
		sources = append(sources, gguf.Source{Name: name + ".weight", Shape: m.shapes[name], Type: gguf.F32, Row: random})
	}
	var b bytes.Buffer
	must(0, gguf.Write(&b, m.metadata, sources))
	return b.Bytes()
}

func write(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "model.gguf")
	must(0, os.WriteFile(path, content, 0o600))
	return path
}

// tryOpen opens a model with a cache of its own, and closes it when the test ends.
func tryOpen(t *testing.T, path string, threads int) (models.TextModel, error) {
	model, err := models.OpenText(t.Context(), hub.Cache{Dir: t.TempDir()}, path, threads, 0)
	if err == nil {
		t.Cleanup(func() { must(0, model.Close()) })
	}
	return model, err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
