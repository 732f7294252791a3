#!/usr/bin/env python3
"""Rank sentences by their likeness to the first, with all-MiniLM-L6-v2.

usage: embed.py [SENTENCE...]
Needs pleat-mlir[torch] and transformers.
"""

import sys

import pleat
import torch
from torch import Tensor, nn
from torch.export import Dim
from transformers import AutoModel, AutoTokenizer

NAME = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = [
    "How do I make my model run faster?",
    "Fusing kernels saves trips to memory, and speeds a network up.",
    "The soup needs more salt.",
    "A reshape need not move any data.",
]


class Embedder(nn.Module):
    """The mean of the tokens' vectors, at length 1."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(NAME)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        total = (self.encoder(ids, mask)[0] * mask.unsqueeze(-1)).sum(1)
        return total / (total * total).sum(1, keepdim=True).sqrt()


def show_progress(done: int, total: int) -> None:
    print(f"\rcompiling: {done} of {total} files", end="", file=sys.stderr)


def main() -> None:
    example = torch.ones(2, 8, dtype=torch.int64)
    dynamic = {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}
    text = pleat.from_torch(
        Embedder(), (example, example), dynamic_shapes=(dynamic, dynamic), progress=True
    )
    embed = pleat.compile(text, progress=show_progress)

    sentences = sys.argv[1:] or SENTENCES
    tokens = AutoTokenizer.from_pretrained(NAME)(
        sentences, padding=True, truncation=True, return_tensors="np"
    )
    vectors = embed(tokens["input_ids"], tokens["attention_mask"])
    print()
    for likeness, sentence in sorted(zip(vectors @ vectors[0], sentences, strict=True))[::-1]:
        print(f"{likeness:5.2f}  {sentence}")


if __name__ == "__main__":
    main()
