"""Describes Python's pictures and recordings to the library, without importing NumPy or Pillow."""

import os
import sys
from typing import TYPE_CHECKING, Any

from .errors import InvalidError

if TYPE_CHECKING:
    from PIL.Image import Image

Fields = dict[str, Any]

# By the buffer protocol's format. The platforms that Cortext builds for are little-endian.
_ENCODINGS = {"f": "f32le", "d": "f64le", "h": "s16le", "i": "s32le"}
# An axis no longer than this is the channels of a recording, and the other is time.
_MAX_CHANNELS = 8


def place(content: object, request: Fields) -> bytes | None:
    """Add the content to a request, in place of its sample_rate, and return the data that go with it."""
    rate = request.pop("sample_rate", None)
    fields, data = _describe(content)
    if "samples" in fields:
        # At a guessed rate, speech is transcribed as words that nobody said.
        if rate is None:
            raise InvalidError("samples need their rate, such as sample_rate=16000")
        fields["samples"]["rate"] = rate
    elif rate is not None:
        raise InvalidError("sample_rate is only for an array of float32, float64, int16 or int32 samples")
    if twice := fields.keys() & request.keys():
        raise InvalidError(f"the {twice.pop()} is given twice")
    request.update(fields)
    return data


def named(content: object) -> Fields:
    """Return the field of a text or a file."""
    if isinstance(content, str):
        return {"text": content}
    if isinstance(content, os.PathLike):
        return {"file": content}
    raise InvalidError(f"a bulk call takes texts and paths, not {type(content)}")


def _describe(content: Any) -> tuple[Fields, bytes | None]:
    if isinstance(content, str | os.PathLike):
        return named(content), None
    if isinstance(content, bytes):
        return {}, content
    pillow = sys.modules.get("PIL.Image")
    if pillow and isinstance(content, pillow.Image):
        image = _upright_bytes(content)
        return _pixels(image.height, image.width, len(image.getbands())), image.tobytes()
    try:
        view = memoryview(content)
    except (TypeError, ValueError):
        raise InvalidError(f"expected a str, a path, bytes, an array or a PIL image, got {type(content)}") from None
    with view:
        return _array(view)


def _array(view: memoryview) -> tuple[Fields, bytes]:
    kind, shape = view.format.lstrip("@=<"), view.shape or ()
    if kind == "B" and len(shape) == 1:
        return {}, view.tobytes()
    if kind == "B" and len(shape) in (2, 3):
        return _pixels(*shape), view.tobytes()
    if kind in _ENCODINGS and len(shape) in (1, 2):
        channels = 1 if len(shape) == 1 else min(shape)
        if channels <= _MAX_CHANNELS:
            data = view.tobytes("C" if shape[-1] == channels else "F")
            return {"samples": {"channels": channels, "encoding": _ENCODINGS[kind]}}, data
    raise InvalidError(
        f"an array of shape {shape} and format {view.format!r} is neither a picture (uint8, by height, width and "
        f"any channels) nor samples (float32, float64, int16 or int32, with up to {_MAX_CHANNELS} channels)"
    )


def _pixels(height: int, width: int, channels: int = 1) -> Fields:
    return {"pixels": {"width": width, "height": height, "channels": channels}}


def _upright_bytes(image: "Image") -> "Image":
    """Return the image as a viewer shows it, in the mode L, RGB or RGBA."""
    from PIL import ImageOps

    image = ImageOps.exif_transpose(image)
    if image.mode[0] in "IF":
        return _narrow(image)
    if image.mode == "La":  # which converts to nothing else
        image = image.convert("LA")
    if "transparency" in image.info or image.mode[-1] in "Aa":
        return image.convert("RGBA")
    return image if image.mode in ("L", "RGB") else image.convert("RGB")


def _narrow(image: "Image") -> "Image":
    """Scale deep greys to 8 bits, where Pillow's own conversion would clip them."""
    from PIL.Image import frombytes

    if image.mode.startswith("I;16"):
        high = 0 if image.mode == "I;16B" else 1
        return frombytes("L", image.size, image.tobytes()[high::2])
    floats = image.convert("F")
    brightest: Any = floats.getextrema()[1]
    white = next((scale for scale in (1, 255, 65535) if brightest <= scale), brightest)
    return floats.point(lambda value: value * (255 / white) + 0.5).convert("L")
