"""Bring the probabilities in the Go tests' file of judgements up to date with an adapter."""

import argparse
import json
from pathlib import Path

from network import Network


def main() -> None:
    """Rewrite the file that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path, help="folder of cross-encoder/ms-marco-MiniLM-L6-v2")
    parser.add_argument("adapter", type=Path)
    parser.add_argument("judgements", type=Path)
    args = parser.parse_args()
    cases = json.loads(args.judgements.read_text(encoding="utf-8"))
    pairs = [(case["older"], case["newer"]) for case in cases]
    scores = Network(args.base, args.adapter).probabilities(pairs)
    lines = [json.dumps(c | {"probability": round(p, 5)}) for c, p in zip(cases, scores, strict=True)]
    args.judgements.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
