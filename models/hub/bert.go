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

func convertBERT(m model, dir string, weights lookup) (gguf.Metadata, []gguf.Source, error) {
	var config struct {
		towerConfig
		Positions uint32 `json:"max_position_embeddings"`
	}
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
	metadata := gguf.Metadata{
		"general.architecture":  "bert",
		"bert.context_length":   config.Positions,
		"bert.attention.causal": false,
		"bert.pooling_type":     uint32(m.pooling),
	}
	config.describe(metadata, "bert.")
	maps.Copy(metadata, vocab.metadata)
	// An adapter may add token types.
	types := tensors[slices.IndexFunc(tensors, func(t gguf.Source) bool { return t.Name == tokenTypes })].Shape
	metadata["tokenizer.ggml.token_type_count"] = uint32(types[len(types)-1])
	return metadata, tensors, nil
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
