#!/usr/bin/env python3
"""Export small PyTorch models with dynamic sizes as linalg on tensors.

Each file starts with three `// shapes:` lines, which are values for `pleat check --shapes`.
See docs/python.md.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pleat
import torch
from torch import Tensor, nn
from torch.export import Dim
from torch.nn import functional

WIDTH, HEADS, KV_HEADS, WORDS = 48, 6, 2, 100
HEAD = WIDTH // HEADS


def split_heads(x: Tensor) -> Tensor:
    batch, length, width = x.shape
    return x.view(batch, length, width // HEAD, HEAD).transpose(1, 2)


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | float) -> Tensor:
    weights = (query @ key.transpose(-1, -2) * HEAD**-0.5 + bias).softmax(-1)
    return (weights @ value).transpose(1, 2).flatten(2)


class EncoderLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        query, key, value = map(split_heads, self.project(x).chunk(3, -1))
        x = self.first_norm(x + self.merge(attend(query, key, value, bias)))
        return self.second_norm(x + self.down(functional.gelu(self.up(x))))


class Encoder(nn.Module):
    """In the manner of BERT, with learnt positions and a padding mask."""

    def __init__(self) -> None:
        super().__init__()
        self.words, self.places = nn.Embedding(WORDS, WIDTH), nn.Embedding(WORDS, WIDTH)
        self.layers = nn.ModuleList([EncoderLayer(), EncoderLayer()])

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        x = self.words(tokens) + self.places(torch.arange(tokens.shape[1]))
        bias = (1.0 - mask[:, None, None, :].float()) * -1e4
        for layer in self.layers:
            x = layer(x, bias)
        return x


def rotate(x: Tensor, angles: Tensor) -> Tensor:
    turned = torch.cat([-x[..., HEAD // 2 :], x[..., : HEAD // 2]], -1)
    return x * angles.cos() + turned * angles.sin()


def share_heads(x: Tensor) -> Tensor:
    batch, _, length, _ = x.shape
    copies = x[:, :, None].expand(batch, KV_HEADS, HEADS // KV_HEADS, length, HEAD)
    return copies.reshape(batch, HEADS, length, HEAD)


class Decoder(nn.Module):
    """A layer in the manner of Llama: rotary embeddings, grouped-query attention, a KV cache."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.merge = (nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(2))
        self.key, self.value = (nn.Linear(WIDTH, KV_HEADS * HEAD, bias=False) for _ in range(2))
        self.gate, self.up = (nn.Linear(WIDTH, 2 * WIDTH, bias=False) for _ in range(2))
        self.down = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        self.first_norm, self.second_norm = nn.RMSNorm(WIDTH, 1e-6), nn.RMSNorm(WIDTH, 1e-6)

    def forward(self, x: Tensor, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        past, length = keys.shape[2], x.shape[1]
        places = torch.arange(past, past + length)
        angles = places[:, None] * 1e4 ** (torch.arange(0, HEAD, 2) / -HEAD)
        angles = torch.cat([angles, angles], -1)
        bias = torch.where(torch.arange(past + length) > places[:, None], -1e9, 0.0)

        normed = self.first_norm(x)
        query = rotate(split_heads(self.query(normed)), angles)
        keys = torch.cat([keys, rotate(split_heads(self.key(normed)), angles)], 2)
        values = torch.cat([values, split_heads(self.value(normed))], 2)
        x = x + self.merge(attend(query, share_heads(keys), share_heads(values), bias))
        normed = self.second_norm(x)
        return x + self.down(functional.silu(self.gate(normed)) * self.up(normed)), keys, values


class Convolutional(nn.Module):
    """Group norm, a channel shuffle, a squeeze-and-excite gate and a pixel shuffle."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 16, 3, padding=1), nn.BatchNorm2d(16), nn.ReLU())
        self.mix = nn.Sequential(nn.Conv2d(16, 32, 1), nn.GroupNorm(4, 32), nn.SiLU())
        self.gate = nn.Sequential(nn.Linear(32, 32), nn.Sigmoid())
        self.classify = nn.Linear(8 * 16 * 16, 10)

    def forward(self, images: Tensor) -> Tensor:
        x = self.mix(functional.max_pool2d(self.stem(images), 2))
        x = x.unflatten(1, (4, 8)).transpose(1, 2).flatten(1, 2)
        x = x * self.gate(x.mean((2, 3)))[:, :, None, None]
        return self.classify(functional.pixel_shuffle(x, 2).flatten(1))


class Vision(nn.Module):
    """In the manner of ViT: patches, a class token, and one projection that is unbound in three."""

    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, WIDTH, 4, stride=4)
        self.token = nn.Parameter(torch.randn(1, 1, WIDTH))
        self.project, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        x = self.patches(images).flatten(2).transpose(1, 2)
        x = torch.cat([self.token.expand(x.shape[0], -1, -1), x], 1)
        parts = self.project(self.norm(x)).reshape(*x.shape[:2], 3, HEADS, -1)
        query, key, value = parts.permute(2, 0, 3, 1, 4).unbind(0)
        x = x + self.merge(attend(query, key, value, 0.0))
        return x[:, 0], x[:, 1:].mean(1)


@dataclass
class Model:
    make: Callable[[], nn.Module]
    shapes: list[list[int | str]]  # Of the arguments. A name stands for a dynamic size.
    element: str = "f32"

    def sized(self, sizes: dict[str, int]) -> list[list[int]]:
        return [[sizes[n] if isinstance(n, str) else n for n in shape] for shape in self.shapes]

    def types(self, sizes: dict[str, int]) -> str:
        words = ("x".join(map(str, [*shape, self.element])) for shape in self.sized(sizes))
        return ", ".join(f"tensor<{word}>" for word in words)


CACHE: list[int | str] = ["batch", KV_HEADS, "past", HEAD]
MODELS = {
    "encoder": Model(Encoder, [["batch", "length"], ["batch", "length"]], "i64"),
    "decoder": Model(Decoder, [["batch", "length", WIDTH], CACHE, CACHE]),
    "convolutional": Model(Convolutional, [["batch", 3, 16, 16]]),
    "vision": Model(Vision, [["batch", 3, 16, 16]]),
}
# The first is the example that PyTorch traces, so its sizes are distinct and above 1.
SIZES = [
    {"batch": 3, "length": 5, "past": 7},
    {"batch": 1, "length": 1, "past": 4},
    {"batch": 4, "length": 32, "past": 1},
]


def export(model: Model) -> str:
    torch.manual_seed(0)
    dtype = {"f32": torch.float32, "i64": torch.int64}[model.element]
    examples = tuple(torch.zeros(shape, dtype=dtype) for shape in model.sized(SIZES[0]))
    dynamic = tuple(
        {d: Dim.DYNAMIC for d, size in enumerate(shape) if isinstance(size, str)}
        for shape in model.shapes
    )
    return pleat.from_torch(model.make(), examples, dynamic_shapes=dynamic)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write NAME.mlir")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.models:
        model = MODELS[name]
        header = "".join(f"// shapes: {model.types(sizes)}\n" for sizes in SIZES)
        (options.folder / f"{name}.mlir").write_text(header + export(model))
    return 0


if __name__ == "__main__":
    sys.exit(main())
