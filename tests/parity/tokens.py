"""Check that our tokenizers give the same ids as Hugging Face's.

Needs Go and the Python packages tokenizers, transformers, sentencepiece and gguf. Exits 1 on any difference.
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import gguf
import samples
from common import MODELS, PICTURES, Reference, Workshop, workshop
from tokenizers import Tokenizer
from transformers import SiglipTokenizer

# Stands for a user's own model: only its vocabulary is downloaded.
CASED = Reference(
    "google-bert/bert-base-multilingual-cased",
    "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
)
BATCH = 1000  # texts encoded at once, which bounds the reference's memory
SHOWN = 5  # differences printed for each set of texts


def write_cased(path: Path, reference: Tokenizer) -> None:
    """Write a vocabulary as llama.cpp's older converter does: silent on case and accents."""
    special = {token.content for token in reference.get_added_tokens_decoder().values()}
    ids = reference.get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    writer = gguf.GGUFWriter(path, "bert")
    writer.add_tokenizer_model("bert")
    writer.add_token_list([t if t in special else t[2:] if t.startswith("##") else "▁" + t for t in tokens])
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()


@dataclass(frozen=True)
class Pair:
    """Our tokenizer, as the dump command that runs it, and its reference."""

    command: str
    model: Path
    reference: Callable[[list[str]], list[list[int]]]


def text_pair(model: Path, reference: Tokenizer) -> Pair:
    return Pair(
        "tokens", model, lambda texts: [e.ids for e in reference.encode_batch_fast(texts, add_special_tokens=False)]
    )


def caption_pair(model: Path) -> Pair:
    """The picture model reads a special token that is spelled out in a text as plain text."""
    siglip = SiglipTokenizer.from_pretrained(PICTURES.repository, revision=PICTURES.revision, split_special_tokens=True)
    return Pair("captions", model, lambda texts: siglip(texts, add_special_tokens=False, verbose=False)["input_ids"])


def compare(shop: Workshop, pair: Pair, label: str, cases: list[str]) -> int:
    """Print how cases fare and return the number that differ."""
    request = "".join(json.dumps(text) + "\n" for text in cases).encode()
    answers = shop.dump(pair.command, pair.model, stdin=request).splitlines()
    tokens = different = 0
    for start in range(0, len(cases), BATCH):
        batch = cases[start : start + BATCH]
        for text, want, answer in zip(batch, pair.reference(batch), answers[start : start + BATCH], strict=True):
            got = json.loads(answer)
            tokens += len(want)
            if got != want:
                different += 1
                if different <= SHOWN:
                    print(f"  {text[:200]!a}\n    got  {got[:60]}\n    want {want[:60]}")
    print(f"{label}: {different} of {len(cases):,} texts differ ({tokens:,} tokens)", flush=True)
    return different


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="a folder of .txt, .jsonl and .jsonl.gz files")
    data: Path | None = parser.parse_args().data
    built_in = {
        "tricky": samples.TRICKY,
        "random": list(samples.random_texts()),
        "every character": list(samples.every_character()),
    }
    sets = dict(built_in)
    if data is not None:
        sets["data"] = list(dict.fromkeys(samples.folder_texts(data)))
        if not sets["data"]:
            parser.error(f"no texts in {data}")

    different = 0
    with workshop() as shop:
        pairs = {name: text_pair(shop.fetch(name), model.tokenizer()) for name, model in MODELS.items()}
        pairs["pictures"] = caption_pair(shop.fetch("pictures"))
        for name, pair in pairs.items():
            for label, cases in sets.items():
                different += compare(shop, pair, f"{name}, {label}", cases)
        path, reference = shop.folder / "cased.gguf", CASED.tokenizer()
        write_cased(path, reference)
        for label, cases in built_in.items():
            different += compare(shop, text_pair(path, reference), f"cased, {label}", cases)
    raise SystemExit(different > 0)


if __name__ == "__main__":
    main()
