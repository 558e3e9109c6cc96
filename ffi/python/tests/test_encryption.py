"""A key reaches the engine, and one that failed to arrive makes no plain store."""

from pathlib import Path
from typing import Any

import pytest

from cortext_memory import Cortext, InvalidError, WrongKeyError


def test_a_store_opens_with_its_key_alone(tmp_path: Path) -> None:
    path, key = tmp_path / "memory.db", tmp_path / "key"
    key.write_text("correct horse\n")
    with Cortext(path, passphrase="correct horse") as memory:
        memory.remember("The quokka sleeps in the shed.")
    assert b"quokka" not in path.read_bytes()
    with Cortext(path, key_file=key) as memory:
        assert "shed" in memory.recall("Where does the quokka sleep?").hits[0].text
    with pytest.raises(WrongKeyError, match="no key"):
        Cortext(path)
    with pytest.raises(WrongKeyError, match="wrong"):
        Cortext(path, passphrase="another horse")


@pytest.mark.parametrize("options", [{"passphrase": None}, {"key_file": ""}, {"key_file": "k", "passphrase": "p"}])
def test_a_bad_key_is_refused(tmp_path: Path, options: dict[str, Any]) -> None:
    with pytest.raises(InvalidError):
        Cortext(tmp_path / "memory.db", **options)
    assert not (tmp_path / "memory.db").exists()
