"""Measure the revision judge from outside: what it catches, what it gets wrong, and what it adds to a write.

Run from the repository root, after make. Without --data, only the project's own corpus is used.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import mean, median
from typing import Any

import texts
from driver import CLI, Cortext

Record = dict[str, Any]
PAIR_FILES = ["everyday/pairs.jsonl", "fact-pairs/memora.jsonl.gz", "fact-pairs/beam.jsonl.gz"]
CONVERSATION_SETS = ["locomo", "beam-100k", "memora-weekly"]


@contextmanager
def writer(store: Cortext, *flags: str) -> Iterator[Callable[[Record], Record]]:
    """Yield a function that writes one record durably, on one thread, and returns the receipt."""
    with store.talk("remember", "--threads", "1", *flags) as (send, _):

        def remember(record: Record) -> Record:
            receipt: Record = send(record)
            if problem := receipt.get("error") or receipt.get("warning"):
                raise SystemExit(problem)
            return receipt

        yield remember


def corpus(part: str) -> list[Record]:
    """Return blocks that the judge was not trained on."""
    printed = subprocess.check_output([sys.executable, "tools/corpus/corpus.py", "--only", part])
    return [json.loads(line) for line in printed.splitlines()]


def turns(conversation: Record) -> list[Record]:
    return [
        {"text": text, "speaker": turn["speaker"], "session": str(turn["session"]), "time": turn["time"]}
        for turn in conversation["turns"]
        if (text := f"{turn['text']} {turn.get('caption') or ''}".strip())
    ]


def labelled(blocks: Sequence[Record]) -> list[tuple[str, str, bool]]:
    """Return each older statement with each later one, and whether that revises it."""
    return [(b["old"], t, side == "updates") for b in blocks for side in ("updates", "compatible") for t in b[side]]


def pairs(store: Cortext, name: str, cases: Sequence[tuple[str, str, bool]]) -> None:
    """Put each pair alone in a scope, and see whether the second statement supersedes the first."""
    verdicts: dict[bool, list[bool]] = {True: [], False: []}
    with writer(store) as remember:
        for i, (older, newer, revises) in enumerate(cases):
            remember({"scope": f"p{i}", "text": older})
            verdicts[revises].append(bool(remember({"scope": f"p{i}", "text": newer}).get("supersedes")))
    shares = [
        f"{mean(edges):.1%} of {len(edges)} {'caught' if revises else 'false'}"
        for revises, edges in verdicts.items()
        if edges
    ]
    print(f"pairs, {name}: {', '.join(shares)}")


def mixed(store: Cortext, name: str, blocks: Sequence[Record]) -> None:
    """Put every block in one scope: all the statements, then a compatible one of each, then an update of each."""
    topic: dict[int, int] = {}
    writes = caught = across = 0
    with writer(store) as remember:
        olds = []
        for stage in ("old", "compatible", "updates"):
            for i, block in enumerate(blocks):
                for text in [block["old"]] if stage == "old" else block[stage][-1:]:
                    receipt = remember({"text": text})
                    topic[receipt["id"]], superseded = i, receipt.get("supersedes") or []
                    if stage == "old":
                        olds.append(receipt["id"])
                    writes += 1
                    caught += stage == "updates" and olds[i] in superseded
                    across += any(topic[old] != i for old in superseded)
    updates = sum(bool(block["updates"]) for block in blocks)
    print(f"one scope, {name}: {caught} of {updates} caught, {across} of {writes} writes made an edge across topics")


def conversations(new_store: Callable[[], Cortext], name: str, histories: Sequence[Sequence[Record]]) -> None:
    """Write each record to a store that revises and to one that does not, by turns, so that both meet the same load."""
    times: list[list[float]] = [[], []]
    edges = 0
    for history in histories:
        with ExitStack() as stack:
            stores = [stack.enter_context(writer(new_store(), *flags)) for flags in ([], ["--no-revise"])]
            for record in history:
                for remember, taken in zip(stores, times, strict=True):
                    start = time.perf_counter()
                    edges += len(remember(record).get("supersedes") or [])
                    taken.append(1000 * (time.perf_counter() - start))
    judged, plain = map(median, times)
    print(
        f"{name}: {edges} edges in {len(times[0])} writes; median write {judged:.2f} ms, {plain:.2f} without revision"
    )


def measure(new_store: Callable[[], Cortext], data: Path | None) -> None:
    for part in ("check", "held-out"):
        blocks = corpus(part)
        pairs(new_store(), part, labelled(blocks))
        mixed(new_store(), part, blocks)
    notes = [block["old"] for block in corpus("check")]
    conversations(new_store, "notes in one scope", [[{"text": text} for text in notes]] * 5)
    conversations(new_store, "a scope a note", [[{"text": text, "scope": f"p{i}"} for i, text in enumerate(notes)]] * 5)
    if not data:
        return
    for name in PAIR_FILES:
        rows = [row for row in texts.read_lines(data / name) if row["label"] != "contradiction"]
        olds, news = ([r[s] if isinstance(r[s], str) else r[s]["text"] for r in rows] for s in ("old", "new"))
        pairs(new_store(), name, list(zip(olds, news, (row["label"] != "compatible" for row in rows), strict=True)))
    for name in CONVERSATION_SETS:
        conversations(new_store, name, [turns(c) for c in texts.conversations(data / name)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=CLI)
    parser.add_argument("--data", type=Path, help="the folder of public sets: see docs/judge.md")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(lambda: Cortext(Path(tempfile.mkdtemp(dir=folder)) / "memory.db", args.cli), args.data)


if __name__ == "__main__":
    main()
