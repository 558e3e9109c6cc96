package hub

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cortext/cortext/models/gguf"
)

// A pooling says how token vectors become a result, numbered as in llama.cpp.
type pooling uint32

const (
	poolMean pooling = 1 // the mean of all tokens
	poolRank pooling = 4 // a classifier over the first token
)

// tokenTypes names the embeddings of token types in GGUF.
const tokenTypes = "token_types.weight"

// A bertConfig is the part of config.json that shapes the network.
type bertConfig struct {
	Layers    uint32  `json:"num_hidden_layers"`
	Width     uint32  `json:"hidden_size"`
	Inner     uint32  `json:"intermediate_size"`
	Heads     uint32  `json:"num_attention_heads"`
	Positions uint32  `json:"max_position_embeddings"`
	Epsilon   float32 `json:"layer_norm_eps"`
}

func convertBERT(m model, dir string, weights lookup) (gguf.Metadata, []gguf.Source, error) {
	var config bertConfig
	if err := readJSON(filepath.Join(dir, configFile), &config); err != nil {
		return nil, nil, err
	}
	vocab, err := readVocabulary(filepath.Join(dir, tokenizerFile))
	if err != nil {
		return nil, nil, err
	}
	tensors, err := bertTensors(weights, m.pooling, int(config.Layers), vocab.size)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	metadata := bertMetadata(m, config)
	maps.Copy(metadata, vocab.metadata)
	// An adapter may add token types.
	types := tensors[slices.IndexFunc(tensors, func(t gguf.Source) bool { return t.Name == tokenTypes })].Shape
	metadata["tokenizer.ggml.token_type_count"] = uint32(types[len(types)-1])
	return metadata, tensors, nil
}

func bertMetadata(m model, config bertConfig) gguf.Metadata {
	return gguf.Metadata{
		"general.architecture":              "bert",
		"bert.block_count":                  config.Layers,
		"bert.context_length":               config.Positions,
		"bert.embedding_length":             config.Width,
		"bert.feed_forward_length":          config.Inner,
		"bert.attention.head_count":         config.Heads,
		"bert.attention.layer_norm_epsilon": config.Epsilon,
		"bert.attention.causal":             false,
		"bert.pooling_type":                 uint32(m.pooling),
	}
}

// bertTensors lists the tensors to write, the token embeddings first.
func bertTensors(tensor lookup, pool pooling, layers, tokens int) ([]gguf.Source, error) {
	tensors, err := bertRenames(pool, layers).apply(tensor)
	if err != nil {
		return nil, err
	}
	// A checkpoint may have spare rows that no token reaches; llama.cpp wants one row a token.
	shape := tensors[0].Shape
	if len(shape) != 2 || shape[1] < tokens {
		return nil, fmt.Errorf("token embeddings have shape %v, want %d rows", shape, tokens)
	}
	shape[1] = tokens
	return tensors, nil
}

// bertRenames follows llama.cpp, whose kernels need f32 for all but the large matrices.
func bertRenames(pool pooling, layers int) renames {
	root := ""
	if pool == poolRank {
		root = "bert." // a classifier holds the encoder as a member
	}
	names := renames{
		{root + "embeddings.word_embeddings.weight", "token_embd.weight", gguf.F16},
		{root + "embeddings.position_embeddings.weight", "position_embd.weight", gguf.F32},
		{root + "embeddings.token_type_embeddings.weight", tokenTypes, gguf.F32},
	}
	names.affine(root+"embeddings.LayerNorm", "token_embd_norm", gguf.F32)
	for i := range layers {
		from, to := fmt.Sprintf("%sencoder.layer.%d.", root, i), fmt.Sprintf("blk.%d.", i)
		names.affine(from+"attention.self.query", to+"attn_q", gguf.F16)
		names.affine(from+"attention.self.key", to+"attn_k", gguf.F16)
		names.affine(from+"attention.self.value", to+"attn_v", gguf.F16)
		names.affine(from+"attention.output.dense", to+"attn_output", gguf.F16)
		names.affine(from+"attention.output.LayerNorm", to+"attn_output_norm", gguf.F32)
		names.affine(from+"intermediate.dense", to+"ffn_up", gguf.F16)
		names.affine(from+"output.dense", to+"ffn_down", gguf.F16)
		names.affine(from+"output.LayerNorm", to+"layer_output_norm", gguf.F32)
	}
	if pool == poolRank {
		names.affine("classifier", "cls.output", gguf.F32) // the judge's reads the first token directly, with no pooler
	}
	return names
}
