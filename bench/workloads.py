#!/usr/bin/env python3
"""Export well-known networks as users deploy them, as inputs for downstream.py.

Weights are seeded constants, so nothing is downloaded. Deep networks keep only some of their equal
layers. Each file starts with a `// shapes:` line. Needs the PyPI packages torch, torchvision,
transformers, torch-mlir and iree-turbine. See docs/performance.md.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pleat
import torch
import transformers as hub
from torch import Tensor, nn
from torch.export import Dim
from torchvision import models as vision

EAGER = {"attn_implementation": "eager"}


@dataclass
class Workload:
    make: Callable[[], nn.Module]
    shape: tuple[int, ...]  # Of the one argument: token ids if it has two dims.
    dynamic: tuple[int, ...] = ()


def distilbert() -> nn.Module:
    return hub.DistilBertModel(hub.DistilBertConfig(n_layers=2, vocab_size=4096, **EAGER))


def qwen2() -> nn.Module:
    widths = {"hidden_size": 448, "intermediate_size": 1216, "vocab_size": 4096}
    heads = {"num_attention_heads": 7, "num_key_value_heads": 1}
    config = hub.Qwen2Config(num_hidden_layers=2, use_cache=False, **widths, **heads, **EAGER)
    return hub.Qwen2ForCausalLM(config)


def vit() -> nn.Module:
    widths = {"hidden_size": 384, "intermediate_size": 1536, "num_attention_heads": 6}
    return hub.ViTModel(hub.ViTConfig(num_hidden_layers=3, **widths, **EAGER))


def whisper() -> nn.Module:
    config = hub.WhisperConfig(encoder_layers=2, max_source_positions=256, **EAGER)
    return hub.WhisperModel(config).encoder


def convnext() -> nn.Module:
    config = hub.ConvNextConfig(depths=[1, 1, 2, 1], hidden_sizes=[48, 96, 192, 384])
    return hub.ConvNextModel(config)


WORKLOADS = {
    "distilbert": Workload(distilbert, (1, 256), (1,)),
    "qwen2_prefill": Workload(qwen2, (1, 256), (1,)),
    "vit_small": Workload(vit, (2, 3, 224, 224), (0,)),
    "whisper_encoder": Workload(whisper, (2, 80, 512), (0,)),
    "convnext": Workload(convnext, (2, 3, 128, 128), (0,)),
    "mobilenet_v2": Workload(vision.mobilenet_v2, (2, 3, 128, 128), (0,)),
    "resnet34_static": Workload(vision.resnet34, (1, 3, 224, 224)),
    "efficientnet_b0_static": Workload(vision.efficientnet_b0, (1, 3, 224, 224)),
    "squeezenet_static": Workload(vision.squeezenet1_1, (1, 3, 224, 224)),
}


class FirstResult(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, x: Tensor) -> Tensor:
        # Without a mask, a decoder looks for packed sequences with a scan, which users spare it.
        mask = {} if x.is_floating_point() else {"attention_mask": x >= 0}
        result = self.network(x, **mask)
        return result if isinstance(result, Tensor) else result[0]


def export(workload: Workload) -> str:
    torch.manual_seed(0)
    is_text = len(workload.shape) == 2
    example = torch.zeros(workload.shape, dtype=torch.int64 if is_text else torch.float32)
    dynamic = (dict.fromkeys(workload.dynamic, Dim.DYNAMIC),)
    text = pleat.from_torch(FirstResult(workload.make()), (example,), dynamic_shapes=dynamic)
    sizes = "x".join(map(str, workload.shape))
    return f"// shapes: tensor<{sizes}x{'i64' if is_text else 'f32'}>\n{text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(WORKLOADS)}; by default all")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.names or WORKLOADS:
        (options.folder / f"{name}.mlir").write_text(export(WORKLOADS[name]))


if __name__ == "__main__":
    main()
