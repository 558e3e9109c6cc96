package hub

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cortext/cortext/models/gguf"
)

// Token types, numbered as in llama.cpp.
const (
	tokenNormal  = 1
	tokenControl = 3
	tokenByte    = 6
)

// A tokenizerSpec is the part of Hugging Face's tokenizer.json that GGUF can express.
type tokenizerSpec struct {
	Added []struct {
		Content string
	} `json:"added_tokens"`
	Normalizer normalizer
	Model      struct {
		Type  string
		Vocab json.RawMessage
		Bytes bool `json:"byte_fallback"` // the tokens <0x00> to <0xFF> stand for bytes
	}
}

type normalizer struct {
	Lowercase    bool
	StripAccents *bool        `json:"strip_accents"` // follows Lowercase if null
	Charsmap     []byte       `json:"precompiled_charsmap"`
	Steps        []normalizer `json:"normalizers"`
}

// A vocabulary is a tokenizer as GGUF metadata.
type vocabulary struct {
	metadata gguf.Metadata
	size     int
}

func readVocabulary(path string) (vocabulary, error) {
	var spec tokenizerSpec
	if err := readJSON(path, &spec); err != nil {
		return vocabulary{}, err
	}
	var v vocabulary
	var err error
	switch spec.Model.Type {
	case "WordPiece":
		v, err = spec.wordPiece()
	case "Unigram":
		v, err = spec.unigram()
	default:
		err = fmt.Errorf("model is %q, want WordPiece or Unigram", spec.Model.Type)
	}
	if err != nil {
		return vocabulary{}, fmt.Errorf("%s: %w", tokenizerFile, err)
	}
	return v, nil
}

func (s *tokenizerSpec) wordPiece() (vocabulary, error) {
	var ids map[string]int
	if err := json.Unmarshal(s.Model.Vocab, &ids); err != nil {
		return vocabulary{}, err
	}
	tokens := make([]string, len(ids))
	for token, id := range ids {
		if id < 0 || id >= len(tokens) || tokens[id] != "" {
			return vocabulary{}, fmt.Errorf("token id %d is out of range or used twice", id)
		}
		// llama.cpp marks the pieces that start a word, where BERT marks those that continue one.
		if piece, continues := strings.CutPrefix(token, "##"); continues || s.added(token) {
			tokens[id] = piece
		} else {
			tokens[id] = "▁" + token
		}
	}
	strip := s.Normalizer.Lowercase
	if s.Normalizer.StripAccents != nil {
		strip = *s.Normalizer.StripAccents
	}
	return s.vocabulary(tokens, specials{"[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]"}, gguf.Metadata{
		"tokenizer.ggml.model":                    "bert",
		"tokenizer.ggml.normalizer.lowercase":     s.Normalizer.Lowercase,
		"tokenizer.ggml.normalizer.strip_accents": strip,
	})
}

func (s *tokenizerSpec) unigram() (vocabulary, error) {
	var pairs [][2]any
	if err := json.Unmarshal(s.Model.Vocab, &pairs); err != nil {
		return vocabulary{}, err
	}
	tokens, scores, exact := make([]string, len(pairs)), make([]float32, len(pairs)), make([]float64, len(pairs))
	for id, pair := range pairs {
		token, isString := pair[0].(string)
		score, isNumber := pair[1].(float64)
		if !isString || !isNumber {
			return vocabulary{}, fmt.Errorf("token %d is not a text and a score", id)
		}
		tokens[id], scores[id], exact[id] = token, float32(score), score
	}
	charsmap := s.Normalizer.Charsmap
	for _, step := range s.Normalizer.Steps {
		charsmap = append(charsmap, step.Charsmap...) // one step has it
	}
	roles := specials{"<s>", "</s>", "<unk>", "<pad>", "<mask>"}
	if !s.added(roles.first) { // as in T5, whose inputs have only an end mark
		roles = specials{last: "</s>", unknown: "<unk>", padding: "<pad>"}
	}
	return s.vocabulary(tokens, roles, gguf.Metadata{
		"tokenizer.ggml.model":                    "t5",
		"tokenizer.ggml.scores":                   scores,
		"tokenizer.ggml.precompiled_charsmap":     charsmap,
		"tokenizer.ggml.add_space_prefix":         true,
		"tokenizer.ggml.remove_extra_whitespaces": true,
		// The standard key holds f32, but the last bits decide between "aa a" and "a aa".
		"tokenizer.cortext.scores": exact,
	})
}

// specials names the tokens that have a role, or is empty where none has.
type specials struct{ first, last, unknown, padding, mask string }

// vocabulary adds to metadata what both kinds of tokenizer have.
func (s *tokenizerSpec) vocabulary(tokens []string, sp specials, metadata gguf.Metadata) (vocabulary, error) {
	types := make([]int32, len(tokens))
	for id, token := range tokens {
		types[id] = tokenNormal
		if s.added(token) {
			types[id] = tokenControl
		} else if s.Model.Bytes && strings.HasPrefix(token, "<0x") {
			types[id] = tokenByte
		}
	}
	metadata["tokenizer.ggml.tokens"] = tokens
	metadata["tokenizer.ggml.token_type"] = types
	metadata["tokenizer.ggml.add_bos_token"] = sp.first != ""
	metadata["tokenizer.ggml.add_eos_token"] = true
	for role, token := range map[string]string{
		"bos": sp.first, "eos": sp.last, "unknown": sp.unknown, "padding": sp.padding, "mask": sp.mask,
		"seperator": sp.last, // the format's own spelling
	} {
		if token == "" {
			continue
		}
		id := slices.Index(tokens, token)
		if id < 0 {
			return vocabulary{}, fmt.Errorf("token %s is missing", token)
		}
		metadata["tokenizer.ggml."+role+"_token_id"] = uint32(id)
	}
	return vocabulary{metadata, len(tokens)}, nil
}

// added reports whether token is one of those that are matched in text before it is normalised.
func (s *tokenizerSpec) added(token string) bool {
	for _, a := range s.Added {
		if a.Content == token {
			return true
		}
	}
	return false
}
