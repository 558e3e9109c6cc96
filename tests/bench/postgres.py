"""Time one store in a file and in PostgreSQL, call by call, and compare what they find.

Run from the repository root, after make. The URL's store is replaced, so give it a search_path of its own.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median, quantiles

import texts
from driver import CLI, Cortext, times

WARM_UP, QUERIES, WRITES = 600, 600, 300


def in_turn(stores: list[Cortext], verb: list[str], records: Sequence[object], warm_up: int) -> list[list[float]]:
    """Return each store's milliseconds for the records that follow the warm-up."""
    with ExitStack() as stack:
        calls = [stack.enter_context(store.timed(*verb)) for store in stores]
        rows = [[call(record) for call in calls] for record in records]
    return [list(column) for column in zip(*rows[warm_up:], strict=True)]


def show(name: str, figures: Sequence[float]) -> None:
    print(f"| {name} | " + " | ".join(f"{figure:,.1f}" for figure in figures) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", required=True)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--backup", type=Path, help="start from this backup, and make it if it is not there")
    parser.add_argument("--cli", default=CLI)
    args = parser.parse_args()
    loaded = texts.load(args.data, args.size + 3 * WRITES)
    with tempfile.TemporaryDirectory() as folder:
        backup = args.backup or Path(folder, "backup")
        if not backup.exists():
            source = Cortext(Path(folder, "source.db"), args.cli)
            notes = [{"text": t, "kind": "" if n % 100 else "rare"} for n, t in enumerate(loaded.memories[: args.size])]
            source.bulk(["remember", "--no-revise"], notes)
            subprocess.run([*source.command, "--quiet", "backup", backup], check=True, stdout=subprocess.DEVNULL)
        stores = [Cortext(Path(folder, "memory.db"), args.cli), Cortext(args.url, args.cli)]
        print(f"| {args.size:,} memories | File | PostgreSQL |\n|---|--:|--:|")

        def restore(store: Cortext) -> None:
            subprocess.run([*store.command, "restore", "--force", backup], capture_output=True, check=True)

        show("Restore, s", [ms / 1000 for ms in times(restore, stores)])
        sizes = [json.loads(subprocess.check_output([*s.command, "stats", "--json"]))["file_bytes"] for s in stores]
        show("Size, MB", [size / 1e6 for size in sizes])
        asked = [{"text": q, "top": 10, "min_score": 0} for q in loaded.questions[: WARM_UP + QUERIES]]
        recalls = in_turn(stores, ["recall"], asked, WARM_UP)
        show("Recall, median ms", [median(ms) for ms in recalls])
        show("its 95th percentile", [quantiles(ms, n=20)[-1] for ms in recalls])
        show("within 1%", [median(ms) for ms in in_turn(stores, ["recall", "--kind", "rare"], asked[:400], 200)])
        show("with `--exact`", [median(ms) for ms in in_turn(stores, ["recall", "--exact"], asked[:12], 2)])
        show("as a one-shot command", [median(map(store.one_shot, loaded.questions[:20])) for store in stores])
        found = [[{hit["id"] for hit in r["hits"]} for r in store.answers(["recall"], asked[:300])] for store in stores]
        agreement = mean(len(a & b) / len(a) for a, b in zip(*found, strict=True))
        fresh = [{"text": text} for text in loaded.memories[args.size :]]
        verbs = {
            "Durable write": ["remember", "--no-revise"],
            "with the judge": ["remember"],
            "through `process`": ["process"],
        }
        for n, (name, verb) in enumerate(verbs.items()):
            show(name, [median(ms) for ms in in_turn(stores, verb, fresh[n * WRITES :][:WRITES], WRITES // 3)])
        print(f"\nThey share {100 * agreement:.1f}% of their first 10 hits.")


if __name__ == "__main__":
    main()
