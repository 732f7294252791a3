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
import zoo
from torch.utils.flop_counter import FlopCounterMode

Call = Callable[[], Any]
ROUNDS, SECONDS_A_ROUND = 3, 0.15


def export(path: Path) -> None:
    """Writes what the peers need beside a network's MLIR."""
    model, inputs = zoo.make(path.stem)
    torch.onnx.export(model, inputs, path.with_suffix(".onnx"), verbose=False)
    with FlopCounterMode(display=False) as counter:
        np.savez(path.with_suffix(".npz"), model(*inputs), *inputs)
    weights = sum(x.nbytes for x in model.parameters())
    path.with_suffix(".json").write_text(json.dumps([counter.get_total_flops(), weights]))


def in_pleat(path: Path, inputs: list[Any], threads: int) -> Call:
    target = "avx2" if os.environ.get("ONEDNN_MAX_CPU_ISA") == "AVX2" else None
    return partial(pleat.compile(path, threads=threads, target=target), *inputs)


def in_onnx_runtime(path: Path, inputs: list[Any], threads: int) -> Call:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    session = onnxruntime.InferenceSession(path.with_suffix(".onnx"), options)
    named = {given.name: x for given, x in zip(session.get_inputs(), inputs, strict=True)}
    return lambda: session.run(None, named)[0]


def in_openvino(path: Path, inputs: list[Any], threads: int) -> Call:
    # It would compute in bf16 where the processor can.
    options = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads}
    options |= {"ENABLE_CPU_PINNING": False, "ENABLE_HYPER_THREADING": True}
    request = openvino.compile_model(
        path.with_suffix(".onnx"), "CPU", options
    ).create_infer_request()
    return lambda: request.infer(inputs, share_inputs=True, share_outputs=True)[0]


def in_torch(path: Path, _: list[Any], threads: int) -> Call:
    torch.set_num_threads(threads)
    torch.compiler.reset()
    model, inputs = zoo.make(path.stem)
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


def take_turns(calls: list[Call]) -> list[float]:
    rounds = [[best_seconds(call) for call in calls] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def race(path: Path, engines: list[str], threads: int) -> list[float]:
    """The best time of each engine; infinity if its result is wrong."""
    wanted, *inputs = np.load(path.with_suffix(".npz")).values()
    calls = [ENGINES[engine](path, inputs, threads) for engine in engines]
    are_right = [np.allclose(call(), wanted, 0, 1e-3 * np.abs(wanted).max()) for call in calls]
    best = take_turns(calls)
    return [seconds if right else math.inf for seconds, right in zip(best, are_right, strict=True)]


@torch.no_grad()  # type: ignore[untyped-decorator]
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help=f"of {', '.join(zoo.NETWORKS)}; by default all")
    add("--peers", nargs="*", default=list(ENGINES)[1:], choices=list(ENGINES)[1:])
    add("--threads", nargs="*", type=int, default=[1, 2])
    add("--work", type=Path, default=Path("build/zoo"), help="keeps the exports")
    options = parser.parse_args()
    paths = [zoo.export(name, options.work) for name in options.names or zoo.NETWORKS]
    for path in paths:
        if not path.with_suffix(".json").exists():
            export(path)
    engines = ["pleat", *options.peers]
    for threads in options.threads:
        columns = [f"ms in {threads} threads", *engines, "speed-up", "GFLOP/s", "weights, GB/s"]
        print(f"\n| {' | '.join(columns)} |")
        print("|---|" + "--:|" * (len(engines) + 3))
        ratios = []
        for path in paths:
            ours, *theirs = race(path, engines, threads)
            ratios.append(min(theirs, default=ours) / ours)
            cells = [f"{seconds * 1e3:.3g}" for seconds in (ours, *theirs)] + [f"{ratios[-1]:.2f}"]
            cells += [
                f"{n / ours / 1e9:.0f}" for n in json.loads(path.with_suffix(".json").read_text())
            ]
            print(f"| {path.stem} | {' | '.join(cells)} |", flush=True)
        mean = statistics.geometric_mean(ratios)
        print(f"fastest peer / pleat: {mean:.2f}, least {min(ratios):.2f}")


if __name__ == "__main__":
    main()
