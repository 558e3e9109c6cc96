"""Measure context: the evidence that a block holds, its true size, its silence, and what --compact saves.

Run from the repository root, after make. docs/context.md explains the figures.
"""

import argparse
import functools
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import texts
from driver import Cortext
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

# The first knows little but English, and the second splits numbers into digits.
TOKENIZERS = {"GPT-2": "openai-community/gpt2", "SmolLM2": "HuggingFaceTB/SmolLM2-135M-Instruct"}
SETS = ["locomo", "beam-100k", "longmemeval-s-part", "memora-weekly"]


@functools.cache
def tokenizer(name: str) -> Any:
    return Tokenizer.from_file(hf_hub_download(TOKENIZERS[name], "tokenizer.json"))


def size(name: str, block: Any) -> int:
    return len(tokenizer(name).encode(block["text"]).ids)


def words(text: str) -> set[str]:
    """Return the numbers of a text, and its words of four letters or more."""
    return set(re.findall(r"\d+|[^\W\d]{4,}", text.lower()))


def text_of(turn: Any) -> str:
    return f"{turn['text']} {turn.get('caption') or ''}".strip()


def holds(block: str, turn: Any, answer: object) -> bool:
    """Report whether a block has the substance of a turn.

    Some entry must have half of the words that the turn states, and every word of the answer that the turn has.
    """
    said = words(text_of(turn))
    stated = words(re.sub(r"[^.!?]*\?", "", text_of(turn))) or said
    needed = said & words(str(answer or ""))
    entries = (words(entry) for entry in block.split("\n- "))
    return any(needed <= entry and 2 * len(stated & entry) >= len(stated) for entry in entries)


def fill(store: Cortext, conversation: Any) -> dict[str, int]:
    """Store the turns, and return the id of each."""
    records = [
        {"key": t["id"], "text": text_of(t), "speaker": t["speaker"], "session": str(t["session"]), "time": t["time"]}
        for t in conversation["turns"]
        if text_of(t)
    ]
    return {receipt["key"]: receipt["id"] for receipt in store.answers(["remember"], records)}


def results(store: Cortext, conversation: Any, budget: int, others: list[str]) -> Iterator[tuple[str, float]]:
    """Yield the figures of each question, by name. Others are prompts that have nothing to do with the conversation."""
    ids, turns = fill(store, conversation), {t["id"]: t for t in conversation["turns"]}
    asked = [(q, set(q["evidence"]) - set(q.get("stale", []))) for q in conversation["questions"]]
    asked = [(q, evidence) for q, evidence in asked if evidence]
    prompts = [{"text": q["text"], "time": q.get("time", conversation["turns"][-1]["time"])} for q, _ in asked]
    command = ["context", "--budget", str(budget)]
    blocks, compact = store.answers(command, prompts), store.answers([*command, "--compact"], prompts)
    for (question, evidence), block, short in zip(asked, blocks, compact, strict=True):
        for name, b in (("", block), (" (compact)", short)):
            cited = [key for key in evidence if ids.get(key) in b["ids"]]
            yield "cited %" + name, 100 * len(cited) / len(evidence)
            yield (
                "held %" + name,
                100 * mean(k in cited and holds(b["text"], turns[k], question["answer"]) for k in evidence),
            )
        if block["text"]:
            yield "estimate", block["tokens"]
            yield "ms", block["total_ms"]
            yield from ((name, size(name, block)) for name in TOKENIZERS)
            yield "over the estimate %", 100 * any(size(name, block) > block["tokens"] for name in TOKENIZERS)

    # With room for all, both blocks say the same, and differ only by what --compact leaves out.
    roomy = ["context", "--budget", "100000", "--min-score", "0.5"]
    for block, short in zip(*(store.answers(roomy + f, prompts[:10]) for f in ([], ["--compact"])), strict=True):
        if block["text"] and block["ids"] == short["ids"]:
            yield "compact saves %", 100 - 100 * size("GPT-2", short) / size("GPT-2", block)
    for block in store.answers(command, [{"text": text} for text in others]):
        yield "silent %", 100 * (not block["text"])


def programming_prompts(data: Path) -> list[str]:
    """Return some long prompts with code in them."""
    turns = (turn for c in texts.conversations(data / "beam-100k") for turn in c["turns"])
    return random.Random(1).sample([t["text"] for t in turns if t["speaker"] == "user" and "```" in t["text"]], 20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of evaluation sets")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--budget", type=int, default=500)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in args.sets:
            # The other sets have talk of programming in them.
            others = programming_prompts(args.data) if name == "locomo" else []
            figures = defaultdict(list)
            for conversation in texts.conversations(args.data / name):
                store = Cortext(Path(folder, f"{conversation['id']}.db"))
                for figure, value in results(store, conversation, args.budget, others):
                    figures[figure].append(value)
            print(f"{name}:", "; ".join(f"{figure} {mean(values):.1f}" for figure, values in figures.items()))


if __name__ == "__main__":
    main()
