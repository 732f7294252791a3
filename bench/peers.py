#!/usr/bin/env python3
"""Time networks in pleat, ONNX Runtime, OpenVINO and torch.compile: in f32, at static sizes.

The engines take turns in one process, and each must first give PyTorch's result. Needs
pleat-mlir[torch], torchvision, transformers, onnxruntime, onnxscript and openvino.

ONEDNN_MAX_CPU_ISA=AVX2 holds OpenVINO to AVX2, and then pleat too.
"""

import argparse
import json
import math
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import openvino
import pleat
import torch
from torch.utils.flop_counter import FlopCounterMode
from zoo import NETWORKS, Network

Call = Callable[[], Any]
ROUNDS, SECONDS_A_ROUND = 3, 0.15


def make(name: str) -> Network:
    torch.manual_seed(0)
    model, inputs = NETWORKS[name]()
    return model.eval(), inputs


def export(folder: Path) -> None:
    model, inputs = make(folder.name)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.mlir").write_text(pleat.from_torch(model, inputs, verify=False))
    torch.onnx.export(model, inputs, folder / "model.onnx", verbose=False)
    with FlopCounterMode(display=False) as counter:
        np.savez(folder / "arrays.npz", model(*inputs), *inputs)
    weights = sum(x.nbytes for x in model.parameters())
    (folder / "work.json").write_text(json.dumps([counter.get_total_flops(), weights]))


def in_pleat(folder: Path, inputs: list[Any], threads: int) -> Call:
    target = "avx2" if os.environ.get("ONEDNN_MAX_CPU_ISA") == "AVX2" else None
    return partial(pleat.compile(folder / "model.mlir", threads=threads, target=target), *inputs)


def in_onnx_runtime(folder: Path, inputs: list[Any], threads: int) -> Call:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    session = onnxruntime.InferenceSession(folder / "model.onnx", options)
    named = {given.name: x for given, x in zip(session.get_inputs(), inputs, strict=True)}
    return lambda: session.run(None, named)[0]


def in_openvino(folder: Path, inputs: list[Any], threads: int) -> Call:
    # It would compute in bf16 where the processor can.
    options = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads}
    options |= {"ENABLE_CPU_PINNING": False, "ENABLE_HYPER_THREADING": True}
    request = openvino.compile_model(folder / "model.onnx", "CPU", options).create_infer_request()
    return lambda: request.infer(inputs, share_inputs=True, share_outputs=True)[0]


def in_torch(folder: Path, _: list[Any], threads: int) -> Call:
    torch.set_num_threads(threads)
    torch.compiler.reset()
    model, inputs = make(folder.name)
    return partial(torch.compile(model, options={"freezing": True}), *inputs)


ENGINES = {
    "pleat": in_pleat,
    "onnxruntime": in_onnx_runtime,
    "openvino": in_openvino,
    "torch.compile": in_torch,
}


def best_seconds(call: Call) -> float:
    time.sleep(0.05)  # The threads of the last engine may still spin.
    times: list[float] = []
    while sum(times) < SECONDS_A_ROUND:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def race(folder: Path, engines: list[str], threads: int) -> list[float]:
    """The best time of each engine; infinity if its result is wrong."""
    wanted, *inputs = np.load(folder / "arrays.npz").values()
    calls = [ENGINES[engine](folder, inputs, threads) for engine in engines]
    are_right = [np.allclose(call(), wanted, 0, 1e-3 * np.abs(wanted).max()) for call in calls]
    rounds = [[best_seconds(call) for call in calls] for _ in range(ROUNDS)]
    best = map(min, zip(*rounds, strict=True))
    return [seconds if right else math.inf for seconds, right in zip(best, are_right, strict=True)]


@torch.no_grad()  # type: ignore[untyped-decorator]
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help=f"of {', '.join(NETWORKS)}; by default all")
    add("--peers", nargs="*", default=list(ENGINES)[1:], choices=list(ENGINES)[1:])
    add("--threads", nargs="*", type=int, default=[1, 2])
    add("--work", type=Path, default=Path("build/peers"), help="keeps the exports")
    options = parser.parse_args()
    folders = [options.work / name for name in options.names or NETWORKS]
    for folder in folders:
        if not (folder / "work.json").exists():
            export(folder)
    engines = ["pleat", *options.peers]
    for threads in options.threads:
        columns = [f"ms in {threads} threads", *engines, "ratio", "GFLOP/s", "weights, GB/s"]
        print(f"\n| {' | '.join(columns)} |")
        print("|---|" + "--:|" * (len(engines) + 3))
        ratios = []
        for folder in folders:
            ours, *theirs = race(folder, engines, threads)
            ratios.append(min(theirs, default=ours) / ours)
            cells = [f"{seconds * 1e3:.3g}" for seconds in (ours, *theirs)] + [f"{ratios[-1]:.2f}"]
            cells += [
                f"{n / ours / 1e9:.0f}" for n in json.loads((folder / "work.json").read_text())
            ]
            print(f"| {folder.name} | {' | '.join(cells)} |", flush=True)
        mean = statistics.geometric_mean(ratios)
        print(f"fastest peer / pleat: {mean:.2f}, least {min(ratios):.2f}")


if __name__ == "__main__":
    main()
