package hub

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"

	"github.com/cortext/cortext/models/gguf"
)

// The values of general.file_type and general.quantization_version for an f16 model.
const (
	fileTypeF16         = 1
	quantizationVersion = 2
)

// A converter describes the checkpoint in dir, of one architecture, as the content of a GGUF file.
type converter func(m model, dir string, weights lookup) (gguf.Metadata, []gguf.Source, error)

// convert writes the checkpoint in dir as a GGUF file, holding one row of weights in memory at a time.
func convert(w io.Writer, m model, dir string) error {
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
	metadata, tensors, err := m.converter(m, dir, adapted)
	if err != nil {
		return err
	}
	maps.Copy(metadata, gguf.Metadata{
		"general.name":                 path.Base(m.repository),
		"general.source.url":           defaultEndpoint + "/" + m.repository + "/tree/" + m.revision,
		"general.file_type":            uint32(fileTypeF16),
		"general.quantization_version": uint32(quantizationVersion),
	})
	return gguf.Write(w, metadata, tensors)
}

// A towerConfig is the part of config.json that shapes a stack of blocks.
type towerConfig struct {
	Layers  uint32  `json:"num_hidden_layers"`
	Width   uint32  `json:"hidden_size"`
	Inner   uint32  `json:"intermediate_size"`
	Heads   uint32  `json:"num_attention_heads"`
	Epsilon float32 `json:"layer_norm_eps"`
}

// describe adds c to metadata, under keys that start with prefix.
func (c towerConfig) describe(metadata gguf.Metadata, prefix string) {
	metadata[prefix+"block_count"] = c.Layers
	metadata[prefix+"embedding_length"] = c.Width
	metadata[prefix+"feed_forward_length"] = c.Inner
	metadata[prefix+"attention.head_count"] = c.Heads
	metadata[prefix+"attention.layer_norm_epsilon"] = c.Epsilon
}

// A rename gives a tensor's name in the checkpoint and in GGUF, and the type that it is stored in.
type rename struct {
	from, to string
	typ      gguf.Type
}

type renames []rename

// affine adds a layer's weight, in the given type, and its bias.
func (r *renames) affine(from, to string, typ gguf.Type) {
	*r = append(*r, rename{from + ".weight", to + ".weight", typ}, rename{from + ".bias", to + ".bias", gguf.F32})
}

// apply returns the tensors under their new names, in order.
func (r renames) apply(weights lookup) ([]gguf.Source, error) {
	var tensors []gguf.Source
	for _, name := range r {
		t, err := weights(name.from)
		if err != nil {
			return nil, err
		}
		t.Name, t.Type = name.to, name.typ
		tensors = append(tensors, t)
	}
	return tensors, nil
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
