"""Measures topics: the profile on Memora, and what a pass costs.

    topics.py profile DATA/memora-weekly WORK [PERSONA...]
    topics.py cost DATA/memora-quarterly WORK MEMORIES

Stores are kept in the folder WORK, and a second run of `profile` uses them again.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from driver import Cortext
from texts import conversations

RUBRICS = {
    "likes named": r"preference for (.+)\? \(yes\)",
    "dislikes named": r"avoid recommending (.+) \(which the user dislikes\)",
}


def notes_of(conversation: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"text": t["text"], "speaker": t["speaker"], "time": t["time"], "session": str(t["session"]), "key": t["id"]}
        for t in conversation["turns"]
        if t["text"].strip()
    ]


def run(store: Cortext, *words: str) -> list[Any]:
    done = subprocess.run([*store.command, "--json", *words], stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def names(text: str, thing: str) -> bool:
    """Say whether a text has each word of a thing's name, up to any comma, less its last letter."""
    words = re.findall(r"\w{3,}", thing.split(",")[0].lower())
    return bool(words) and all(word[: max(len(word) - 1, 4)] in text.lower() for word in words)


def profile(folder: Path, work: Path, personas: list[str]) -> None:
    """The questions that ask for a recommendation say what is current in two ways, and what is stale in one.

    Their rubrics name the current likes and dislikes. Their turns, which count once for each session,
    are stale or else current, though some of the latter were reversed afterwards.
    """
    held: Counter[str] = Counter()
    wanted: Counter[str] = Counter()
    lengths = []
    for conversation in conversations(folder):
        if personas and not conversation["id"].endswith(tuple(personas)):
            continue
        store = Cortext(work / f"{conversation['id']}.db")
        if not store.path.exists():
            store.bulk(["remember"], notes_of(conversation))
        lines = [line for line in run(store, "topics", "profile")[0]["lines"] if line["section"] == "Preferences"]
        lengths.append(len(lines))
        shown = {memory["key"] for memory in run(store, "get", *(str(line["id"]) for line in lines))}
        session = {turn["id"]: turn["session"] for turn in conversation["turns"]}
        asked = [q for q in conversation["questions"] if q["category"] == "recommending"]
        stale = {turn for q in asked for turn in q.get("stale", [])}
        current = {turn for q in asked for turn in q["evidence"]} - stale
        for label, turns in ("current turns", current), ("stale turns", stale):
            held[label] += len({session[turn] for turn in turns & shown})
            wanted[label] += len({session[turn] for turn in turns})
        for label, pattern in RUBRICS.items():
            things = {found[1] for q in asked for check in q["rubric"] if (found := re.search(pattern, check))}
            held[label] += sum(any(names(line["text"], thing) for line in lines) for thing in things)
            wanted[label] += len(things)
    for label, n in wanted.items():
        print(f"{label}: {held[label]}/{n} = {held[label] / max(n, 1):.1%}")
    print("lines of preferences:", *lengths)


def cost(folder: Path, work: Path, memories: int) -> None:
    """The judge is left out, since it is no part of topics."""
    notes = [note for conversation in conversations(folder) for note in notes_of(conversation)]
    more = memories // 100
    store = Cortext(work / f"cost-{memories}.db")
    store.path.unlink(missing_ok=True)
    for name, part in ("full", notes[:memories]), ("1% more", notes[memories : memories + more]):
        store.bulk(["remember", "--no-revise"], [note | {"key": ""} for note in part])
        listed = run(store, "topics")[0]
        print(f"{name}: distil {listed['distil_ms']:.0f} ms, list {listed['total_ms'] - listed['distil_ms']:.0f} ms")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["profile", data, work, *personas]:
            profile(Path(data), Path(work), personas)
        case ["cost", data, work, memories]:
            cost(Path(data), Path(work), int(memories))
        case _:
            raise SystemExit(__doc__)
