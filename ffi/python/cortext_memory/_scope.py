"""Scopes built from untrusted parts."""

import re
from uuid import UUID

from .errors import InvalidError

# What cortext_scope escapes. It is repeated here so that a program can name its
# scopes before it forks, without loading the library. A test holds the two equal.
_SPECIAL = re.compile(r"[%/<\s\x00-\x1f\x7f-\x9f\ufffd]|^\.\.?\Z")


def scope(*segments: str | int | UUID) -> str:
    """Join segments into a scope, so that different segments never give the same scope or one inside another.

    >>> scope("users", "ann/../ben")
    'users/ann%2F..%2Fben'
    """
    if not segments:
        raise InvalidError("a scope needs at least one segment")
    for segment in segments:
        # Every user whose ID is None or empty would share one scope.
        if isinstance(segment, bool) or not isinstance(segment, str | int | UUID) or segment == "":
            raise InvalidError(f"a scope's segment must be a non-empty str, an int or a UUID, not {segment!r}")
    return "/".join(_SPECIAL.sub(_escape, str(segment)) for segment in segments)


def _escape(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())
