package models

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cortext/cortext/models/gguf"
	"github.com/cortext/cortext/models/hub"
)

// A tinyModel is a small BERT with random weights, which a test can alter before writing it.
type tinyModel struct {
	metadata gguf.Metadata
	tensors  map[string][][]float32
}

func newTinyModel(width, inner, heads, layers int) *tinyModel {
	tokens := []string{"[UNK]", "[CLS]", "[SEP]", "▁."}
	for c := 'a'; c <= 'z'; c++ {
		tokens = append(tokens, "▁"+string(c), string(c))
	}
	m := &tinyModel{tensors: map[string][][]float32{}, metadata: gguf.Metadata{
		"general.architecture":              "bert",
		"bert.embedding_length":             uint32(width),
		"bert.feed_forward_length":          uint32(inner),
		"bert.attention.head_count":         uint32(heads),
		"bert.block_count":                  uint32(layers),
		"bert.attention.layer_norm_epsilon": float32(1e-5),
		"tokenizer.ggml.model":              "bert",
		"tokenizer.ggml.tokens":             tokens,
	}}
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(name string, rows, columns int, mean, spread float64) {
		values := make([]float32, rows*columns)
		for i := range values {
			values[i] = float32(mean + spread*rng.NormFloat64())
		}
		m.tensors[name] = slices.Collect(slices.Chunk(values, columns))
	}
	linear := func(name string, inputs, outputs int) {
		random(name+".weight", outputs, inputs, 0, 0.08)
		random(name+".bias", 1, outputs, 0, 0.2)
	}
	norm := func(name string) {
		random(name+".weight", 1, width, 1, 0.2)
		random(name+".bias", 1, width, 0, 0.2)
	}
	random("token_embd.weight", len(tokens), width, 0, 1)
	random("position_embd.weight", passageTokens, width, 0, 1)
	random("token_types.weight", 2, width, 0, 1)
	norm("token_embd_norm")
	for layer := range layers {
		p := fmt.Sprintf("blk.%d.", layer)
		for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output"} {
			linear(p+name, width, width)
		}
		linear(p+"ffn_up", width, inner)
		linear(p+"ffn_down", inner, width)
		norm(p + "attn_output_norm")
		norm(p + "layer_output_norm")
	}
	return m
}

func smallestModel() *tinyModel { return newTinyModel(64, 64, 2, 1) }

func (m *tinyModel) bytes() []byte {
	var sources []gguf.Source
	for _, name := range slices.Sorted(maps.Keys(m.tensors)) {
		rows := m.tensors[name]
		sources = append(sources, gguf.Source{
			Name: name, Shape: []int{len(rows[0]), len(rows)}, Type: gguf.F32,
			Row: func(dst []float32, i int) error { copy(dst, rows[i]); return nil },
		})
	}
	var b bytes.Buffer
	must(0, gguf.Write(&b, m.metadata, sources))
	return b.Bytes()
}

// write saves the model in a new cache, and returns the cache and the model's path.
func (m *tinyModel) write(tb testing.TB) (hub.Cache, string) {
	cache := hub.Cache{Dir: tb.TempDir()}
	path := filepath.Join(cache.Dir, "tiny.gguf")
	must(0, os.WriteFile(path, m.bytes(), 0o600))
	return cache, path
}

func (m *tinyModel) open(tb testing.TB, threads int) *Encoder {
	cache, path := m.write(tb)
	return openEncoder(tb, cache, path, threads)
}

func vectorOf(tb testing.TB, e *Encoder, text string) []float32 {
	return must(e.Encode(tb.Context(), []string{text}))[0][0].Vector
}

func TestOtherShapesMatchReference(t *testing.T) {
	ids, types := []int32{1, 9, 30, 2, 41, 7, 2}, []int32{0, 0, 0, 0, 1, 1, 1}
	for _, m := range []*tinyModel{smallestModel(), newTinyModel(128, 320, 2, 3), newTinyModel(192, 128, 2, 2)} {
		cache, path := m.write(t)
		n, want := openEncoder(t, cache, path, 1).network, newReference(t, path).states(ids, types)
		eachKernelSet(t, func(t *testing.T) {
			var b batch
			for range 2 {
				for i, id := range ids {
					b.add(id, types[i])
				}
				b.endSequence()
			}
			n.forward(&b)
			for i, row := range want {
				if c := cosine(row, n.states(&b, 1)[i*len(row):][:len(row)]); !(c > 0.999) {
					t.Errorf("width %d, token %d: cosine is %.4f", len(row), i, c)
				}
			}
		})
	}
}

func TestPooling(t *testing.T) {
	const text = "some words."
	for pooling, rows := range map[uint32]int{poolMean: 12, poolCLS: 1} {
		m := smallestModel()
		m.metadata["bert.pooling_type"] = pooling
		cache, path := m.write(t)
		e := openEncoder(t, cache, path, 1)
		want := sumOf(newReference(t, path).states(inputIDs(e, text), nil)[:rows])
		if c := cosine(vectorOf(t, e, text), want); !(c > 0.999) {
			t.Errorf("pooling type %d: cosine is %.4f", pooling, c)
		}
	}
}

func TestEquivalentFilesGiveTheSameVectors(t *testing.T) {
	plain, other := smallestModel(), smallestModel()
	clear(plain.tensors["token_types.weight"][0])
	delete(other.tensors, "token_types.weight")
	for _, part := range []string{"q", "k", "v"} {
		weight, bias := "blk.0.attn_"+part+".weight", "blk.0.attn_"+part+".bias"
		other.tensors["blk.0.attn_qkv.weight"] = append(other.tensors["blk.0.attn_qkv.weight"], other.tensors[weight]...)
		other.tensors["blk.0.attn_qkv.bias"] = append(other.tensors["blk.0.attn_qkv.bias"], other.tensors[bias]...)
		delete(other.tensors, weight)
		delete(other.tensors, bias)
	}
	other.tensors["blk.0.attn_qkv.bias"] = [][]float32{slices.Concat(other.tensors["blk.0.attn_qkv.bias"]...)}
	if !slices.Equal(vectorOf(t, plain.open(t, 1), "words"), vectorOf(t, other.open(t, 1), "words")) {
		t.Error("fusing the attention tensors and dropping zero token types changed the vector")
	}
}

func TestUnusableModelsAreRefused(t *testing.T) {
	set := func(key string, value any) func(*tinyModel) { return func(m *tinyModel) { m.metadata[key] = value } }
	cut := func(name string) func(*tinyModel) {
		return func(m *tinyModel) { m.tensors[name] = m.tensors[name][1:] }
	}
	zero := float32(0)
	for want, spoil := range map[string]func(*tinyModel){
		`architecture is "llama"`:                       set("general.architecture", "llama"),
		"causal attention":                              set("bert.attention.causal", true),
		"embedding length is 312, want a multiple of":   set("bert.embedding_length", uint32(312)),
		"head size is 16, want a multiple of 32":        set("bert.attention.head_count", uint32(4)),
		"number of heads is 0":                          set("bert.attention.head_count", uint32(0)),
		"too small for the network":                     set("bert.block_count", uint32(1000)),
		"epsilon is 0":                                  set("bert.attention.layer_norm_epsilon", zero),
		"pooling type is 4":                             set("bert.pooling_type", uint32(4)),
		"context length is 127":                         cut("position_embd.weight"),
		"56 tokens have only 55 embeddings":             cut("token_embd.weight"),
		"ffn_up.weight has 63 rows of 64, want 64 of 6": cut("blk.0.ffn_up.weight"),
		"bert.block_count":                              func(m *tinyModel) { delete(m.metadata, "bert.block_count") },
		"token_embd.weight":                             func(m *tinyModel) { delete(m.tensors, "token_embd.weight") },
		"blk.0.attn_k.bias":                             func(m *tinyModel) { delete(m.tensors, "blk.0.attn_k.bias") },
		"blk.0.attn_v.weight holds NaN":                 func(m *tinyModel) { m.tensors["blk.0.attn_v.weight"][3][5] = zero / zero },
	} {
		m := smallestModel()
		spoil(m)
		cache, path := m.write(t)
		if _, err := OpenEncoder(t.Context(), cache, path, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestOverflowIsAnErrorAndNotAVector(t *testing.T) {
	m := smallestModel()
	m.tensors["token_embd_norm.weight"][0][7] = 3e38
	if _, err := m.open(t, 1).Encode(t.Context(), []string{"words"}); err == nil {
		t.Error("no error")
	}
}
