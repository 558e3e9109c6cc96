package hub

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cortext/cortext/models/gguf"
)

// convertTiny converts the tiny model with one of its files replaced.
func convertTiny(t *testing.T, pool pooling, name string, content []byte) (*gguf.File, error) {
	t.Helper()
	dir, files := t.TempDir(), tinyFiles()
	files[name] = content
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var b bytes.Buffer
	if err := convert(&b, model{repository: "owner/tiny", converter: convertBERT, pooling: pool}, dir); err != nil {
		return nil, err
	}
	return gguf.Parse(b.Bytes())
}

func expect[T any](t *testing.T, get func(string) (T, error), key, want string) {
	t.Helper()
	if got, err := get(key); err != nil || fmt.Sprint(got) != want {
		t.Errorf("%s = %v, %v; want %s", key, got, err, want)
	}
}

func TestConvertWordPieceClassifier(t *testing.T) {
	f, err := convertTiny(t, poolRank, weightsFile, tinyWeights(poolRank))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, f.Strings, "tokenizer.ggml.tokens", "[[PAD] [UNK] [CLS] [SEP] [MASK] ▁bee s]")
	expect(t, f.Ints, "tokenizer.ggml.token_type", "[3 3 3 3 3 1 1]")
	expect(t, f.Int, "tokenizer.ggml.seperator_token_id", "3")
	expect(t, f.Bool, "tokenizer.ggml.normalizer.strip_accents", "true")
	expect(t, f.Float, "bert.attention.layer_norm_epsilon", "0.5")
	expect(t, f.Int, "bert.pooling_type", "4")
	describe := func(name string) (string, error) {
		tensor, err := f.Tensor(name)
		if err != nil {
			return "", err
		}
		values := tensor.Floats()
		return fmt.Sprint(tensor.Type, tensor.Shape, values[0], values[len(values)-1]), nil
	}
	expect(t, describe, "token_embd.weight", "f16 [2 7] 0 13") // without the spare row
	expect(t, describe, "blk.0.attn_q.weight", "f16 [2 8] 80 95")
	expect(t, describe, "cls.output.bias", "f32 [2 8] 352 367")
}

func TestConvertUnigram(t *testing.T) {
	f, err := convertTiny(t, poolMean, tokenizerFile, []byte(tinyUnigram))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, f.String, "tokenizer.ggml.model", "t5")
	expect(t, f.Floats, "tokenizer.ggml.scores", "[0 0 0 0 -0.10000000149011612 0]")
	expect(t, f.Floats, "tokenizer.cortext.scores", "[0 0 0 0 -0.1 0]")
	expect(t, f.Bytes, "tokenizer.ggml.precompiled_charsmap", "[0 0 0 0]")
	expect(t, f.Int, "tokenizer.ggml.unknown_token_id", "3")
}

func TestConvertRefuses(t *testing.T) {
	weights := string(tinyWeights(poolMean))
	for _, c := range []struct{ file, content, want string }{
		{configFile, "{", "config.json: unexpected end"},
		{configFile, `{"num_hidden_layers": 2}`, "encoder.layer.1.attention.self.query.weight is missing"},
		{tokenizerFile, `{"model": {"type": "BPE"}}`, `model is "BPE"`},
		{tokenizerFile, strings.Replace(tinyWordPiece, ": 6", ": 5", 1), "token id 5"},
		{tokenizerFile, strings.Replace(tinyWordPiece, ": 6", `: 6, "a": 7, "b": 8`, 1), "want 9 rows"},
		{tokenizerFile, strings.Replace(tinyUnigram, "-0.1", "null", 1), "token 4"},
		{tokenizerFile, strings.ReplaceAll(tinyUnigram, "<unk>", "?"), "<unk> is missing"},
		{weightsFile, "<html>Not Found</html>", "header of"},
		{weightsFile, weights[:len(weights)-1], "does not fit"},
		{weightsFile, strings.ReplaceAll(weights, "[8,2]", "[8,3]"), "does not fit"},
		{weightsFile, strings.ReplaceAll(weights, "F32", "I32"), "want an F32"},
	} {
		_, err := convertTiny(t, poolMean, c.file, []byte(c.content))
		wantError(t, err, c.want)
	}
}

// FuzzCheckpoint checks that a tensor that is accepted can be read in full.
func FuzzCheckpoint(f *testing.F) {
	f.Add(`{"t": {"dtype": "F32", "shape": [2, 3], "data_offsets": [8, 32]}}`)
	f.Add(`{"t": {"dtype": "F32", "shape": [4611686018427387905], "data_offsets": [0, 4]}}`)
	f.Fuzz(func(t *testing.T, header string) {
		data := safetensors(header, make([]byte, 64))
		c, err := readCheckpoint(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		for name := range c.entries {
			if tensor, err := c.tensor(name); err == nil {
				if err := gguf.Write(io.Discard, nil, []gguf.Source{tensor}); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
