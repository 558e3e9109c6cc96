package hub

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"github.com/cortext/cortext/models/gguf"
)

// The names of the speech models, from the fastest to the most accurate.
const (
	Speech      = "speech"
	SpeechBase  = "speech-base"
	SpeechSmall = "speech-small"
)

// whisperEpsilon is PyTorch's default for a layer norm, which the configuration does not repeat.
const whisperEpsilon = float32(1e-5)

// whisper returns the catalog's entry for one size of Whisper. All have the same tokenizer.
func whisper(name, role, size, revision string, config, weights source) model {
	tokenizer := source{tokenizerFile, 2480466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"}
	return model{
		name:       name,
		role:       role,
		repository: "openai/whisper-" + size,
		revision:   revision,
		file:       "whisper-" + size + "-v1-f16.gguf",
		converter:  convertWhisper,
		sources:    []source{config, tokenizer, weights},
	}
}

// A whisperConfig is the part of config.json that shapes the networks.
type whisperConfig struct {
	Width         uint32 `json:"d_model"`
	EncoderLayers uint32 `json:"encoder_layers"`
	EncoderInner  uint32 `json:"encoder_ffn_dim"`
	EncoderHeads  uint32 `json:"encoder_attention_heads"`
	DecoderLayers uint32 `json:"decoder_layers"`
	DecoderInner  uint32 `json:"decoder_ffn_dim"`
	DecoderHeads  uint32 `json:"decoder_attention_heads"`
}

func convertWhisper(_ model, dir string, weights lookup) (gguf.Metadata, []gguf.Source, error) {
	var config whisperConfig
	if err := readJSON(filepath.Join(dir, configFile), &config); err != nil {
		return nil, nil, err
	}
	tokens, err := whisperTokens(filepath.Join(dir, tokenizerFile))
	if err != nil {
		return nil, nil, err
	}
	metadata := gguf.Metadata{"general.architecture": "whisper", "tokenizer.ggml.model": "gpt2", "tokenizer.ggml.tokens": tokens}
	describe := func(prefix string, layers, inner, heads uint32) {
		maps.Copy(metadata, gguf.Metadata{
			prefix + "block_count":                  layers,
			prefix + "embedding_length":             config.Width,
			prefix + "feed_forward_length":          inner,
			prefix + "attention.head_count":         heads,
			prefix + "attention.layer_norm_epsilon": whisperEpsilon,
		})
	}
	describe("whisper.encoder.", config.EncoderLayers, config.EncoderInner, config.EncoderHeads)
	describe("whisper.decoder.", config.DecoderLayers, config.DecoderInner, config.DecoderHeads)

	tensors, err := whisperRenames(config).apply(func(name string) (gguf.Source, error) {
		if strings.HasSuffix(name, "k_proj.bias") { // there is none, since a softmax would not notice it
			return gguf.Source{Shape: []int{int(config.Width)}, Row: func(dst []float32, _ int) error { clear(dst); return nil }}, nil
		}
		return weights("model." + name)
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	return metadata, tensors, nil
}

func whisperRenames(config whisperConfig) renames {
	names := renames{
		{"encoder.embed_positions.weight", "enc.position_embd.weight", gguf.F32},
		{"decoder.embed_positions.weight", "dec.position_embd.weight", gguf.F32},
		{"decoder.embed_tokens.weight", "dec.token_embd.weight", gguf.F16},
	}
	attention := func(from, to string) {
		names.affine(from+"_layer_norm", to+"_norm", gguf.F32)
		names.affine(from+".q_proj", to+"_q", gguf.F16)
		names.affine(from+".k_proj", to+"_k", gguf.F16)
		names.affine(from+".v_proj", to+"_v", gguf.F16)
		names.affine(from+".out_proj", to+"_output", gguf.F16)
	}
	tower := func(long, short string, layers uint32) {
		for i := range layers {
			from, to := fmt.Sprintf("%s.layers.%d.", long, i), fmt.Sprintf("%s.blk.%d.", short, i)
			attention(from+"self_attn", to+"attn")
			if long == "decoder" {
				attention(from+"encoder_attn", to+"cross_attn")
			}
			names.affine(from+"final_layer_norm", to+"ffn_norm", gguf.F32)
			names.affine(from+"fc1", to+"ffn_up", gguf.F16)
			names.affine(from+"fc2", to+"ffn_down", gguf.F16)
		}
		names.affine(long+".layer_norm", short+".output_norm", gguf.F32)
	}
	names.affine("encoder.conv1", "enc.conv1", gguf.F16)
	names.affine("encoder.conv2", "enc.conv2", gguf.F16)
	tower("encoder", "enc", config.EncoderLayers)
	tower("decoder", "dec", config.DecoderLayers)
	return names
}

// whisperTokens lists the tokens by id. Whisper only writes text, so the merges that would split a text are left out.
func whisperTokens(path string) ([]string, error) {
	var file struct {
		Model struct{ Vocab map[string]int }
		Added []struct {
			ID      int
			Content string
		} `json:"added_tokens"`
	}
	if err := readJSON(path, &file); err != nil {
		return nil, err
	}
	byID := make(map[int]string)
	for token, id := range file.Model.Vocab {
		byID[id] = token
	}
	for _, token := range file.Added {
		byID[token.ID] = token.Content
	}
	tokens := make([]string, len(byID))
	for id, token := range byID {
		if id < 0 || id >= len(tokens) {
			return nil, fmt.Errorf("%s: token id %d lies outside the %d tokens", tokenizerFile, id, len(tokens))
		}
		tokens[id] = token
	}
	return tokens, nil
}
