"""Talk to `cortext_cli mcp` with the official Python client. Run from the repository root, after make."""

import asyncio
import json
import os
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Literal

from mcp import Client, StdioServerParameters
from mcp.types import TextContent

CLI = str(Path(os.environ.get("CORTEXT_CLI", "bin/cortext_cli")).resolve())
TOOLS = {"recall", "timeline", "get", "topics", "remember", "forget"}


async def call(client: Client, tool: str, **arguments: object) -> Any:
    """Return a tool's result, or raise its message."""
    result = await client.call_tool(tool, arguments)
    (content,) = result.content
    assert isinstance(content, TextContent)
    if result.is_error:
        raise RuntimeError(content.text)
    return json.loads(content.text)


class Server(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = os.environ | {"CORTEXT_CLI_DB": str(self.folder / "memory.db")}

    def connect(self, *flags: str, repository: str = "shop", mode: Literal["auto", "legacy"] = "auto") -> Client:
        cwd = self.folder / repository
        cwd.mkdir(exist_ok=True)
        return Client(StdioServerParameters(command=CLI, args=["mcp", *flags], env=self.env, cwd=cwd), mode=mode)

    async def test_each_tool_by_either_handshake(self) -> None:
        modes: list[Literal["auto", "legacy"]] = ["auto", "legacy"]
        for mode in modes:
            async with self.connect(mode=mode) as client:
                tools = (await client.list_tools()).tools
                self.assertEqual({tool.name for tool in tools}, TOOLS)
                self.assertEqual(
                    [t.name for t in tools if t.annotations and t.annotations.destructive_hint], ["forget"]
                )

                old = (await call(client, "remember", text="The dev server uses port 3000."))["id"]
                new = (await call(client, "remember", text="The dev server uses port 7040.", replaces=old))["id"]
                hits = (await call(client, "recall", query="which port does the dev server use?"))["memories"]
                self.assertEqual([(m["id"], m.get("superseded_by")) for m in hits], [(new, None), (old, new)])
                around = (await call(client, "timeline", id=new))["memories"]
                self.assertEqual([m["id"] for m in around], [old, new])
                (memory,) = (await call(client, "get", ids=[new]))["memories"]
                self.assertEqual((memory["speaker"], memory["text"]), ("assistant", "The dev server uses port 7040."))
                self.assertEqual(await call(client, "forget", ids=[old, new]), {"forgotten": [old, new]})

    async def test_a_folder_sees_its_own_and_the_shared_notes(self) -> None:
        note = [CLI, "remember", "--scope", "code", "Always install packages with pnpm."]
        subprocess.run(note, env=self.env, check=True, capture_output=True)
        async with self.connect(repository="blog") as client:
            await call(client, "remember", text="The blog installs packages with Bundler.")
        async with self.connect() as client:
            hits = (await call(client, "recall", query="how do we install packages?"))["memories"]
            self.assertEqual([(m["id"], m["scope"]) for m in hits], [(1, "code")])
            with self.assertRaisesRegex(RuntimeError, "nothing was erased"):
                await call(client, "forget", ids=[2])
        async with self.connect("--scope", "personal", "--read-only") as client:
            self.assertEqual({tool.name for tool in (await client.list_tools()).tools}, TOOLS - {"remember", "forget"})
            self.assertEqual((await call(client, "recall", query="how do we install packages?"))["memories"], [])

    async def test_a_download_holds_up_only_what_needs_the_model(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as hub:  # it never answers
            self.env["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.getsockname()[1]}"
            self.env["CORTEXT_MODEL_CACHE_DIR"] = str(self.folder / "models")
            async with asyncio.timeout(60), self.connect() as client:
                self.assertEqual(len((await client.list_tools()).tools), len(TOOLS))
                with self.assertRaisesRegex(RuntimeError, "not found"):
                    await call(client, "get", ids=[1])
                with self.assertRaisesRegex(RuntimeError, "still downloading"):
                    await call(client, "recall", query="anything")


if __name__ == "__main__":
    unittest.main()
