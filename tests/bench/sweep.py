"""Times every feature through every door that has it, in a store of usual size and in one ten times as large.

Run from the repository root, after `make build lib wheel tarball`. The doors share one store and take turns, so that a
busy machine slows all alike. Each gets the same reads, and writes of its own.
"""

import argparse
import hashlib
import itertools
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from typing import Any

import doors
import texts
from doors import SCOPE, Call, Door
from driver import CLI, Cortext, times

FRESH_TEXTS = 20_000
ONE_SHOT_SAMPLES = 5  # a turn
FIRST_DAY = datetime(2025, 1, 1, tzinfo=UTC)
TURNS_PER_CONVERSATION = 20
NOTE_EVERY, VERSION_EVERY = 10, 50  # memories
PEOPLE = "Ana Ben Chloe Dev Emil Farah Gus Hana Ivo Jo Kofi Lena Marek Nia Omar Pia"
PLANS = "dentist appointment, car inspection, piano lesson, team meeting, boiler service, haircut, eye test, flight"


@dataclass
class Feature:
    name: str
    sample: Callable[[], list[Call]]  # of which one call is timed
    samples: int  # a turn; 0 is one in all
    writes: bool = False


def record(n: int, text: str, size: int) -> dict[str, Any]:
    """Make the nth memory of a year: a turn of a conversation, a note, or one of ten versions under a key."""
    labels: dict[str, Any] = {"session": f"talk-{n // TURNS_PER_CONVERSATION}", "speaker": ("user", "assistant")[n % 2]}
    if n % VERSION_EVERY == 0:
        labels = {"key": f"fact-{n // VERSION_EVERY // 10}", "speaker": "user"}
    elif n % NOTE_EVERY == 0:
        labels = {"tags": [f"tag-{n % 7}"], "speaker": "user"}
    return {"text": text, "scope": SCOPE, "time": (FIRST_DAY + timedelta(days=365 * n / size)).isoformat()} | labels


def cached_store(cache: Path, memories: list[str], cli: str) -> Path:
    """Return a consolidated store of the memories, which is made anew if they or the schema have changed."""
    records = [record(n, text, len(memories)) for n, text in enumerate(memories)]
    schema = [path.read_text() for path in sorted(Path("store/migrations").glob("*.sql"))]
    path = cache / f"{len(records)}-{hashlib.sha256(json.dumps([schema, records]).encode()).hexdigest()[:12]}.db"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        for stale in cache.glob(f"{len(records)}-*.db*"):
            stale.unlink()
        store = Cortext(cache / f"{len(records)}-unfinished.db", cli)
        store.bulk(["remember", "--no-revise"], records)
        with closing(sqlite3.connect(store.path)) as db, db:
            db.execute("DELETE FROM unrevised")  # the judge would take minutes, and shuffled sentences correct nothing
        doors.run([*store.command, "consolidate"])
        store.path.rename(path)
    return path


def report(store: Cortext, *words: str) -> Any:
    command = [*store.command, "--scope", SCOPE, "--json", *words]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def features(store: Cortext, size: int, source: texts.Texts) -> list[Feature]:
    """Return them in the order of running: writes after reads, and sync last, since later writes pay for it."""
    dice, serial = random.Random(1), itertools.count()
    questions, fresh = itertools.cycle(source.questions), itertools.cycle(source.memories[-FRESH_TEXTS:])
    ids = iter(dice.sample(range(1, size + 1), size) * 100)
    versions = itertools.cycle(range(1, size + 1, VERSION_EVERY))
    listed = [topic["name"] for topic in report(store, "topics")["topics"] if topic.get("memories")]
    names = itertools.cycle(dice.sample(listed, len(listed)))
    plans = [f"{person}'s {plan}" for person in PEOPLE.split() for plan in PLANS.split(", ")]
    subjects = itertools.cycle(dice.sample(plans, len(plans)))
    half = {"speaker": "user", "since": (FIRST_DAY + timedelta(days=90)).isoformat()}

    def each(method: str, request: Callable[[], dict[str, Any]] = dict) -> Callable[[], list[Call]]:
        return lambda: [Call(method, request())]

    def correction() -> list[Call]:
        subject = next(subjects)
        first = Call("remember", {"text": f"{subject} is on March {dice.randint(1, 14)}."}, timed=False)
        return [first, Call("remember", {"text": f"{subject} was moved to April {dice.randint(15, 30)}."})]

    def consolidation() -> list[Call]:
        return [*(Call("remember", {"text": next(fresh)}, timed=False) for _ in range(5)), Call("consolidate", {})]

    def beside(name: str) -> dict[str, Any]:
        return {"name": str(store.path.with_name(name))}

    return [
        Feature("recall", each("recall", lambda: {"text": next(questions)}), 100),
        Feature("recall, filtered", each("recall", lambda: {"text": next(questions)} | half), 40),
        Feature("ask", each("ask", lambda: {"text": next(questions)}), 40),
        Feature("digest", each("context", lambda: {"text": "", "digest": True}), 5),
        Feature("get", each("get", lambda: {"ids": [next(ids)]}), 50),
        Feature("list", each("list", lambda: {"limit": 20}), 50),
        Feature("timeline", each("timeline", lambda: {"id": next(ids), "around": 5}), 50),
        Feature("history", each("history", lambda: {"id": next(versions)}), 50),
        Feature("facets", each("facets"), 1),
        Feature("stats", each("stats"), 1),
        Feature("topics", each("topics"), 1),
        Feature("topic", each("topic", lambda: {"name": next(names)}), 5),
        Feature("graph", each("graph", lambda: {"name": next(names)}), 5),
        Feature("export", each("export"), 0),
        Feature("check", each("check"), 0),
        Feature("backup", each("backup", lambda: beside(f"{next(serial)}.backup")), 0),
        Feature("context", each("context", lambda: {"text": next(questions)}), 40),  # the hook stores the prompt
        Feature("consolidate, after 5 writes", consolidation, 2, writes=True),
        Feature("remember", each("remember", lambda: {"text": next(fresh)}), 20, writes=True),
        Feature("remember, a correction", correction, 5, writes=True),
        Feature("process", each("process", lambda: {"text": next(fresh)}), 20, writes=True),
        Feature("feedback", each("feedback", lambda: {"ids": [next(ids)], "verdict": "useful"}), 10, writes=True),
        Feature("forget", each("forget", lambda: {"ids": [next(ids)]}), 1, writes=True),
        Feature("sync, nothing new", each("sync", lambda: beside("remote")), 3),
    ]


def measure(feature: Feature, all_doors: dict[str, Door], turns: int) -> dict[str, float]:
    """Return the median milliseconds of each door that offers a feature."""

    def draw() -> list[list[Call]]:
        return [feature.sample() for _ in range(max(feature.samples, 1))]

    took: dict[str, list[float]] = defaultdict(list)
    for _ in range(turns if feature.samples else 1):
        shared = draw()
        for name, door in all_doors.items():
            if all(map(door.offers, shared[0])):
                samples = draw() if feature.writes or not feature.samples else shared
                calls = [call for sample in samples[: ONE_SHOT_SAMPLES if door.one_shot else None] for call in sample]
                took[name] += (ms for ms, call in zip(door.time(calls), calls, strict=True) if call.timed)
    return {name: median(ms) for name, ms in took.items()}


def figure(ms: float | None) -> str:
    return "" if ms is None else f"{ms:,.{2 if ms < 10 else 1 if ms < 100 else 0}f}"


def start_up(cli: str, folder: Path) -> str:
    bare = str(folder / "bare")
    subprocess.run(["go", "build", "-o", bare, "./tests/bench/bare"], check=True)
    ours, theirs = (median(times(doors.run, [command] * 50)) for command in ([cli, "--version"], [bare]))

    def initialisation() -> float:
        trace = subprocess.run([cli, "--version"], env={"GODEBUG": "inittrace=1"}, capture_output=True, text=True)
        return sum(map(float, re.findall(r"([\d.]+) ms clock", trace.stderr)))

    return (
        f"The binary has {Path(cli).stat().st_size / 1e6:.1f} MB. It starts and ends in {ours:.1f} ms, and a bare Go "
        f"program in {theirs:.1f}. Its packages initialise in {median(initialisation() for _ in range(9)):.1f} ms."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of conversation sets")
    parser.add_argument("--cache", type=Path, default=Path(".cache/sweep"), help="the folder that keeps the stores")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--turns", type=int, default=3, help="how often each door has its turn at a feature")
    parser.add_argument("--only", default="", help="a regular expression for the features to time")
    parser.add_argument("--cli", default=CLI)
    args = parser.parse_args()
    source = texts.load(args.data, max(args.sizes) + FRESH_TEXTS)
    stores = {size: cached_store(args.cache, source.memories[:size], args.cli) for size in args.sizes}

    table: dict[str, dict[int, dict[str, float]]] = defaultdict(dict)
    with tempfile.TemporaryDirectory(dir=args.cache) as name:
        folder = Path(name).resolve()
        callers, summary = doors.build_callers(folder), start_up(args.cli, folder)
        for size, path in stores.items():
            (folder / str(size)).mkdir()
            store = Cortext(Path(shutil.copy(path, folder / str(size))), args.cli)
            os.sync()
            with doors.opened(store, callers) as all_doors:
                for feature in features(store, size, source):
                    if re.search(args.only, feature.name):
                        start = time.monotonic()
                        table[feature.name][size] = measure(feature, all_doors, args.turns)
                        print(f"{size:,}: {feature.name} took {time.monotonic() - start:.1f} s", file=sys.stderr)

    print(f"| Median ms | Memories | {' | '.join(all_doors)} |\n|---|--:|{'--:|' * len(all_doors)}")
    for title, by_size in table.items():
        for i, (size, ms) in enumerate(by_size.items()):
            print(f"| {'' if i else title} | {size:,} | {' | '.join(figure(ms.get(door)) for door in all_doors)} |")
    print(f"\n{summary}")


if __name__ == "__main__":
    main()
