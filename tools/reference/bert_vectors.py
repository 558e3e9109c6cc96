"""Print PyTorch's vectors for a few texts, which pin the float32 reference in the encoder's tests.

Usage: python tools/reference/bert_vectors.py > models/testdata/pytorch.json
"""

import json

import torch
from transformers import AutoModel, AutoTokenizer

MODELS = {
    "text": ("all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "multilingual": (
        "paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
}
TEXTS = ["Thanks!", "The vet moved Bailey's appointment to July 14.", "¿Dónde dejé las llaves?"]
# Every element depends on the whole network, so a few are enough.
ELEMENTS = 8


def main() -> None:
    lines = []
    for name, (repository, revision) in MODELS.items():
        source = f"sentence-transformers/{repository}"
        tokenizer = AutoTokenizer.from_pretrained(source, revision=revision)
        model = AutoModel.from_pretrained(source, revision=revision)
        for text in TEXTS:
            with torch.no_grad():
                mean = model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0)
            start = [round(value, 6) for value in (mean / mean.norm())[:ELEMENTS].tolist()]
            lines.append(json.dumps({"model": name, "text": text, "start": start}))
    print("[\n" + ",\n".join(lines) + "\n]")


if __name__ == "__main__":
    main()
