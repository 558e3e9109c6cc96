"""Drives the built command line from outside, so that its times include a pipe and JSON."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

CLI = "bin/cortext_cli"


def times(call: Callable[[Any], object], inputs: Sequence[Any]) -> list[float]:
    """Return the milliseconds of each call."""
    result = []
    for item in inputs:
        start = time.perf_counter()
        call(item)
        result.append(1000 * (time.perf_counter() - start))
    return result


@contextmanager
def line_by_line(command: Sequence[str], **variables: str) -> Iterator[tuple[Callable[[str], str], int]]:
    """Yield a function that sends one line to a long-lived process and returns its reply, and its pid."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | variables) as child:

        def exchange(line: str) -> str:
            assert child.stdin and child.stdout
            print(line, file=child.stdin, flush=True)
            reply: str = child.stdout.readline()
            if not reply or reply.startswith('{"error"'):
                raise SystemExit(f"{command[0]} failed: {reply}")
            return reply

        yield exchange, child.pid


class Cortext:
    def __init__(self, path: Path | str, cli: str = CLI) -> None:
        self.path = Path(path)
        self.command = [cli, "--db", str(path)]

    def bulk(self, verb: list[str], records: Sequence[object]) -> float:
        """Return the records a second of one process that is given them all."""
        lines = "".join(json.dumps(record) + "\n" for record in records).encode()
        start = time.perf_counter()
        subprocess.run([*self.command, *verb, "--jsonl", "-"], input=lines, stdout=subprocess.DEVNULL, check=True)
        return len(records) / (time.perf_counter() - start)

    def one_shot(self, question: str, *flags: str) -> float:
        """Return the milliseconds of a recall in a process of its own."""
        command = [*self.command, "recall", *flags, "--", question]
        return times(lambda words: subprocess.run(words, capture_output=True, check=True), [command])[0]

    def exchange(self, *verb: str) -> AbstractContextManager[tuple[Callable[[str], str], int]]:
        """Like line_by_line, for a verb that takes JSON Lines."""
        return line_by_line([*self.command, *verb, "--jsonl", "-"])

    @contextmanager
    def talk(self, *verb: str) -> Iterator[tuple[Callable[[object], Any], int]]:
        """Like exchange, for records instead of lines."""
        with self.exchange(*verb) as (exchange, pid):
            yield lambda record: json.loads(exchange(json.dumps(record))), pid

    def answers(self, verb: list[str], records: Sequence[object]) -> list[Any]:
        """Return the replies of one process that is given all the records."""
        lines = "".join(json.dumps(record) + "\n" for record in records).encode()
        done = subprocess.run([*self.command, *verb, "--jsonl", "-"], input=lines, stdout=subprocess.PIPE, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    @contextmanager
    def timed(self, *verb: str) -> Iterator[Callable[[object], float]]:
        """Like talk, but the function returns the milliseconds until the reply had arrived, unparsed."""
        with self.exchange(*verb) as (exchange, _):
            yield lambda record: times(exchange, [json.dumps(record)])[0]
