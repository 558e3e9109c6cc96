"""Train the judge's adapter on one CPU core. docs/judge.md has the commands."""

import argparse
import itertools
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from network import Encoded, Network
from pairs import Sampler, held_out
from torch.nn import functional

BATCH = 32  # pairs
POOL = 40  # batches that are sorted by length together, so that little is padding
WARM_UP = 100  # steps
REPORT_EVERY = 500  # steps
SMOOTHING = 0.02  # the share of labels taken to be wrong
SMALL_RATE = 0.3  # of the learning rate, for the tensors that are trained whole
FALSE_SHARE = 0.05  # of compatible pairs; progress is reported at this rate of false alarms


def batches(network: Network, sampler: Sampler) -> Iterator[tuple[list[Encoded], list[bool]]]:
    """Yield batches of pairs of about one length, for ever."""
    pairs, rng = iter(sampler), sampler.rng
    while True:
        drawn = itertools.islice(pairs, BATCH * POOL)
        pool = [(network.encode(p.older, p.newer), p.revises) for p in drawn]
        pool.sort(key=lambda item: len(item[0][0]))
        for start in rng.sample(range(0, len(pool), BATCH), POOL):
            batch = pool[start : start + BATCH]
            yield [encoded for encoded, _ in batch], [label for _, label in batch]


def progress(network: Network) -> str:
    """Describe how the network does on the held-out blocks."""
    pairs = held_out(seed=0)
    scored = list(zip(network.probabilities([p[:2] for p in pairs]), pairs, strict=True))
    false = sorted((score for score, p in scored if not p.revises), reverse=True)
    threshold = false[int(FALSE_SHARE * len(false))]
    caught = [score > threshold for score, p in scored if p.revises]
    return f"{sum(caught) / len(caught):.1%} caught at {FALSE_SHARE:.0%} false, p > {threshold:.2f}"


def train(network: Network, sampler: Sampler, steps: int, rate: float, out: Path) -> None:
    """Run AdamW, at a rate that rises and then falls to nothing, saving at every report."""
    factors = [t for name, t in network.adapter.items() if ".lora_" in name]
    whole = [t for name, t in network.adapter.items() if ".lora_" not in name]
    optimizer = torch.optim.AdamW(factors, lr=rate, weight_decay=0.05, fused=True)
    optimizer.add_param_group({"params": whole, "lr": rate * SMALL_RATE, "weight_decay": 0})
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / WARM_UP, 1 - step / steps))
    total = 0.0
    for step, (batch, labels) in enumerate(itertools.islice(batches(network, sampler), steps), 1):
        targets = torch.tensor(labels).float().clamp(SMOOTHING, 1 - SMOOTHING)
        loss = functional.binary_cross_entropy_with_logits(network.logits(batch), targets)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.adapter.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        total += loss.item()
        if step % REPORT_EVERY == 0 or step == steps:
            network.save(out)
            mean, total = total / ((step - 1) % REPORT_EVERY + 1), 0.0
            minutes = time.process_time() / 60
            print(f"step {step}, {minutes:.1f} min: loss {mean:.3f}, {progress(network)}", flush=True)


def main() -> None:
    """Train as the command line says."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path, help="folder of cross-encoder/ms-marco-MiniLM-L6-v2")
    parser.add_argument("out", type=Path, help="the adapter to write")
    parser.add_argument("--resume", type=Path, help="an adapter to start from")
    parser.add_argument("--cli", type=Path, default=Path("bin/cortext_cli"), help="embeds the corpus")
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--rate", type=float, default=1.5e-3, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    train(Network(args.base, args.resume), Sampler(args.seed, args.cli), args.steps, args.rate, args.out)


if __name__ == "__main__":
    main()
