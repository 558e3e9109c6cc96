"""The ways into a store, each as a function that makes some calls and returns their milliseconds.

Go, C, Python and Node.js each have a caller: a program that opens the store named by its last argument, and reads a
method, a space and a JSON request from each line of stdin. At an empty line it prints the time of each, one a line.
"""

import json
import shutil
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driver import Cortext, times
from server import Client, serving

CALLERS = Path("tests/bench/callers")
SCOPE = "code/bench"
NOT_IN_JSON = "backup", "sync"


@dataclass
class Call:
    """A method of the JSON API with its request, or else one of NOT_IN_JSON with the "name" of where it writes."""

    method: str
    request: dict[str, Any]
    timed: bool = True

    def scoped(self) -> str:
        return json.dumps(self.request | ({} if self.method == "check" else {"scope": SCOPE}))


@dataclass
class Door:
    time: Callable[[list[Call]], list[float]]
    offers: Callable[[Call], object] = lambda call: call.method not in NOT_IN_JSON
    one_shot: bool = False  # each call is a new process


def build_callers(folder: Path) -> dict[str, list[str]]:
    """Build the callers in a folder, and return the command of each."""
    go, c, lib = str(folder / "go"), str(folder / "c"), Path("lib").resolve()
    subprocess.run(["go", "build", "-o", go, f"./{CALLERS}/go"], check=True)
    link = [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lcortext"]
    subprocess.run(["cc", "-O2", "-Wall", "-Werror", "-Iffi", CALLERS / "caller.c", "-o", c, *link], check=True)

    # Each script finds its package beside it, installed from what `make wheel tarball` built.
    (wheel,), (tarball,) = Path("dist").glob("*.whl"), Path("dist").resolve().glob("*.tgz")
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, wheel], check=True)
    subprocess.run(["npm", "install", "--silent", "--offline", "--prefix", folder, tarball], check=True)
    python, node = (str(shutil.copy(CALLERS / name, folder)) for name in ("caller.py", "caller.mjs"))
    return {"Go": [go], "C": [c], "Python": [sys.executable, python], "Node.js": ["node", node]}


@contextmanager
def piped(command: list[str]) -> Iterator[Callable[[str, int], list[str]]]:
    """Yield a function that sends text to a long-lived process, and returns so many lines from it."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def exchange(text: str, count: int) -> list[str]:
            assert child.stdin and child.stdout
            print(text, file=child.stdin, flush=True)
            lines = [child.stdout.readline() for _ in range(count)]
            if not all(lines):
                raise SystemExit(f"{command} failed at: {text[:200]}")
            return lines

        yield exchange


def caller(exchange: Callable[[str, int], list[str]]) -> Door:
    def time(calls: list[Call]) -> list[float]:
        return [float(line) for line in exchange("".join(f"{c.method} {c.scoped()}\n" for c in calls), len(calls))]

    return Door(time)


def http(client: Client) -> Door:
    return Door(lambda calls: [client.exchange(call.method, call.scoped())[1] for call in calls])


def mcp(exchange: Callable[[str, int], list[str]]) -> Door:
    def tool(call: Call) -> dict[str, Any] | None:
        match call.method, call.request:
            case "recall", {"text": text, **filters} if not filters:
                return {"name": "recall", "arguments": {"query": text}}
            case "topic", request:
                return {"name": "topics", "arguments": request}
            case "remember" | "timeline" | "get" | "topics" | "forget" as name, request:
                return {"name": name, "arguments": request}
        return None

    def message(method: str, params: object) -> str:
        return json.dumps({"jsonrpc": "2.0", "id": uuid.uuid4().hex, "method": method, "params": params})

    def time(calls: list[Call]) -> list[float]:
        replies: list[str] = []
        took = times(lambda line: replies.extend(exchange(line, 1)), [message("tools/call", tool(c)) for c in calls])
        for reply in map(json.loads, replies):
            if "error" in reply or reply["result"].get("isError"):
                raise SystemExit(f"a tool failed: {reply}")
        return took

    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    exchange(message("initialize", client), 1)
    exchange(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), 0)
    return Door(time, tool)


def run(command: list[str], stdin: str = "") -> None:
    done = subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed: {done.stderr}")


def cli(store: Cortext) -> Door:
    def command(call: Call) -> list[str]:
        flags = ["--json"] if call.method in ("check", *NOT_IN_JSON) else ["--json", "--scope", SCOPE]
        words = []
        for name, value in call.request.items():
            if name in ("text", "name", "id", "ids"):
                words += [str(word) for word in (value if name == "ids" else [value]) if word]
            else:
                flags.append(f"--{value}" if name == "verdict" else f"--{name}={value}")
        return [*store.command, {"topic": "topics"}.get(call.method, call.method), *flags, "--", *words]

    return Door(lambda calls: times(run, [command(call) for call in calls]), lambda _: True, one_shot=True)


def hook(store: Cortext) -> Door:
    def event(call: Call) -> dict[str, Any] | None:
        match call.method, call.request:
            case "context", {"digest": True}:
                return {"hook_event_name": "SessionStart", "source": "startup"}
            case "context", {"text": text}:
                return {"hook_event_name": "UserPromptSubmit", "prompt": text}
            case "remember", {"text": text}:
                return {"hook_event_name": "Stop", "last_assistant_message": text}
        return None

    def time(calls: list[Call]) -> list[float]:
        events = [json.dumps((event(call) or {}) | {"session_id": "bench"}) for call in calls]
        took = times(lambda line: run([*store.command, "--scope", SCOPE, "hook"], line), events)
        if (log := Path(f"{store.path}-hook/failures.log")).exists():
            raise SystemExit(f"hooks failed:\n{log.read_text()}")
        return took

    return Door(time, event, one_shot=True)


@contextmanager
def opened(store: Cortext, callers: dict[str, list[str]]) -> Iterator[dict[str, Door]]:
    """Yield every door of a store, by name."""
    with ExitStack() as stack:
        doors = {name: caller(stack.enter_context(piped([*c, str(store.path)]))) for name, c in callers.items()}
        doors["Go"].offers = lambda _: True
        doors["HTTP"] = http(Client(*stack.enter_context(serving(store))))
        doors["MCP"] = mcp(stack.enter_context(piped([*store.command, "mcp", "--scope", SCOPE, "--allow-forget"])))
        yield doors | {"CLI": cli(store), "Hook": hook(store)}
