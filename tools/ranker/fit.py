"""Fit the ranker on the examples that collect wrote, or cross-validate it by conversation."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

FOLDS = 5
CROWDED = 0.3  # the weight of a set that repeats another's questions
HIDDEN = 32
STEPS = 6000
BATCH = 32  # questions
RATE = 0.006
DECAY = 0.3
DROPOUT = 0.15  # of the inputs
FIRST = 0.4  # the share of the loss that asks for some evidence first; the rest asks for all of it early


@dataclass
class Question:
    weight: float  # of its set
    fold: int
    evidence: int  # including any that is not a candidate
    x: Floats
    label: NDArray[np.bool_]


def read(path: Path, columns: int) -> list[Question]:
    rows = np.fromfile(path, dtype="<f4").reshape(-1, columns)
    weight = CROWDED if path.stem.endswith("-crowded") else 1
    starts = np.flatnonzero(np.any(np.diff(rows[:, :2], axis=0), axis=1)) + 1
    return [Question(weight, int(q[0, 0]) % FOLDS, int(q[0, 2]), q[:, 4:], q[:, 3] > 0) for q in np.split(rows, starts)]


@dataclass
class Network:
    linear: Floats
    input: Floats
    bias: Floats
    output: Floats

    def logits(self, x: Floats) -> Floats:
        return x @ self.linear + np.maximum(x @ self.input + self.bias, 0) @ self.output

    def gradients(self, x: Floats, slopes: Floats) -> list[Floats]:
        hidden = np.maximum(x @ self.input + self.bias, 0)
        back = np.outer(slopes, self.output) * (hidden > 0)
        return [slopes @ x, x.T @ back, back.sum(axis=0), slopes @ hidden]


def slopes_of(logits: Floats, label: NDArray[np.bool_]) -> Floats:
    """The gradient of two softmax losses: of the evidence together, and of each piece against the rest."""
    odds = np.exp(np.maximum(logits - logits.max(), -60))
    good, bad = odds * label, odds * ~label
    together = odds / odds.sum() - good / good.sum()
    rivals = label / (good + bad.sum() + 1e-30)
    each = (bad * rivals.sum() - bad.sum() * rivals) / label.sum()
    return np.asarray(FIRST * together + (1 - FIRST) * each, dtype=np.float32)


def fit(sets: list[list[Question]], seed: int = 0) -> Network:
    """AdamW on standardised inputs. A set counts by the root of its size, so that a large one cannot drown the rest."""
    rng = np.random.default_rng(seed)
    sets = [usable for questions in sets if (usable := [q for q in questions if q.label.any()])]
    questions = [q for s in sets for q in s]
    chances = np.concatenate([np.full(len(s), s[0].weight * len(s) ** -0.5) for s in sets])
    sample = np.concatenate([q.x for q in questions[::3]])
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.1)

    def normal(*shape: int) -> Floats:
        return 0.1 * rng.standard_normal(shape, dtype=np.float32)

    net = Network(np.zeros_like(mean), normal(len(mean), HIDDEN), normal(HIDDEN), normal(HIDDEN))
    weights = [net.linear, net.input, net.bias, net.output]
    momentum, energy = ([np.zeros_like(w) for w in weights] for _ in range(2))
    for step, picks in enumerate(rng.choice(len(questions), (STEPS, BATCH), p=chances / chances.sum()), 1):
        batch = [questions[i] for i in picks]
        sizes = [len(q.x) for q in batch]
        kept = (rng.random((BATCH, len(mean))) >= DROPOUT) / (spread * (1 - DROPOUT))
        x = (np.concatenate([q.x for q in batch]) - mean) * np.repeat(kept.astype(np.float32), sizes, axis=0)
        logits = np.split(net.logits(x), np.cumsum(sizes)[:-1])
        slopes = np.concatenate([slopes_of(z, q.label) for z, q in zip(logits, batch, strict=True)])
        rate = RATE * min(step / 50, 1 - step / STEPS)
        for w, g, m, v in zip(weights, net.gradients(x, slopes / BATCH), momentum, energy, strict=True):
            m += 0.1 * (g - m)
            v += 0.01 * (g * g - v)
            w -= rate * (m / (np.sqrt(v / (1 - 0.99**step)) + 1e-8) + DECAY * w)
    raw = net.input / spread[:, None]
    return Network(net.linear / spread, raw, net.bias - mean @ raw, net.output)


def scores(net: Network, q: Question) -> tuple[float, ...]:
    """Any@1, Any@20, Frac@20, and the share of the evidence that was a candidate at all."""
    ranked = q.label[np.argsort(-net.logits(q.x), kind="stable")]
    return float(ranked[0]), float(ranked[:20].any()), ranked[:20].sum() / q.evidence, ranked.sum() / q.evidence


def write(net: Network, names: list[str], path: Path) -> None:
    def numbers(values: Floats) -> str:
        return "[" + ", ".join(f"{v:.4g}" for v in values) + "]"

    units = ",\n".join(
        f'    {{"bias": {net.bias[i]:.4g}, "output": {net.output[i]:.4g}, "input": {numbers(net.input[:, i])}}}'
        for i in range(len(net.bias))
    )
    path.write_text(
        f'{{\n  "features": {json.dumps(names)},\n  "linear": {numbers(net.linear)},\n  "hidden": [\n{units}\n  ]\n}}\n'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that collect wrote to")
    parser.add_argument(
        "--output", type=Path, help="fit on everything and write the weights here, instead of validating"
    )
    args = parser.parse_args()

    columns = json.loads((args.work / "columns.json").read_text())
    sets = {path.stem: read(path, len(columns)) for path in sorted(args.work.glob("*.f32"))}
    if args.output:
        write(fit(list(sets.values())), columns[4:], args.output)
        return
    nets = [fit([[q for q in s if q.fold != fold] for s in sets.values()]) for fold in range(FOLDS)]
    print(f"{'held out':20} questions  Any@1 Any@20 Frac@20 in pool")
    for name, questions in sets.items():
        means = 100 * np.mean([scores(nets[q.fold], q) for q in questions], axis=0)
        print(f"{name:20} {len(questions):9}" + "".join(f"{m:7.1f}" for m in means))
    for fold, net in enumerate(nets):
        write(net, columns[4:], args.work / f"without-fold-{fold}.json")


if __name__ == "__main__":
    main()
