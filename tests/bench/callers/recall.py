"""Times recalls through the Python package, for tests/bench/bindings.py, which describes what it reads and writes."""

import json
import sys
import time

from cortext_memory import Cortext

with Cortext(sys.argv[1]) as memory:
    for request in map(json.loads, sys.stdin):
        text = request.pop("text")
        start = time.perf_counter()
        memory.recall(text, **request)
        print(1000 * (time.perf_counter() - start))
