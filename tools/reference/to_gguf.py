"""Convert the BERT or ModernBERT embedding models that the checks try to GGUF, as llama.cpp's converter would.

python tools/reference/to_gguf.py intfloat/e5-small-v2 e5.gguf [REVISION]
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

ARCHITECTURES = {"bert": gguf.MODEL_ARCH.BERT, "modernbert": gguf.MODEL_ARCH.MODERN_BERT}


def add_vocabulary(out: gguf.GGUFWriter, spec: Any, size: int) -> None:
    added = {token["content"]: token for token in spec["added_tokens"]}
    ids = spec["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    tokens = sorted(ids, key=ids.get)
    tokens += [f"[unused {i}]" for i in range(len(tokens), size)]
    kinds = {text: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for text, t in added.items()}
    out.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    if spec["model"]["type"] == "WordPiece":
        out.add_tokenizer_model("bert")
        tokens = [t if t in added else t[2:] if t.startswith("##") else f"▁{t}" for t in tokens]
    else:
        out.add_tokenizer_model("gpt2")
        out.add_tokenizer_pre("modern-bert")
        out.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in spec["model"]["merges"]])
    out.add_token_list(tokens)
    out.add_bos_token_id(ids["[CLS]"])
    out.add_eos_token_id(ids["[SEP]"])
    out.add_sep_token_id(ids["[SEP]"])
    out.add_unk_token_id(ids["[UNK]"])
    out.add_add_bos_token(True)
    out.add_add_eos_token(True)


def convert(repository: str, path: Path, revision: str | None = None) -> None:
    folder = Path(snapshot_download(repository, revision=revision, allow_patterns=["*.json", "model.safetensors"]))
    config, pooling, tokenizer = (
        json.loads((folder / name).read_bytes()) for name in ("config.json", "1_Pooling/config.json", "tokenizer.json")
    )
    architecture = ARCHITECTURES[config["model_type"]]
    out = gguf.GGUFWriter(path, gguf.MODEL_ARCH_NAMES[architecture])
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_layer_norm_eps(config["layer_norm_eps"])
    out.add_causal_attention(False)
    out.add_pooling_type(gguf.PoolingType.CLS if pooling["pooling_mode_cls_token"] else gguf.PoolingType.MEAN)
    if architecture == gguf.MODEL_ARCH.BERT:
        out.add_token_type_count(config["type_vocab_size"])
    else:
        out.add_sliding_window(config["local_attention"])
        out.add_sliding_window_pattern(config["global_attn_every_n_layers"])
        out.add_rope_freq_base(config["global_rope_theta"])
        out.add_rope_freq_base_swa(config["local_rope_theta"])
    add_vocabulary(out, tokenizer, config["vocab_size"])
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if not name.startswith(("pooler.", "embeddings.position_ids")):
            large = tensor.ndim == 2 and "position_" not in name and "token_type" not in name
            values = tensor.half() if large else tensor.float()
            out.add_tensor(str(names.get_name(name, (".weight", ".bias"))), values.numpy())
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
