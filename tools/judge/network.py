"""The judge's network: a frozen BERT cross-encoder and the adapter that is trained on top of it."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

LAYERS, HEADS, WIDTH = 6, 12, 384
EPSILON = 1e-12  # of the layer norms
RANK = 24  # makes an adapter of about 2 MB
DROPOUT = 0.1  # of the embeddings, in training
MAX_PIECES = 62  # of each statement, as in models/judge.go

TOKEN_TYPES = "bert.embeddings.token_type_embeddings.weight"

# Token ids and token types.
Encoded = tuple[list[int], list[int]]


class Network:
    """Scores pairs of statements.

    The adapter maps a tensor's name to its replacement, or NAME.lora_a and NAME.lora_b to two
    factors, whose product b @ a is added to it. models/hub merges it by the same rule.
    """

    def __init__(self, base: Path, adapter: Path | None) -> None:
        self.tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_PIECES)
        self.base = load_file(base / "model.safetensors")
        # Training multiplies in bfloat16, which is about twice as fast. Scoring is exact.
        self.halved = {name: t.bfloat16() for name, t in self.base.items() if name.startswith("bert.encoder.")}
        start = load_file(adapter) if adapter else self.new_adapter()
        self.adapter = {name: t.float().clone().requires_grad_() for name, t in start.items()}

    def new_adapter(self) -> dict[str, Tensor]:
        """Return an adapter that changes nothing but the head, which starts undecided."""
        adapter = {
            TOKEN_TYPES: self.base[TOKEN_TYPES].repeat(2, 1),
            "classifier.weight": torch.randn(1, WIDTH) / WIDTH,
            "classifier.bias": torch.zeros(1),
        }
        for name, weight in self.base.items():
            if weight.dim() == 1 and name.startswith(("bert.encoder.", "bert.embeddings.")):
                adapter[name] = weight
            elif name.startswith("bert.encoder."):
                rows, columns = weight.shape
                adapter[f"{name}.lora_a"] = torch.randn(RANK, columns) / columns**0.5
                adapter[f"{name}.lora_b"] = torch.zeros(rows, RANK)
        return adapter

    def save(self, path: Path) -> None:
        """Write the adapter in half precision."""
        save_file({name: t.detach().half() for name, t in self.adapter.items()}, path)

    def encode(self, older: str, newer: str) -> Encoded:
        """Lay out [CLS] older [SEP] newer [SEP].

        Types 0 and 1 are the two statements. A piece that the other statement holds too gets 2 or
        3 instead, which spares a small network from having to learn to find it.
        """
        a, b = (self.tokenizer.encode(s, add_special_tokens=False).ids for s in (older, newer))
        first, last = self.tokenizer.encode("").ids
        types = [0, *(2 * (p in b) for p in a), 0, *(1 + 2 * (p in a) for p in b), 1]
        return [first, *a, last, *b, last], types

    def logits(self, batch: Sequence[Encoded]) -> Tensor:
        """Return the log odds that each pair is a revision."""
        length = max(len(ids) for ids, _ in batch)
        ids, types = (
            torch.tensor([row + [0] * (length - len(row)) for row in rows]) for rows in zip(*batch, strict=True)
        )
        x = self.base["bert.embeddings.word_embeddings.weight"][ids]
        x = x + self.base["bert.embeddings.position_embeddings.weight"][:length]
        x = self.norm("bert.embeddings", x + functional.embedding(types, self.adapter[TOKEN_TYPES]))
        x = functional.dropout(x, DROPOUT, training=torch.is_grad_enabled())
        x = x.bfloat16() if torch.is_grad_enabled() else x
        mask = torch.where(ids == 0, -torch.inf, 0)[:, None, None]
        for i in range(LAYERS):
            # Only the first token of the last layer reaches the head.
            x = self.layer(f"bert.encoder.layer.{i}", x, x[:, :1] if i == LAYERS - 1 else x, mask)
        head = self.adapter["classifier.weight"], self.adapter["classifier.bias"]
        return functional.linear(x[:, 0].float(), *head)[:, 0]

    def layer(self, name: str, context: Tensor, x: Tensor, mask: Tensor) -> Tensor:
        """Run one transformer block on the tokens x, which attend to the context."""
        q, k, v = (
            self.linear(f"{name}.attention.self.{part}", t).view(len(t), -1, HEADS, WIDTH // HEADS).transpose(1, 2)
            for part, t in (("query", x), ("key", context), ("value", context))
        )
        # PyTorch's fused attention is several times slower on sequences this short.
        scores = q.float() @ k.float().mT / (WIDTH // HEADS) ** 0.5 + mask
        mixed = (scores.softmax(-1) @ v.float()).to(x.dtype).transpose(1, 2).flatten(2)
        out = f"{name}.attention.output"
        x = self.norm(out, x + self.linear(f"{out}.dense", mixed))
        inner = functional.gelu(self.linear(f"{name}.intermediate.dense", x))
        return self.norm(f"{name}.output", x + self.linear(f"{name}.output.dense", inner))

    def linear(self, name: str, x: Tensor) -> Tensor:
        """Apply a frozen matrix, its low-rank change and its bias."""
        a, b, bias = (self.adapter[f"{name}.{part}"].to(x.dtype) for part in ("weight.lora_a", "weight.lora_b", "bias"))
        frozen = (self.halved if x.dtype == torch.bfloat16 else self.base)[f"{name}.weight"]
        rows = x.flatten(0, -2)
        return torch.addmm(bias, rows @ a.T, b.T).addmm_(rows, frozen.T).view(*x.shape[:-1], -1)

    def norm(self, name: str, x: Tensor) -> Tensor:
        """Apply a layer norm."""
        gain, bias = (self.adapter[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), gain, bias, EPSILON)

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Return the probability that each pair is a revision."""
        encoded = [self.encode(*pair) for pair in pairs]
        order = sorted(range(len(pairs)), key=lambda i: len(encoded[i][0]))
        result = torch.empty(len(pairs))
        with torch.no_grad():
            for part in torch.split(torch.tensor(order), 32):
                result[part] = self.logits([encoded[i] for i in part]).sigmoid()
        return result.tolist()
