"""Check our GGUF files and our GGUF reader against llama.cpp.

llama.cpp must load each file that we convert and compute what PyTorch computes from the original.
Our reader must decode each file that llama-quantize writes to the same bits as llama.cpp's
Python package. Needs Go, llama-embedding and llama-quantize on PATH, and the Python packages
torch, transformers and gguf. Exits 1 on any difference.
"""

import json
from pathlib import Path

import gguf
import numpy as np
import torch
from common import MODELS, Reference, Workshop, run, workshop
from transformers import AutoModel

# Rounding to f16 costs a few parts in a million; this leaves room for other processors.
MIN_COSINE = 0.9999
SENTENCES = [
    "Bailey is allergic to bees.",
    "The dentist moved my appointment from Tuesday to Friday at 9:30, unfortunately.",
    "Le café ferme à dix-huit heures.",
    "我明天去北京。",
]


def pytorch_embeddings(model: Reference) -> torch.Tensor:
    network = AutoModel.from_pretrained(model.repository, revision=model.revision)
    tokenizer = model.tokenizer()
    with torch.no_grad():
        states = [network(torch.tensor([tokenizer.encode(s).ids])).last_hidden_state for s in SENTENCES]
    return torch.cat([state.mean(dim=1) for state in states])


def llama_embeddings(path: Path) -> torch.Tensor:
    prompts = "\n".join(SENTENCES)
    output = run("llama-embedding", "-m", path, "-t", "1", "--embd-output-format", "array", "-p", prompts)
    return torch.tensor(json.loads(output))


def check_conversion(shop: Workshop, name: str) -> bool:
    ours, theirs = llama_embeddings(shop.fetch(name)), pytorch_embeddings(MODELS[name])
    worst = float(torch.cosine_similarity(ours, theirs).min())
    print(f"{name}: worst cosine of llama.cpp to PyTorch is {worst:.6f}", flush=True)
    return worst >= MIN_COSINE


def check_reader(shop: Workshop, kind: str) -> bool:
    path = shop.folder / "quantized.gguf"
    run("llama-quantize", shop.fetch("text"), path, kind, "1")
    tensors = gguf.GGUFReader(path).tensors
    converted = sum(t.tensor_type.name == kind for t in tensors)
    want = np.concatenate([gguf.dequantize(t.data, t.tensor_type).ravel() for t in tensors])
    same = shop.dump("tensors", path) == want.astype("<f4").tobytes()
    verdict = "the same" if same else "DIFFERENT"
    print(f"{kind}: {converted} of {len(tensors)} tensors in that type, {verdict} bits", flush=True)
    return same and converted > 0


def main() -> None:
    with workshop() as shop:
        passed = [check_conversion(shop, name) for name in MODELS]
        passed += [check_reader(shop, kind) for kind in ("F32", "F16", "BF16", "Q8_0")]
    raise SystemExit(not all(passed))


if __name__ == "__main__":
    main()
