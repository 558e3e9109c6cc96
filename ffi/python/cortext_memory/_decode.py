"""Turns the library's JSON into the classes of results, guided by their annotations."""

import dataclasses
import functools
import re
import sys
import types
from collections.abc import Callable
from datetime import datetime, timezone
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")
_Decoder = Callable[[Any], Any]


def decode(kind: type[T], value: object) -> T:
    """Return the JSON value as a dataclass or a list of them."""
    decoder = _decoder(kind)
    assert decoder is not None
    result: T = decoder(value)
    return result


def _build(kind: Any) -> _Decoder | None:
    """Return None where the JSON value is right as it is."""
    if kind is datetime:
        return _time
    if dataclasses.is_dataclass(kind):
        return _record(kind)
    if get_origin(kind) is types.UnionType:
        return _decoder(get_args(kind)[0])
    if get_origin(kind) is list and (item := _decoder(get_args(kind)[0])):
        return lambda values: [item(value) for value in values]
    return None


_decoder: Callable[[Any], _Decoder | None] = functools.cache(_build)


def _record(kind: Any) -> _Decoder:
    hints = get_type_hints(kind)
    fields = {f.name.removesuffix("_"): (f.name, _decoder(hints[f.name])) for f in dataclasses.fields(kind)}

    def read(record: dict[str, Any]) -> Any:
        arguments = {}
        for key, value in record.items():
            if value is not None and (field := fields.get(key)):
                name, decoder = field
                arguments[name] = decoder(value) if decoder else value
        return kind(**arguments)

    return read


def _time(text: str) -> datetime:
    if text.startswith("0000"):  # a year that datetime lacks
        return datetime.min.replace(tzinfo=timezone.utc)
    if sys.version_info < (3, 11):  # which reads no Z, and only 3 or 6 decimals
        text = re.sub(r"\.\d+", lambda match: match[0].ljust(7, "0"), text).replace("Z", "+00:00")
    return datetime.fromisoformat(text)
