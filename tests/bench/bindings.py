"""Times a recall through each language, beside the Go package.

A caller is a program that opens the store named by its last argument, reads a JSON request from each line of stdin, and
prints the milliseconds of each recall, one a line. The callers take turns, and each question counts with its fastest
round, so that a busy machine slows none alone.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import texts
from driver import Cortext

CALLERS = Path("tests/bench/callers")


def callers(folder: Path) -> dict[str, list[str]]:
    """Build the callers in a folder, and return the command of each."""
    go, c, lib = str(folder / "go"), str(folder / "c"), Path("lib").resolve()
    subprocess.run(["go", "build", "-o", go, f"./{CALLERS}/go"], check=True)
    link = [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lcortext"]
    subprocess.run(["cc", "-O2", "-Wall", "-Werror", "-Iffi", CALLERS / "recall.c", "-o", c, *link], check=True)

    # Each script finds its package beside it, installed from what `make wheel tarball` built.
    (wheel,), (tarball,) = Path("dist").glob("*.whl"), Path("dist").resolve().glob("*.tgz")
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, wheel], check=True)
    subprocess.run(["npm", "install", "--silent", "--offline", "--prefix", folder, tarball], check=True)
    python, node = (str(shutil.copy(CALLERS / name, folder)) for name in ("recall.py", "recall.mjs"))
    return {"Go": [go], "C": [c], "Python": [sys.executable, python], "Node.js": ["node", node]}


def measure(commands: dict[str, list[str]], store: Path, questions: list[str], rounds: int) -> dict[str, list[float]]:
    """Return each caller's milliseconds for each question."""
    requests = "".join(json.dumps({"text": question}) + "\n" for question in questions)
    runs: dict[str, list[list[float]]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            done = subprocess.run([*command, store], input=requests, stdout=subprocess.PIPE, text=True, check=True)
            runs[name].append([float(line) for line in done.stdout.split()])
    return {name: [min(each) for each in zip(*all_rounds, strict=True)] for name, all_rounds in runs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of conversation sets")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--questions", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    corpus = texts.load(args.data, max(args.sizes))
    with tempfile.TemporaryDirectory() as name:
        commands = callers(Path(name))
        print("| Memories | Caller | Median ms | Over Go |\n|--:|---|--:|--:|")
        for size in args.sizes:
            store = Cortext(Path(name) / f"{size}.db")
            store.bulk(["remember", "--no-revise"], [{"text": text} for text in corpus.memories[:size]])
            results = measure(commands, store.path, corpus.questions[: args.questions], args.rounds)
            for caller, ms in results.items():
                median = statistics.median(ms)
                print(f"| {size:,} | {caller} | {median:.3f} | {median / statistics.median(results['Go']) - 1:+.0%} |")


if __name__ == "__main__":
    main()
