"""Print PyTorch's float32 results for a few drawn pictures and texts, for the picture model's tests.

Usage: python tools/reference/siglip_vectors.py > models/testdata/siglip.json
"""

import base64
import json
from typing import Any

import numpy as np
import torch
from transformers import SiglipModel, SiglipTokenizer

REPOSITORY = "google/siglip-base-patch16-224"
REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
SIDE = 224
# A shape is a colour and a box (left, top, right, bottom), which it fills or, if round, is inscribed in.
DRAWINGS: dict[str, list[dict[str, Any]]] = {
    "A red circle.": [{"colour": [220, 20, 20], "box": [40, 40, 184, 184], "round": True}],
    "a blue square": [{"colour": [20, 40, 200], "box": [30, 60, 150, 180]}],
    "the flag of France": [
        {"colour": [0, 35, 149], "box": [0, 0, 75, 224]},
        {"colour": [237, 41, 57], "box": [149, 0, 224, 224]},
    ],
    "a yellow sun in the sky above a green field": [
        {"colour": [120, 180, 250], "box": [0, 0, 224, 150]},
        {"colour": [40, 150, 50], "box": [0, 150, 224, 224]},
        {"colour": [255, 220, 0], "box": [140, 20, 200, 80], "round": True},
    ],
}
# Texts with no picture: empty, outside the vocabulary, and longer than the model reads.
TEXTS = ["", "Où est le CAFÉ? 東京 ½", "we walked along the river and saw a heron, " * 9]


def draw(shapes: list[dict[str, Any]]) -> torch.Tensor:
    """Return the network's input for shapes on white."""
    pixels = np.full((SIDE, SIDE, 3), 255)
    y, x = np.mgrid[:SIDE, :SIDE]
    for shape in shapes:
        left, top, right, bottom = shape["box"]
        inside = (left <= x) & (x < right) & (top <= y) & (y < bottom)
        if shape.get("round"):
            inside &= (2 * x - left - right) ** 2 + (2 * y - top - bottom) ** 2 <= (right - left) ** 2
        pixels[inside] = shape["colour"]
    return torch.tensor(pixels).permute(2, 0, 1)[None] / 127.5 - 1


def encoded(vectors: torch.Tensor) -> str:
    """Return the direction of the first vector as signed bytes, in base64."""
    levels = (vectors[0] * 127 / vectors.abs().max()).round().to(torch.int8)
    return base64.b64encode(levels.numpy().tobytes()).decode()


def main() -> None:
    torch.set_grad_enabled(False)
    model = SiglipModel.from_pretrained(REPOSITORY, revision=REVISION)
    tokenizer = SiglipTokenizer.from_pretrained(REPOSITORY, revision=REVISION)
    lines = []
    for text in [*DRAWINGS, *TEXTS]:
        ids = tokenizer(text, padding="max_length", truncation=True, return_tensors="pt")["input_ids"]
        out = model(input_ids=ids, pixel_values=draw(DRAWINGS.get(text, [])))
        case: dict[str, Any] = {"text": text, "text_vector": encoded(out.text_embeds)}
        if text in DRAWINGS:
            logit = round(out.logits_per_text.item(), 2)
            case |= {"shapes": DRAWINGS[text], "logit": logit, "picture_vector": encoded(out.image_embeds)}
        lines.append(json.dumps(case))
    print("[\n" + ",\n".join(lines) + "\n]")


if __name__ == "__main__":
    main()
