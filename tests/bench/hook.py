"""Times the hook beside a one-shot recall, each as a new process, in a small store and a large one."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

import texts
from driver import Cortext, times

SCOPE = "code/bench"
TURNS_PER_CONVERSATION = 20
MEMORY_CHARACTERS = 100


def measure(store: Cortext, prompts: list[str], answers: list[str]) -> dict[str, list[float]]:
    """Return the milliseconds of each call, by kind. The kinds take turns, so that a busy machine slows all alike."""

    def run(call: tuple[list[str], object]) -> None:
        words, event = call
        command = [*store.command, "--scope", SCOPE, *words]
        subprocess.run(command, input=json.dumps(event).encode(), capture_output=True, check=True)

    results: dict[str, list[float]] = {}
    for i, (prompt, answer) in enumerate(zip(prompts, answers, strict=True)):
        events: dict[str, dict[str, object]] = {
            "SessionStart": {"source": "startup"},
            "UserPromptSubmit": {"prompt": prompt},
            "PostToolUse": {"tool_name": "Edit", "tool_input": {"file_path": f"src/file{i}.go"}},
            "Stop": {"last_assistant_message": answer},
        }
        if i % TURNS_PER_CONVERSATION:
            del events["SessionStart"]
        results.setdefault("recall", []).extend(times(run, [(["recall", "--json", "--", prompt], None)]))
        for name, fields in events.items():
            event = {"hook_event_name": name, "session_id": f"bench-{i // TURNS_PER_CONVERSATION}"} | fields
            results.setdefault(name, []).extend(times(run, [(["hook"], event)]))
    log = Path(f"{store.path}-hook/failures.log")
    if log.exists():
        raise SystemExit(f"hooks failed:\n{log.read_text()}")
    return results


def report(title: str, results: dict[str, list[float]]) -> None:
    recall = statistics.median(results["recall"])
    print(f"\n| {title} | Median ms | 95th percentile | Slowest | Median / recall |\n|---|--:|--:|--:|--:|")
    for name, ms in results.items():
        median, high = statistics.median(ms), statistics.quantiles(ms, n=20, method="inclusive")[-1]
        print(f"| {name} | {median:.1f} | {high:.1f} | {max(ms):.0f} | {median / recall:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of conversation sets")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--turns", type=int, default=200)
    args = parser.parse_args()
    corpus = texts.load(args.data, max(args.sizes) + 2 * args.turns)
    fresh, answers = corpus.memories[-args.turns :], corpus.memories[-2 * args.turns : -args.turns]
    # Half of the prompts ask, and half state something, which may be a correction.
    prompts = [fresh[i] if i % 2 else corpus.questions[i] for i in range(args.turns)]
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            store = Cortext(Path(folder) / "memory.db")
            notes = [{"text": text[:MEMORY_CHARACTERS], "scope": SCOPE} for text in corpus.memories[:size]]
            store.bulk(["remember", "--no-revise"], notes)
            report(f"{size:,} memories", measure(store, prompts, answers))


if __name__ == "__main__":
    main()
