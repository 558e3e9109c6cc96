"""Turn the corpus into labelled pairs of statements."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import corpus
from corpus import Block, Filler, is_held_out
from generate import Generator, sentence
from neighbours import lookalikes

GENERATED_SHARE = 0.55  # of training pairs; the rest come from written blocks
STRANGER_SHARE = 0.22  # of written pairs, whose older statement is a lookalike from another block
TALK = ("asking", "friends", "requests")  # files that are small, and yet like most of what is written
TALK_WEIGHT = 2  # times as often as other blocks

SLOTS = corpus.slot_values()
VALUE = re.compile(r"\{(day|month|date|time|n|num|big|code|price)\}")
SUBJECT = re.compile(r"\{name\} |(The|My|Our) [a-z]+( [a-z]+)? (?=(is|has|was|needs|costs|takes|runs|starts|goes)\b)")
PRESENT = re.compile(r"\b(is|are|takes|costs|starts|opens|closes|needs|gets|runs|every)\b")
PAST = re.compile(r"\b(was|were|had|\w+ed|today|last)\b")


class Pair(NamedTuple):
    """Two statements, and whether the newer makes the older outdated."""

    older: str
    newer: str
    revises: bool


def words(text: str) -> set[str]:
    """Return the words of a template, with all slots of one kind as one word."""
    return set(re.findall(r"[a-z']+", text.lower()))


def alike(a: str, b: str) -> bool:
    """Report whether two templates differ in little more than a value."""
    return len(words(a) & words(b)) >= 0.7 * len(words(a) | words(b))


def nouns(template: str) -> set[str]:
    """Return the words that follow "the" or a possessive, which are mostly nouns."""
    found = re.findall(r"\b(?:[Tt]he|[Mm]y|[Oo]ur) ([a-z]{3,})\b", template)
    return set(found) - {"new", "old", "last", "next", "other", "first"} - set(SLOTS)


def states_one_value(template: str) -> bool:
    """Report whether a template gives one standing value, which another value would replace."""
    one = len(VALUE.findall(template)) == 1 and "2}" not in template
    return one and bool(PRESENT.search(template)) and not PAST.search(template)


def held_out(seed: int) -> list[Pair]:
    """Return every pair of the held-out blocks, as written."""
    rng, pairs = random.Random(seed), []
    for template in filter(is_held_out, corpus.read()):
        block = Filler(SLOTS, rng).block(template)
        pairs += [Pair(block.old, text, True) for text in block.updates]
        pairs += [Pair(block.old, text, False) for text in block.compatible]
    return pairs


class Sampler:
    """An endless, seeded supply of training pairs."""

    def __init__(self, seed: int, cli: Path) -> None:
        self.rng = random.Random(seed)
        self.generator = Generator(self.rng)
        self.blocks = [block for block in corpus.read() if not is_held_out(block)]
        self.weighted = [b for b in self.blocks for _ in range(TALK_WEIGHT if b.file in TALK else 1)]
        self.vocabulary = {word for block in self.blocks for word in words(block.old)}
        self.predicates: dict[bool, list[str]] = {True: [], False: []}  # by whether they were said of a person
        for text in (text for block in self.blocks for text in (block.old, *block.compatible)):
            if subject := SUBJECT.match(text):
                self.predicates[subject[0] == "{name} "].append(text[subject.end() :])
        self.lookalikes = lookalikes(self.blocks, cli)
        self.nouns = sorted({n for b in self.blocks for n in nouns(b.old)})

    def __iter__(self) -> Iterator[Pair]:
        while True:
            if self.chance(GENERATED_SHARE):
                pair, padding = self.generated(), self.rng.choice([0.1, 0.7])
            else:
                pair, padding = self.written(), 0.15
            if self.chance(0.03):
                pair = self.echo(pair.newer)
            yield Pair(self.dress(pair.older, padding), self.dress(pair.newer, padding), pair.revises)

    def chance(self, probability: float) -> bool:
        """Return true with the given probability."""
        return self.rng.random() < probability

    def plain(self, block: Block) -> Pair:
        """Return one of the pairs that the block states."""
        revises = bool(block.updates) and (self.chance(0.52) or not block.compatible)
        later = block.updates if revises else block.compatible
        return Pair(block.old, self.rng.choice(later), revises)

    def echo(self, text: str) -> Pair:
        """Return a statement and all or most of itself, in either order."""
        said = text.split()
        part = " ".join(said[: self.rng.randint(len(said) - len(said) // 3, len(said))])
        return Pair(text, part, False) if self.chance(0.5) else Pair(part, text, False)

    def generated(self) -> Pair:
        """Return a pair of composed talk, now and then from two unrelated blocks."""
        pair = self.plain(self.generator.block())
        if self.chance(0.06):
            return Pair(self.generator.block().old, pair.newer, False)
        return pair

    def written(self) -> Pair:
        """Return a pair that a written block states or implies."""
        block = self.rng.choice(self.weighted)
        older, newer, revises = self.plain(block)
        if self.chance(STRANGER_SHARE) and self.lookalikes[newer]:
            older, revises = self.rng.choice(self.lookalikes[newer]), False
        elif self.chance(0.15) and (subject := SUBJECT.match(older)):
            # What was said of something else, said of this, is seldom about the same side of it.
            newer, revises = subject[0] + self.rng.choice(self.predicates[subject[0] == "{name} "]), False
        elif self.chance(0.15) and states_one_value(older):
            newer, revises = VALUE.sub(r"{\g<1>2}", older), True
            if older.startswith("{name}'s") and self.chance(0.5):
                newer, revises = newer.replace("{name}", "{name3}"), False
        elif alike(older, newer) and self.chance(0.4):
            older, newer = newer, older  # a bare change of value reads the same both ways
        elif not revises and self.chance(0.12):
            older, newer = newer, self.rng.choice([older, *block.compatible])
        elif (
            revises and "{name}" in older and "{name}" in newer and self.chance(0.2) and "{name2}" not in older + newer
        ):
            newer, revises = newer.replace("{name}", "{name3}"), False
        shared = sorted(nouns(older) & nouns(newer))
        if shared and self.chance(0.4):
            # With its subject renamed throughout, a pair cannot be recognised by rote.
            noun, other = rf"\b{self.rng.choice(shared)}\b", self.rng.choice(self.nouns)
            older, newer = re.sub(noun, other, older), re.sub(noun, other, newer)
        filler = Filler(SLOTS, self.rng)
        return Pair(filler.text(older), filler.text(newer), revises)

    def dress(self, text: str, padding: float) -> str:
        """Add, whatever the label, the padding and sloppiness of real talk."""
        say = self.generator.say
        if self.chance(padding):
            first = text.split()[0].lower()
            keeps_capital = first not in self.vocabulary or first == "i" or first.startswith("i'")
            opener = say(self.rng.choice(["opener", "lead", "lead", "amendment"]))
            text = f"{opener} {text if keeps_capital else text[0].lower() + text[1:]}"
        if self.chance(padding / 2):
            text = f"{sentence(say(self.rng.choice(['reaction', 'musing'])))} {text}"
        if self.chance(padding / 2) and text.endswith("."):
            text = f"{text[:-1]}{say('tail')}."
        elif self.chance(padding / 3):
            aside = self.rng.choice([say("closer"), say("musing"), self.generator.chat()[0]])
            text = f"{sentence(text)} {sentence(aside)}"
        if self.chance(0.1):
            text = re.sub(r"\b[Tt]he (?=\w)", "", text)
        if text.endswith(".") and self.chance(0.2):
            text = text[:-1] + self.rng.choice(["", "!"])
        return text
