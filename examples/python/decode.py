#!/usr/bin/env python3
"""Continue a prompt greedily with a KV cache, in pleat and then in PyTorch, and compare.

Needs pleat-mlir[torch] and transformers.
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pleat
import torch
from torch import Tensor, nn
from torch.export import Dim
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache


class Step(nn.Module):
    """From new tokens and the cache so far, to the next token's scores and the longer cache."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).eval()

    def forward(self, ids: Tensor, past: Sequence[Tensor]) -> list[Tensor]:
        cache = DynamicCache()
        for layer in range(len(past) // 2):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        scores = self.model(ids, past_key_values=cache, logits_to_keep=1).logits
        return [scores, *(x for layer in cache.layers for x in (layer.keys, layer.values))]


def generate(
    step: Callable[..., Any], prompt: list[int], empty: list[Any], count: int
) -> list[int]:
    ids, cache, tokens = prompt, empty, []
    for _ in range(count):
        scores, *cache = step(np.array([ids]), *cache)
        ids = [int(np.asarray(scores).argmax())]
        tokens += ids
    return tokens


def show_progress(done: int, total: int) -> None:
    print(f"\rcompiling: {done} of {total} files", end="", file=sys.stderr)


@torch.no_grad()  # type: ignore[untyped-decorator]
def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prompt", nargs="?", default="The quickest way to learn a language is")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--tokens", type=int, default=48)
    options = parser.parse_args()
    step, tokenizer = Step(options.model), AutoTokenizer.from_pretrained(options.model)

    _, *past = step(torch.ones(1, 5, dtype=torch.int64), [])
    lengths = ({1: Dim.DYNAMIC}, [{2: Dim.DYNAMIC}] * len(past))
    example = (torch.ones(1, 3, dtype=torch.int64), past)
    text = pleat.from_torch(step, example, dynamic_shapes=lengths, progress=True)
    steps: dict[str, Callable[..., Any]] = {
        "pleat": pleat.compile(text, progress=show_progress),
        "PyTorch": lambda ids, *cache: step(torch.from_numpy(ids), cache),
    }

    prompt, empty = tokenizer.encode(options.prompt), [x[:, :, :0] for x in past]
    answers = []
    for name, run in steps.items():
        generate(run, prompt, empty, 2)
        start = time.perf_counter()
        answers.append(generate(run, prompt, empty, options.tokens))
        speed = options.tokens / (time.perf_counter() - start)
        print(f"\n{name}, {speed:.0f} tokens a second:\n{tokenizer.decode(prompt + answers[-1])}")
    return int(answers[0] != answers[1])


if __name__ == "__main__":
    sys.exit(main())
