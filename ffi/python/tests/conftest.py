import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from cortext_memory import Cortext

CLONE = Path(__file__).parents[3]
SPOKEN = "The meeting is on Friday morning."


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def memory() -> Iterator[Cortext]:
    with Cortext(Path("memory.db")) as store:
        yield store
        assert store.check().problems == []


def python(script: str, stdin: str = "", timeout: int = 120) -> str:
    """Run a script, which must end in time, without an error or a warning, and return what it printed."""
    Path("script.py").write_text(script)
    command = [sys.executable, "-W", "error", "-W", "ignore:This process:DeprecationWarning", "script.py"]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=timeout)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def circle() -> Image.Image:
    """A red circle on white, off centre, so that every turn and flip of it differs."""
    image = Image.new("RGB", (96, 64), "white")
    ImageDraw.Draw(image).ellipse((4, 4, 50, 50), fill="red")
    return image


def speak(path: Path) -> Path:
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", path, SPOKEN], check=True)
    return path
