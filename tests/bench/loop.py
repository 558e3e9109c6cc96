"""Measure the control loop: where it ends units, how often it interrupts, what it costs, and how it settles.

Run from the repository root, after make. The conversations are those of the set locomo.
"""

import argparse
import itertools
import random
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean, median
from typing import Any

import texts
from driver import Cortext

START = datetime(2025, 1, 6, tzinfo=UTC)
TOLERANCE = 1  # turns by which a boundary may miss
# The replay: hours, and the mean seconds between signals or None for a quiet.
PHASES = [(8, 30), (4, 3), (8, 30), (12, None), (8, 30)]


def stores(folder: Path) -> Iterator[Cortext]:
    return (Cortext(folder / f"{n}.db") for n in itertools.count())


def signal(turn: Any, seconds: float) -> dict[str, Any]:
    time = START + timedelta(seconds=seconds)
    return {"text": turn["text"], "speaker": turn["speaker"], "time": time.isoformat()}


def starts(labels: list[Any]) -> set[int]:
    """Return the positions at which the label changes. One that is None has that of the last."""
    known = [(i, label) for i, label in enumerate(labels) if label is not None]
    return {i for (_, before), (i, label) in itertools.pairwise(known) if label != before}


def matches(found: set[int], true: set[int]) -> int:
    return sum(any(abs(t - f) <= TOLERANCE for f in found) for t in true)


def boundaries(fresh: Iterator[Cortext], conversations: list[Any]) -> None:
    """Play each conversation at an even pace, so that only its words can show where a session begins."""
    ours = fixed = units = sessions = 0
    interrupts = []
    for turns in (c["turns"] for c in conversations):
        packets = next(fresh).answers(["process"], [signal(turn, 8 * i) for i, turn in enumerate(turns)])
        found, true = starts([p["output"]["unit"] for p in packets]), starts([turn["session"] for turn in turns])
        even = {round(len(turns) * n / (len(found) + 1)) for n in range(1, len(found) + 1)}
        ours, fixed = ours + matches(found, true), fixed + matches(even, true)
        units, sessions = units + len(found), sessions + len(true)
        interrupts += [p["should_interrupt"] for p in packets]
    print(f"{units} boundaries for {sessions} changes of session; {mean(interrupts):.1%} of turns interrupted")
    for name, n in (("detected", ours), ("fixed length", fixed)):
        print(f"  {name}: precision {n / units:.0%}, recall {n / sessions:.0%}, F1 {2 * n / (units + sessions):.0%}")


def overhead(fresh: Iterator[Cortext], conversations: list[Any]) -> None:
    """Give each turn to process, and to recall and remember in a twin store, less one of their two encodings."""
    looped, plain = [], []
    for turns in (c["turns"] for c in conversations):
        one, other = next(fresh), next(fresh)
        other.bulk(["remember"], [{"text": "This makes the file.", "scope": "elsewhere"}])
        with (
            one.timed("process", "--no-revise") as process,
            other.timed("recall") as recall,
            other.timed("remember", "--no-revise") as remember,
            other.talk("embed") as (embed, _),
        ):
            for i, turn in enumerate(turns):
                heard, text = signal(turn, 8 * i), {"text": turn["text"]}
                looped.append(process(heard))
                plain.append(recall(text | {"time": heard["time"]}) + remember(heard) - embed(text)["encode_ms"])
    ours, theirs = median(looped), median(plain)
    print(f"process {ours:.2f} ms, encode + recall + commit {theirs:.2f} ms: the loop adds {ours / theirs - 1:.0%}")


def flatness(store: Cortext, stream: list[str]) -> None:
    """Time the start and the end of a long stream, and set each beside a recall of the same texts."""
    sample = 1000
    signals = [signal({"text": text, "speaker": ""}, 8 * i) for i, text in enumerate(stream)]
    for done, end in itertools.pairwise([0, *(len(stream) // n for n in (10, 1))]):
        store.bulk(["process", "--no-revise"], signals[done : end - sample])
        with store.timed("process", "--no-revise") as process, store.timed("recall") as recall:
            pairs = [(recall({"text": s["text"]}), process(s)) for s in signals[end - sample : end]]
        whole, rest = median(p for _, p in pairs), median(p - r for r, p in pairs)
        print(f"at {end:,} signals: process {whole:.2f} ms, of which {rest:.2f} ms is not recall")


def replay(store: Cortext, conversations: list[Any]) -> tuple[list[float], list[Any]]:
    """Return the hours and packets of a stream of statements, in a store that knows the same people's other talk."""
    rng, seconds, begun = random.Random(1), [], 0.0
    for hours, gap in PHASES:
        now, begun = begun, begun + 3600 * hours
        while gap and (now := now + gap * rng.uniform(0.5, 1.5)) < begun:
            seconds.append(now)
    turns = [turn for c in conversations for turn in c["turns"] if "?" not in turn["text"]]
    store.bulk(["remember", "--no-revise"], [signal(turn, -86400) for turn in turns[::2]])
    signals = [signal(turn, s) for turn, s in zip(itertools.cycle(turns[1::2]), seconds)]
    return [s / 3600 for s in seconds], store.answers(["process", "--no-revise"], signals)


def plot(hours: list[float], packets: list[Any], path: Path) -> None:
    from matplotlib import pyplot

    bins: list[list[Any]] = [[] for _ in range(sum(length for length, _ in PHASES))]
    for hour, packet in zip(hours, packets, strict=True):
        bins[int(hour)].append(packet)
    gap = float("nan")
    panels: dict[str, list[float]] = {
        "signals\nan hour": [len(b) for b in bins],
        "effective\nsensitivity": [mean(p["output"]["effective_sensitivity"] for p in b) if b else gap for b in bins],
        "interrupts\nan hour": [sum(p["should_interrupt"] for p in b) for b in bins],
        "signals\na unit": [len(b) / max(sum(p["at_boundary"] for p in b), 1) if b else gap for b in bins],
    }
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cortext"})
    figure, rows = pyplot.subplots(len(panels), sharex=True, figsize=(6.4, 5.6), layout="constrained")
    for axes, (label, values) in zip(rows, panels.items(), strict=True):
        axes.stairs(values, baseline=None, linewidth=1.5)
        axes.set(ylabel=label, ylim=(0, 1.15 * max(v for v in values if v >= 0)))
        axes.grid(alpha=0.3)
    rows[-1].set_xlabel("hours")
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parts = ["boundaries", "overhead", "flatness"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of conversation sets")
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    parser.add_argument("--signals", type=int, default=100_000, help="the length of the long stream")
    parser.add_argument("--plot", type=Path, help="write the plot of the seeded replay to this file")
    args = parser.parse_args()

    conversations = texts.conversations(args.data / "locomo")
    with tempfile.TemporaryDirectory() as folder:
        fresh = stores(Path(folder))
        if "boundaries" in args.only:
            boundaries(fresh, conversations)
        if "overhead" in args.only:
            overhead(fresh, conversations)
        if "flatness" in args.only:
            flatness(next(fresh), texts.load(args.data, args.signals).memories)
        if args.plot:
            plot(*replay(next(fresh), conversations), args.plot)


if __name__ == "__main__":
    main()
