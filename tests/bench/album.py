"""Time a recall among 10,000 notes as pictures are added to their scope. Run from the repository root.

The pictures are imported as random vectors: what a search costs does not depend on what they show.
"""

import argparse
import base64
import json
import random
import subprocess
import tempfile
from pathlib import Path
from statistics import median, quantiles

from driver import Cortext
from PIL import Image
from texts import load

NOTES = 10_000
PICTURES = (0, 1_000, 10_000, 100_000)
THINGS = ("a dog", "two cyclists", "a birthday cake", "an old red tractor", "a woman with an umbrella")
PLACES = ("on a beach", "in the kitchen", "at night", "in front of a church", "in the snow", "beside a river")


def add_pictures(store: Cortext, count: int, rng: random.Random) -> None:
    """Import copies of one real picture's line, each with a vector of its own and no original."""
    path = store.path.with_suffix(".png")
    Image.linear_gradient("L").save(path)
    store.answers(["remember"], [{"file": str(path), "key": "pattern"}])
    exported = subprocess.check_output([*store.command, "export", "--modality", "image", "--source", "cli/main"])
    pattern = json.loads(exported)
    lines = []
    for _ in range(count):
        code = rng.randbytes(pattern["percept"]["dimensions"]).replace(b"\x80", b"\0")
        percept = pattern["percept"] | {"vector": base64.b64encode(code).decode()}
        line = {"uid": rng.randbytes(16).hex(), "media": {"sha256": rng.randbytes(32).hex()}, "percept": percept}
        lines.append(json.dumps(line | {key: pattern[key] for key in ("scope", "time", "modality")}))
    subprocess.run([*store.command, "import", "-"], input="\n".join(lines).encode(), capture_output=True, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    texts, rng = load(parser.parse_args().data, NOTES), random.Random(1)
    descriptions = [f"{thing} {place}" for thing in THINGS for place in PLACES]
    with tempfile.TemporaryDirectory() as folder:
        store = Cortext(Path(folder) / "memory.db")
        store.bulk(["remember", "--no-revise"], [{"text": text} for text in texts.memories])
        print("| Pictures | A question, median | 90th percentile | A description | The same, one-shot |")
        print("|--:|--:|--:|--:|--:|")
        for before, count in zip((0, *PICTURES), PICTURES, strict=False):
            if count:
                add_pictures(store, count - before, rng)
            with store.timed("recall") as timed:
                asked = [timed({"text": text}) for text in texts.questions[:400]][100:]
                described = [timed({"text": text}) for text in descriptions][5:]
            shots = [store.one_shot(query, "--json") for query in descriptions[:9]]
            figures = median(asked), quantiles(asked, n=10)[-1], median(described), median(shots)
            print(f"| {count:,} | " + " | ".join(f"{figure:.1f}" for figure in figures) + " |")


if __name__ == "__main__":
    main()
