"""Measures what HTTP adds to a recall, and 64 clients that read and write at once."""

import argparse
import json
import random
import socket
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import texts
from driver import Cortext

ROUNDS = 15
CLIENTS = 64
WRITE_SHARE = 0.2


class Client:
    """One kept-alive connection. It speaks HTTP itself, since http.client takes longer than the server does."""

    def __init__(self, port: int, token: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.headers = f"Host: localhost\r\nAuthorization: Bearer {token}\r\n"

    def exchange(self, method: str, body: str) -> tuple[bytearray, float]:
        """Return the reply's body as it came, and the milliseconds until all of it had arrived."""
        message = f"POST /v1/{method} HTTP/1.1\r\n{self.headers}Content-Length: {len(body)}\r\n\r\n{body}".encode()
        start = time.perf_counter()
        self.socket.sendall(message)
        reply = bytearray()
        while not reply.endswith(b"\r\n0\r\n\r\n" if method == "export" else b"}\n"):  # an export comes in chunks
            if not (more := self.socket.recv(1 << 16)):
                raise SystemExit(f"{method}: the connection was closed after {reply[-500:]!r}")
            reply += more
        milliseconds = 1000 * (time.perf_counter() - start)
        if not reply.startswith(b"HTTP/1.1 200"):
            raise SystemExit(f"{method} failed: {reply!r}")
        return reply.partition(b"\r\n\r\n")[2], milliseconds

    def call(self, method: str, request: object) -> tuple[Any, float]:
        """Like exchange, for records."""
        reply, milliseconds = self.exchange(method, json.dumps(request))
        return json.loads(reply), milliseconds


@contextmanager
def serving(store: Cortext) -> Iterator[tuple[int, str]]:
    """Yield a server's port and token."""
    command = [*store.command, "serve", "--listen", "127.0.0.1:0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout
            at = json.loads(child.stdout.readline())
            yield int(at["url"].rpartition(":")[2]), Path(at["token_file"]).read_text().strip()
        finally:
            child.terminate()


def overhead(store: Cortext, client: Client, questions: list[str]) -> None:
    """Ask each question of a process's own engine and of the server in turn, so that both meet the same noise."""
    inside: dict[str, list[float]] = defaultdict(list)
    outside: dict[str, list[float]] = defaultdict(list)
    with store.talk("recall") as (recall, _):
        for question in questions * ROUNDS:
            inside[question].append(recall({"text": question})["total_ms"])
            outside[question].append(client.call("recall", {"text": question})[1])
    for name, pick in ("median", statistics.median), ("best", min):
        direct, served = (statistics.median(pick(t) for t in times.values()) for times in (inside, outside))
        print(f"{name} of {ROUNDS}: {direct:.3f} ms in process, {served:.3f} over HTTP, {served / direct - 1:+.0%}")


def load(port: int, token: str, source: texts.Texts, seconds: float) -> None:
    def work(number: int) -> tuple[dict[str, list[float]], dict[int, str]]:
        client, dice = Client(port, token), random.Random(number)
        times: dict[str, list[float]] = {"recall": [], "remember": []}
        written: dict[int, str] = {}
        while time.monotonic() < end:
            if dice.random() < WRITE_SHARE:
                text = f"{dice.choice(source.memories).strip()} ({number}.{len(written)})"
                receipt, took = client.call("remember", {"text": text})
                written[receipt["id"]] = text
                times["remember"].append(took)
            else:
                times["recall"].append(client.call("recall", {"text": dice.choice(source.questions)})[1])
        return times, written

    start = time.monotonic()
    end = start + seconds
    with ThreadPoolExecutor(CLIENTS) as pool:
        results = list(pool.map(work, range(CLIENTS)))
    elapsed = time.monotonic() - start
    for method in "recall", "remember":
        all_times = [t for times, _ in results for t in times[method]]
        cuts = statistics.quantiles(all_times, n=100)
        print(f"{method}: {len(all_times) / elapsed:.0f} a second, median {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms")
    client = Client(port, token)
    for _, written in results:
        found = client.call("get", {"ids": list(written)})[0]["memories"]
        assert {m["id"]: m["text"] for m in found} == written
    assert client.call("check", {})[0]["ok"]
    print(f"no error, and all {sum(len(written) for _, written in results)} writes are there")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=60, help="of the 64 clients; 0 leaves them out")
    args = parser.parse_args()
    source = texts.load(args.data, args.size)
    with tempfile.TemporaryDirectory() as folder:
        store = Cortext(Path(folder, "memory.db"))
        store.bulk(["remember", "--no-revise"], [{"text": text} for text in source.memories[: args.size]])
        with serving(store) as (port, token):
            overhead(store, Client(port, token), source.questions[:100])
            if args.seconds:
                load(port, token, source, args.seconds)


if __name__ == "__main__":
    main()
