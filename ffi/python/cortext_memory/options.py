"""What the methods take: content, and keyword arguments that have the names of the command line's JSON fields."""

import os
from array import array
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, Literal, Protocol, TypeAlias, TypedDict


class ArrayLike(Protocol):
    """A NumPy array or a PIL image."""

    @property
    def __array_interface__(self) -> Any: ...


Path: TypeAlias = "str | os.PathLike[str]"
Content: TypeAlias = "str | os.PathLike[str] | bytes | bytearray | memoryview | array[Any] | ArrayLike"
"""A str is always text. A path names a picture or a recording, and bytes are the content of such a file."""
Time: TypeAlias = datetime | str
"""A datetime, which is local if it is naive, or RFC 3339."""
Modality: TypeAlias = Literal["text", "image", "audio"]


class Options(TypedDict, total=False):
    """How to open a store."""

    key_file: Path
    """The file of the key that encrypts the store."""
    passphrase: str
    """Stands in for a key file."""
    model: Path
    """"text", "multilingual" or a GGUF file. By default it is the store's own."""
    speech_model: Literal["speech", "speech-base", "speech-small"]
    threads: int
    """The most cores that one call uses."""
    gpu_layers: int
    """How many layers of the text model run on a GPU, in a build with llama.cpp."""
    focus: float
    sensitivity: float
    stability: float
    capacity: int
    """How many memories `process` keeps a scope within."""


class Scoped(TypedDict, total=False):
    scope: str
    """A path such as "work/acme", made by `scope`. None is refused."""


class OtherName(Scoped, total=False):
    other: str


class _Labels(Scoped, total=False):
    source: str
    speaker: str
    """Who said it: a name, or "assistant" for all that an agent writes."""
    session: str
    kind: str
    tags: Collection[str]
    meta: Mapping[str, Any]


class Filter(_Labels, total=False):
    """Selects the memories that meet all of its conditions. One that is None or empty is refused."""

    inherit: bool
    """Add the scopes above this one."""
    modality: Modality
    since: Time
    until: Time
    path: Path
    """The meta value "path" is this file, or lies in this folder."""


class Sampled(TypedDict, total=False):
    sample_rate: int
    """The rate of an array of samples, in hertz."""


class _Statement(_Labels, total=False):
    text: str
    """The text, or the caption of a picture or a recording."""
    key: str
    """Names the memory within its scope. Writing to a key again supersedes what it held."""
    time: Time
    """When it was said."""
    replaces: int
    """The ID of the memory that it corrects."""
    overheard: bool
    captured: bool
    """It was taken automatically, so secrets in it are masked."""
    no_revise: bool
    """Leave the search for what it corrects to `consolidate`."""


class Note(_Statement, total=False):
    """An item for `remember_all`."""

    file: Path


class Remember(_Statement, Sampled, total=False):
    """The keywords of `remember`."""


class Signal(Remember, total=False):
    """The keywords of `process`."""

    retention: Literal["natural", "durable", "boundary", "ephemeral"]
    include_embedding: bool
    unfiltered: bool
    """Let silence and an unchanged scene reach the models."""


class _Asked(Filter, total=False):
    time: Time
    """The asker's now, which "yesterday" counts from."""
    asker: str
    """Whom "I" means."""
    as_of: Time
    """Answer from what had been said by then."""


class Question(_Asked, Sampled, total=False):
    """The keywords of `ask`."""


class _Search(_Asked, total=False):
    min_score: float
    """Replaces the floor that silences unrelated questions. Zero turns it off."""


class Query(_Search, Sampled, total=False):
    """The keywords of `recall`."""

    text: str
    top: int
    mode: Literal["words", "vectors"]
    exact: bool
    passages: bool
    around: int
    """How many of its neighbours each hit brings, in `before` and `after`."""
    explain: bool


class Prompt(_Search, total=False):
    """The keywords of `context`."""

    budget: int
    """The most tokens of the whole block."""
    digest: bool
    """With no text, ask for what to know at the start of a conversation."""
    compact: bool
    known_ids: Collection[int]
    """Memories to leave out, since the model has them. So are the turns of known_session, from known_since on."""
    known_session: str
    known_since: Time
