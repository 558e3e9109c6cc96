"""An exception for each kind of failure."""

from typing import Any


class CortextError(Exception):
    """The base of all of Cortext's exceptions, and any failure with no kind of its own, such as a full disk."""


class InvalidError(CortextError, ValueError):
    """The input was refused, and nothing was changed."""


class NotFoundError(CortextError, LookupError):
    """No such memory or edge is in the scope."""


class ClosedError(CortextError):
    """The store was closed."""


class OtherModelError(CortextError):
    """The store was made with another model. `reindex` converts it."""


class UnavailableError(CortextError):
    """The database server cannot be reached. A write that was under way may have happened."""


class WrongKeyError(CortextError):
    """The key is missing or wrong, or was given for a plain store."""


class NoModelError(CortextError):
    """The picture or speech model could not be had."""


class DamagedError(CortextError):
    """The file does not hold what was written to it. `check` says more."""


class NotErasedError(CortextError):
    """The memories are forgotten, but a reader kept their bytes in the file until the next write."""


class ForkedError(CortextError):
    """This process was forked from one that had opened a store, so it cannot use Cortext."""


class PartialError(CortextError):
    """Some items of a bulk call failed, and the rest were done.

    `result` is what the call would have returned. In a list, an exception stands for each item that failed.
    """

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


_BY_KIND: dict[str, type[CortextError]] = {
    "invalid": InvalidError,
    "not_found": NotFoundError,
    "closed": ClosedError,
    "other_model": OtherModelError,
    "wrong_key": WrongKeyError,
    "unavailable": UnavailableError,
    "no_model": NoModelError,
    "damaged": DamagedError,
    "not_erased": NotErasedError,
    "forked": ForkedError,
}


def of_kind(kind: str, message: str) -> CortextError:
    """Return the exception for one of the library's kinds of error."""
    return _BY_KIND.get(kind, CortextError)(message)
