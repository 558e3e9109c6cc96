"""The example, and the code in docs/python.md."""

import re
from pathlib import Path

from conftest import CLONE, circle, python, speak

CHAT = (CLONE / "ffi/python/examples/chat.py").read_text()
BLOCKS = re.findall(r"```python\n(.*?)```", (CLONE / "docs/python.md").read_text(), re.DOTALL)


def test_each_user_of_the_chat_has_their_own_memory() -> None:
    said = "ann: My dog is called Bailey.\nann/x: My dog is called Rex.\n"
    ann, other = python(CHAT, said + "ann: What is my dog called?\nann/x: What is my dog called?\n").split("?\n")[1:]
    assert "Bailey" in ann and "Rex" not in ann
    assert "Rex" in other and "Bailey" not in other


def test_the_manual_prints_what_it_says() -> None:
    circle().save("circle.jpg")
    speak(Path("memo.wav"))
    assert sum(block in CHAT for block in BLOCKS) == 1
    script = "".join(BLOCKS)
    assert python(script).splitlines() == re.findall(r"(?m)^ *# -> (.*)", script)
