#!/usr/bin/env python3
"""Time models under `pleat run`, beside IREE's CPU back end and upstream MLIR's lowering to loops.

A model is a file whose longest function takes static tensors, as zoo.py writes it. All three
get the same inputs, and a peer's first result must agree with pleat's. Needs NumPy, and IREE's
tools from the PyPI packages iree-base-compiler and iree-base-runtime. See docs/performance.md.
"""

import argparse
import ctypes
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from compare import USUAL
from numpy.typing import NDArray

Array = NDArray[Any]

DTYPES = {"f16": "f2", "f32": "f4", "f64": "f8", "i1": "?", "i8": "i1", "i32": "i4", "i64": "i8"}
TOLERANCE = 1e-2  # Of the largest element: this only shows that the same program ran.

IREE_HOST = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
]
DATA_TILING = [
    "--iree-opt-level=O3",
    "--iree-opt-data-tiling",
    "--iree-llvmcpu-enable-ukernels=all",
]
# Each model counts with whichever of these runs it fastest.
IREE_FLAGS = {
    "plain": ["--iree-opt-level=O3"],
    "tiled": DATA_TILING,
    "im2col": [*DATA_TILING, "--iree-global-opt-use-im2col-for-convs"],
    "default": [],
}

TO_LLVM = [
    "--convert-elementwise-to-linalg",
    "--convert-tensor-to-linalg",
    "--empty-tensor-to-alloc-tensor",
    "--one-shot-bufferize=bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--llvm-request-c-wrappers",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def run(*command: object, text: str | None = None, env: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    return subprocess.run(
        words, input=text, env=env, capture_output=True, text=True, check=True
    ).stdout


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def draw(type_: str, random: np.random.Generator) -> Array:
    """Indices that any table holds, and weights that keep a network's scale."""
    *sizes, element = type_.split("x")
    shape = [int(size) for size in sizes]
    if element[0] == "i":
        return random.integers(0, 100 if element == "i8" else 2, shape).astype(DTYPES[element])
    if len(shape) < 2:
        return random.uniform(0.5, 1.5, shape).astype(DTYPES[element])
    fan_in = math.prod(shape) / min(shape[0], shape[-1]) if shape[0] > 1 else 1
    return (random.uniform(0, 2, shape) / fan_in).astype(DTYPES[element])


@dataclass
class Model:
    path: Path
    folder: Path  # Holds its inputs and what the peers compile, from one run to the next.
    entry: str
    inputs: list[Path]
    result_count: int

    @classmethod
    def open(cls, path: Path, work: Path, llvm: Path) -> "Model":
        function = max(path.read_text().split("func.func ")[1:], key=len)
        heading, _, results = function.partition("\n")[0].partition(" -> ")
        arguments = re.findall(r"tensor<(\w+)>", heading)
        folder = work / path.stem
        folder.mkdir(parents=True, exist_ok=True)
        # IREE refuses some declarations that nothing calls.
        run(llvm / "mlir-opt", "--symbol-dce", path, "-o", folder / "model.mlir")
        inputs = [folder / f"{i}.npy" for i in range(len(arguments))]
        for i, (file, type_) in enumerate(zip(inputs, arguments, strict=True)):
            if not file.exists():
                np.save(file, draw(type_, np.random.default_rng(i)))
        entry = re.findall(r"@(\w+)", heading)[0]
        return cls(folder / "model.mlir", folder, entry, inputs, results.count("tensor<"))

    def agrees(self, result: Array) -> bool:
        ours = np.load(self.folder / "pleat.npy").astype("f8").ravel()
        slack = TOLERANCE * np.abs(ours[np.isfinite(ours)]).max(initial=0)
        return bool(np.allclose(ours, result.ravel(), rtol=0, atol=slack, equal_nan=True))


class Pleat:
    def __init__(self, program: Path, model: Model) -> None:
        inputs = [f"--input={file}" for file in model.inputs]
        self.command = [program, "run", "--engine=native", model.path, "--entry", model.entry]
        self.command += [*inputs, "--stand-ins", "-o", model.folder / "pleat.npy"]

    def milliseconds(self, *flags: str) -> float:
        return float(re.findall(r"^median (\S+)", run(*self.command, "--bench", *flags), re.M)[0])

    def first_result_seconds(self) -> float:
        with tempfile.TemporaryDirectory() as cache:
            return seconds(lambda: run(*self.command, env={**os.environ, "PLEAT_CACHE_DIR": cache}))


class Iree:
    def __init__(self, tools: Path, model: Model) -> None:
        self.tools = tools
        self.model = model

    def compile(self, flags: str, module: Path) -> None:
        run(
            self.tools / "iree-compile",
            self.model.path,
            *IREE_HOST,
            *IREE_FLAGS[flags],
            "-o",
            module,
        )

    def call(self, tool: str, module: Path, threads: int, *flags: str) -> str:
        device = ["--device=local-task", f"--task_topology_group_count={threads}"]
        return run(
            self.tools / tool,
            f"--module={module}",
            f"--function={self.model.entry}",
            *(device if threads > 1 else ["--device=local-sync"]),
            *(f"--input=@{file}" for file in self.model.inputs),
            *flags,
        )

    def modules(self) -> list[Path]:
        """One for each set of flags that compiles the model rightly. An empty file is none."""
        modules = [self.model.folder / f"{flags}.vmfb" for flags in IREE_FLAGS]
        result = self.model.folder / "iree.npy"
        for module in modules:
            if module.exists():
                continue
            try:
                self.compile(module.stem, module)
                others = ["--output="] * (self.model.result_count - 1)
                self.call("iree-run-module", module, 1, f"--output=@{result}", *others)
                works = self.model.agrees(np.load(result))
            except subprocess.CalledProcessError:
                works = False
            if not works:
                module.write_bytes(b"")
        return [module for module in modules if module.stat().st_size]

    def milliseconds(self, threads: int) -> float:
        flags = ["--benchmark_format=json", "--benchmark_repetitions=3", "--time_unit=ms"]
        reports = [
            self.call("iree-benchmark-module", module, threads, *flags, "--benchmark_min_time=0.1s")
            for module in self.modules()
        ]
        rows = [row for report in reports for row in json.loads(report)["benchmarks"]]
        times = [row["real_time"] for row in rows if row["run_type"] == "iteration"]
        return min(times, default=math.nan)

    def first_result_seconds(self) -> float:
        """With the first set of flags that works."""
        module = self.model.folder / "fresh.vmfb"
        for known in self.modules()[:1]:
            compiling = seconds(partial(self.compile, known.stem, module))
            return compiling + seconds(lambda: self.call("iree-run-module", module, 1))
        return math.nan


class Upstream:
    """The usual fusion pipeline, then loops, then LLVM's -O3 for this processor."""

    def __init__(self, tools: Path, model: Model) -> None:
        self.tools = tools
        self.model = model

    def library(self) -> Path:
        library = self.model.folder / "upstream.so"
        if not library.exists():
            tools, host = self.tools, ["-O3", "-mcpu=native", "-mtriple=x86_64-linux-gnu"]
            text = run(tools / "mlir-opt", self.model.path, *USUAL.split(), *TO_LLVM)
            text = run(tools / "mlir-translate", "--mlir-to-llvmir", text=text)
            text = run(tools / "opt", *host, "-S", text=text)
            code = library.with_suffix(".o")
            run(
                tools / "llc",
                *host,
                "-relocation-model=pic",
                "-filetype=obj",
                "-o",
                code,
                text=text,
            )
            runtime = max(tools.parent.glob("lib/libmlir_c_runner_utils.so.*"))
            run(
                "cc", "-shared", code, runtime, f"-Wl,-rpath,{runtime.parent}", "-lm", "-o", library
            )
        return library

    def milliseconds(self) -> float:
        """The best of three calls. Each gets fresh inputs, since it may overwrite them."""
        function = ctypes.CDLL(str(self.library()))[f"_mlir_ciface_{self.model.entry}"]
        times = []
        for _ in range(3):
            arrays = [np.load(file) for file in self.model.inputs]
            descriptors = [np.zeros(1024, "i8")] + [
                np.array([a.ctypes.data] * 2 + [0, *a.shape] + [s // a.itemsize for s in a.strides])
                for a in arrays
            ]
            pointers = [ctypes.c_void_p(descriptor.ctypes.data) for descriptor in descriptors]
            times.append(seconds(partial(function, *pointers)))
        ours = np.load(self.model.folder / "pleat.npy")
        data = ctypes.string_at(int(descriptors[0][1]), ours.nbytes)
        return min(times) * 1e3 if self.model.agrees(np.frombuffer(data, ours.dtype)) else math.nan


def measure(model: Model, options: argparse.Namespace) -> dict[str, float]:
    pleat = Pleat(options.pleat, model)
    iree = Iree(options.iree, model)
    upstream = Upstream(options.llvm, model)
    run(*pleat.command)
    if options.prepare:
        iree.modules()
        upstream.library()
        return {}
    return {
        "-O0": pleat.milliseconds("--threads=1", "-O0"),
        "pleat": pleat.milliseconds("--threads=1"),
        "IREE": iree.milliseconds(1),
        "upstream": upstream.milliseconds(),
        "pleat, threads": pleat.milliseconds(f"--threads={options.threads}"),
        "IREE, threads": iree.milliseconds(options.threads),
        "pleat, start": pleat.first_result_seconds(),
        "IREE, start": iree.first_result_seconds(),
    }


RATIOS = [
    ("-O0", "pleat"),
    ("IREE", "pleat"),
    ("upstream", "pleat"),
    ("upstream", "pleat, threads"),
    ("IREE, threads", "pleat, threads"),
    ("IREE, start", "pleat, start"),
]


def print_ratios(rows: list[dict[str, float]]) -> None:
    for theirs, ours in RATIOS:
        ratios = [row[theirs] / row[ours] for row in rows if not math.isnan(row[theirs])]
        if ratios:
            mean = statistics.geometric_mean(ratios)
            print(f"{theirs} / {ours}: {mean:.2f}x on {len(ratios)}, least {min(ratios):.2f}x")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("models", nargs="+", type=Path)
    add("--pleat", type=Path, default=Path("build/pleat"))
    add("--iree", type=Path, default=Path(sys.executable).parent, help="holds iree-compile")
    add("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"), help="holds mlir-opt")
    add("--work", type=Path, default=Path("build/native-bench"), help="keeps inputs and modules")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)))
    add("--prepare", action="store_true", help="only compile for the peers")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    rows: list[dict[str, float]] = []
    for path in options.models:
        if not (row := measure(Model.open(path, options.work, options.llvm), options)):
            continue
        if not rows:
            print("| model |", " | ".join(row), "|\n|---|" + "--:|" * len(row))
        cells = ["fails" if math.isnan(value) else f"{value:.3g}" for value in row.values()]
        print(f"| {path.stem} |", " | ".join(cells), "|", flush=True)
        rows.append(row)
    print_ratios(rows)


if __name__ == "__main__":
    main()
