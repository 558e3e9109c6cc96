"""Grow one store to a million memories, and time it at each size beside FTS5, sqlite-vec and Chroma.

Run from the repository root on Linux, after make. Cortext is driven from outside, through the command line, so its
times include a pipe and JSON. The peers run in this process.
"""

import argparse
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import numpy as np
import texts
from driver import CLI, Cortext, times
from encoder import Peer
from peers import TOP, Chroma, Codes, SQLite

WARM_UP, QUERIES, PEER_QUERIES, ONE_SHOTS, WRITES = 300, 900, 60, 40, 2500
SMALL_SCOPE = 100  # memories, spread evenly over the first size
SCOPES = 10_000
CHROMA_LIMIT = 100_000  # it takes the best part of an hour to load a million
Figures = dict[str, float]


def codes_after(store: Cortext, after: int) -> Codes:
    """Return the vector of the first passage of each memory after an ID."""
    with closing(sqlite3.connect(store.path)) as db:
        rows = db.execute("SELECT vector FROM passages WHERE id >> 20 > ? AND id & 0xfffff = 0", [after]).fetchall()
    return np.frombuffer(b"".join(row[0] for row in rows), np.int8).reshape(len(rows), -1)


def record(n: int, text: str, first_size: int) -> dict[str, Any]:
    """Label the nth memory so that filters have something to select: a half, a hundredth, and a small scope."""
    small = n < first_size and n % (first_size // SMALL_SCOPE) == 1
    kind = "rare" if n % 100 == 0 else "common" if n % 2 else ""
    return {"text": text, "kind": kind, "scope": "personal/small" if small else "personal"}


def recall(store: Cortext, questions: list[str]) -> Figures:
    figures = {}
    with store.talk("recall", "--top", str(TOP), "--min-score", "0") as (send, pid):
        plain = times(send, [{"text": q} for q in questions[: WARM_UP + QUERIES]])[WARM_UP:]
        figures["Cortext recall, median ms"] = median(plain)
        figures["Cortext recall, p95 ms"] = quantiles(plain, n=20)[-1]
        filters = {"a half": {"kind": "common"}, "1%": {"kind": "rare"}, "a scope of 100": {"scope": "personal/small"}}
        for name, only in filters.items():
            figures[f"Recall within {name}, ms"] = median(times(send, [{"text": q, **only} for q in questions[-200:]]))
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
        figures["Peak RSS, MB"] = int(peak[0]) / 1024
        for name, only in ({"all": {}} | filters).items():
            shared = []
            for q in questions[:20]:
                fast, exact = ({h["id"] for h in send({"text": q, "exact": e, **only})["hits"]} for e in (False, True))
                shared.append(len(fast & exact) / len(exact))
            figures[f"Top {TOP} shared with --exact within {name}, %"] = 100 * float(np.mean(shared))
    many = [{"text": q, "top": TOP, "min_score": 0} for q in questions[:1000] * 3]
    for threads in sorted({1, os.cpu_count() or 1}):
        figures[f"Recalls a second, {threads} at a time"] = store.bulk(["recall", f"--threads={threads}"], many)
    return figures


def one_shot(store: Cortext, questions: list[str], bare: Path) -> Figures:
    def run(command: list[str | Path]) -> None:
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    ours = times(run, [[*store.command, "recall", "--", q] for q in questions[:ONE_SHOTS]])
    return {"One-shot recall beyond a bare Go program, ms": median(ours) - median(times(run, [[bare]] * ONE_SHOTS))}


def write(store: Cortext, fresh: list[str]) -> Figures:
    """Write to a copy, so that the store keeps its size. So many writes pass through several merges."""
    copy = Cortext(Path(shutil.copy(store.path, store.path.with_name("copy.db"))))
    os.sync()
    with copy.talk("remember") as (send, _):
        plain = times(send, [{"text": t, "no_revise": True} for t in fresh[:-300]])[1:]
        judged = times(send, [{"text": t} for t in fresh[-300:]])
    copy.path.unlink()
    return {
        "Durable write, median ms": median(plain),
        "Durable write, slowest ms": max(plain),
        "Durable write with the judge, median ms": median(judged),
    }


def scattered(folder: Path, memories: list[str]) -> None:
    """Compare the disk that the same memories take in one scope and in very many."""
    sizes = []
    for scopes in (1, SCOPES):
        store = Cortext(folder / f"scopes-{scopes}.db")
        records = [{"text": text, "scope": f"users/{n % scopes}"} for n, text in enumerate(memories)]
        store.bulk(["remember", "--no-revise"], records)
        sizes.append(store.path.stat().st_size)
    print(f"{len(memories):,} memories in {SCOPES:,} scopes take {sizes[1] / sizes[0]:.2f} times the disk of one\n")


def start_up() -> None:
    trace = subprocess.run([CLI, "--help"], env={"GODEBUG": "inittrace=1"}, capture_output=True, text=True, check=True)
    total = sum(map(float, re.findall(r"([\d.]+) ms clock", trace.stderr)))
    print(f"Package initialisation: {total:.2f} ms\n")


def plot(table: dict[int, Figures], path: Path) -> None:
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cortext"})
    figure, axes = pyplot.subplots(figsize=(6.4, 3.8), layout="constrained")
    for row in next(iter(table.values())):
        if name := re.fullmatch(r"(.+) recall, median ms", row):
            sizes = [size for size, figures in table.items() if row in figures]
            axes.loglog(sizes, [table[size][row] for size in sizes], marker="o", label=name[1])
    axes.set(xlabel="memories", ylabel="median recall, ms")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, metadata={"Date": None})


def measure(folder: Path, sizes: list[int], source: texts.Texts) -> dict[int, Figures]:
    store, bare, onnx = Cortext(folder / "memory.db"), folder / "bare", Peer()
    subprocess.run(["go", "build", "-o", bare, "./tests/bench/bare"], check=True)
    sqlite, chroma = SQLite(len(onnx.embed("")), onnx), Chroma(folder / "chroma", onnx)
    questions, fresh = source.questions, source.memories[-WRITES:]
    table: dict[int, Figures] = {}
    for loaded, size in zip([0, *sizes], sizes, strict=False):
        added = source.memories[loaded:size]
        figures = table[size] = {}
        figures["Bulk load, memories a second"] = store.bulk(
            ["remember", "--no-revise"], [record(n, text, sizes[0]) for n, text in enumerate(added, loaded)]
        )
        figures["Encoder alone, texts a second"] = store.bulk(
            ["embed"], [{"text": t} for t in added[:: len(added) // 9000]]
        )
        text_bytes = sum(len(text.encode()) for text in source.memories[:size])
        figures["Disk beyond the text, bytes a memory"] = (store.path.stat().st_size - text_bytes) / size
        figures |= recall(store, questions) | one_shot(store, questions, bare) | write(store, fresh)

        codes = codes_after(store, loaded)
        sqlite.load(added, codes)
        figures["FTS5 recall, median ms"] = median(times(sqlite.words, questions[WARM_UP:][: 3 * PEER_QUERIES]))
        figures["FTS5 + sqlite-vec recall, median ms"] = median(
            times(sqlite.hybrid, questions[WARM_UP:][:PEER_QUERIES])
        )
        if size <= CHROMA_LIMIT:
            chroma.load(added, codes)
            figures["Chroma recall, median ms"] = median(times(chroma.query, questions[:WARM_UP])[PEER_QUERIES:])
            figures["Chroma add, median ms"] = median(times(chroma.add, fresh[:200]))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of conversation sets")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000], help="rising")
    parser.add_argument("--plot", type=Path, help="write the plot of latency against size to this file")
    args = parser.parse_args()

    start_up()
    source = texts.load(args.data, args.sizes[-1] + WRITES)
    with tempfile.TemporaryDirectory() as folder:
        scattered(Path(folder), source.memories[: 5 * SCOPES])
        table = measure(Path(folder), args.sizes, source)
    print("| Memories |" + "".join(f" {size:,} |" for size in table) + "\n|---|" + "--:|" * len(table))
    for row in table[args.sizes[0]]:
        cells = (
            f"{f[row]:,.{2 if f[row] < 10 else 1 if f[row] < 100 else 0}f}" if row in f else "" for f in table.values()
        )
        print(f"| {row} | {' | '.join(cells)} |")
    if args.plot:
        plot(table, args.plot)


if __name__ == "__main__":
    main()
