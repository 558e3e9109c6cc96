"""Texts on which two tokenizers are likely to disagree."""

import gzip
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

SEED = 1
RANDOM_TEXTS = 30_000

TRICKY = [
    "",
    " \t\r\n ",
    "Don't re-run `make -j8`: it's $3.50 (approx.), see /usr/bin/x_y~z!",
    "Crème brûlée à São Paulo, Ångström, İstanbul, ıI, STRAẞE, ΟΔΟΣ, ǅ",
    "Cre\u0300me bru\u0302le\u0301e, a\u0323\u0302 a\u0302\u0323, \u0301alone",
    "我明天去北京。東京タワーへ行きます、ｶﾞｷﾞｸﾞ ＡＢＣ１２３ \uf900\U0002f800\U0002b820",
    "내일 서울에 갑니다 \u1112\u1161\u11ab\u1100\u1173\u11af ㄱㅏ",
    "พรุ่งนี้ฉันจะไปกรุงเทพฯน้ำ" * 20,
    "नमस्ते क्षत्रिय क़िला مَرْحَبًا ﷺ שָׁלוֹם Привет, ёжик",
    "👍🏽 👨\u200d👩\u200d👧 🇩🇪🇫🇷 ❤\ufe0f 1\ufe0f\u20e3 ™\ufe0f ©\ufe0f 🫠🫠🫠",
    "a\x00b\x01c\x0bd\x0ce\x1ff\x7fg\x85h\xa0i\xadj\u200bk\u2028l\ufeffm\ufffdn\ue000o",
    "[CLS] a[SEP]b [sep] [[MASK]] [PAD][UNK] [unused1] [SE\u200bP] [SEP",
    "<s>a</s> b <mask> c<mask>d <<unk>> <pad> ＜s＞ \U000f0000＜unk＞\U000f0000 <s",
    "▁ a▁b ▁▁c ## a##b ###",
    "ﬁne ½ ㍿ ① x² Ⅻ … ≠ ≮ \u1fef \u037e",
    *("é" * n for n in (99, 100, 101)),
    *("a" * n + "\u200b" for n in (99, 100, 101)),
    *("한" * n for n in (33, 34)),
    # Runs can be cut in several ways of equal score.
    *(c * n for c in "-.=_*!?0aw哈ㅋ" for n in range(1, 60)),
    # Here the choice hangs on bits of the scores that float32 drops.
    "annnnn aБББ",
]

# Random texts draw on a few of these at a time, so that scripts meet each other's marks.
BLOCKS = [
    (0x00, 0x7F),
    (0x20, 0x7E),
    (0x61, 0x7A),
    (0x20, 0x20),
    (0x80, 0x24F),
    (0x300, 0x36F),
    (0x370, 0x52F),
    (0x590, 0x6FF),
    (0x900, 0xDFF),
    (0xE00, 0xEFF),
    (0x1100, 0x11FF),
    (0x1E00, 0x1FFF),
    (0x2000, 0x27BF),
    (0x3000, 0x33FF),
    (0x4E00, 0x9FFF),
    (0xAC00, 0xD7A3),
    (0xFB00, 0xFFFF),
    (0x1D400, 0x1D7FF),
    (0x1F1E6, 0x1F9FF),
    (0xE000, sys.maxunicode),
]


def random_texts() -> Iterator[str]:
    rng = random.Random(SEED)
    for _ in range(RANDOM_TEXTS):
        blocks = rng.sample(BLOCKS, rng.randint(1, 4))
        yield "".join(chr(rng.randint(*rng.choice(blocks))) for _ in range(rng.randint(1, 40)))


def every_character() -> Iterator[str]:
    """Yield each code point of the planes in use, between letters, 64 to a text."""
    planes = [range(0xD800), range(0xE000, 0x34000), range(0xE0000, 0xE1000)]
    for plane in planes:
        for start in plane[::64]:
            yield " ".join(f"a{chr(c)}b" for c in range(start, start + 64))


def folder_texts(folder: Path) -> Iterator[str]:
    """Yield each line of the .txt files below folder, and each string in its JSON Lines files."""
    for path in sorted(folder.rglob("*")):
        if path.suffix == ".txt":
            yield from path.read_text(encoding="utf-8").splitlines()
        elif path.name.endswith((".jsonl", ".jsonl.gz")):
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
                for line in lines:
                    yield from strings(json.loads(line))


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
