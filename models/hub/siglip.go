package hub

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cortext/cortext/models/gguf"
)

// convertSigLIP names the picture tower's tensors v.* and the text tower's t.*. The attention that pools a picture
// has the parts of a block, and is stored as the tower's last.
func convertSigLIP(m model, dir string, weights lookup) (gguf.Metadata, []gguf.Source, error) {
	// A config.json leaves out what equals these defaults of Hugging Face's.
	base := towerConfig{Layers: 12, Width: 768, Inner: 3072, Heads: 12, Epsilon: 1e-6}
	config := struct {
		Text   towerConfig `json:"text_config"`
		Vision towerConfig `json:"vision_config"`
	}{base, base}
	if err := readJSON(filepath.Join(dir, configFile), &config); err != nil {
		return nil, nil, err
	}
	vocab, err := readVocabulary(filepath.Join(dir, tokenizerFile))
	if err != nil {
		return nil, nil, err
	}
	tensors, err := siglipRenames(config.Vision.Layers, config.Text.Layers).apply(weights)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	config.Vision.Layers++
	checkpoint := slices.IndexFunc(m.sources, func(s source) bool { return s.name == weightsFile })
	metadata := gguf.Metadata{"general.architecture": "siglip", "general.source.sha256": m.sources[checkpoint].sha256}
	config.Vision.describe(metadata, "siglip.vision.")
	config.Text.describe(metadata, "siglip.text.")
	maps.Copy(metadata, vocab.metadata)
	return metadata, tensors, nil
}

func siglipRenames(visionLayers, textLayers uint32) renames {
	head, pool := "vision_model.head.", fmt.Sprintf("v.blk.%d.", visionLayers)
	names := renames{
		{"logit_scale", "logit_scale", gguf.F32},
		{"logit_bias", "logit_bias", gguf.F32},
		{"text_model.embeddings.token_embedding.weight", "t.token_embd.weight", gguf.F16},
		{"text_model.embeddings.position_embedding.weight", "t.position_embd.weight", gguf.F32},
		{"vision_model.embeddings.position_embedding.weight", "v.position_embd.weight", gguf.F32},
		{head + "probe", "v.probe", gguf.F32},
		{head + "attention.in_proj_weight", pool + "attn_qkv.weight", gguf.F16},
		{head + "attention.in_proj_bias", pool + "attn_qkv.bias", gguf.F32},
	}
	names.affine(head+"attention.out_proj", pool+"attn_output", gguf.F16)
	names.affine(head+"layernorm", pool+"ffn_norm", gguf.F32)
	names.affine(head+"mlp.fc1", pool+"ffn_up", gguf.F16)
	names.affine(head+"mlp.fc2", pool+"ffn_down", gguf.F16)
	names.affine("vision_model.post_layernorm", pool+"attn_norm", gguf.F32)
	names.affine("vision_model.embeddings.patch_embedding", "v.patch_embd", gguf.F16)
	names.affine("text_model.final_layer_norm", "t.output_norm", gguf.F32)
	names.affine("text_model.head", "t.output", gguf.F16)
	blocks := func(tower, prefix string, layers uint32) {
		for i := range layers {
			from, to := fmt.Sprintf("%s.encoder.layers.%d.", tower, i), fmt.Sprintf("%sblk.%d.", prefix, i)
			names.affine(from+"layer_norm1", to+"attn_norm", gguf.F32)
			names.affine(from+"self_attn.q_proj", to+"attn_q", gguf.F16)
			names.affine(from+"self_attn.k_proj", to+"attn_k", gguf.F16)
			names.affine(from+"self_attn.v_proj", to+"attn_v", gguf.F16)
			names.affine(from+"self_attn.out_proj", to+"attn_output", gguf.F16)
			names.affine(from+"layer_norm2", to+"ffn_norm", gguf.F32)
			names.affine(from+"mlp.fc1", to+"ffn_up", gguf.F16)
			names.affine(from+"mlp.fc2", to+"ffn_down", gguf.F16)
		}
	}
	blocks("vision_model", "v.", visionLayers)
	blocks("text_model", "t.", textLayers)
	return names
}
