package tokenizer

import (
	"bytes"
	"maps"
	"strings"
	"testing"

	"github.com/cortext/cortext/models/gguf"
)

func wordPieces(tokens ...string) gguf.Metadata {
	return gguf.Metadata{
		"tokenizer.ggml.model":  "bert",
		"tokenizer.ggml.tokens": append([]string{"[UNK]", "[CLS]", "[SEP]"}, tokens...),
	}
}

// with returns metadata with one tokenizer.ggml key changed, or removed if value is nil.
func with(metadata gguf.Metadata, key string, value any) gguf.Metadata {
	metadata = maps.Clone(metadata)
	if metadata["tokenizer.ggml."+key] = value; value == nil {
		delete(metadata, "tokenizer.ggml."+key)
	}
	return metadata
}

func TestOtherConverters(t *testing.T) {
	cased := wordPieces("▁e", "▁é", "▁E", "▁É", "s")
	for name, c := range map[string]struct {
		metadata gguf.Metadata
		want     []int32
	}{
		"uncased vocabulary":  {wordPieces("▁e", "s"), []int32{3, 4}},
		"BERT's own marks":    {wordPieces("s", "e", "##s"), []int32{4, 5}},
		"cased vocabulary":    {cased, []int32{6, 7}},
		"said to be uncased":  {with(cased, "normalizer.lowercase", true), []int32{3, 7}},
		"strips accents only": {with(cased, "normalizer.strip_accents", true), []int32{5, 7}},
		"lowers case only":    {with(with(cased, "normalizer.lowercase", true), "normalizer.strip_accents", false), []int32{4, 7}},
	} {
		t.Run(name, func(t *testing.T) {
			wantIDs(t, load(t, tableOf(c.metadata)), map[string][]int32{"És": c.want, "[SEP]": {2}})
		})
	}
	if tok := load(t, tableOf(with(cased, "cls_token_id", uint32(7)))); tok.CLS != 7 {
		t.Errorf("CLS is %d, want the metadata's 7", tok.CLS)
	}
}

func TestCompileRefuses(t *testing.T) {
	for want, metadata := range map[string]gguf.Metadata{
		"tokenizer.ggml.model is missing":  {},
		`type "gpt2" is not supported`:     with(wordPieces(), "model", "gpt2"),
		"tokenizer.ggml.tokens is missing": with(wordPieces(), "tokens", nil),
		"no [CLS] token":                   with(wordPieces(), "tokens", []string{}),
		"token 3 is not UTF-8":             wordPieces("\xff"),
		"token 4 is not UTF-8 of at most":  wordPieces("a", strings.Repeat("a", maxTokenSize+1)),
		"1 token types for 3 tokens":       with(wordPieces(), "token_type", []int32{1}),
		"is 3, but there are 3 tokens":     with(wordPieces(), "unknown_token_id", uint32(3)),
		"is not a boolean":                 with(wordPieces(), "normalizer.lowercase", "yes"),
		"1 scores for 13 tokens":           with(tinyUnigram(), "scores", []float32{1}),
		"character map is truncated":       with(tinyUnigram(), "precompiled_charsmap", tinyCharsmap()[:100]),
		"without a space":                  with(tinyUnigram(), "add_space_prefix", false),
	} {
		if _, err := tableOf(metadata)(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error is %v, want %q", err, want)
		}
	}
}

func TestLoadRefuses(t *testing.T) {
	table, err := tableOf(tinyUnigram())()
	if err != nil {
		t.Fatal(err)
	}
	for n := range table {
		if _, err := Load(table[:n]); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", n, len(table))
		}
	}
	table[0]++
	if _, err := Load(table); err == nil {
		t.Error("another format was accepted")
	}
}

const fuzzText = "És abab X\u0301 [SEP]<s>北"

// FuzzLoad checks that a damaged table is refused or else keeps Append's promises.
func FuzzLoad(f *testing.F) {
	for _, metadata := range []gguf.Metadata{wordPieces("▁e", "s"), tinyUnigram(), tinyCaptions()} {
		table, err := tableOf(metadata)()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(table)
	}
	f.Fuzz(func(t *testing.T, table []byte) {
		tok, err := Load(table)
		if err != nil {
			return
		}
		for _, token := range tok.Append(nil, fuzzText) {
			if token.ID < 0 || token.ID >= tok.Size || int(token.Start) >= len(fuzzText) {
				t.Fatalf("token %v is out of range", token)
			}
		}
		for _, id := range tok.Caption(fuzzText) {
			if id < 0 || id >= tok.Size {
				t.Fatalf("caption id %d is out of range", id)
			}
		}
	})
}

// FuzzCompile checks that whatever compiles also loads and works.
func FuzzCompile(f *testing.F) {
	for _, metadata := range []gguf.Metadata{wordPieces("▁e", "s"), tinyUnigram()} {
		var b bytes.Buffer
		if err := gguf.Write(&b, metadata, nil); err != nil {
			f.Fatal(err)
		}
		f.Add(b.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := gguf.Parse(data)
		if err != nil {
			return
		}
		if table, err := Compile(file); err == nil {
			checked(t, load(t, func() ([]byte, error) { return table, nil }), fuzzText)
		}
	})
}
