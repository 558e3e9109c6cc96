"""Measures index: its rate beside the encoder's, a rerun beside git status, and how well names find definitions.

The source code is that of Go's standard library.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driver import Cortext

PACKAGES = [
    "bufio",
    "bytes",
    "container",
    "context",
    "encoding/csv",
    "flag",
    "io",
    "log",
    "path",
    "sort",
    "strings",
    "sync",
]
DEFINITION = re.compile(r"^(?:func (?:\(\w+ \*?(\w+)[^)]*\) )?|type )([A-Za-z]\w*)")
QUERIES = 300
RERUNS = 15


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def cost(command: list[str], stdin: Path = Path(os.devnull)) -> Cost:
    start = time.perf_counter()
    with stdin.open() as source, subprocess.Popen(command, stdin=source, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def passages(store: Cortext) -> list[Any]:
    lines = subprocess.run([*store.command, "export"], capture_output=True, check=True).stdout.splitlines()
    return [json.loads(line) for line in lines]


def rate(store: Cortext, folder: Path) -> None:
    index = cost([*store.command, "index", str(folder)])
    texts, stored = folder.with_suffix(".jsonl"), passages(store)
    texts.write_text("".join(json.dumps({"text": p["text"]}) + "\n" for p in stored))
    encoder = cost([*store.command, "embed", "--jsonl", "-"], texts)
    size = sum(len(p["text"].encode()) for p in stored) / 1e6
    print(f"index: {len(stored)} passages, {size:.1f} MB of text, in {index.wall:.1f} s ({index.cpu:.1f} s of CPU)")
    print(f"  peak memory {index.megabytes:.0f} MB, store {store.path.stat().st_size / 1e6:.1f} MB")
    print(f"  share of the encoder's rate: {encoder.wall / index.wall:.0%}, by CPU time {encoder.cpu / index.cpu:.0%}")


def symbols(store: Cortext, folder: Path) -> None:
    """Ask for the functions, methods and types that a regular expression finds outside tests."""
    indexed = {p["meta"]["path"] for p in passages(store)}
    forms: dict[str, dict[str, set[tuple[str, str]]]] = defaultdict(lambda: defaultdict(set))
    for file in sorted(folder.rglob("*.go")):
        if str(file) in indexed and not file.name.endswith("_test.go") and "testdata" not in file.parts:
            for line in file.read_text().splitlines():
                if found := DEFINITION.match(line):
                    receiver, name = found.groups()
                    forms["Name"][name].add((str(file), line))
                    form = "Type.Method" if receiver else "package.Name"
                    forms[form][f"{receiver or file.parent.name}.{name}"].add((str(file), line))
    for form, places in forms.items():
        names = random.Random(1).sample(sorted(places), min(QUERIES, len(places)))
        shares = []
        for wording in ["{}", "{} it"]:  # a further word turns the rule off, and this one is not searched for
            answers = store.answers(["recall"], [{"text": wording.format(name), "top": 1} for name in names])
            right = [
                any(
                    hit["meta"]["path"] == file and line in hit["text"]
                    for hit in a["hits"]
                    for file, line in places[name]
                )
                for name, a in zip(names, answers, strict=True)
            ]
            shares.append(statistics.mean(right))
        print(f"{form}: the definition is first for {shares[0]:.1%} of {len(names)}; by ranking alone {shares[1]:.1%}")


def rerun(store: Cortext, folder: Path, files: int) -> None:
    for i in range(files):
        file = folder / f"part{i // 1000}" / f"topic{i // 10}" / f"note{i}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"Note {i}\n")
    (folder / ".gitignore").write_text("".join(f"*.x{i}\nbuild{i}/\n" for i in range(10)))
    git, index = ["git", "-C", str(folder)], [*store.command, "index", str(folder)]
    time.sleep(2)  # neither program trusts the stamp of a file that has only just been written
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for command in [[*git, "init", "-q"], [*git, "add", "."], [*git, *identity, "commit", "-qm", "all"], index]:
        cost(command)
    runs = [(cost(index), cost([*git, "status"])) for _ in range(RERUNS)]
    ours, theirs = (statistics.median(run[i].wall for run in runs) for i in range(2))
    cpu = statistics.median(a.cpu / b.cpu for a, b in runs)
    print(f"rerun on {files} files: {1000 * ours:.0f} ms, git status {1000 * theirs:.0f} ms")
    print(f"  {ours / theirs:.1f} times as long, by CPU time {cpu:.1f}; peak memory {runs[0][0].megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", nargs="*", default=PACKAGES, help="of the standard library; . is all")
    parser.add_argument("--files", type=int, default=10_000, help="in the tree that is indexed again")
    arguments = parser.parse_args()
    root = subprocess.run(["go", "env", "GOROOT"], capture_output=True, text=True, check=True).stdout.strip()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        for package in arguments.packages:
            shutil.copytree(Path(root, "src", package), scratch / "src" / package)
        if arguments.packages:
            rate(Cortext(scratch / "code.db"), scratch / "src")
            symbols(Cortext(scratch / "code.db"), scratch / "src")
        if arguments.files:
            rerun(Cortext(scratch / "tree.db"), scratch / "tree", arguments.files)


if __name__ == "__main__":
    main()
