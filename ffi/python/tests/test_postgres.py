"""A URL reaches the PostgreSQL back end, and no error shows its password."""

import socket
from pathlib import Path

import pytest

from cortext_memory import Cortext, InvalidError, UnavailableError


def test_a_database_that_is_down() -> None:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(UnavailableError, match="postgres://app@") as caught:
            Cortext(f"postgres://app:s3cret@127.0.0.1:{deaf.getsockname()[1]}/memory")
    assert "s3cret" not in str(caught.value)


def test_a_url_that_has_been_made_a_path(tmp_path: Path) -> None:
    with pytest.raises(InvalidError, match="must have the form"):
        Cortext(tmp_path / "postgres://app:s3cret@db/memory")
    assert not list(tmp_path.iterdir())
