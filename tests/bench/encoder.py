"""Time Cortext's text encoder beside ONNX Runtime's int8 build of the same model.

Run from the repository root, with Go on the path and numpy, onnxruntime, tokenizers and
huggingface_hub installed. The contestants take turns in short bursts, so a busy machine slows them
alike. Cortext's times run from text to unit vector; ONNX Runtime's cover the network alone.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from driver import line_by_line
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# Tokens in a text, and how many times as fast as ONNX Runtime the best kernel set should be.
TARGETS = {12: 2.0, 32: 1.5, 128: 1.5}
# Each burst starts with untimed runs that bring the contestant's weights back into cache.
WARM_UP, BURST = 2, 5
# Both sides approximate one model in int8. Less agreement means they were given different work.
LEAST_COSINE = 0.95
BULK_TEXTS = 1000
SENTENCE = "we walked along the river after lunch and talked about the new house"


def text_of(tokens: int) -> str:
    """Return a text of that many tokens: CLS, SEP and one for each word."""
    return " ".join((SENTENCE.split() * tokens)[: tokens - 2])


class Cortext:
    """A running copy of the program in tests/bench/encoder."""

    def __init__(
        self, stack: ExitStack, program: Path, kernels: str = "", threads: int = 1, model: str = "text"
    ) -> None:
        command = [str(program), f"-threads={threads}", f"-model={model}"]
        self.exchange, _ = stack.enter_context(line_by_line(command, CORTEXT_KERNELS=kernels))

    def encode(self, texts: list[str], repeat: int = 1) -> Any:
        return json.loads(self.exchange(json.dumps({"texts": texts, "repeat": repeat})))

    def burst(self, text: str) -> Any:
        return self.encode([text], WARM_UP + BURST)


class Peer:
    """ONNX Runtime on one thread."""

    def __init__(self) -> None:
        fetch = partial(hf_hub_download, REPOSITORY, revision=REVISION)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(fetch("onnx/model_quantized.onnx"), options)
        self.tokenizer = Tokenizer.from_file(fetch("tokenizer.json"))
        self.tokenizer.no_padding()

    def feed(self, text: str) -> dict[str, Any]:
        ids = np.array([self.tokenizer.encode(text).ids], dtype=np.int64)
        return {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}

    def embed(self, text: str) -> Any:
        mean = self.session.run(None, self.feed(text))[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    def burst(self, text: str) -> Any:
        feed, times = self.feed(text), []
        for _ in range(WARM_UP + BURST):
            start = time.perf_counter()
            self.session.run(None, feed)
            times.append((time.perf_counter() - start) * 1000)
        return {"ms": times, "tokens": feed["input_ids"].size, "vector": self.embed(text)}


def compare(contestants: Mapping[str, Callable[[str], Any]], rounds: int, quantile: float) -> None:
    """Print milliseconds on one thread. The first contestant is the peer, the second our best."""
    print("| tokens | " + " | ".join(contestants) + " | target |")
    print("|--:|" + "--:|" * len(contestants) + "---|")
    for tokens, target in TARGETS.items():
        times: list[list[float]] = [[] for _ in contestants]
        for _ in range(rounds):
            replies = [burst(text_of(tokens)) for burst in contestants.values()]
            for samples, reply in zip(times, replies, strict=True):
                cosine = np.dot(reply["vector"], replies[0]["vector"])
                if reply["tokens"] != tokens or cosine < LEAST_COSINE:
                    raise SystemExit(f"unequal work: {reply['tokens']} tokens, cosine {cosine:.3f}")
                samples += reply["ms"][WARM_UP:]
        peer, *ours = (float(np.quantile(samples, quantile)) for samples in times)
        cells = [f"{peer:.2f} ms", *(f"{ms:.2f} ms ({peer / ms:.2f}x)" for ms in ours)]
        verdict = "met" if peer / ours[0] >= target else "MISSED"
        print(f"| {tokens} | {' | '.join(cells)} | {target}x {verdict} |")


def cold_start(program: Path, rounds: int, quantile: float) -> None:
    times = []
    for _ in range(rounds):
        with ExitStack() as stack:
            times += Cortext(stack, program).encode([text_of(12)])["ms"]
    print(f"Open and encode 12 tokens in a new process: {np.quantile(times, quantile):.2f} ms")


def bulk(program: Path, quantile: float) -> None:
    lengths = np.random.default_rng(1).integers(8, 65, BULK_TEXTS)
    texts = [text_of(int(tokens)) for tokens in lengths]
    for threads, label in ((1, "one thread"), (0, f"all {os.cpu_count()} cores")):
        with ExitStack() as stack:
            reply = Cortext(stack, program, threads=threads).encode(texts, 3)
        seconds = np.quantile(reply["ms"], quantile) / 1000
        rates = f"{len(texts) / seconds:,.0f} texts/s, {reply['tokens'] / seconds:,.0f} tokens/s"
        print(f"Bulk, 8 to 64 tokens a text, {label}: {rates}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40, help="bursts for each figure")
    parser.add_argument("--quantile", type=float, default=0.5, help="of the times, to report")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        program = Path(folder) / "encoder.exe"
        subprocess.run(["go", "build", "-o", program, "./tests/bench/encoder"], check=True)
        contestants = {f"ONNX Runtime {onnxruntime.__version__}": Peer().burst}
        # A CPU without AVX2 runs its best set again, under a name that is already taken.
        for kernels in ("", "avx2"):
            cortext = Cortext(stack, program, kernels)
            contestants.setdefault(f"Cortext {cortext.encode([''])['kernels']}", cortext.burst)
        compare(contestants, args.rounds, args.quantile)
        print()
        cold_start(program, args.rounds, args.quantile)
        bulk(program, args.quantile)


if __name__ == "__main__":
    main()
