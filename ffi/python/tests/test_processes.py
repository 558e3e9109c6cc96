"""Threads, signals, forks and exit."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import threading
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import python

from cortext_memory import ClosedError, Cortext, scope


def test_threads_share_a_store(memory: Cortext) -> None:
    def chat(user: int) -> list[str]:
        memory.remember(f"My locker is number {user}.", scope=scope("users", user))
        return [hit.text for hit in memory.recall("Which is my locker?", scope=scope("users", user))]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(chat, range(32))) == [[f"My locker is number {user}."] for user in range(32)]


def test_close_loses_no_acknowledged_write() -> None:
    memory, begun = Cortext("a.db"), threading.Event()

    def write(user: int) -> int:
        for count in range(10**6):
            try:
                memory.remember(f"Note {count} of user {user}", no_revise=True)
            except ClosedError:
                break
            begun.set()
        return count

    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(write, range(4))
        assert begun.wait(60)
        memory.close()
    with Cortext("a.db") as reopened:
        assert reopened.stats().memories == sum(counts)


@contextmanager
def write_lock(path: str) -> Iterator[None]:
    """Create a store in another process, and keep every writer waiting."""
    python(f"import cortext_memory; cortext_memory.Cortext({path!r}).remember('The first note.')")
    holder = sqlite3.connect(path, isolation_level=None)
    holder.execute("BEGIN IMMEDIATE")
    yield
    holder.close()


def test_a_waiting_call_holds_no_gil_and_ctrl_c_stops_it() -> None:
    script = """
import os, signal, threading
from cortext_memory import Cortext
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts with it ignored
with Cortext("a.db") as memory:
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        memory.remember_all(["A note that has to wait."])
    except KeyboardInterrupt:
        print(memory.stats().memories)
"""
    with write_lock("a.db"):
        assert python(script, timeout=30) == "1\n"


@pytest.mark.parametrize("ending", ["", "del memory; assert os.listdir('store') == ['a.db']"])
def test_a_store_that_is_left_open_is_closed(ending: str) -> None:
    python(f"import os, cortext_memory\nmemory = cortext_memory.Cortext('store/a.db')\nmemory.remember('Hi')\n{ending}")
    assert os.listdir("store") == ["a.db"]


def test_a_long_call_works_at_exit() -> None:
    script = """
import atexit, cortext_memory
memory = cortext_memory.Cortext("a.db")
atexit.register(lambda: print(memory.consolidate().done))
"""
    assert python(script) == "True\n"


POOL = """
import multiprocessing
from cortext_memory import Cortext, ForkedError, scope
TEAM = scope("teams", "a/b")

def write(n):
    with Cortext("a.db") as memory:
        return memory.remember(f"Note {{n}}", scope=TEAM).id

if __name__ == "__main__":
    {before}
    with multiprocessing.get_context({method!r}).Pool(2) as pool:
        try:
            print(sorted(pool.map(write, range(4))))
        except ForkedError:
            print("forked")
"""


@pytest.mark.parametrize(
    ("method", "before", "printed"),
    [
        ("fork", "pass", "[1, 2, 3, 4]"),
        ("fork", "Cortext('a.db').close()", "forked"),
        ("spawn", "kept = Cortext('a.db')", "[1, 2, 3, 4]"),
        ("forkserver", "kept = Cortext('a.db')", "[1, 2, 3, 4]"),
    ],
)
def test_multiprocessing(method: str, before: str, printed: str) -> None:
    assert python(POOL.format(method=method, before=before)).strip() == printed


def test_a_child_forked_amid_calls_fails_and_exits() -> None:
    script = """
import gc, os, sys, threading
from cortext_memory import Cortext, ForkedError
busy, closed, dropped, left = (Cortext("a.db") for _ in range(4))
done = threading.Event()

def write():
    while not done.is_set():
        busy.remember("Took my tablets.", no_revise=True)

writer = threading.Thread(target=write)
writer.start()
for _ in range(20):
    if (child := os.fork()) == 0:
        refused = 0
        for call in (busy.stats, busy.consolidate, closed.close, lambda: Cortext("b.db")):
            try:
                call()
            except ForkedError:
                refused += 1
        del dropped
        gc.collect()
        sys.exit(refused)  # which runs the finalisers of the rest
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 4
done.set()
writer.join()
print(left.check().ok)
"""
    assert python(script) == "True\n"


APP = """
import functools, json
from cortext_memory import Cortext, CortextError

@functools.cache
def memory():
    return Cortext("a.db")

def app(environ, start_response):
    try:
        reply = memory().remember("Took my tablets.").id
    except CortextError as error:
        reply = type(error).__name__
    start_response("200 OK", [])
    return [json.dumps(reply).encode()]
"""


@pytest.mark.parametrize(
    ("flags", "at_import", "replies"),
    [
        ([], "memory()", [1, 2, 3, 4]),
        (["--preload", "--threads", "2"], "", [1, 2, 3, 4]),
        (["--preload"], "memory()", ["ForkedError"] * 4),
    ],
)
def test_gunicorn(flags: list[str], at_import: str, replies: list[object]) -> None:
    Path("app.py").write_text(APP + at_import)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # Each worker exits after one request, so its successor is forked while the server runs.
        command = [sys.executable, "-m", "gunicorn", "--workers", "2", "--max-requests", "1", "--no-control-socket"]
        command += [*flags, "--bind", f"fd://{listener.fileno()}", "app:app"]
        server = subprocess.Popen(command, pass_fds=[listener.fileno()], stderr=subprocess.PIPE, text=True)
        url, direct = f"http://127.0.0.1:{listener.getsockname()[1]}", urllib.request.ProxyHandler({})
        try:
            got = [json.load(urllib.request.build_opener(direct).open(url, timeout=60)) for _ in replies]
        finally:
            server.terminate()
            log = server.communicate(timeout=60)[1]
    assert (got, server.returncode) == (replies, 0)
    assert not any(sign in log for sign in ("Traceback", "ERROR", "CRITICAL", "SIGKILL")), log
