package tokenizer

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/cortext/cortext/models/gguf"
)

// Token types, numbered as in llama.cpp.
const (
	typeUnknown = 2
	typeControl = 3
	typeUnused  = 5
	typeByte    = 6
)

// byteTokens is the number of tokens that stand for bytes, in a vocabulary that has them.
const byteTokens = 256

// maxTokenSize, in bytes, bounds the work at each position of a text. Real tokens stay under 100.
const maxTokenSize = 512

// A vocabulary is the metadata that both kinds of tokenizer share, checked.
type vocabulary struct {
	tokens            []string // valid UTF-8, so a match ends on a character boundary
	types             []int
	cls, sep, unknown int32
}

func readVocabulary(f *gguf.File) (v vocabulary, err error) {
	if v.tokens, err = f.Strings("tokenizer.ggml.tokens"); err != nil {
		return v, err
	}
	for id, token := range v.tokens {
		if len(token) > maxTokenSize || !utf8.ValidString(token) {
			return v, fmt.Errorf("token %d is not UTF-8 of at most %d bytes", id, maxTokenSize)
		}
	}
	if v.types, err = optional(f.Ints, "tokenizer.ggml.token_type", make([]int, len(v.tokens))); err != nil {
		return v, err
	}
	if len(v.types) != len(v.tokens) {
		return v, fmt.Errorf("%d token types for %d tokens", len(v.types), len(v.tokens))
	}
	// A vocabulary in the manner of T5 has no opening token, and its padding stands in.
	if v.cls, err = v.find(f, []string{"cls", "bos"}, "[CLS]", "<s>", "<pad>"); err != nil {
		return v, err
	}
	// The misspelling is the format's own.
	if v.sep, err = v.find(f, []string{"seperator", "eos"}, "[SEP]", "</s>"); err != nil {
		return v, err
	}
	v.unknown, err = v.find(f, []string{"unknown"}, "[UNK]", "<unk>")
	return v, err
}

// find returns the id that the metadata gives for the first of roles that it has.
// Converters differ in which they write, so the usual spellings are the last resort.
func (v vocabulary) find(f *gguf.File, roles []string, spellings ...string) (int32, error) {
	for _, role := range roles {
		if key := "tokenizer.ggml." + role + "_token_id"; f.Has(key) {
			id, err := f.Int(key)
			if err == nil && (id < 0 || id >= len(v.tokens)) {
				err = fmt.Errorf("%s is %d, but there are %d tokens", key, id, len(v.tokens))
			}
			return int32(id), err
		}
	}
	for _, spelling := range spellings {
		if id := slices.Index(v.tokens, spelling); id >= 0 {
			return int32(id), nil
		}
	}
	return 0, fmt.Errorf("vocabulary has no %s token", spellings[0])
}

// special reports whether a token is matched in the raw text, ahead of everything else.
func (v vocabulary) special(id int) bool {
	return v.types[id] == typeControl || v.types[id] == typeUnknown ||
		id == int(v.cls) || id == int(v.sep) || id == int(v.unknown)
}

func (v vocabulary) count(match func(token string) bool) int {
	n := 0
	for _, token := range v.tokens {
		if match(token) {
			n++
		}
	}
	return n
}
