"""Pictures and recordings arrive as they were meant, from every kind of object."""

import array
import io
import wave
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import circle, speak
from PIL import ExifTags, Image

from cortext_memory import Content, Cortext, InvalidError, _media

PIXELS = np.asarray(circle())
TONE = (np.sin(np.arange(8000) / 5) * 8000).astype(np.int16)
STEREO = np.stack([TONE + 1000, TONE - 1000], axis=1)


@pytest.fixture(scope="module")
def shared() -> Iterator[Cortext]:
    """One store, so that the models are loaded once."""
    with Cortext(":memory:") as store:
        yield store


def kept(store: Cortext, content: Content, **keywords: Any) -> io.BytesIO:
    return io.BytesIO(store.original(store.remember(content, **keywords).id))


def test_files_are_kept_byte_for_byte(shared: Cortext) -> None:
    path = Path("circle.jpg")
    circle().save(path)
    data = path.read_bytes()
    contents: list[Content] = [path, data, bytearray(data), memoryview(b"xx" + data)[2:]]
    for content in contents:
        assert kept(shared, content).getvalue() == data


def test_a_picture_is_found_by_what_it_shows(shared: Cortext) -> None:
    stored = shared.remember(circle(), text="From the workshop", scope="art")
    hit = shared.recall("a red circle", scope="art")[0]
    assert (hit.id, hit.modality, hit.text) == (stored.id, "image", "From the workshop")
    assert hit.media and hit.media.mimetype == "image/png"
    assert shared.recall(PIXELS, scope="art")[0].id == stored.id


@pytest.mark.parametrize(
    "pixels",
    [PIXELS, PIXELS[::2, ::-1, ::-1], np.asfortranarray(PIXELS), PIXELS[:, :, 1], np.dstack([PIXELS, PIXELS[..., 0]])],
    ids=["plain", "strided", "fortran", "grey", "alpha"],
)
def test_arrays_of_pixels(shared: Cortext, pixels: Any) -> None:
    stored = Image.open(kept(shared, pixels))
    assert stored.convert("RGBA").tobytes() == Image.fromarray(pixels).convert("RGBA").tobytes()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_pil_image_is_turned_upright(shared: Cortext, orientation: int) -> None:
    path, exif = Path("turned.png"), Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    circle().save(path, exif=exif)
    flips = np.s_[:], np.s_[:, ::-1], np.s_[::-1, ::-1], np.s_[::-1]
    upright = [pixels[flip] for pixels in (PIXELS, PIXELS.swapaxes(0, 1)) for flip in flips]
    with Image.open(path) as image:
        assert np.array_equal(np.asarray(Image.open(kept(shared, image)).convert("RGB")), upright[orientation - 1])
        assert image.size == circle().size


def levels(image: Image.Image) -> list[int]:
    """Return the grey of each pixel that would be sent."""
    request: dict[str, Any] = {}
    data = _media.place(image, request)
    assert data
    return list(data[:: request["pixels"]["channels"]])


@pytest.mark.parametrize("mode", sorted(set(Image.MODES)))
def test_every_mode_keeps_black_and_white(mode: str) -> None:
    grey = Image.frombytes("L", (2, 1), b"\x00\xff")
    if mode.startswith("I;16"):
        image = Image.frombytes(mode, (2, 1), b"\x00\x00\xff\xff")
    else:
        image = grey.convert("LA" if mode == "La" else "RGBA" if mode == "RGBa" else "RGB").convert(mode)
    assert levels(image) == pytest.approx([0, 255], abs=2)


@pytest.mark.parametrize(("dtype", "white"), [("<u2", 65535), (">u2", 65535), ("i4", 65535), ("f4", 1), ("f4", 255)])
def test_deep_greys_are_scaled_and_not_clipped(dtype: str, white: int) -> None:
    image = Image.fromarray((np.array([[0, 0.2, 0.8]]) * white).astype(dtype))
    assert levels(image) == pytest.approx([0, 51, 204], abs=1)


def test_a_palette_keeps_its_transparency(shared: Cortext) -> None:
    image = circle().quantize()
    image.info["transparency"] = image.getpixel((0, 0))
    assert np.asarray(Image.open(kept(shared, image)).convert("RGBA"))[[0, 25], [0, 25], 3].tolist() == [0, 255]


SAMPLES: dict[str, Callable[[], Content]] = {
    "int16": lambda: TONE,
    "int32": lambda: TONE.astype(np.int32) << 16,
    "float32": lambda: (TONE / 32768).astype(np.float32),
    "float64": lambda: TONE / 32768,
    "strided": lambda: np.repeat(TONE, 3)[::3],
    "column": lambda: TONE[:, None],
    "row": lambda: TONE[None, :],
    "stereo": lambda: STEREO,
    "channels first": lambda: STEREO.T.copy(),
    "array": lambda: array.array("h", TONE.tobytes()),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_arrays_of_samples(shared: Cortext, name: str) -> None:
    with wave.open(kept(shared, SAMPLES[name](), sample_rate=16000)) as recording:
        assert np.frombuffer(recording.readframes(10**6), np.int16) == pytest.approx(TONE, abs=1)


def test_speech_is_transcribed_at_its_own_rate(shared: Cortext) -> None:
    with wave.open(str(speak(Path("memo.wav")))) as recording:
        rate, samples = recording.getframerate(), np.frombuffer(recording.readframes(10**6), np.int16)
    stored = shared.get(shared.remember(samples, sample_rate=rate).id)
    assert "friday" in stored.text.lower()
    assert stored.media and stored.media.seconds == pytest.approx(len(samples) / rate, abs=0.01)
    assert stored.media.cues[0].to > stored.media.cues[0].from_


@pytest.mark.parametrize(
    ("content", "keywords", "cause"),
    [
        (TONE, {}, "sample_rate=16000"),
        (TONE.tobytes(), {"sample_rate": 16000}, "only for an array"),
        (TONE.astype(">i2"), {"sample_rate": 16000}, "neither"),
        (TONE.astype(np.int64), {"sample_rate": 16000}, "neither"),
        (np.full(1600, np.nan), {"sample_rate": 16000}, "sample"),
        (PIXELS / 255, {}, "uint8"),
        (PIXELS[..., 0] / 255, {}, "uint8"),
        (PIXELS.transpose(2, 0, 1), {}, "channels"),
        (PIXELS[:0], {}, "pi"),
        (b"", {}, "empty"),
        (b"plain words", {}, "picture"),
        (Path("missing.png"), {}, "missing.png"),
        ([0.0, 0.1], {}, "list"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_media_is_refused(shared: Cortext, content: Any, keywords: dict[str, Any], cause: str) -> None:
    with pytest.raises(InvalidError, match=cause):
        shared.remember(content, **keywords)
