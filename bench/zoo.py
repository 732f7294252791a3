#!/usr/bin/env python3
"""Export the networks that the benchmarks time, as FOLDER/NAME.mlir.

They have real widths, fewer layers and seeded weights, so nothing is downloaded. Each file starts
with a `// shapes:` line. Needs pleat-mlir[torch], torchvision and transformers. See
docs/performance.md.
"""

import argparse
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import pleat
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


def vocoder() -> nn.Module:
    """The shape of a HiFi-GAN: transposed and dilated convolutions in one dim."""
    stages = [
        (
            nn.ConvTranspose1d(2 * n, n, 2 * stride, stride, stride // 2),
            nn.LeakyReLU(),
            nn.Conv1d(n, n, 3, padding=3, dilation=3),
            nn.LeakyReLU(),
            nn.Conv1d(n, n, 7, padding=3),
        )
        for n, stride in ((128, 8), (64, 8), (32, 2))
    ]
    return nn.Sequential(nn.Conv1d(80, 256, 7, padding=3), *chain(*stages))


def upscaler() -> nn.Module:
    """ESPCN, for super-resolution."""
    stages = [(nn.Conv2d(*n, k, padding=k // 2), nn.Tanh()) for *n, k in ((3, 64, 5), (64, 32, 3))]
    return nn.Sequential(*chain(*stages), nn.Conv2d(32, 27, 3, padding=1), nn.PixelShuffle(3))


def mlp() -> nn.Module:
    stages = [(nn.Linear(m, n), nn.ReLU()) for m, n in ((512, 1024), (1024, 1024), (1024, 256))]
    return nn.Sequential(*chain(*stages))


def whisper_encoder() -> nn.Module:
    whole = First("Whisper", encoder_layers=2, max_source_positions=500)
    whole.model = whole.model.encoder
    return whole


def words(batch: int, length: int) -> tuple[Tensor]:
    return (torch.randint(5, 1000, (batch, length)),)


def image(side: int = 224) -> tuple[Tensor]:
    return (torch.randn(1, 3, side, side),)


def layers(count: int, width: int, heads: int, inner: int) -> dict[str, int]:
    names = ("num_hidden_layers", "hidden_size", "num_attention_heads", "intermediate_size")
    return dict(zip(names, (count, width, heads, inner), strict=True))


WORDS = {"vocab_size": 1000}
LLAMA = {**layers(6, 576, 9, 1536), "num_key_value_heads": 3, **WORDS}
QWEN = {**layers(2, 896, 14, 4864), "num_key_value_heads": 2, **WORDS}
# The native engine was tuned to these.
TUNED: dict[str, Callable[[], Network]] = {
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
    "gpt2": lambda: (
        First("GPT2", n_layer=2, bos_token_id=0, eos_token_id=0, **WORDS),
        words(1, 256),
    ),
    "t5_encoder": lambda: (First("T5Encoder", num_layers=3, **WORDS), words(2, 96)),
    "swin": lambda: (First("Swin", depths=[2, 2, 2], num_heads=[3, 6, 12]), image()),
    "efficientnet": lambda: (vision.efficientnet_b0(), image()),
    "densenet": lambda: (vision.densenet121(), image()),
    "shufflenet": lambda: (vision.shufflenet_v2_x1_0(), image()),
    "generator": lambda: (generator(), (torch.randn(1, 256, 8, 8),)),
}
# And not to these.
HELD_OUT: dict[str, Callable[[], Network]] = {
    "distilbert": lambda: (First("DistilBert", n_layers=2, **WORDS), words(2, 128)),
    "albert": lambda: (First("Albert", **layers(3, 768, 12, 3072), **WORDS), words(1, 200)),
    "mpnet": lambda: (First("MPNet", num_hidden_layers=2, **WORDS), words(8, 24)),
    "electra": lambda: (First("Electra", num_hidden_layers=4, **WORDS), words(1, 512)),
    "qwen2_prefill": lambda: (First("Qwen2", **QWEN), words(1, 256)),
    "qwen2_token": lambda: (
        OneToken("Qwen2", **QWEN),
        (*words(1, 1), torch.randn(2, 2, 1, 2, 255, 64)),
    ),
    "whisper_encoder": lambda: (
        whisper_encoder(),
        (torch.randn(1, 80, 1000),),
    ),
    "wav2vec2": lambda: (First("Wav2Vec2", num_hidden_layers=1), (torch.randn(1, 16000),)),
    "segformer": lambda: (First("Segformer"), image(256)),
    "poolformer": lambda: (First("PoolFormer", depths=[1, 1, 3, 1]), image()),
    "vgg11": lambda: (vision.vgg11().features, image(128)),
    "resnet34": lambda: (vision.resnet34(), (torch.randn(2, 3, 160, 160),)),
    "resnext": lambda: (vision.resnext50_32x4d(), image(160)),
    "googlenet": lambda: (vision.googlenet(aux_logits=False, init_weights=False), image()),
    "mobilenet_v3": lambda: (vision.mobilenet_v3_large(), image()),
    "mnasnet": lambda: (vision.mnasnet1_0(), image()),
    "vocoder": lambda: (vocoder(), (torch.randn(1, 80, 64),)),
    "upscaler": lambda: (upscaler(), image(160)),
    "mlp": lambda: (mlp(), (torch.randn(16, 512),)),
}
NETWORKS = TUNED | HELD_OUT


def make(name: str) -> Network:
    torch.manual_seed(0)
    model, inputs = NETWORKS[name]()
    return model.eval(), inputs


def to_mlir(name: str, is_dynamic: bool) -> str:
    """The dynamic size is the length of a text, or else the batch."""
    model, inputs = make(name)
    shapes = ", ".join(
        f"tensor<{'x'.join(map(str, x.shape))}x{'f32' if x.is_floating_point() else 'i64'}>"
        for x in inputs
    )
    dynamic = None
    if is_dynamic and len(inputs) == 1:
        dim = 0 if inputs[0].is_floating_point() else 1
        dynamic = ({dim: torch.export.Dim.AUTO},)
        # PyTorch takes a size of 1 for a static one.
        inputs = (torch.cat([inputs[0]] * 2),) if inputs[0].shape[dim] == 1 else inputs
    text = pleat.from_torch(model, inputs, dynamic_shapes=dynamic, verify=False)
    return f"// shapes: {shapes}\n{text}"


def export(name: str, folder: Path, is_dynamic: bool = False) -> Path:
    """Leaves a file alone that is already there."""
    path = folder / f"{name}.mlir"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(to_mlir(name, is_dynamic))
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(NETWORKS)}; by default all")
    parser.add_argument("--dynamic", action="store_true", help="in the batch or the length")
    options = parser.parse_args()
    for name in options.names or NETWORKS:
        export(name, options.folder, options.dynamic)
