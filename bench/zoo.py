"""The networks that peers.py times. They have real widths, fewer layers and seeded weights."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import torch
import transformers as hub
from torch import Tensor, nn
from torch.nn import functional
from torchvision import models as vision

Network = tuple[nn.Module, tuple[Tensor, ...]]


class First(nn.Module):
    """A model of Transformers, with its first result alone."""

    def __init__(self, kind: str, **sizes: Any) -> None:  # noqa: ANN401
        super().__init__()
        model = getattr(hub, f"{kind}Model")
        self.model = model(model.config_class(**sizes))
        self.model.config.use_cache = False

    def forward(self, x: Tensor) -> Tensor:
        mask = {} if x.is_floating_point() else {"attention_mask": x >= 0}
        return self.model(x, **mask)[0]


class OneToken(First):
    """A decoder after 255 tokens, whose keys and values are all in one argument."""

    def forward(self, x: Tensor, past: Tensor) -> Tensor:  # type: ignore[override, unused-ignore]
        cache = hub.DynamicCache()
        for layer, (keys, values) in enumerate(past):
            cache.update(keys, values, layer)
        return self.model(x, past_key_values=cache)[0]


class UNet(nn.Module):
    def __init__(self, widths: tuple[int, ...] = (32, 64, 128)) -> None:
        super().__init__()
        self.down = nn.ModuleList(map(self.block, (3, *widths[:-1]), widths))
        narrow = widths[-2::-1]
        self.grow = nn.ModuleList(nn.ConvTranspose2d(2 * n, n, 2, 2) for n in narrow)
        self.up = nn.ModuleList(self.block(2 * n, n) for n in narrow)

    @staticmethod
    def block(inputs: int, width: int) -> nn.Module:
        first, second = nn.Conv2d(inputs, width, 3, 1, 1), nn.Conv2d(width, width, 3, 1, 1)
        return nn.Sequential(first, nn.ReLU(), second, nn.ReLU())

    def forward(self, x: Tensor) -> Tensor:
        levels = [self.down[0](x)]
        for block in self.down[1:]:
            levels.append(block(functional.max_pool2d(levels[-1], 2)))
        x = levels.pop()
        for grow, block in zip(self.grow, self.up, strict=True):
            x = block(torch.cat([grow(x), levels.pop()], 1))
        return x


def generator() -> nn.Module:
    """The upper part of a DCGAN."""
    stages = [(nn.ConvTranspose2d(2 * n, n, 4, 2, 1), nn.ReLU()) for n in (128, 64, 32)]
    return nn.Sequential(*chain(*stages), nn.ConvTranspose2d(32, 3, 4, 2, 1), nn.Tanh())


def words(batch: int, length: int) -> tuple[Tensor]:
    return (torch.randint(5, 1000, (batch, length)),)


def image(side: int = 224) -> tuple[Tensor]:
    return (torch.randn(1, 3, side, side),)


def layers(count: int, width: int, heads: int, inner: int) -> dict[str, int]:
    names = ("num_hidden_layers", "hidden_size", "num_attention_heads", "intermediate_size")
    return dict(zip(names, (count, width, heads, inner), strict=True))


WORDS = {"vocab_size": 1000}
LLAMA = {**layers(6, 576, 9, 1536), "num_key_value_heads": 3, **WORDS}
NETWORKS: dict[str, Callable[[], Network]] = {
    "minilm": lambda: (First("Bert", **layers(6, 384, 12, 1536), **WORDS), words(4, 64)),
    "bert": lambda: (First("Bert", **layers(3, 768, 12, 3072), **WORDS), words(1, 128)),
    "llama_prefill": lambda: (First("Llama", **LLAMA | {"num_hidden_layers": 2}), words(1, 1024)),
    "llama_token": lambda: (
        OneToken("Llama", **LLAMA),
        (*words(1, 1), torch.randn(6, 2, 1, 3, 255, 64)),
    ),
    "vit": lambda: (First("ViT", **layers(4, 384, 6, 1536)), image()),
    "resnet18": lambda: (vision.resnet18(), image()),
    "resnet50": lambda: (vision.resnet50(), image()),
    "mobilenet_v2": lambda: (vision.mobilenet_v2(), image()),
    "regnet_x": lambda: (vision.regnet_x_800mf(), image()),
    "convnext": lambda: (First("ConvNext", depths=[1, 1, 3, 1]), image()),
    "squeezenet": lambda: (vision.squeezenet1_1(), image()),
    "unet": lambda: (UNet(), image(128)),
    "gpt2": lambda: (First("GPT2", n_layer=2, bos_token_id=0, eos_token_id=0, **WORDS), words(1, 256)),
    "t5_encoder": lambda: (First("T5Encoder", num_layers=3, **WORDS), words(2, 96)),
    "swin": lambda: (First("Swin", depths=[2, 2, 2], num_heads=[3, 6, 12]), image()),
    "efficientnet": lambda: (vision.efficientnet_b0(), image()),
    "densenet": lambda: (vision.densenet121(), image()),
    "shufflenet": lambda: (vision.shufflenet_v2_x1_0(), image()),
    "generator": lambda: (generator(), (torch.randn(1, 256, 8, 8),)),
}
