"""What the parity checks share: the reference models, and the way to call our Go code."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer


@dataclass(frozen=True)
class Reference:
    """One revision of a Hugging Face repository."""

    repository: str
    revision: str

    def tokenizer(self) -> Tokenizer:
        """Return its tokenizer, set to neither truncate nor pad."""
        path = hf_hub_download(self.repository, "tokenizer.json", revision=self.revision)
        tokenizer: Tokenizer = Tokenizer.from_file(path)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return tokenizer


# The embedding models, by the names that models/hub gives them.
MODELS = {
    "text": Reference(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ),
    "multilingual": Reference(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
}
PICTURES = Reference("google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed")


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    """Return a command's output. If it fails, stop with what it said."""
    done = subprocess.run(command, input=stdin, capture_output=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


@dataclass(frozen=True)
class Workshop:
    """A temporary folder that holds the dump command."""

    folder: Path

    def dump(self, *args: str | Path, stdin: bytes = b"") -> bytes:
        return run(self.folder / "dump", *args, stdin=stdin)

    def fetch(self, name: str) -> Path:
        """Return the GGUF file of a known model, as our own code converts it."""
        return Path(self.dump("fetch", name).decode().strip())


@contextmanager
def workshop() -> Iterator[Workshop]:
    with tempfile.TemporaryDirectory() as folder:
        run("go", "build", "-C", Path(__file__).parent, "-o", folder, "./dump")
        yield Workshop(Path(folder))
