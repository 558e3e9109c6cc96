"""Prints the hits of a recall's JSON as the other programs here do."""

import json
import sys

for hit in json.load(sys.stdin)["hits"]:
    print(hit["id"], "superseded by", hit.get("superseded_by") or 0)
