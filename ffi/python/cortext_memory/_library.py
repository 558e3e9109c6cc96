"""The calls of cortext.h. ctypes releases the GIL for each."""

import ctypes
import functools
import json
import os
import sys
import threading
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from datetime import datetime
from typing import Any
from uuid import UUID

from . import errors

_PATH = os.path.join(os.path.dirname(__file__), "libcortext.dylib" if sys.platform == "darwin" else "libcortext.so")

_SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "cortext_open": (c_void_p, [c_char_p, c_char_p]),
    "cortext_free": (None, [c_void_p]),
    "cortext_call_until": (
        c_void_p,
        [c_void_p, c_char_p, c_char_p, c_char_p, c_size_t, POINTER(c_size_t), POINTER(c_int)],
    ),
    "cortext_string_free": (None, [c_void_p]),
    "cortext_last_error": (c_char_p, []),
    "cortext_last_error_kind": (c_char_p, []),
}

# The methods that Ctrl-C can stop.
_LONG = {"remember_all", "embed_all", "consolidate", "export", "import", "check", "reindex", "prepare"}


@functools.cache
def load() -> ctypes.CDLL:
    """Load the library. That starts threads, which a fork would lose, so it waits until a store is opened."""
    library = ctypes.CDLL(_PATH)
    for name, signature in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = signature
    return library


def open_store(path: str | os.PathLike[str] | None, options: Mapping[str, Any]) -> int:
    """Return the handle of a store."""
    name = None if path is None else os.fsencode(path)
    if name and b"\0" in name:
        raise errors.InvalidError("the path has a null character")
    handle: int = load().cortext_open(name, _encode(options))
    if not handle:
        raise _failure()
    return handle


def close_store(handle: int) -> None:
    library = load()
    library.cortext_free(handle)
    if library.cortext_last_error_kind() not in (None, b"closed"):
        raise _failure()


def call(handle: int, method: str, request: Mapping[str, Any], data: bytes | None = None) -> bytes:
    """Return the reply to a request."""
    if method not in _LONG or threading.current_thread() is not threading.main_thread():
        return _call(handle, method, _encode(request), data, None)

    # Python handles signals only between steps of the main thread, so that must wait outside the library.
    encoded, stop, reply = _encode(request), c_int(), Future[bytes]()

    def run() -> None:
        try:
            reply.set_result(_call(handle, method, encoded, data, stop))
        except BaseException as error:
            reply.set_exception(error)

    thread = threading.Thread(target=run, name="cortext")
    try:
        try:
            thread.start()
        except RuntimeError:  # as in an atexit handler
            run()
        return reply.result()
    finally:
        stop.value = 1
        if thread.is_alive():
            thread.join()


def _call(handle: int, method: str, request: bytes, data: bytes | None, stop: c_int | None) -> bytes:
    library, size = load(), c_size_t()
    reply = library.cortext_call_until(handle, method.encode(), request, data, len(data or b""), size, stop)
    if not reply:
        raise _failure()
    try:
        return _bytes_at(reply, size.value)
    finally:
        library.cortext_string_free(reply)


# ctypes.string_at takes its size as an int, and an export may pass 2 GiB.
_bytes_at: Callable[[int, int], bytes] = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, ctypes.c_ssize_t)(
    ("PyBytes_FromStringAndSize", ctypes.pythonapi)
)


def _failure() -> errors.CortextError:
    library = load()
    kind, message = library.cortext_last_error_kind() or b"", library.cortext_last_error() or b"the call failed"
    return errors.of_kind(kind.decode(), message.decode(errors="replace"))


def _plain(value: Any) -> Any:
    """Return what stands for a value that JSON lacks."""
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.astimezone()).isoformat()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    if isinstance(value, Collection) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"{type(value)} cannot be written as JSON")


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)


def _encode(request: Mapping[str, Any]) -> bytes:
    try:
        return _ENCODER.encode(request).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise errors.InvalidError(str(error)) from error
