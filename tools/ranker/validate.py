"""Score whole recalls, through the command line, with weights that never saw the conversation.

It needs the stores that collect left in WORK, and the weights that fit.py left there for each fold. Run it from the
repository root. Unlike fit.py's figures, these include corrections and the rules that follow the ranker.
"""

import argparse
import gzip
import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from fit import FOLDS

TOP = 20


def build(weights: Path, binary: Path) -> Path:
    overlay = binary.with_suffix(".json")
    overlay.write_text(json.dumps({"Replace": {"operations/weights.json": str(weights.resolve())}}))
    subprocess.run(["go", "build", "-overlay", overlay, "-o", binary, "./cmd/cortext_cli"], check=True)
    return binary


def scores(binary: Path, store: Path, conversation: Any) -> Iterator[tuple[bool, bool, float]]:
    """Yield Any@1, Any@20 and Frac@20 for each question that has evidence."""
    questions = [q for q in conversation["questions"] if q["evidence"]]
    now = conversation["turns"][-1]["time"]
    lines = "".join(json.dumps({"text": q["text"], "time": q.get("time") or now}) + "\n" for q in questions)
    command = [str(binary), f"--db={store}", "recall", f"--top={TOP}", "--min-score=0", "--jsonl=-"]
    replies = subprocess.run(command, input=lines.encode(), capture_output=True, check=True).stdout.splitlines()
    for question, reply in zip(questions, replies, strict=True):
        keys, evidence = [hit["key"] for hit in json.loads(reply)["hits"]], set(question["evidence"])
        found = len(evidence.intersection(keys))
        yield keys[0] in evidence, found > 0, found / len(evidence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("sets", type=Path, nargs="+", help="SET/conversations.jsonl.gz")
    args = parser.parse_args()

    print("| Set | Questions | Any@1 | Any@20 | Frac@20 | Any@1 with no corrections |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        binaries = [build(args.work / f"without-fold-{n}.json", Path(folder, f"cli{n}")) for n in range(FOLDS)]
        for path in args.sets:
            name, plain, revised = path.parent.name, list[Any](), list[Any]()
            with gzip.open(path, "rt", encoding="utf-8") as file:
                for n, conversation in enumerate(map(json.loads, file)):
                    binary, store = binaries[n % FOLDS], args.work / name / f"{conversation['id']}.db"
                    copy = store.with_suffix(".revised")
                    if not copy.exists():
                        shutil.copy(store, copy)
                    subprocess.run([binary, "--db", copy, "consolidate"], capture_output=True, check=True)
                    plain += scores(binary, store, conversation)
                    revised += scores(binary, copy, conversation)
            columns = [*zip(*revised, strict=True), [first for first, _, _ in plain]]
            print(f"| {name} | {len(plain):,} |" + "".join(f" {100 * mean(c):.1f} |" for c in columns), flush=True)


if __name__ == "__main__":
    main()
