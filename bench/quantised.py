#!/usr/bin/env python3
"""Time MiniLM in f32 and int8 on one thread, from the same files in pleat and in ONNX Runtime.

It downloads Xenova/all-MiniLM-L6-v2 from Hugging Face. Needs what peers.py and from_onnx.sh need.
See docs/performance.md.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import peers
import pleat
from huggingface_hub import hf_hub_download

FROM_ONNX = Path(__file__).parent.parent / "examples" / "python" / "from_onnx.sh"
FILES = {"f32": "onnx/model.onnx", "int8": "onnx/model_quantized.onnx"}
LEAST_COSINE = 0.99  # A difference in the last bit of a float can change an 8-bit code.


def main() -> None:
    ids = np.random.default_rng(0).integers(1000, 20000, (4, 128))
    inputs = [ids, np.ones_like(ids), np.zeros_like(ids)]
    print("| ms | pleat | onnxruntime | speed-up |\n|---|--:|--:|--:|")
    for name, file in FILES.items():
        path = Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", file))
        text = subprocess.check_output([FROM_ONNX, path], text=True)
        calls: list[peers.Call] = [
            partial(pleat.compile(text, threads=1), *inputs),
            peers.in_onnx_runtime(path, inputs, 1),
        ]
        a, b = (call().ravel() for call in calls)
        if not a @ b >= LEAST_COSINE * np.linalg.norm(a) * np.linalg.norm(b):
            sys.exit(f"the results of {file} differ")
        ours, theirs = peers.take_turns(calls)
        print(f"| {name} | {ours * 1e3:.3g} | {theirs * 1e3:.3g} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
