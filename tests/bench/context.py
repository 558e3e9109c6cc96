"""Measure context: how much of the evidence a block holds, its true size, and what --compact saves.

Run from the repository root, after make. docs/context.md explains the figures.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any

import texts
from driver import Cortext
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

# The first knows little but English, and the second splits numbers into digits.
TOKENIZERS = ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"]
SETS = ["locomo", "beam-100k", "longmemeval-s-part", "memora-weekly"]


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


def results(store: Cortext, conversation: Any, flags: list[str]) -> Iterator[tuple[Any, float, float]]:
    """Yield each question's block, the share of its current evidence that is cited, and the share that is held."""
    ids, turns = fill(store, conversation), {t["id"]: t for t in conversation["turns"]}
    asked = [(q, set(q["evidence"]) - set(q.get("stale", []))) for q in conversation["questions"]]
    asked = [(q, evidence) for q, evidence in asked if evidence]
    now = conversation["turns"][-1]["time"]
    blocks = store.answers(["context", *flags], [{"text": q["text"], "time": q.get("time", now)} for q, _ in asked])
    for (question, evidence), block in zip(asked, blocks, strict=True):
        cited = [key for key in evidence if ids.get(key) in block["ids"]]
        held = [key for key in cited if holds(block["text"], turns[key], question["answer"])]
        yield block, len(cited) / len(evidence), len(held) / len(evidence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of evaluation sets")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--budgets", nargs="+", type=int, default=[500])
    args = parser.parse_args()
    tokenizers = [Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")) for name in TOKENIZERS]

    print("set | budget | compact | cited % | held % | estimate | GPT-2 | SmolLM2 | worst true/estimate | ms")
    with tempfile.TemporaryDirectory() as folder:
        for name in args.sets:
            stores = [(Cortext(Path(folder, f"{c['id']}.db")), c) for c in texts.conversations(args.data / name)]
            for budget, compact in ((b, c) for b in args.budgets for c in (False, True)):
                flags = ["--budget", str(budget)] + ["--compact"] * compact
                rows = [row for store, c in stores for row in results(store, c, flags)]
                blocks = [block for block, _, _ in rows if block["text"]]
                sizes = [[len(t.encode(b["text"]).ids) for b in blocks] for t in tokenizers]
                worst = max(n / b["tokens"] for size in sizes for n, b in zip(size, blocks, strict=True))
                print(
                    f"{name} | {budget} | {compact} | {100 * mean(r[1] for r in rows):.1f} | "
                    f"{100 * mean(r[2] for r in rows):.1f} | {mean(b['tokens'] for b in blocks):.0f} | "
                    f"{mean(sizes[0]):.0f} | {mean(sizes[1]):.0f} | {worst:.2f} | "
                    f"{median(b['total_ms'] for b in blocks):.1f}"
                )


if __name__ == "__main__":
    main()
