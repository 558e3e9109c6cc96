"""Remembers each argument but the last, which it asks."""

import sys
from importlib.metadata import version

from cortext_memory import Cortext

*notes, question = sys.argv[1:]
print(version("cortext-memory"))
with Cortext() as memory:
    for note in notes:
        memory.remember(note)
    for hit in memory.recall(question, top=2):
        print(hit.id, "superseded by", hit.superseded_by or 0)
