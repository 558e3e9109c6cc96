"""Write stores of plain notes, with questions, in the format of the conversation sets.

A ranker fitted on conversations alone leans on sessions and speakers, which a person's notes lack. These stores hold
the model-written statements of tools/corpus, diaries to ask about by date, and notes that differ only in a code.
"""

import argparse
import gzip
import json
import random
import subprocess
import sys
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

CORPUS = Path(__file__).resolve().parent.parent / "corpus" / "corpus.py"
NOW = datetime(2025, 9, 17, 18, tzinfo=UTC)
SIZES = [2, 3, 3, 5, 5, 8, 12, 20, 30, 50, 80, 150, 300]  # topics in a store
QUESTIONS_PER_STORE = 20

DIARIES = {
    "Had {} for lunch.": (
        ["what did I have for lunch {}?", "lunch {}"],
        "soup, a wrap, leftover curry, sardines on toast, a salad",
    ),
    "Dad's blood pressure was {}.": (
        ["what was Dad's blood pressure {}?"],
        "128/82, 141/90, 135/85, 119/76, 150/95, 132/80",
    ),
    "Worked on the {}.": (
        ["what did I work on {}?", "what did I do {}?"],
        "parser, billing page, tender, slides, audit, roadmap",
    ),
    "{} came round to see Mum.": (
        ["who visited Mum {}?", "what happened {}?"],
        "Priya, The nurse, Owen, A neighbour, The vicar",
    ),
    "Ran {} this morning.": (["how far did I run {}?"], "5 km, three miles, 8 km, ten laps, 12 km, two miles"),
}
EVENTS = [
    "the eye test",
    "the boiler service",
    "book club",
    "the blood test",
    "the team retro",
    "the haircut",
    "the MOT",
]
CODES = [
    ("The build fails with {} when the cache is cold.", "E{n}", ["{}", "what causes {}?"]),
    ("Order {} was sent back to the supplier.", "PO-{n}-{m}", ["{}", "what happened to order {}?"]),
    ("The retry logic is in {}.", "src/{w}/{v}.go", ["{}", "what is in {}?"]),
    ("Set {} before starting the worker.", "{W}_{V}_TIMEOUT", ["{}", "when do I set {}?"]),
    ("{} returns nil on a miss.", "get{C}By{D}", ["{}", "what does {} return?"]),
    ("Locker {} holds the spare uniforms.", "{n}", ["{}", "what is in locker {}?"]),
    ("The printer on {} jams on thick card.", "10.0.{m}.{k}", ["{}", "which machine is {}?"]),
]
WORDS = ["user", "order", "queue", "cache", "index", "token", "batch", "shard"]


@dataclass
class Store:
    rng: random.Random
    turns: list[dict[str, Any]] = field(default_factory=list)
    questions: list[dict[str, Any]] = field(default_factory=list)

    def say(self, text: str, days_ago: float) -> str:
        key = str(len(self.turns))
        self.turns.append({"id": key, "text": text, "time": (NOW - timedelta(days=days_ago)).isoformat()})
        return key

    def ask(self, text: str, *evidence: str) -> None:
        self.questions.append({"text": text, "time": NOW.isoformat(), "evidence": evidence})

    def topic(self, block: dict[str, Any], asked: bool) -> None:
        """A statement, perhaps its update, and perhaps look-alikes. Both statement and update answer the question."""
        age = self.rng.uniform(0, 300)
        evidence = [self.say(block["old"], age)]
        if block["updates"] and self.rng.random() < 0.5:
            evidence.append(self.say(self.rng.choice(block["updates"]), self.rng.uniform(0, age)))
        for text in self.rng.sample(block["compatible"], len(block["compatible"]))[: self.rng.choice([0, 0, 1, 1, 2])]:
            self.say(text, self.rng.uniform(0, 300))
        if self.rng.random() < 0.15:  # it was asked before, and that was kept too
            self.say(block["question"], self.rng.uniform(0, 300))
        if asked:
            self.ask(block["question"], *evidence)

    def diary(self) -> None:
        frame, (questions, values) = self.rng.choice(list(DIARIES.items()))
        entries = values.split(", ")
        days = self.rng.sample([0, 1, 2, 3, 5, 9, 17, 40, 75, 130], len(entries))
        for n, (value, ago) in enumerate(zip(entries, days, strict=True)):
            key, day = self.say(frame.format(value), ago + 0.2), NOW - timedelta(days=ago)
            relative = {0: "today", 1: "yesterday", 2: "two days ago", 3: f"on {day:%A}", 5: f"last {day:%A}"}
            when = relative.get(ago, f"in {day:%B}" if ago > 30 else f"on {day.day} {day:%B}")
            if n < 2 and ago != 17:  # 17 and 40 days ago fall in one month
                self.ask(self.rng.choice(questions).format(when), key)

    def calendar(self) -> None:
        event = self.rng.choice(EVENTS)
        keys = {}
        for ahead in (self.rng.randint(3, 40), -self.rng.randint(3, 40), -self.rng.randint(50, 90)):
            day = NOW + timedelta(days=ahead)
            keys[ahead] = self.say(
                f"{event.capitalize()} is on {day.day} {day:%B}.", max(-ahead, 0) + self.rng.uniform(1, 60)
            )
        self.ask(f"when is {event}?", keys[max(keys)])
        day = NOW + timedelta(days=max(keys))
        self.ask(f"what is on {day:%B} {day.day}?", keys[max(keys)])

    def codes(self) -> None:
        frame, shape, questions = self.rng.choice(CODES)
        base = self.rng.randint(1000, 9000)
        made: dict[str, str] = {}
        for _ in range(6):
            w, v = self.rng.sample(WORDS[:4] if self.rng.random() < 0.7 else WORDS, 2)
            numbers = {
                "n": base + self.rng.randint(0, 20),
                "m": self.rng.randint(10, 13),
                "k": self.rng.randint(10, 13),
            }
            code = shape.format(w=w, v=v, W=w.upper(), V=v.upper(), C=w.title(), D=v.title(), **numbers)
            if code not in made:
                made[code] = self.say(frame.format(code), self.rng.uniform(0, 300))
        for code in list(made)[:2]:
            self.ask(self.rng.choice(questions).format(code), made[code])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the conversations.jsonl.gz to write")
    parser.add_argument("--stores", type=int, default=100)
    args = parser.parse_args()

    printed = subprocess.run([sys.executable, CORPUS, "--seed", "1"], capture_output=True, check=True, text=True).stdout
    blocks = [block for line in printed.splitlines() if (block := json.loads(line))["question"]]
    rng = random.Random(1)
    rng.shuffle(blocks)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(args.output, "wt", encoding="utf-8") as out:
        for n in range(args.stores):
            # Stores that fall in different folds of the validation share no topic.
            store, size = Store(rng), rng.choice(SIZES)
            for i, block in enumerate(rng.sample(blocks[n % 5 :: 5], min(size, len(blocks) // 5))):
                store.topic(block, asked=i < QUESTIONS_PER_STORE)
            for extra in (store.diary, store.calendar, store.codes):
                if rng.random() < 0.6:
                    extra()
            turns = sorted(store.turns, key=lambda turn: turn["time"])
            print(json.dumps({"id": f"notes-{n}", "turns": turns, "questions": store.questions}), file=out)


if __name__ == "__main__":
    main()
