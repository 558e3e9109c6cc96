package hub

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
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

// The values of general.file_type and general.quantization_version for an f16 model.
const (
	fileTypeF16         = 1
	quantizationVersion = 2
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

// convert writes the BERT checkpoint in dir as a GGUF file.
func convert(w io.Writer, m model, dir string) error {
	var config bertConfig
	if err := readJSON(filepath.Join(dir, configFile), &config); err != nil {
		return err
	}
	vocab, err := readVocabulary(filepath.Join(dir, tokenizerFile))
	if err != nil {
		return err
	}
	metadata := bertMetadata(m, config)
	maps.Copy(metadata, vocab.metadata)

	file, err := os.Open(filepath.Join(dir, weightsFile))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	weights, err := readCheckpoint(file, info.Size())
	if err != nil {
		return fmt.Errorf("%s: %w", weightsFile, err)
	}
	adapted, err := adapt(weights, m.adapter)
	if err != nil {
		return err
	}
	tensors, err := bertTensors(adapted, m.pooling, int(config.Layers), vocab.size)
	if err != nil {
		return fmt.Errorf("%s: %w", weightsFile, err)
	}
	// An adapter may add token types.
	types := tensors[slices.IndexFunc(tensors, func(t gguf.Source) bool { return t.Name == tokenTypes })].Shape
	metadata["tokenizer.ggml.token_type_count"] = uint32(types[len(types)-1])
	return gguf.Write(w, metadata, tensors)
}

func bertMetadata(m model, config bertConfig) gguf.Metadata {
	return gguf.Metadata{
		"general.architecture":              "bert",
		"general.name":                      path.Base(m.repository),
		"general.source.url":                defaultEndpoint + "/" + m.repository + "/tree/" + m.revision,
		"general.file_type":                 uint32(fileTypeF16),
		"general.quantization_version":      uint32(quantizationVersion),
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

// A rename gives a tensor's name in the checkpoint and in GGUF, and the type that it is stored in.
type rename struct {
	from, to string
	typ      gguf.Type
}

// bertTensors lists the tensors to write, the token embeddings first.
func bertTensors(tensor lookup, pool pooling, layers, tokens int) ([]gguf.Source, error) {
	var tensors []gguf.Source
	for _, r := range bertRenames(pool, layers) {
		t, err := tensor(r.from)
		if err != nil {
			return nil, err
		}
		t.Name, t.Type = r.to, r.typ
		tensors = append(tensors, t)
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
func bertRenames(pool pooling, layers int) []rename {
	root := ""
	if pool == poolRank {
		root = "bert." // a classifier holds the encoder as a member
	}
	names := []rename{
		{root + "embeddings.word_embeddings.weight", "token_embd.weight", gguf.F16},
		{root + "embeddings.position_embeddings.weight", "position_embd.weight", gguf.F32},
		{root + "embeddings.token_type_embeddings.weight", tokenTypes, gguf.F32},
	}
	affine := func(from, to string, typ gguf.Type) {
		names = append(names, rename{from + ".weight", to + ".weight", typ}, rename{from + ".bias", to + ".bias", gguf.F32})
	}
	affine(root+"embeddings.LayerNorm", "token_embd_norm", gguf.F32)
	for i := range layers {
		from, to := fmt.Sprintf("%sencoder.layer.%d.", root, i), fmt.Sprintf("blk.%d.", i)
		affine(from+"attention.self.query", to+"attn_q", gguf.F16)
		affine(from+"attention.self.key", to+"attn_k", gguf.F16)
		affine(from+"attention.self.value", to+"attn_v", gguf.F16)
		affine(from+"attention.output.dense", to+"attn_output", gguf.F16)
		affine(from+"attention.output.LayerNorm", to+"attn_output_norm", gguf.F32)
		affine(from+"intermediate.dense", to+"ffn_up", gguf.F16)
		affine(from+"output.dense", to+"ffn_down", gguf.F16)
		affine(from+"output.LayerNorm", to+"layer_output_norm", gguf.F32)
	}
	if pool == poolRank {
		affine("classifier", "cls.output", gguf.F32) // the judge's reads the first token directly, with no pooler
	}
	return names
}

func readJSON(path string, v any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return nil
}
