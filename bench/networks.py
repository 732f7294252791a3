#!/usr/bin/env python3
"""Export well-known networks at the sizes that they are used at, as inputs for native.py.

They take their weights as arguments, so nothing is downloaded. Deep ones keep only some of their
equal layers. Needs the PyPI packages torch, transformers and iree-turbine. See docs/performance.md.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import pleat
import torch
import transformers as hub
from torch import Tensor, nn

EAGER = {"attn_implementation": "eager"}
IMAGE = torch.zeros(1, 3, 224, 224)


def words(batch: int, length: int) -> Tensor:
    return torch.zeros(batch, length, dtype=torch.int64)


def bert(layers: int, width: int) -> nn.Module:
    sizes = {"num_hidden_layers": layers, "hidden_size": width, "intermediate_size": 4 * width}
    return hub.BertModel(hub.BertConfig(**sizes, **EAGER))


NETWORKS: dict[str, tuple[Callable[[], nn.Module], Tensor]] = {
    "bert_4_layers_128": (lambda: bert(4, 768), words(1, 128)),
    "minilm_4x256": (lambda: bert(6, 384), words(4, 256)),
    "vit_4_layers": (lambda: hub.ViTModel(hub.ViTConfig(num_hidden_layers=4, **EAGER)), IMAGE),
    "whisper_tiny_encoder": (
        lambda: hub.WhisperModel(hub.WhisperConfig(**EAGER)).encoder,
        torch.zeros(1, 80, 3000),
    ),
    "resnet50": (lambda: hub.ResNetModel(hub.ResNetConfig()), IMAGE),
    "mobilenet_v2": (lambda: hub.MobileNetV2Model(hub.MobileNetV2Config()), IMAGE),
    "segformer_b0_512": (
        lambda: hub.SegformerModel(hub.SegformerConfig(**EAGER)),
        torch.zeros(1, 3, 512, 512),
    ),
    "regnet_y": (lambda: hub.RegNetModel(hub.RegNetConfig()), IMAGE),
    "poolformer_s12": (lambda: hub.PoolFormerModel(hub.PoolFormerConfig()), IMAGE),
    "albert_4_layers_384": (
        lambda: hub.AlbertModel(
            hub.AlbertConfig(
                num_hidden_layers=4,
                hidden_size=768,
                num_attention_heads=12,
                intermediate_size=3072,
                **EAGER,
            )
        ),
        words(1, 384),
    ),
}


def export(network: nn.Module, example: Tensor) -> str:
    tensors = [*network.eval().named_parameters(), *network.named_buffers()]
    weights = {name: tensor.detach() for name, tensor in tensors if tensor.is_floating_point()}

    class Lifted(nn.Module):
        def forward(self, x: Tensor, *given: Tensor) -> Tensor:
            named = dict(zip(weights, given, strict=True))
            return torch.func.functional_call(network, named, (x,))[0]

    return pleat.from_torch(Lifted(), (example, *weights.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(NETWORKS)}; by default all")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.names or NETWORKS:
        make, example = NETWORKS[name]
        (options.folder / f"{name}.mlir").write_text(export(make(), example))


if __name__ == "__main__":
    main()
