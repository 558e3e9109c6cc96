"""The store, with a method for each of the library's."""

from __future__ import annotations

import builtins
import json
import os
import pathlib
import weakref
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeVar

from . import _library, _media, errors, results
from ._decode import decode
from .options import (
    Content,
    Filter,
    Modality,
    Note,
    Options,
    OtherName,
    Path,
    Prompt,
    Query,
    Question,
    Remember,
    Sampled,
    Scoped,
    Signal,
)

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

T = TypeVar("T")


class Cortext:
    """An open store. Threads may share it, and any number of processes may open the same file.

    A call that names no scope works in "personal", but `stats`, `consolidate` and `export` then cover the whole store.
    """

    def __init__(self, path: Path | None = None, **options: Unpack[Options]) -> None:
        """Open the store at path, and create it if need be.

        ":memory:" is a private store that leaves no file, and None is the user's own, as in cortext_cli.
        A str such as "postgres://user@host/database" names a store in PostgreSQL.
        """
        self._handle = _library.open_store(path, options)
        # It ignores errors, among them that of a forked child, where there is nothing to close.
        self._finalizer = weakref.finalize(self, _library.load().cortext_free, self._handle)

    def close(self) -> None:
        """Wait for the calls that are running, and release the file and the models. To close again does nothing."""
        if self._finalizer.detach():
            _library.close_store(self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        # In another process, the same handle could be another store's.
        raise TypeError("an open store cannot be pickled or copied: pass its path, and open that")

    def remember(self, content: Content, /, **note: Unpack[Remember]) -> results.Receipt:
        """Store a memory and work out what it corrects. It is on disk when this returns."""
        return self._pass(results.Receipt, "remember", content, note)

    def remember_all(self, notes: Iterable[Path | Note]) -> builtins.list[results.Receipt]:
        """Store many texts, files or notes in order, much faster. If any fails, raise PartialError after the rest."""
        return _each(results.Receipt, self._call("remember_all", {"notes": _items(notes)})["receipts"])

    def recall(self, content: Content, /, **query: Unpack[Query]) -> results.Result:
        """Find the memories that best answer a question, or resemble a picture or a sound."""
        return self._pass(results.Result, "recall", content, query)

    def ask(self, content: Content, /, **question: Unpack[Question]) -> results.Answer:
        """Answer a written or spoken question in a current memory's own words, or keep silent."""
        return self._pass(results.Answer, "ask", content, question)

    def context(self, text: str = "", /, **prompt: Unpack[Prompt]) -> results.Block:
        """Return the current facts that bear on a prompt, as a block of text within a budget of tokens."""
        return decode(results.Block, self._call("context", {"text": text, **prompt}))

    def process(self, content: Content, /, **signal: Unpack[Signal]) -> results.Packet:
        """Pass one signal of a stream through the control loop, which decides what to store and what to raise."""
        return self._pass(results.Packet, "process", content, signal)

    def flush(self, **where: Unpack[Scoped]) -> None:
        """Close a scope's open units."""
        self._call("flush", where)

    def reset(self, **where: Unpack[Scoped]) -> None:
        """Start a scope's control loop afresh. It removes no memory."""
        self._call("reset", where)

    def embed(self, content: Content, /, **sampled: Unpack[Sampled]) -> results.Embedding:
        """Return the vector of a text, a picture or a sound, and store nothing."""
        return self._pass(results.Embedding, "embed", content, sampled)

    def embed_all(self, inputs: Iterable[Path]) -> builtins.list[results.Embedding]:
        """Return the vectors of many texts or files, on all cores. If any fails, raise PartialError."""
        return _each(results.Embedding, self._call("embed_all", {"inputs": _items(inputs)})["embeddings"])

    def get(self, id: int, /, **where: Unpack[Filter]) -> results.Memory:
        """Return a memory. If the filter does not select it, raise NotFoundError."""
        return self.get_all([id], **where)[0]

    def get_all(self, ids: Iterable[int], /, **where: Unpack[Filter]) -> builtins.list[results.Memory]:
        """Return memories in the order asked for, as `get` does."""
        return decode(list[results.Memory], self._call("get", {"ids": [*ids], **where})["memories"])

    def original(self, id: int, /, **where: Unpack[Filter]) -> bytes:
        """Return the picture or recording that a memory was made from."""
        return _library.call(self._handle, "original", {"id": id, **where})

    def list(self, *, limit: int | None = None, cursor: str | None = None, **where: Unpack[Filter]) -> results.Page:
        """Return a page of memories, the newest first. The cursor is the `next` of the page before."""
        return decode(results.Page, self._call("list", {"limit": limit, "cursor": cursor, **where}))

    def timeline(
        self, id: int, /, *, around: int | None = None, **where: Unpack[Filter]
    ) -> builtins.list[results.Memory]:
        """Return a memory with some on each side of it in time, the oldest first."""
        return decode(list[results.Memory], self._call("timeline", {"id": id, "around": around, **where})["memories"])

    def history(self, id: int, /, **where: Unpack[Filter]) -> results.History:
        """Return a memory with all that it superseded and all that superseded it."""
        return decode(results.History, self._call("history", {"id": id, **where}))

    def corrections(self, *ids: int, **where: Unpack[Filter]) -> results.History:
        """Return one step of `history` for each of some memories."""
        return decode(results.History, self._call("corrections", {"ids": ids, **where}))

    def links(self, id: int, /, **where: Unpack[Filter]) -> builtins.list[results.Link]:
        """Return what joins a memory to others, apart from corrections."""
        return decode(list[results.Link], self._call("links", {"id": id, **where})["links"])

    def facets(self, **where: Unpack[Filter]) -> results.Facets:
        """Count memories by each of their labels."""
        return decode(results.Facets, self._call("facets", where))

    def topics(self, *, limit: int | None = None, **where: Unpack[Filter]) -> results.TopicList:
        """List the pages for people, places, things and themes, up to the limit of each."""
        return decode(results.TopicList, self._call("topics", {"limit": limit, **where}))

    def topic(
        self, name: str, *, limit: int | None = None, **where: Unpack[Filter]
    ) -> builtins.list[results.TopicPage]:
        """Return the page with a name, or "profile" or "latest", from each scope that has one."""
        return decode(list[results.TopicPage], self._call("topic", {"name": name, "limit": limit, **where})["pages"])

    def graph(self, name: str, *, limit: int | None = None, **where: Unpack[Filter]) -> builtins.list[results.Node]:
        """Return a topic with the entities that are mentioned with it, from each scope that has it."""
        return decode(list[results.Node], self._call("graph", {"name": name, "limit": limit, **where})["nodes"])

    def aliases(self, **where: Unpack[Filter]) -> builtins.list[results.Alias]:
        """List the names that mean the same."""
        return decode(list[results.Alias], self._call("aliases", where)["aliases"])

    def add_alias(self, name: str, other: str, **where: Unpack[Scoped]) -> results.Alias:
        """Make either of two names find both."""
        return decode(results.Alias, self._call("add_alias", {"name": name, "other": other, **where}))

    def remove_alias(self, name: str, **which: Unpack[OtherName]) -> results.Forgotten:
        """Erase the alias between a name and another, or with no other, all of that name's."""
        return decode(results.Forgotten, self._call("remove_alias", {"name": name, **which}))

    def stats(self, **where: Unpack[Filter]) -> results.Stats:
        """Sum up the selected memories."""
        return decode(results.Stats, self._call("stats", where))

    def feedback(self, *ids: int, verdict: Literal["useful", "wrong"], **where: Unpack[Filter]) -> None:
        """Make memories rank a little higher, or lower, until it fades."""
        self._call("feedback", {"ids": ids, "verdict": verdict, **where})

    def forget(self, *ids: int, **where: Unpack[Filter]) -> results.Forgotten:
        """Erase memories for good. If the filter does not select one of them, erase none."""
        return decode(results.Forgotten, self._call("forget", {"ids": ids, **where}))

    def forget_all(self, **where: Unpack[Filter]) -> results.Forgotten:
        """Erase all that a filter selects, for good. One that is empty or selects the whole store is refused."""
        return decode(results.Forgotten, self._call("forget_all", where))

    def unlink(self, old: int, new: int, **where: Unpack[Filter]) -> None:
        """Undo a wrong correction, for good."""
        self._call("unlink", {"old": old, "new": new, **where})

    def consolidate(self, *, deadline_ms: int | None = None, **where: Unpack[Scoped]) -> results.Consolidation:
        """Catch up on pending media, corrections, near-duplicates and the index."""
        return decode(results.Consolidation, self._call("consolidate", {"deadline_ms": deadline_ms, **where}))

    def export(self, **where: Unpack[Filter]) -> bytes:
        """Return memories as JSON Lines, with all that `import_` needs to restore them."""
        return _library.call(self._handle, "export", where)

    def import_(self, export: bytes | os.PathLike[str], /) -> results.Imported:
        """Add the memories of an export. If any line is refused, raise PartialError after the rest."""
        if not isinstance(export, bytes | os.PathLike):
            raise errors.InvalidError(f"expected an export's bytes or its pathlib.Path, got {type(export)}")
        data = export if isinstance(export, bytes) else pathlib.Path(export).read_bytes()
        report = decode(results.Imported, self._call("import", {}, data))
        if report.failures:
            first = report.failures[0]
            raise errors.PartialError(f"lines refused: {report.refused}; line {first.line}: {first.error}", report)
        return report

    def check(self, *, repair: bool = False) -> results.Check:
        """Verify the whole file. To repair is first to rebuild all that is derived from the memories."""
        return decode(results.Check, self._call("check", {"repair": repair}))

    def reindex(self, model: Path) -> results.Stats:
        """Convert the store to another text model, whole or not at all."""
        return decode(results.Stats, self._call("reindex", {"model": model}))

    def prepare(self, modality: Modality = "text") -> None:
        """Download and load the models that a modality needs, so that its first call does not wait for them."""
        self._call("prepare", {"modality": modality})

    def _call(self, method: str, request: Mapping[str, Any], data: bytes | None = None) -> Any:
        return json.loads(_library.call(self._handle, method, request, data).decode())

    def _pass(self, kind: type[T], method: str, content: Content, keywords: Mapping[str, Any]) -> T:
        request = dict(keywords)
        data = _media.place(content, request)
        return decode(kind, self._call(method, request, data))


def _items(items: Iterable[Path | Note]) -> list[Mapping[str, Any]]:
    if isinstance(items, str | Mapping):
        raise errors.InvalidError(f"expected many items, got one {type(items)}")
    return [item if isinstance(item, Mapping) else _media.named(item) for item in items]


def _each(kind: type[T], replies: list[dict[str, Any]]) -> list[T]:
    done: list[Any] = [errors.of_kind(r["kind"], r["error"]) if "error" in r else decode(kind, r) for r in replies]
    if failed := [i for i, item in enumerate(done) if isinstance(item, errors.CortextError)]:
        raise errors.PartialError(f"{len(failed)} of {len(done)} failed; item {failed[0]}: {done[failed[0]]}", done)
    return done
