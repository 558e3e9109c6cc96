"""Drives libcortext through the unmodified Python binding of Cortext 1.x. The script beside it sets that up."""

import base64
import contextlib
import ctypes
import hashlib
import importlib
import math
import random
import subprocess
import tempfile
import unittest
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any

old: Any = importlib.import_module("cortext")
NATURAL, DURABLE, BOUNDARY, EPHEMERAL = range(4)
RATE = 16000


def speech(words: str) -> list[float]:
    wav = subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "--stdout", words], capture_output=True, check=True)
    convert = ["ffmpeg", "-i", "-", "-ar", str(RATE), "-ac", "1", "-f", "s16le", "-"]
    pcm = subprocess.run(convert, input=wav.stdout, capture_output=True, check=True).stdout
    return [sample / 32768 for sample in array("h", pcm)]


def picture(colour: bytes) -> tuple[bytes, int, int, int]:
    return colour * 64 * 48, 64, 48, 3


def content(memory: Any) -> list[bytes]:
    parts = [base64.b64decode(part["base64"]) for part in memory["content"]]
    assert [len(part) for part in parts] == [part["size_bytes"] for part in memory["content"]]
    return parts


class Shelf:
    """An object store whose writes count only once they are committed."""

    def __init__(self) -> None:
        self.objects: dict[bytes, bytes] = {}
        self.log: list[str] = []
        self.full = False

    def begin(self, parent: object) -> dict[bytes, bytes]:
        return dict(self.objects)

    def put(self, name: bytes, data: bytes, tx: dict[bytes, bytes]) -> None:
        if self.full:
            raise OSError("the shelf is full")
        tx[name] = data

    def get(self, name: bytes, tx: dict[bytes, bytes]) -> bytes | None:
        return tx.get(name)

    def delete(self, name: bytes, tx: dict[bytes, bytes]) -> bool:
        return tx.pop(name, None) is not None

    def commit(self, tx: dict[bytes, bytes]) -> None:
        self.objects = tx

    def rollback(self, tx: object) -> None:
        self.log.append("rollback")

    def release_transaction(self, tx: object) -> None:
        self.log.append("release")


class Binding(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        self.engine = self.enterContext(old.Cortext())

    def test_text(self) -> None:
        self.assertEqual(old.version(), "2.0.0")
        say = self.engine.process_text
        first = say("The vet appointment is on July 12.", "chat", retention=DURABLE)
        self.assertEqual((first["output"]["stored_memory_id"], first["boundary_type"]), (1, "explicit_turn"))
        self.assertEqual(len(first["embedding"]), first["embedding_dimension"])
        self.assertFalse(say("um", "chat", retention=NATURAL)["output"]["decision"])
        self.assertTrue(
            say("Correction: the vet appointment moved to July 14.", "chat", retention=BOUNDARY)["at_boundary"]
        )

        asked = say("When is the vet appointment?", "chat", include_embedding=False, retention=EPHEMERAL)
        new, outdated = asked["retrieved_memory"]
        self.assertEqual(content(new), [b"Correction: the vet appointment moved to July 14."])
        self.assertEqual((new["mimetype"], new["source_id"], outdated["superseded_by"]), ("text/plain", "chat", 2))
        self.assertIsNone(asked["output"]["stored_memory_id"])
        self.assertNotIn("embedding", asked)

        packet = self.engine.consolidate()
        self.assertTrue(packet["consolidation"]["done"])
        self.assertGreater(packet["total_ms"], packet["consolidation"]["total_ms"])
        self.engine.flush()
        self.engine.reset()
        again = say("When is the vet appointment?", "chat", retention=EPHEMERAL)
        self.assertEqual((again["working_memory"], again["retrieved_memory"][0]["id"]), ([], 2))
        self.assertEqual(list(Path().iterdir()), [])

    def test_text_with_media(self) -> None:
        self.engine.process_text_with_media("The lease ends in March.", "files", b"%PDF", "application/pdf")
        [hit] = self.engine.process_text("When does the lease end?", "chat")["retrieved_memory"]
        self.assertEqual((hit["modality"], hit["mimetype"], content(hit)), ("text", "application/pdf", [b"%PDF"]))
        self.assertEqual((hit["retrieved_count"], hit["used_count"]), (1, 1))

    def test_embed(self) -> None:
        tone = [math.sin(i / 5) / 2 for i in range(RATE)]
        e = self.engine
        for vector in e.embed_text("bees"), e.embed_audio(tone), e.embed_image(*picture(b"\xff\0\0")):
            self.assertAlmostEqual(math.hypot(*vector), 1, places=3)
        self.assertEqual(e.process_text("bees?", "chat", retention=EPHEMERAL)["working_memory"], [])

    def test_pictures(self) -> None:
        red, blue = picture(b"\xff\0\0"), picture(b"\0\0\xff")
        [held] = self.engine.process_image(*red, "camera")["working_memory"]
        self.assertEqual((held["modality"], held["mimetype"], content(held)[0][:4]), ("image", "image/png", b"\x89PNG"))
        same = self.engine.process_image(*red, "camera")["output"]
        self.assertEqual((same["signal_filter_accepted"], same["signal_filter_reason"]), (False, "reject"))
        self.engine.process_image_with_media(*blue, "camera", None, retention=DURABLE)
        hit = self.engine.process_image(*blue, "camera", retention=EPHEMERAL)["retrieved_memory"][0]
        self.assertEqual((hit["id"], hit["content"]), (2, []))

        with old.Cortext(config=old.Config(signal_filter_image_enabled=False)) as unfiltered:
            self.assertFalse(unfiltered.process_image(*red, "camera")["output"]["signal_filter_evaluated"])

    def test_originals_stop_short_of_a_mebibyte(self) -> None:
        files = [random.Random(i).randbytes(300_000) for i in range(3)]
        for i, file in enumerate(files):
            self.engine.process_text_with_media(f"Scan {i}", "files", file, "application/pdf", retention=DURABLE)
        self.assertLess(len(self.engine.process_text_json("", "files", retention=EPHEMERAL)), 1 << 20)
        working = self.engine.process_text("", "files", retention=EPHEMERAL)["working_memory"]
        self.assertEqual([content(m) for m in working], [[], [files[1]], [files[2]]])

    def test_chunks_of_speech_are_gathered_until_something_ends_them(self) -> None:
        said = [0.0] * (RATE // 2) + speech("The doctor is coming on Monday morning.")
        while abs(said[-1]) < 0.01:
            said.pop()
        onset = next(i for i, sample in enumerate(said) if abs(sample) >= 0.01)
        audible = array("h", (round(sample * 32768) for sample in said[onset:])).tobytes()
        endings: dict[str, Callable[[Any], object]] = {
            "a pause": lambda e: e.process_audio([0.0] * RATE, "mic"),
            "flush": lambda e: e.flush(),
            "a boundary": lambda e: e.process_audio([0.0] * 160, "mic", retention=BOUNDARY),
            "durable text": lambda e: e.process_text("Noted.", "mic", retention=DURABLE),
            "free": lambda e: e.close(),
        }
        for name, end in endings.items():
            with self.subTest(name), old.Cortext(name) as listener, old.Cortext(name) as reader:
                for at in range(0, len(said), 320):
                    packet = listener.process_audio(said[at : at + 320], "mic")
                    self.assertEqual(packet["output"]["signal_filter_reason"], "gathering")
                    listener.process_audio([0.0] * 320, "another mic")
                end(listener)
                hit = reader.process_text("Who is coming on Monday?", "chat", retention=EPHEMERAL)["retrieved_memory"][
                    0
                ]
                self.assertIn("Monday morning", hit["text"])
                self.assertTrue(audible in content(hit)[0], "the original lacks some of what was said")
                self.assertEqual(
                    (hit["modality"], hit["mimetype"], content(hit)[0][:4]), ("audio", "audio/wav", b"RIFF")
                )

    def test_speech_that_begins_its_stream_is_kept_whole(self) -> None:
        for words in "Oh", "Mary will arrive on Monday.":
            said = speech(words)
            loud = [i for i, sample in enumerate(said) if abs(sample) >= 0.01]
            said = said[loud[0] : loud[-1]]
            for at in range(0, len(said), 320):
                self.engine.process_audio(said[at : at + 320], "mic")
            self.engine.flush()
            held = self.engine.process_text("", "chat", retention=EPHEMERAL)["working_memory"][-1]
            self.assertTrue(content(held)[0][44:] == array("h", (round(s * 32768) for s in said)).tobytes(), words)

    def test_no_samples_close_a_unit(self) -> None:
        for retention in BOUNDARY, DURABLE:
            packet = self.engine.process_audio([], "mic", retention=retention)
            self.assertEqual((packet["at_boundary"], packet["output"]["stored_memory_id"]), (True, None))

    def test_a_whole_utterance_is_answered_at_once(self) -> None:
        self.engine.process_text("The doctor is coming on Monday.", "chat")
        packet = self.engine.process_audio(speech("Please tell me, when is the doctor coming?"), "mic")
        self.assertEqual(packet["retrieved_memory"][0]["id"], 1)
        self.assertIn("doctor", packet["transcript"])

    def test_object_callbacks(self) -> None:
        shelf, jpeg = Shelf(), b"the camera's own file"
        with old.Cortext("store.db", object_store=shelf) as engine:
            packet = engine.process_image_with_media(*picture(b"\0\xff\0"), "camera", jpeg, "image/jpeg")
            self.assertEqual(shelf.objects, {hashlib.sha256(jpeg).digest(): jpeg})
            self.assertEqual(content(packet["working_memory"][0]), [jpeg])
            shelf.full, shelf.log = True, []
            with self.assertRaisesRegex(old.CortextError, "the shelf is full"):
                engine.process_image(*picture(b"\0\0\xff"), "camera")
            self.assertEqual(shelf.log, ["rollback", "release"])

            shelf.objects, kept = {}, shelf.objects
            self.assertEqual(engine.process_text("", "chat")["working_memory"][0]["content"], [])
            shelf.objects = kept
            old.load_library().cortext_call(
                ctypes.c_void_p(engine._handle), b"forget", b'{"ids": [1]}', None, None, None
            )
            self.assertEqual(shelf.objects, {})
        self.assertNotIn(jpeg, Path("store.db").read_bytes())

    def test_database_callbacks_are_refused(self) -> None:
        with self.assertRaisesRegex(old.CortextError, "database callbacks are not supported"):
            old.Cortext(store=old.DBProvider())

    def test_a_database_of_the_original_is_refused_untouched(self) -> None:
        # Its library makes the file before it finds that it has no model.
        shipped = old.assets.host_library_path(old.assets.assets_root())
        with self.assertRaises(old.CortextError):
            old.Cortext("old.db", library_path=shipped)
        before = {path: path.read_bytes() for path in Path().iterdir()}
        with self.assertRaisesRegex(old.CortextError, r"a database of Cortext 1\.x"):
            old.Cortext("old.db")
        self.assertEqual({path: path.read_bytes() for path in Path().iterdir()}, before)


if __name__ == "__main__":
    unittest.main()
