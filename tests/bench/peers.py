"""The peers. Each is given Cortext's own vectors, and encodes queries with the same model on ONNX Runtime."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import apsw
import chromadb
import numpy as np
import sqlite_vec  # type: ignore[import-untyped]
from chromadb.config import Settings
from encoder import Peer
from numpy.typing import NDArray

Codes = NDArray[np.int8]
TOP = 10
# FTS5 has no stop words of its own, and with these it would read most of its index for every query.
FUNCTION_WORDS = re.compile(
    r"\b(?:\w{1,3}|th\w{2,3}|wh\w{2,3}|about|been|[cw]ould|should|does|from|have|many|were|will|with|your)\b"
)


class SQLite:
    """FTS5 and sqlite-vec, in memory."""

    def __init__(self, dimensions: int, onnx: Peer) -> None:
        self.onnx = onnx
        self.db = apsw.Connection(":memory:")
        self.db.enable_load_extension(True)
        self.db.load_extension(sqlite_vec.loadable_path())
        self.db.execute("CREATE VIRTUAL TABLE words USING fts5(text, tokenize = porter)")
        self.db.execute(f"CREATE VIRTUAL TABLE vectors USING vec0(vector int8[{dimensions}] distance_metric = cosine)")

    def load(self, texts: Sequence[str], codes: Codes) -> None:
        with self.db:
            self.db.executemany("INSERT INTO words VALUES (?)", ((text,) for text in texts))
            self.db.executemany("INSERT INTO vectors (vector) VALUES (vec_int8(?))", ((c.tobytes(),) for c in codes))

    def words(self, query: str) -> list[Any]:
        terms = re.findall(r"\w+", FUNCTION_WORDS.sub("", query.lower())) or ["nothing"]
        match = " OR ".join(f'"{term}"' for term in terms)
        return self.db.execute("SELECT rowid, text FROM words(?) ORDER BY rank LIMIT ?", (match, TOP)).fetchall()

    def hybrid(self, query: str) -> list[Any]:
        vector = self.onnx.embed(query)
        code = np.rint(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes()
        nearest = self.db.execute("SELECT rowid, '' FROM vectors WHERE vector MATCH vec_int8(?) AND k = ?", (code, TOP))
        return self.words(query) + nearest.fetchall()


class Chroma:
    """A persistent collection, in process."""

    def __init__(self, folder: Path, onnx: Peer) -> None:
        self.onnx = onnx
        client = chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))
        self.collection = client.create_collection("memories", embedding_function=None)
        self.count = 0

    def load(self, texts: Sequence[str], codes: Codes) -> None:
        vectors = codes.astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        for start in range(0, len(texts), 5000):
            self.insert(texts[start : start + 5000], vectors[start : start + 5000])

    def insert(self, texts: Sequence[str], vectors: NDArray[np.float32]) -> None:
        ids = [str(self.count + i) for i in range(len(texts))]
        self.collection.add(ids=ids, documents=list(texts), embeddings=vectors)
        self.count += len(texts)

    def add(self, text: str) -> None:
        self.insert([text], self.onnx.embed(text)[None])

    def query(self, query: str) -> object:
        return self.collection.query(query_embeddings=self.onnx.embed(query)[None], n_results=TOP)
