"""Each method reaches the engine, and its reply comes back whole."""

import copy
import ctypes
import dataclasses
import json
import pickle
import re
import sys
import time
import uuid
from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import CLONE, python

import cortext_memory as cm
from cortext_memory import Cortext, _cortext, _decode, _library, scope

OLD, NEW = "The vet appointment is on July 12 at 9am.", "The vet appointment is on July 14 at 2pm."
# What a packet keeps for the programs of Cortext 1.x.
LEGACY = re.compile(
    "source_id|timestamp|relevance|(composite_)?score|mimetype|content|(retrieved|used)_count|interrupt_aborted"
    "|embedding_dimension|stored_(signal|embedding)_id|signal_filter_.*"
)


@pytest.fixture(autouse=True)
def no_field_is_lost(monkeypatch: pytest.MonkeyPatch) -> None:
    """Fail if the library sends a field that the class of its result lacks."""

    def compare(sent: Any, got: Any) -> None:
        if dataclasses.is_dataclass(got):
            fields = {name.removesuffix("_"): value for name, value in vars(got).items()}
            assert [name for name in sent.keys() - fields.keys() if not LEGACY.fullmatch(name)] == []
            for name in sent.keys() & fields.keys():
                compare(sent[name], fields[name])
        elif isinstance(sent, list):
            for pair in zip(sent, got, strict=True):
                compare(*pair)

    def decode(kind: Any, sent: Any) -> Any:
        got = _decode.decode(kind, sent)
        compare(sent, got)
        return got

    monkeypatch.setattr(_cortext, "decode", decode)


def test_every_method_of_the_library_is_offered() -> None:
    methods = re.findall(r'method\("(\w+)"', (CLONE / "internal/wire/methods.go").read_text())
    assert len(methods) > 20
    assert set(methods) <= {name.removesuffix("_") for name in vars(Cortext)}


def test_a_correction_from_write_to_erasure(memory: Cortext) -> None:
    old = memory.remember(OLD, key="vet", tags={"dog"}, meta={"n": 2**60}, speaker="Ann")
    new = memory.remember(NEW, key="vet", speaker="Ann")
    assert new.supersedes == [old.id]
    assert memory.remember(NEW, key="vet", speaker="Ann").replayed

    result = memory.recall("When is the vet appointment?", explain=True)
    assert [(hit.text, hit.superseded_by) for hit in result] == [(NEW, None), (OLD, new.id)]
    assert result[0].explain and "vet" in result[0].explain.words
    assert not memory.recall("How do volcanoes form?")
    block = memory.context("When is the vet appointment?", budget=200)
    assert NEW in block.text and block.ids[0] == new.id

    assert (memory.get(old.id).tags, memory.get(old.id).meta) == (["dog"], {"n": 2**60})
    assert [m.id for m in memory.get_all([new.id, old.id])] == [new.id, old.id]
    assert [m.id for m in memory.timeline(old.id, around=1)] == [old.id, new.id]
    assert [(e.old, e.new, e.origin) for e in memory.history(new.id).edges] == [(old.id, new.id, "key")]
    assert memory.corrections(old.id).edges == memory.history(new.id).edges
    page = memory.list(limit=1)
    assert [m.id for m in page.memories + memory.list(cursor=page.next).memories] == [new.id, old.id]
    assert memory.facets().tag == [cm.Count(value="dog", count=1)]
    assert (memory.stats().superseded, memory.stats().latest) == (1, memory.get(new.id).time)
    memory.feedback(new.id, verdict="useful")

    assert memory.forget(new.id) == cm.Forgotten(ids=[new.id], restored=[old.id])
    assert memory.forget_all(tags=["dog"]).ids == [old.id]
    assert memory.stats().memories == 0


def test_a_hit_brings_its_neighbours(memory: Cortext) -> None:
    memory.remember_all({"text": text, "session": "s"} for text in ("Good morning.", OLD, "See you then."))
    hit = memory.recall("When is the vet appointment?", around=1)[0]
    assert [m.id for m in (*hit.before, hit, *hit.after)] == [1, 2, 3]


def test_answers_topics_and_aliases(memory: Cortext) -> None:
    ann = scope("users", "ann")
    memory.remember_all({"text": text, "scope": ann} for text in (NEW, "I met Tom Reed in Oslo."))
    assert "July 14" in (memory.ask("When is the vet appointment?", scope=ann).answer or "")
    assert memory.ask("When is the vet appointment?").answer is None

    alias = memory.add_alias("Tom Reed", "Tommy", scope=ann)
    assert (memory.aliases(scope=ann), memory.aliases()) == ([alias], [])
    assert "Tom Reed" in [topic.name for topic in memory.topics(scope=ann, limit=5).topics]
    assert [line.id for line in memory.topic("Tommy", scope=ann)[0].lines] == [2]
    assert memory.graph("Tommy", scope=ann)[0].neighbours[0].name == "Oslo"
    assert memory.remove_alias("Tommy", scope=ann).ids == [alias.id]


def test_a_page_is_a_sequence_and_a_block_is_its_text(memory: Cortext) -> None:
    memory.remember("The ladder is in the shed.")
    page, block = memory.list(), memory.context("Where is the ladder?")
    assert (list(page), len(page), page[0].text) == (page.memories, 1, "The ladder is in the shed.")
    assert "shed" in block.text and f"{block}" == block.text


def test_unlink(memory: Cortext) -> None:
    old = memory.remember("Ann likes tea.")
    new = memory.remember("Ben likes coffee.", replaces=old.id)
    memory.unlink(old.id, new.id)
    assert memory.get(old.id).superseded_by is None


def test_a_stream(memory: Cortext) -> None:
    first = memory.process("Bailey is allergic to bees.", include_embedding=True)
    assert first.output.stored and first.embedding and len(first.embedding) == 384
    second = memory.process("She needs Benadryl after a sting.").output.stored_memory_id
    assert (first.output.stored.id, second) in [(link.from_, link.to) for link in memory.links(first.output.stored.id)]
    assert memory.process("um").output.dropped == "filler"
    memory.flush()
    asked = memory.process("What is Bailey allergic to?", retention="ephemeral")
    assert asked.retrieved_memory[0].text == "Bailey is allergic to bees." and len(asked.working_memory) == 2
    memory.reset()
    assert memory.process("Hello there, Bailey.", retention="ephemeral").working_memory == []


def test_bulk_calls_finish_and_then_raise(memory: Cortext) -> None:
    assert [r.id for r in memory.remember_all(text for text in (OLD, "Tea is at four."))] == [1, 2]
    with pytest.raises(cm.PartialError, match="1 of 3 failed; item 1: .*missing.png") as failure:
        memory.remember_all([{"text": NEW, "no_revise": True}, Path("missing.png"), "Lunch is at noon."])
    assert [type(r) for r in pickle.loads(pickle.dumps(failure.value)).result] == [
        cm.Receipt,
        cm.InvalidError,
        cm.Receipt,
    ]
    assert memory.stats().unrevised == 1
    assert memory.consolidate(deadline_ms=60_000).done and memory.stats().unrevised == 0
    memory.prepare()
    assert [e.embedding for e in memory.embed_all([OLD, NEW])] == [memory.embed(t).embedding for t in (OLD, NEW)]
    assert memory.remember_all([]) == []


def test_export_and_import(memory: Cortext) -> None:
    memory.remember_all([{"text": OLD, "scope": "a"}, {"text": NEW, "scope": "b"}])
    Path("all.jsonl").write_bytes(memory.export())
    assert memory.export(scope="nobody") == b""
    with Cortext(":memory:") as other:
        assert other.import_(b"").added == 0
        with pytest.raises(cm.PartialError, match="line 2") as failure:
            other.import_(memory.export(scope="a") + b"nonsense\n")
        assert failure.value.result.added == 1
        assert other.import_(Path("all.jsonl")) == cm.Imported(added=1, known=1, forgotten=0, refused=0)
        assert other.get(1, scope="a") == memory.get(1, scope="a")
        assert other.reindex("text").memories == 2 and other.check(repair=True).ok


@pytest.mark.parametrize("microsecond", [0, 100_000, 120_000, 123_450, 123_456])
@pytest.mark.parametrize("hours", [0, 5.5, -8])
def test_a_time_keeps_its_offset(memory: Cortext, microsecond: int, hours: float) -> None:
    said = datetime(2024, 3, 1, 9, 30, 0, microsecond, timezone(timedelta(hours=hours)))
    got = memory.get(memory.remember(OLD, time=said).id).time
    assert (got, got.utcoffset()) == (said, said.utcoffset())
    assert memory.stats(since=said).memories == 1 and memory.stats(until=said).memories == 0


def test_a_naive_time_is_local(memory: Cortext) -> None:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "IST-5:30")
        time.tzset()
        stored = memory.remember(OLD, time=datetime(2024, 3, 1, 9, 30))
    time.tzset()
    assert memory.get(stored.id).time.isoformat() == "2024-03-01T09:30:00+05:30"


def test_a_year_that_python_lacks_can_still_be_read(memory: Cortext) -> None:
    assert memory.get(memory.remember(OLD, time="0000-06-01T00:00:00Z").id).time.year == 1


def test_a_str_is_text_even_if_it_names_a_file(memory: Cortext) -> None:
    for text in ("memory.db", "nul\0byte", "José 🐕 <b>&\u2028"):
        assert memory.get(memory.remember(text).id).text == text


def test_numpy_numbers_are_numbers(memory: Cortext) -> None:
    one: Any = np.int64(1)
    memory.remember(OLD, meta={"score": np.float32(0.5), "box": np.arange(2)})
    assert memory.get(one).meta == {"score": 0.5, "box": [0, 1]}


@pytest.mark.parametrize(
    ("method", "arguments", "keywords", "cause"),
    [
        ("remember", [""], {}, "empty"),
        ("remember", [None], {}, "NoneType"),
        ("remember", ["\ud800"], {}, "surrogate"),
        ("remember", [OLD], {"text": NEW}, "twice"),
        ("remember", [OLD], {"scop": "a"}, "scop"),
        ("remember", [OLD], {"scope": None}, "scope"),
        ("remember", [OLD], {"tags": "dog"}, "tags"),
        ("remember", [OLD], {"meta": {"x": float("nan")}}, "JSON"),
        ("remember", [OLD], {"time": date(2024, 1, 1)}, "date"),
        ("remember_all", [OLD], {}, "many"),
        ("remember_all", [[b"bytes"]], {}, "texts and paths"),
        ("recall", [OLD], {"scope": "users/"}, "empty segment"),
        ("export", [], {"scope": None}, "scope"),
        ("import_", ["all.jsonl"], {}, "Path"),
        ("remove_alias", ["Ann"], {"other": None}, "other"),
        ("forget_all", [], {}, "filter"),
        ("forget_all", [], {"session": None, "kind": "todo"}, "session"),
    ],
)
def test_bad_input_changes_nothing(
    memory: Cortext, method: str, arguments: list[Any], keywords: dict[str, Any], cause: str
) -> None:
    memory.remember("Buy milk.", kind="todo")
    with pytest.raises(cm.InvalidError, match=cause):
        getattr(memory, method)(*arguments, **keywords)
    assert memory.stats().memories == 1


def test_errors_have_kinds() -> None:
    with Cortext("a.db") as memory:
        memory.remember(OLD, scope="ann")
        with pytest.raises(cm.NotFoundError):
            memory.get(1, scope="ben")
        for duplicate in (pickle.dumps, copy.copy):
            with pytest.raises(TypeError, match="path"):
                duplicate(memory)
    memory.close()
    with pytest.raises(cm.ClosedError):
        memory.stats()
    with pytest.raises(cm.InvalidError, match="null"):
        Cortext("a.db\0b")
    with pytest.raises(cm.InvalidError, match="focus"):
        Cortext("a.db", focus=2)
    Path("notes.txt").write_text("not a store\n" * 100)
    with pytest.raises(cm.CortextError, match="notes.txt"):
        Cortext("notes.txt")


def test_scope_escapes_as_the_library_does() -> None:
    library_scope = _library.load().cortext_scope
    library_scope.restype = ctypes.c_char_p
    characters = "".join(chr(c) for c in range(sys.maxunicode + 1) if not 0xD800 <= c <= 0xDFFF)
    segments = [characters[i : i + 64] for i in range(0, len(characters), 64)]
    for segment in [*segments, ".", "..", "...", ".a", "a.", ".\n", " ", "%2F"]:
        assert scope("users", segment, -7) == library_scope(json.dumps(["users", segment, -7]).encode()).decode()
    assert scope(uuid.UUID(int=1)) == "00000000-0000-0000-0000-000000000001"


@pytest.mark.parametrize("segments", [(), ("users", ""), ("users", None), ("users", False), ("users", 1.0)])
def test_scope_refuses_a_missing_id(segments: tuple[Any, ...]) -> None:
    with pytest.raises(cm.InvalidError):
        scope(*segments)


def test_neither_numpy_nor_pillow_is_imported() -> None:
    script = """
import array, sys
from cortext_memory import Cortext, InvalidError
try:
    Cortext(":memory:").embed(array.array("q", [1]))
except InvalidError:
    print({"numpy", "PIL"} & sys.modules.keys())
"""
    assert python(script) == "set()\n"
