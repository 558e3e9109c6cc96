"""Time the llama.cpp back end beside Cortext's own kernels, and see how well other models serve.

Run it by `make bench-llama`, where pkg-config finds llama and llama-quantize is on the path.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import mean

import driver
import encoder
import judge
import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

# Each model's repository and revision, and how it makes one vector of its states.
OTHERS: dict[str, tuple[str, Callable[[torch.Tensor], torch.Tensor]]] = {
    "intfloat/e5-small-v2": ("ffb93f3bd4047442299a41ebb6fa998a38507c52", lambda states: states.mean(dim=0)),
    "ibm-granite/granite-embedding-small-english-r2": ("2ab6fa8ea2d674564defd37171ae19079b864b33", lambda s: s[0]),
}
# Questions about nothing in the corpus.
UNRELATED = [
    "What is the boiling point of mercury?",
    "Who won the battle of Hastings?",
    "How do volcanoes form?",
    "What do octopuses eat?",
    "Explain the rules of sumo.",
    "Why is the sky on Mars red?",
    "Who composed the Magic Flute?",
    "How are glass marbles made?",
    "What is the plural of cactus?",
    "How deep is the Mariana Trench?",
    "Which gods did the Aztecs worship?",
    "How does a sundial work?",
    "What causes the northern lights?",
    "Do camels store water in their humps?",
    "Summarise the plot of Hamlet.",
    "What is an isotope?",
    "How were the pyramids built?",
    "When did mammoths die out?",
    "What is the square root of pi?",
    "How do spiders spin silk?",
]


def speed(folder: Path, rounds: int) -> None:
    """Print milliseconds on one thread. The contestants take turns, so a busy machine slows them alike."""
    fetched = subprocess.check_output([folder / "cortext_cli", "models", "fetch", "--json", "text"])
    f16, q8 = json.loads(fetched)["path"], str(folder / "q8.gguf")
    subprocess.run(["llama-quantize", f16, q8, "Q8_0"], check=True, capture_output=True)
    print("| tokens | own kernels | llama.cpp, f16 | llama.cpp, q8_0 |\n|--:|--:|--:|--:|")
    with ExitStack() as stack:
        runs = [("", f16), ("llama", f16), ("llama", q8)]
        contestants = [encoder.Cortext(stack, folder / "encoder", kernels, model=path) for kernels, path in runs]
        for tokens in encoder.TARGETS:
            times: list[list[float]] = [[] for _ in contestants]
            for _ in range(rounds):
                replies = [contestant.burst(encoder.text_of(tokens)) for contestant in contestants]
                for samples, reply in zip(times, replies, strict=True):
                    if reply["tokens"] != tokens or np.dot(reply["vector"], replies[0]["vector"]) < 0.99:
                        raise SystemExit("unequal work")
                    samples += reply["ms"][encoder.WARM_UP :]
            ours, *theirs = (float(np.median(samples)) for samples in times)
            print(f"| {tokens} | {ours:.2f} ms | {' | '.join(f'{ms:.1f} ms ({ms / ours:.1f}x)' for ms in theirs)} |")


def agreement(store: driver.Cortext, repository: str, texts: list[str]) -> float:
    """Return the worst cosine between Cortext's vectors and PyTorch's."""
    revision, pool = OTHERS[repository]
    tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
    network = AutoModel.from_pretrained(repository, revision=revision, dtype=torch.float32)
    with torch.no_grad():
        want = [pool(network(**tokenizer(text, return_tensors="pt")).last_hidden_state[0]) for text in texts]
    got = [reply["embedding"] for reply in store.answers(["embed"], [{"text": text} for text in texts])]
    return float(torch.cosine_similarity(torch.tensor(got), torch.stack(want)).min())


def quality(folder: Path, name: str) -> None:
    """Store each statement that has a question and an update, and ask. Then judge each with its followers."""
    blocks = [block for block in judge.corpus("check") if block["question"] and block["updates"]]
    store = driver.Cortext(folder / f"{Path(name).name}.db", cli=str(folder / "cortext_cli"))
    if name in OTHERS:
        model = folder / f"{Path(name).name}.gguf"
        subprocess.run([sys.executable, "tools/reference/to_gguf.py", name, model, OTHERS[name][0]], check=True)
        store.command += ["--model", str(model)]
        print(f"{name}: worst cosine to PyTorch {agreement(store, name, [b['old'] for b in blocks]):.4f}")
    store.answers(["remember", "--no-revise"], [{"text": block["old"]} for block in blocks])
    replies = store.answers(["recall"], [{"text": block["question"]} for block in blocks])
    first = mean([hit["text"] for hit in r["hits"][:1]] == [b["old"]] for r, b in zip(replies, blocks, strict=True))
    silent = mean(not reply["hits"] for reply in store.answers(["recall"], [{"text": text} for text in UNRELATED]))
    print(f"{name}: {first:.1%} of {len(blocks)} answered first, {silent:.0%} of {len(UNRELATED)} unrelated silenced")
    judge.pairs(store, name, judge.labelled(blocks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="bursts for each time")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        build = ["go", "build", "-tags", "llama", "-o", folder, "./cmd/cortext_cli", "./tests/bench/encoder"]
        subprocess.run(build, check=True)
        speed(Path(folder), args.rounds)
        for name in ("text", *OTHERS):
            quality(Path(folder), name)


if __name__ == "__main__":
    main()
