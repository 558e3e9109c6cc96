"""Times an encrypted store beside a plain one with the same memories: recall, writes and one-shot commands."""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

import texts
from driver import CLI, Cortext

WARM_UP, QUERIES, WRITES, ONE_SHOTS = 300, 900, 500, 30
Timer = Callable[[str], float]


def in_turns(timers: Sequence[Timer], inputs: Sequence[str]) -> list[list[float]]:
    """Return each timer's milliseconds. They take turns, and turns at going first, so that noise slows all alike."""
    results: list[list[float]] = [[] for _ in timers]
    for n, text in enumerate(inputs):
        for i in range(len(timers)):
            turn = (n + i) % len(timers)
            results[turn].append(timers[turn](text))
    return results


def long_lived(stores: Sequence[Cortext], verb: list[str], inputs: Sequence[str]) -> list[list[float]]:
    def timer(send: Callable[[object], float]) -> Timer:
        return lambda text: send({"text": text})

    with ExitStack() as stack:
        return in_turns([timer(stack.enter_context(store.timed(*verb))) for store in stores], inputs)


def encrypted_copy(plain: Cortext, key: Path) -> tuple[Cortext, float]:
    """Return the copy, and the seconds that encrypting took."""
    copy = Cortext(Path(shutil.copy(plain.path, key.with_suffix(".db"))), plain.command[0])
    copy.command += ["--key-file", str(key)]
    start = time.perf_counter()
    subprocess.run([*copy.command, "encrypt"], capture_output=True, check=True)
    return copy, time.perf_counter() - start


def measure(folder: Path, cli: str, memories: list[str], fresh: list[str], questions: list[str]) -> None:
    source, key, passphrase = Cortext(folder / "source.db", cli), folder / "key", folder / "passphrase"
    source.bulk(["remember", "--no-revise"], [{"text": text} for text in memories])
    subprocess.run([cli, "keygen", key], capture_output=True, check=True)
    passphrase.write_text("correct horse battery staple\n")
    # Encrypting compacts a file, so the plain one takes the same way, and comes back.
    plain, _ = encrypted_copy(source, Path(shutil.copy(key, folder / "plain")))
    subprocess.run([*plain.command, "decrypt"], capture_output=True, check=True)
    plain = Cortext(plain.path, cli)
    (keyed, seconds), (stretched, _) = encrypted_copy(source, key), encrypted_copy(source, passphrase)
    pair = [plain, keyed]

    def row(name: str, before: float, after: float) -> None:
        print(f"| {name} | {before:.2f} | {after:.2f} | {after / before:.2f} |")

    print(f"\n| {len(memories):,} memories | Plain | Encrypted | Ratio |\n|---|--:|--:|--:|")
    recalls = long_lived(pair, ["recall", "--top", "10", "--min-score", "0"], questions[: WARM_UP + QUERIES])
    row("Warm recall, median ms", *(median(ms[WARM_UP:]) for ms in recalls))
    row("Warm recall, p95 ms", *(quantiles(ms[WARM_UP:], n=20)[-1] for ms in recalls))
    shots = [median(ms) for ms in in_turns([s.one_shot for s in [*pair, stretched]], questions[:ONE_SHOTS])]
    row("One-shot recall with a key file, ms", shots[0], shots[1])
    row("One-shot recall with a passphrase, ms", shots[0], shots[2])
    row("File, MB", *(store.path.stat().st_size / 1e6 for store in pair))
    row("Durable write, median ms", *map(median, long_lived(pair, ["remember", "--no-revise"], fresh)))
    print(f"\nEncrypting it took {seconds:.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of conversation sets")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--cli", default=CLI)
    args = parser.parse_args()
    corpus = texts.load(args.data, max(args.sizes) + WRITES)
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), args.cli, corpus.memories[:size], corpus.memories[-WRITES:], corpus.questions)


if __name__ == "__main__":
    main()
