"""Time Cortext's speech model beside CTranslate2 in int8, and measure its accuracy.

Run from the repository root, with ffmpeg on the path. The contestants take turns and are compared by CPU time on one
thread, so a busy machine slows them alike. Cortext's times run from samples to transcript, language and sound vector.
CTranslate2 is given the spectrogram and the language, and decodes greedily with times, as Cortext does.
"""

import argparse
import base64
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ctranslate2  # type: ignore[import-untyped]
import numpy as np
from driver import line_by_line
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from transformers import WhisperProcessor

MODELS = {
    "speech": ("openai/whisper-tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"),
    "speech-base": ("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb"),
    "speech-small": ("openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d"),
}
RATE = 16000
# How many times as fast as CTranslate2 Cortext should be.
TARGET = 1.5
# Spoken by ffmpeg when no recordings are given.
SENTENCES = [
    "we walked along the river after lunch and talked about the new house and what it would take to mend the roof",
    "my sister is coming to visit us at the end of the month so please remember to clear out the small bedroom",
    "where did I leave the keys",
]

Samples = NDArray[np.float32]
Clip = tuple[Samples, str]


@dataclass(frozen=True)
class Result:
    cpu: float  # milliseconds
    wall: float
    text: str
    sound: Any = None


Contestant = Callable[[Samples], Result]


def cortext(stack: ExitStack, command: list[str]) -> Contestant:
    """Start a copy of the program in tests/bench/speech."""
    exchange, _ = stack.enter_context(line_by_line(command))

    def hear(samples: Samples) -> Result:
        reply = json.loads(exchange(json.dumps(base64.b64encode(samples.tobytes()).decode())))
        text = " ".join(segment["Text"] for segment in reply["hearing"]["Segments"] or [])
        return Result(reply["cpu"], reply["wall"], text, reply["hearing"]["Sound"])

    return hear


def peer(name: str, folder: Path) -> Contestant:
    """Convert the same checkpoint for CTranslate2."""
    repository, revision = MODELS[name]
    source = snapshot_download(repository, revision=revision, allow_patterns=["*.json", "merges.txt", "*.safetensors"])
    converted = ctranslate2.converters.TransformersConverter(source).convert(str(folder), quantization="int8")
    model = ctranslate2.models.Whisper(converted, compute_type="int8", intra_threads=1)
    processor = WhisperProcessor.from_pretrained(source)
    prompt = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>"]

    def hear(samples: Samples) -> Result:
        frames = processor.feature_extractor(samples, sampling_rate=RATE, return_tensors="np").input_features
        features = ctranslate2.StorageView.from_array(np.ascontiguousarray(frames))
        cpu, wall = time.process_time(), time.perf_counter()
        ids = model.generate(features, [prompt], beam_size=1)[0].sequences_ids[0]
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        text = processor.tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return Result(cpu * 1000, wall * 1000, text)

    return hear


def decode(*source: str) -> Samples:
    command = ["ffmpeg", "-v", "error", *source, "-ar", str(RATE), "-ac", "1", "-f", "f32le", "-"]
    return np.frombuffer(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout, dtype=np.float32)


def read_clips(folder: Path) -> list[Clip]:
    index = [json.loads(line) for line in (folder / "index.jsonl").read_text(encoding="utf-8").splitlines()]
    return [(decode("-i", str(folder / entry["file"])), entry["texts"][0]) for entry in index]


def error_rate(said: Sequence[str], heard: Sequence[str]) -> float:
    """Return the edits to words, per word said. Only letters and apostrophes count, so "12" for "twelve" is wrong."""
    edits = total = 0
    for pair in zip(said, heard, strict=True):
        want, got = (re.findall(r"[a-z']+", text.lower()) for text in pair)
        row = list(range(len(got) + 1))
        for word in want:
            above, row = row, [row[0] + 1]
            for j, other in enumerate(got):
                row.append(min(above[j] + (word != other), above[j + 1] + 1, row[j] + 1))
        edits, total = edits + row[-1], total + len(want)
    return edits / total


def race(contestants: dict[str, Contestant], clips: Sequence[Clip]) -> list[Result]:
    """Print each contestant's means, and return the second's results. The first contestant is the peer."""
    turns = [[hear(samples) for hear in contestants.values()] for samples, _ in [clips[0], *clips]][1:]  # one warms up
    print(f"{len(clips)} clips of {np.mean([len(samples) for samples, _ in clips]) / RATE:.1f} s on average\n")
    print("| | CPU, ms | Elapsed, ms | Word error rate |\n|---|--:|--:|--:|")
    means = np.mean([[(result.cpu, result.wall) for result in turn] for turn in turns], axis=0)
    for i, (name, (cpu, wall)) in enumerate(zip(contestants, means, strict=True)):
        errors = error_rate([text for _, text in clips], [turn[i].text for turn in turns])
        print(f"| {name} | {cpu:.0f} | {wall:.0f} | {errors:.1%} |")
    ratio = means[0, 0] / means[1, 0]
    print(f"\n{ratio:.2f}x CTranslate2; {TARGET}x {'met' if ratio >= TARGET else 'MISSED'}")
    return [turn[1] for turn in turns]


def judge_sounds(sounds: Sequence[Result], labels: Sequence[str], speech: Sequence[Result]) -> None:
    vectors = np.array([result.sound for result in [*sounds, *speech]])
    cosines = vectors[: len(sounds)] @ vectors.T
    np.fill_diagonal(cosines, -1)
    kinds = np.array([*labels, *[""] * len(speech)])
    print(f"Sounds given words: {sum(bool(result.text) for result in sounds)} of {len(sounds)}")
    print(f"The nearest other clip is of the same kind: {np.mean(kinds[cosines.argmax(axis=1)] == labels):.0%}")
    first, second = np.triu_indices(len(sounds), 1)
    for name, like in (("like", True), ("unlike", False)):
        pairs = cosines[first, second][(kinds[first] == kinds[second]) == like]
        shares = ", ".join(f"{np.mean(pairs >= least):.1%} reach {least}" for least in (0.3, 0.4, 0.5, 0.6))
        print(f"Cosine of {name} sounds: median {np.median(pairs):.2f}; {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=MODELS, default="speech")
    parser.add_argument("--speech", type=Path, help='a folder whose index.jsonl gives each "file" and its "texts"')
    parser.add_argument("--sounds", type=Path, help="the same for other sounds, whose texts name their kind")
    args = parser.parse_args()
    if args.speech:
        clips = read_clips(args.speech)
    else:
        clips = [(decode("-f", "lavfi", "-i", f"flite=voice=rms:text={text}"), text) for text in SENTENCES] * 5
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        program = f"{folder}/speech"
        subprocess.run(["go", "build", "-o", program, "./tests/bench/speech"], check=True)
        ours, parallel = (cortext(stack, [program, f"-model={args.model}", f"-threads={n}"]) for n in (1, 0))
        contestants = {
            f"CTranslate2 {ctranslate2.__version__}, int8": peer(args.model, Path(folder) / "peer"),
            "Cortext": ours,
            f"Cortext, {os.cpu_count()} threads": parallel,
        }
        speech = race(contestants, clips)
        if args.speech:
            joined = ours(np.concatenate([samples for samples, _ in clips]))
            errors = error_rate([" ".join(text for _, text in clips)], [joined.text])
            print(f"Joined into one recording: {joined.cpu / 1000:.1f} s of CPU, word error rate {errors:.1%}")
        if args.sounds:
            sounds = read_clips(args.sounds)
            judge_sounds([ours(samples) for samples, _ in sounds], [label for _, label in sounds], speech)


if __name__ == "__main__":
    main()
