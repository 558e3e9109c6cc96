"""Read the corpus of statements and their revisions. It is model-written and model-labelled.

Each *.txt file beside this one holds blocks, separated by a blank line:

    = Dinner with {name} is on {day}.          the older statement
    ? When is dinner with {name}?              a question that it answers
    + {name} can only do {day2} for dinner.    a later statement that outdates it
    - Dinner with {name2} is on {day2}.        a later statement that leaves it true

A slot keeps its value throughout a block, and numbered slots of one kind differ. `{a|b|c}` picks
one of its parts, the same one wherever the block repeats it. Lines that start with # are comments.

Run as a program, this prints every block, filled in, as a line of JSON.
"""

import argparse
import json
import random
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
HELD_OUT_SHARE = 10  # one written block in this many is never trained on

NAMES = """Aaron Abby Adam Aisha Alex Alice Amara Amir Ana Andre Anita Arjun Bea Ben Bianca Bruno
Callum Camila Carl Carmen Chen Chloe Clara Colin Dana Daniel Dev Diego Dora Eli Elena Emeka Emma
Eric Esther Farah Felix Fiona Frank Gabe Gemma George Gita Greg Hana Harry Hassan Helen Hugo Ian
Imani Ines Isaac Ivan Jack Jade Jamal Jen Jonas Jorge Julia Kai Karen Keiko Kofi Lars Laura Leila
Leo Lily Lucas Luis Marco Marta Maya Mei Miguel Mina Nadia Naomi Neil Nico Nina Noah Nora Olga Omar
Oscar Owen Pablo Paula Pete Priya Rachel Raj Ravi Rita Rob Rosa Ruth Sam Sara Sean Simon Sofia Sven
Tara Theo Tina Tom Uma Vera Victor Wei Will Yara Yusuf Zoe"""
SURNAMES = """Abbott Adeyemi Ahmed Alvarez Baker Banerjee Becker Brennan Carter Chang Cohen Costa Dubois
Duffy Evans Fischer Flores Garcia Grant Gupta Haddad Hansen Hughes Ito Jensen Kaplan Khan Kim
Kowalski Larsen Lee Lopez Malik Mendez Meyer Moreau Murphy Nakamura Nguyen Novak Ortiz Osei Park
Patel Petrov Quinn Reyes Rossi Sato Schmidt Shah Silva Singh Tanaka Torres Walsh Weber Wong Young"""
CITIES = """Amsterdam Athens Atlanta Auckland Austin Barcelona Berlin Boston Brisbane Bristol Cairo
Calgary Chicago Copenhagen Dallas Delhi Denver Dublin Edinburgh Geneva Glasgow Hamburg Houston
Istanbul Kyoto Lagos Leeds Lisbon London Lyon Madrid Manchester Melbourne Miami Milan Montreal
Mumbai Munich Nairobi Nashville Osaka Oslo Ottawa Paris Perth Phoenix Portland Porto Prague Rome
Seattle Seoul Singapore Stockholm Sydney Tokyo Toronto Vancouver Vienna Warsaw Zurich"""
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
MONTHS = "January February March April May June July August September October November December"

Values = Mapping[str, Sequence[str]]


def slot_values() -> Values:
    """Return the values that each kind of slot can take. No value occurs twice in a kind."""
    months = MONTHS.split()
    hours = [(h, "am") for h in range(7, 12)] + [(h, "pm") for h in range(1, 10)]
    return {
        "name": NAMES.split(),
        "surname": SURNAMES.split(),
        "city": CITIES.split(),
        "day": DAYS.split(),
        "month": months,
        "date": [f"{m} {d}" if d % 4 else f"{d} {m}" for m in months for d in range(1, 29)],
        "time": [f"{h}{m}{half}" for h, half in hours for m in ("", ":30")]
        + [f"{h}:{m} {half.upper()}" for h, half in hours[::2] for m in (15, 45)],
        "n": [str(n) for n in range(2, 13)],
        "num": [str(n) for n in range(13, 100)],
        "big": [str(n) for n in range(100, 1000, 10)] + [f"{n:,}" for n in range(1000, 9000, 100)],
        "code": [str(n) for n in range(1013, 10000, 7)],
        "price": [f"${n}" for n in (*range(12, 100), *range(100, 1000, 15))],
        "year": [str(n) for n in range(2012, 2031)],
    }


@dataclass(frozen=True)
class Block:
    """A statement, and later ones that outdate it (updates) or leave it true (compatible)."""

    file: str
    old: str
    question: str
    updates: list[str]
    compatible: list[str]


class Filler:
    """Fills in slots and choices, giving each the same value every time that it is met."""

    def __init__(self, values: Values, rng: random.Random) -> None:
        self.values, self.rng = values, rng
        self.chosen: dict[str, str] = {}

    def text(self, template: str) -> str:
        """Return the template with all braces resolved, innermost first."""
        count = 1
        while count:
            template, count = re.subn(r"\{([^{}]*)\}", lambda m: self.slot(m[1]), template)
        return template

    def slot(self, slot: str) -> str:
        """Return the value of one slot or choice."""
        if slot not in self.chosen:
            kind = slot.rstrip("23456789")
            if "|" in slot:
                self.chosen[slot] = self.rng.choice(slot.split("|"))
            elif kind in self.values:
                while (value := self.rng.choice(self.values[kind])) in self.chosen.values():
                    pass
                self.chosen[slot] = value
            else:
                raise ValueError(f"unknown slot {{{slot}}}")
        return self.chosen[slot]

    def block(self, block: Block) -> Block:
        """Return the block with all its lines filled in."""
        return Block(
            block.file,
            self.text(block.old),
            self.text(block.question),
            [self.text(line) for line in block.updates],
            [self.text(line) for line in block.compatible],
        )


def parse(path: Path) -> Iterator[Block]:
    """Yield the blocks of one file, with their slots still open."""
    for paragraph in re.split(r"\n\s*\n", path.read_text(encoding="utf-8")):
        lines: dict[str, list[str]] = {mark: [] for mark in "=?+-#"}
        for line in paragraph.strip().splitlines():
            if line[0] not in lines:
                raise ValueError(f"{path.name}: a line must start with one of = ? + - #: {line}")
            lines[line[0]].append(line[1:].strip())
        if not any(lines[mark] for mark in "=?+-"):
            continue
        if len(lines["="]) != 1:
            raise ValueError(f"{path.name}: a block needs exactly one = line: {paragraph}")
        yield Block(path.stem, lines["="][0], "".join(lines["?"][:1]), lines["+"], lines["-"])


def read() -> list[Block]:
    """Return the blocks of every file, with their slots still open."""
    return [block for path in sorted(FOLDER.glob("*.txt")) for block in parse(path)]


def is_held_out(block: Block) -> bool:
    """Decide by the block's own text, so that adding blocks moves none across the line."""
    return zlib.crc32(block.old.encode()) % HELD_OUT_SHARE == 0


def main() -> None:
    """Print every block, filled in."""
    parser = argparse.ArgumentParser(description="Print the corpus as JSON Lines.")
    parser.add_argument("--seed", type=int, default=0, help="decides how slots are filled")
    parser.add_argument("--only", choices=["held-out", "check"], help="print blocks that the judge never trained on")
    args = parser.parse_args()
    values, rng = slot_values(), random.Random(args.seed)
    blocks = parse(FOLDER / "check" / "everyday.txt") if args.only == "check" else read()
    for block in filter(is_held_out, blocks) if args.only == "held-out" else blocks:
        print(json.dumps(asdict(Filler(values, rng).block(block))))


if __name__ == "__main__":
    main()
