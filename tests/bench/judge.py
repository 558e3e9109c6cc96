"""Measure the revision judge from outside: what it catches, what it gets wrong, and what it adds to a write.

Run from the repository root, after make. Without --data, only the project's own corpus is used.
"""

import argparse
import gzip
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

Record = dict[str, Any]
PAIR_FILES = ["everyday/pairs.jsonl", "fact-pairs/memora.jsonl.gz", "fact-pairs/beam.jsonl.gz"]
CONVERSATION_SETS = ["locomo", "beam-100k", "memora-weekly"]


@contextmanager
def new_store(cli: str, *flags: str) -> Iterator[Callable[[Record], Record]]:
    """Yield a function that writes one record durably to an empty store, and returns the receipt."""
    with tempfile.TemporaryDirectory() as folder:
        command = [cli, "--db", f"{folder}/memory.db", "--threads", "1", "remember", *flags, "--jsonl", "-"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as child:

            def remember(record: Record) -> Record:
                assert child.stdin and child.stdout
                print(json.dumps(record), file=child.stdin, flush=True)
                receipt: Record = json.loads(child.stdout.readline())
                if problem := receipt.get("error") or receipt.get("warning"):
                    raise SystemExit(problem)
                return receipt

            yield remember


def read_lines(path: Path) -> list[Record]:
    with gzip.open(path, "rb") if path.suffix == ".gz" else path.open("rb") as file:
        return [json.loads(line) for line in file]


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


def pairs(cli: str, name: str, labelled: Sequence[tuple[str, str, bool]]) -> None:
    """Put each pair alone in a scope, and see whether the second statement supersedes the first."""
    verdicts: dict[bool, list[bool]] = {True: [], False: []}
    with new_store(cli) as remember:
        for i, (older, newer, revises) in enumerate(labelled):
            remember({"scope": f"p{i}", "text": older})
            verdicts[revises].append(bool(remember({"scope": f"p{i}", "text": newer}).get("supersedes")))
    shares = [
        f"{mean(edges):.1%} of {len(edges)} {'caught' if revises else 'false'}"
        for revises, edges in verdicts.items()
        if edges
    ]
    print(f"pairs, {name}: {', '.join(shares)}")


def mixed(cli: str, name: str, blocks: Sequence[Record]) -> None:
    """Put every block in one scope: all the statements, then a compatible one of each, then an update of each."""
    topic: dict[int, int] = {}
    writes = caught = across = 0
    with new_store(cli) as remember:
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


def conversations(cli: str, name: str, histories: Sequence[Sequence[Record]]) -> None:
    """Write each record to a store that revises and to one that does not, by turns, so that both meet the same load."""
    times: list[list[float]] = [[], []]
    edges = 0
    for history in histories:
        with ExitStack() as stack:
            stores = [stack.enter_context(new_store(cli, *flags)) for flags in ([], ["--no-revise"])]
            for record in history:
                for remember, taken in zip(stores, times, strict=True):
                    start = time.perf_counter()
                    edges += len(remember(record).get("supersedes") or [])
                    taken.append(1000 * (time.perf_counter() - start))
    judged, plain = map(median, times)
    print(
        f"{name}: {edges} edges in {len(times[0])} writes; median write {judged:.2f} ms, {plain:.2f} without revision"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default="bin/cortext_cli")
    parser.add_argument("--data", type=Path, help="the folder of public sets: see docs/judge.md")
    args = parser.parse_args()
    for part in ("check", "held-out"):
        blocks = corpus(part)
        labelled = [
            (b["old"], t, side == "updates") for b in blocks for side in ("updates", "compatible") for t in b[side]
        ]
        pairs(args.cli, part, labelled)
        mixed(args.cli, part, blocks)
    notes = [block["old"] for block in corpus("check")]
    conversations(args.cli, "notes in one scope", [[{"text": text} for text in notes]] * 5)
    conversations(args.cli, "a scope a note", [[{"text": text, "scope": f"p{i}"} for i, text in enumerate(notes)]] * 5)
    if not args.data:
        return
    for name in PAIR_FILES:
        rows = [row for row in read_lines(args.data / name) if row["label"] != "contradiction"]
        olds, news = ([r[s] if isinstance(r[s], str) else r[s]["text"] for r in rows] for s in ("old", "new"))
        pairs(args.cli, name, list(zip(olds, news, (row["label"] != "compatible" for row in rows), strict=True)))
    for name in CONVERSATION_SETS:
        conversations(args.cli, name, [turns(c) for c in read_lines(args.data / name / "conversations.jsonl.gz")])


if __name__ == "__main__":
    main()
