"""Find what a store of mixed notes would put before the judge: statements that look alike and concern other things."""

import json
import random
import subprocess
from collections.abc import Sequence
from pathlib import Path

import torch
from corpus import Block, Filler, slot_values
from torch import Tensor

NEAREST = 6  # lookalikes of each statement
SAME_TOPIC = 0.6  # the cosine from which two blocks may be about one thing, so that neither is the other's lookalike


def embed(templates: Sequence[str], cli: Path) -> Tensor:
    """Return the vectors that Cortext gives the templates, once they are filled in."""
    values, rng = slot_values(), random.Random(0)
    lines = "".join(json.dumps({"text": Filler(values, rng).text(t)}) + "\n" for t in templates)
    command = [str(cli), "embed", "--threads", "1", "--jsonl", "-"]
    replies = subprocess.run(command, input=lines, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return torch.tensor([json.loads(reply)["embedding"] for reply in replies.splitlines()])


def lookalikes(blocks: Sequence[Block], cli: Path) -> dict[str, list[str]]:
    """Map every later statement to the nearest statements of blocks on other topics."""
    lines = [(i, text) for i, b in enumerate(blocks) for text in (b.old, *b.updates, *b.compatible)]
    owner, vectors = torch.tensor([i for i, _ in lines]), embed([text for _, text in lines], cli)
    facts = vectors[torch.searchsorted(owner, torch.arange(len(blocks)))]
    questions = embed([b.question or b.old for b in blocks], cli)
    related = torch.maximum(facts @ facts.T, questions @ questions.T) >= SAME_TOPIC

    def nearest(rows: Tensor, candidates: Tensor, owners: Tensor) -> Tensor:
        cosines = vectors[rows] @ candidates.T
        unfit = related[owner[rows]][:, owners] | (cosines >= SAME_TOPIC)
        return cosines.masked_fill(unfit, -1).topk(NEAREST // 2).indices

    found = {}
    for rows in torch.split(torch.arange(len(lines)), 1024):
        near = nearest(rows, facts, torch.arange(len(blocks))).tolist(), nearest(rows, vectors, owner).tolist()
        for row, olds, others in zip(rows.tolist(), *near, strict=True):
            found[lines[row][1]] = [blocks[i].old for i in olds] + [lines[i][1] for i in others]
    return found
