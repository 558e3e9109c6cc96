"""The memories and questions that the benchmarks use."""

import gzip
import json
import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Texts:
    memories: list[str]
    questions: list[str]


def read_lines(path: Path) -> list[Any]:
    with gzip.open(path, "rb") if path.suffix == ".gz" else path.open("rb") as file:
        return [json.loads(line) for line in file]


def conversations(folder: Path) -> list[Any]:
    """Return those of one set."""
    return read_lines(folder / "conversations.jsonl.gz")


def load(data: Path, size: int) -> Texts:
    """Return size distinct sentences of the conversation sets in a folder, shuffled, and the sets' questions.

    Once the sentences run out, the rest are pairs of them.
    """
    sentences: dict[str, None] = {}
    questions: list[str] = []
    for path in sorted(data.glob("*/conversations.jsonl.gz")):
        for conversation in conversations(path.parent):
            questions += (question["text"] for question in conversation["questions"])
            for turn in conversation["turns"]:
                for sentence in re.findall(r"\S.*?(?:[.!?](?=\s)|$)", turn["text"], re.MULTILINE):
                    if sentence.count(" ") >= 3:
                        sentences[sentence[:400]] = None
    if not sentences:
        raise SystemExit(f"{data} holds no SET/conversations.jsonl.gz: see docs/benchmarks.md")
    rng = random.Random(1)
    memories, questions = list(sentences), sorted(set(questions))
    rng.shuffle(memories)
    rng.shuffle(questions)
    memories += [" ".join(rng.sample(memories, 2)) for _ in range(size - len(memories))]
    return Texts(memories[:size], questions)
