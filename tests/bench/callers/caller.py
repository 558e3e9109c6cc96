"""Times calls through the Python package, for tests/bench/doors.py, which describes what it reads and writes."""

import json
import sys
import time

from cortext_memory import Cortext

with Cortext(sys.argv[1]) as memory:
    took: list[float] = []
    for line in sys.stdin:
        if line.isspace():
            print(*took, sep="\n", flush=True)
            took.clear()
            continue
        method, _, fields = line.partition(" ")
        request = json.loads(fields)
        subject = request.pop("ids", []) + [request.pop(name) for name in ("text", "name", "id") if name in request]
        start = time.perf_counter()
        getattr(memory, method)(*subject, **request)
        took.append(1000 * (time.perf_counter() - start))
