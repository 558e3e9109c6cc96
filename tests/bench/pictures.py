"""Time Cortext's picture model beside PyTorch in bf16 and ONNX Runtime in int8, and measure its accuracy.

Run from the repository root. The contestants take turns and are compared by CPU time on one thread, so a busy machine
slows them alike. Cortext's times run from pixels or text to unit vector; the peers' cover the network alone.
"""

import argparse
import base64
import copy
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
import torch
from driver import line_by_line
from onnxruntime.quantization import quantize_dynamic  # type: ignore[import-untyped]
from PIL import Image
from transformers import SiglipModel, SiglipTokenizer

REPOSITORY = "google/siglip-base-patch16-224"
REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
SIDE = 224
# For pictures, how many times as fast as the faster peer Cortext should be.
TARGET = 1.5
LEAST_COSINE = 0.99
QUESTION = "where did we see the red boat by the harbour wall?"

Item = Image.Image | str


@dataclass(frozen=True)
class Result:
    cpu: float  # milliseconds
    wall: float
    vector: Any


Contestant = Callable[[Item], Result]


def cortext(stack: ExitStack, program: Path, threads: int) -> Contestant:
    """Start a copy of the program in tests/bench/pictures."""
    exchange, _ = stack.enter_context(line_by_line([str(program), f"-threads={threads}"]))

    def run(item: Item) -> Result:
        if isinstance(item, str):
            request = {"text": item}
        else:
            request = {"rgba": base64.b64encode(item.convert("RGBA").tobytes()).decode()}
        return Result(**json.loads(exchange(json.dumps(request))))

    return run


class Pooled(torch.nn.Module):
    """One of SigLIP's two networks, giving only its vector."""

    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, x: torch.Tensor) -> Any:
        return self.network(x).pooler_output[0]


class Peers:
    """One of the networks, as the peers run it."""

    def __init__(self, network: torch.nn.Module) -> None:
        self.network = Pooled(network).eval()
        self.tokenizer = SiglipTokenizer.from_pretrained(REPOSITORY, revision=REVISION)

    def feed(self, item: Item) -> torch.Tensor:
        if isinstance(item, str):
            return torch.tensor([self.tokenizer(item, padding="max_length", truncation=True)["input_ids"]])
        return (torch.tensor(np.array(item)).permute(2, 0, 1)[None] / 127.5 - 1).contiguous()

    def timed(self, network: Callable[[torch.Tensor], Any]) -> Contestant:
        def run(item: Item) -> Result:
            feed = self.feed(item)
            cpu, wall = time.process_time(), time.perf_counter()
            vector = network(feed)
            cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
            return Result(cpu * 1000, wall * 1000, vector / np.linalg.norm(vector))

        return run

    def pytorch(self, dtype: torch.dtype) -> Contestant:
        network = copy.deepcopy(self.network).to(dtype)
        return self.timed(lambda x: network(x.to(dtype) if x.is_floating_point() else x).float().numpy())

    def onnx(self, example: Item, folder: Path) -> Contestant:
        """Export the network and quantise its matrix products, with a scale for each output."""
        exact, quantised = folder / "f32.onnx", folder / "int8.onnx"
        torch.onnx.export(self.network, (self.feed(example),), exact, input_names=["x"], dynamo=False)
        quantize_dynamic(exact, quantised, op_types_to_quantize=["MatMul"], per_channel=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        session = onnxruntime.InferenceSession(quantised, options)
        return self.timed(lambda x: session.run(None, {"x": x.numpy()})[0])


def race(contestants: Mapping[str, Contestant], reference: Contestant, item: Item, rounds: int) -> list[float]:
    """Print each contestant's median times, and return those of CPU."""
    want = reference(item).vector
    turns = [[run(item) for run in contestants.values()] for _ in range(1 + rounds)][1:]  # the first warms up
    print("| | CPU, ms | Elapsed, ms | Cosine to float32 |\n|---|--:|--:|--:|")
    medians = []
    for name, results in zip(contestants, zip(*turns, strict=True), strict=True):
        cpu, wall = np.median([(result.cpu, result.wall) for result in results], axis=0)
        print(f"| {name} | {cpu:.1f} | {wall:.1f} | {np.dot(results[0].vector, want):.3f} |")
        medians.append(float(cpu))
    return medians


def agree(ours: Contestant, reference: Contestant, items: Sequence[Item]) -> Any:
    """Print how close our vectors are to the reference's, and return both."""
    vectors = np.array([[run(item).vector for item in items] for run in (ours, reference)])
    cosines = (vectors[0] * vectors[1]).sum(axis=1)
    verdict = "met" if cosines.min() >= LEAST_COSINE else "MISSED"
    print(f"Cosine to float32 of {len(items)}: mean {cosines.mean():.4f}, worst {cosines.min():.4f}, {verdict}")
    return vectors


def read_photos(folder: Path) -> tuple[list[Item], list[Item], list[int]]:
    """Return the pictures, their captions, and the picture of each caption."""
    index = [json.loads(line) for line in (folder / "index.jsonl").read_text(encoding="utf-8").splitlines()]
    photos = [Image.open(folder / entry["file"]).convert("RGB") for entry in index]
    owners = [i for i, entry in enumerate(index) for _ in entry["texts"]]
    captions = [text for entry in index for text in entry["texts"]]
    return [photo.resize((SIDE, SIDE), Image.Resampling.BICUBIC) for photo in photos], captions, owners


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="turns for each figure")
    parser.add_argument("--photos", type=Path, help='a folder whose index.jsonl gives each "file" and its "texts"')
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    model = SiglipModel.from_pretrained(REPOSITORY, revision=REVISION)
    pictures, captions, owners = read_photos(args.photos) if args.photos else ([], [], [])
    picture = pictures[0] if pictures else Image.effect_mandelbrot((SIDE, SIDE), (-2, -1.5, 1, 1.5), 30).convert("RGB")
    towers = [("Picture", model.vision_model, picture, pictures), ("Text", model.text_model, QUESTION, captions)]
    vectors = []
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        program = Path(folder) / "pictures"
        subprocess.run(["go", "build", "-o", program, "./tests/bench/pictures"], check=True)
        ours, parallel = cortext(stack, program, 1), cortext(stack, program, 0)
        for title, network, example, items in towers:
            peers = Peers(network)
            reference = peers.pytorch(torch.float32)
            contestants = {
                f"PyTorch {torch.__version__}, bf16": peers.pytorch(torch.bfloat16),
                f"ONNX Runtime {onnxruntime.__version__}, int8": peers.onnx(example, Path(folder)),
                "Cortext": ours,
                f"Cortext, {os.cpu_count()} threads": parallel,
            }
            print(f"\n{title}\n")
            pytorch, onnx, own, _ = race(contestants, reference, example, args.rounds)
            ratio = min(pytorch, onnx) / own
            verdict = f"; {TARGET}x {'met' if ratio >= TARGET else 'MISSED'}" if example is picture else ""
            print(f"\n{ratio:.2f}x the faster peer{verdict}")
            if items:
                vectors.append(agree(ours, reference, items))
    if vectors:
        own, exact = ((vectors[1] @ vectors[0].transpose(0, 2, 1)).argmax(axis=2) == owners).mean(axis=1)
        print(f"\nCaptions that put their own photo first: {own:.1%}, and in float32 {exact:.1%}")


if __name__ == "__main__":
    main()
