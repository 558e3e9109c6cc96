"""What the methods return. The fields are those of the command line's JSON, and none is ever missing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from .options import Modality


@dataclass(kw_only=True)
class Span:
    """A stretch of a memory's text, in bytes of UTF-8, and if that was spoken, of its recording, in seconds."""

    start: int
    end: int
    from_: float = 0.0
    to: float = 0.0


@dataclass(kw_only=True)
class Attachment:
    """The picture or recording that a memory was made from."""

    sha256: str
    name: str = ""
    """The name of its file, if it came from one."""
    mimetype: str = ""
    bytes: int = 0
    seconds: float = 0.0
    language: str = ""
    cues: list[Span] = field(default_factory=list)
    pending: bool = False
    """No model has seen it yet, so only its caption finds it."""


@dataclass(kw_only=True)
class Memory:
    """One stored statement, picture or recording."""

    id: int
    uid: str
    scope: str
    time: datetime
    modality: Modality
    text: str
    key: str = ""
    source: str = ""
    speaker: str = ""
    session: str = ""
    kind: str = ""
    tags: list[str] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    media: Attachment | None = None
    overheard: bool = False
    unit: int | None = None
    natural: bool = False
    superseded_by: int | None = None
    """The ID of the memory that corrects it, or None while it is current."""


@dataclass(kw_only=True)
class Reason:
    """The effect, in logits, of one kind of evidence."""

    name: str
    effect: float


@dataclass(kw_only=True)
class Explanation:
    """Why a hit ranks where it does."""

    cosine: float
    words: list[str] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    rule: str = ""


@dataclass(kw_only=True)
class Hit(Memory):
    """A memory that a query found."""

    score: float
    count: int = 1
    """How often the speaker said the same."""
    passage: Span | None = None
    explain: Explanation | None = None
    before: list[Memory] = field(default_factory=list)
    after: list[Memory] = field(default_factory=list)


@dataclass(kw_only=True)
class Result:
    """The answer to a query. To iterate over it is to iterate over its hits."""

    hits: list[Hit] = field(default_factory=list)
    scope: str
    warning: str = ""
    total_ms: float

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)

    def __getitem__(self, index: int) -> Hit:
        return self.hits[index]


@dataclass(kw_only=True)
class Answer:
    """The reply to a question."""

    answer: str | None = None
    """One line, fit to be read aloud, or None if no memory answers."""
    ids: list[int] = field(default_factory=list)
    """The current memory, and then any older ones that are quoted beside it."""
    overheard: bool = False
    passed: bool = False
    """Its date is over."""
    heard: str = ""
    """The transcript of a spoken question."""
    scope: str
    warning: str = ""
    total_ms: float


@dataclass(kw_only=True)
class Block:
    """Memories made ready for a prompt."""

    text: str
    """Empty if nothing is relevant."""
    tokens: int
    ids: list[int] = field(default_factory=list)
    scope: str
    warning: str = ""
    total_ms: float

    def __str__(self) -> str:
        """Return the text, so that a block may stand in an f-string."""
        return self.text


@dataclass(kw_only=True)
class Receipt:
    """What became of a note."""

    id: int
    key: str = ""
    replayed: bool = False
    """The store held it already."""
    supersedes: list[int] = field(default_factory=list)
    superseded_by: int | None = None
    private: bool = False
    """All of it was private, so nothing was stored."""
    forgotten: bool = False
    """It had been forgotten, and was not stored again."""
    warning: str = ""


@dataclass(kw_only=True)
class Output:
    """What the control loop did with a signal."""

    decision: bool
    dropped: Literal["silence", "filler", "repetition"] | None = None
    stored_memory_id: int | None = None
    stored: Receipt | None = None
    unit: int | None = None
    anchor: int | None = None
    evicted: list[int] = field(default_factory=list)
    effective_focus: float
    effective_sensitivity: float
    coherence: float


@dataclass(kw_only=True)
class Packet:
    """The context of a signal, less the keys that only the programs of Cortext 1.x need."""

    retrieved_memory: list[Hit] = field(default_factory=list)
    working_memory: list[Memory] = field(default_factory=list)
    should_interrupt: bool
    at_boundary: bool
    boundary_type: Literal["pause", "drift", "capacity", "explicit_turn"] | None = None
    boundary_score: float
    consolidation_state: Literal["none", "recommended", "required"]
    output: Output
    transcript: str = ""
    """What is said in the signal's recording, whether or not that was stored."""
    warning: str = ""
    embedding: list[float] | None = None
    encode_ms: float
    process_ms: float
    hydrate_ms: float
    total_ms: float


@dataclass(kw_only=True)
class Embedding:
    """An input as its model sees it. Only those of one modality can be compared."""

    embedding: list[float]
    modality: Modality
    transcript: str = ""
    tokens: int = 0
    encode_ms: float


@dataclass(kw_only=True)
class Page:
    """Part of a list. To iterate over it is to iterate over its memories."""

    memories: list[Memory] = field(default_factory=list)
    next: str | None = None
    """The cursor of the following page, or None on the last."""

    def __iter__(self) -> Iterator[Memory]:
        return iter(self.memories)

    def __len__(self) -> int:
        return len(self.memories)

    def __getitem__(self, index: int) -> Memory:
        return self.memories[index]


@dataclass(kw_only=True)
class Edge:
    """Says that the memory `new` supersedes the memory `old`."""

    old: int
    new: int
    origin: Literal["key", "caller", "judge"]
    confidence: float
    undone: bool = False


@dataclass(kw_only=True)
class History:
    """How a fact changed, the oldest memory first."""

    memories: list[Memory]
    edges: list[Edge] = field(default_factory=list)
    partly_outdated: list[int] = field(default_factory=list)
    """From `corrections`: the IDs of those that hold something which their correction lacks."""


@dataclass(kw_only=True)
class Link:
    """Joins a memory to a later one."""

    from_: int
    to: int
    kind: Literal["sequence", "anchor", "reinforcement", "consolidation"]


@dataclass(kw_only=True)
class Count:
    """How many memories have a value."""

    value: str
    count: int


@dataclass(kw_only=True)
class Facets:
    """Counts by each label, the commonest value first."""

    scope: list[Count] = field(default_factory=list)
    source: list[Count] = field(default_factory=list)
    speaker: list[Count] = field(default_factory=list)
    session: list[Count] = field(default_factory=list)
    kind: list[Count] = field(default_factory=list)
    tag: list[Count] = field(default_factory=list)


@dataclass(kw_only=True)
class Topic:
    """Something that has a page, in one scope."""

    name: str
    kind: Literal["profile", "latest", "person", "place", "thing", "theme"]
    scope: str
    aliases: list[str] = field(default_factory=list)
    memories: int = 0
    """How many current memories bear on it."""


@dataclass(kw_only=True)
class TopicList:
    """The topics of some memories."""

    topics: list[Topic] = field(default_factory=list)
    warning: str = ""
    distil_ms: float
    total_ms: float


@dataclass(kw_only=True)
class Quote:
    """Some words of a memory."""

    id: int
    time: datetime
    text: str
    speaker: str = ""
    overheard: bool = False
    undated: bool = False
    """Its time is a guess."""


@dataclass(kw_only=True)
class Line(Quote):
    """Quotes a current memory."""

    section: str = ""
    outdated: list[Quote] = field(default_factory=list)
    """The notes that it corrects only in part. The rest of what they say still holds."""
    partly_corrects: list[int] = field(default_factory=list)
    """The IDs of those."""


@dataclass(kw_only=True)
class TopicPage(Topic):
    """What is currently known of a topic, the newest first."""

    lines: list[Line] = field(default_factory=list)
    more: int = 0
    """How many memories found no room."""
    warning: str = ""


@dataclass(kw_only=True)
class Neighbour(Topic):
    """An entity, with the memories that tie it to a node."""

    ids: list[int] = field(default_factory=list)


@dataclass(kw_only=True)
class Node(Topic):
    """A topic with the current memories that mention it, and the entities that those also name."""

    ids: list[int] = field(default_factory=list)
    neighbours: list[Neighbour] = field(default_factory=list)


@dataclass(kw_only=True)
class Alias:
    """Two names that mean the same."""

    id: int
    scope: str
    name: str
    other: str


@dataclass(kw_only=True)
class Stats:
    """Sums over some memories."""

    memories: int
    superseded: int
    unrevised: int
    pending: int
    scopes: int
    text_bytes: int
    earliest: datetime | None = None
    latest: datetime | None = None
    file_bytes: int | None = None
    """The size of the store, if all of it was selected."""
    model: str


@dataclass(kw_only=True)
class Forgotten:
    """The IDs that are gone, those that are current again, and those of any copies of the text that remain."""

    ids: list[int] = field(default_factory=list)
    restored: list[int] = field(default_factory=list)
    copies: list[int] = field(default_factory=list)
    spooled: int = 0
    """How many captured notes were dropped before they were stored."""


@dataclass(kw_only=True)
class Stage:
    """One part of a consolidation."""

    name: str
    count: int
    ms: float


@dataclass(kw_only=True)
class Consolidation:
    """A pass of `consolidate`. It is not done if the deadline left work for another."""

    done: bool
    stages: list[Stage] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    warning: str = ""
    total_ms: float


@dataclass(kw_only=True)
class Refusal:
    """A line that an import could not take."""

    line: int
    error: str


@dataclass(kw_only=True)
class Imported:
    """The lines of an import, by what became of them."""

    added: int
    known: int
    forgotten: int
    refused: int
    failures: list[Refusal] = field(default_factory=list)


@dataclass(kw_only=True)
class Check:
    """The state of the store's file."""

    ok: bool
    problems: list[str] = field(default_factory=list)
