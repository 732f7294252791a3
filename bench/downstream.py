#!/usr/bin/env python3
"""Time models in IREE as they stand and after pleat, on one thread, and compare their results.

A model runs at the sizes of its last `// shapes:` line. Weights without data get seeded values. The
exit status is 1 if IREE refuses any output of pleat, or gets other results from it. Needs NumPy and
the PyPI packages iree-base-compiler and iree-base-runtime. See docs/performance.md.
"""

import argparse
import json
import math
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from native import IREE_HOST, Array, draw, run

TOOLS = Path(sys.executable).parent
TOLERANCE = 1e-3  # Of the largest element. IREE orders a sum by how it tiles the op.
ROUNDS = 3


def add_missing_weights(text: str) -> str:
    if "\n{-#" in text:
        return text
    random = np.random.default_rng(0)
    types = dict(re.findall(r"dense_resource<([\w.]+)> : tensor<(\w+)>", text))
    blobs = ",\n".join(
        f'{name}: "0x40000000{draw(type_, random).tobytes().hex()}"'
        for name, type_ in types.items()
    )
    return f"{text}\n{{-# dialect_resources: {{builtin: {{{blobs}}}}} #-}}\n" if types else text


class Call:
    """A model's function, with seeded arguments in files."""

    def __init__(self, text: str, folder: Path) -> None:
        name, results = re.findall(r"func\.func (?:public )?@(\w+)\(.*\) -> (.*) \{", text)[0]
        types = re.findall(r"tensor<(\w+)>", re.findall(r"^// shapes:.*", text, re.M)[-1])
        self.flags = ["--device=local-sync", f"--function={name}"]
        for i, type_ in enumerate(types):
            np.save(folder / f"argument{i}.npy", draw(type_, np.random.default_rng(i)))
            self.flags.append(f"--input=@{folder}/argument{i}.npy")
        self.files = [folder / f"result{i}.npy" for i in range(results.count("tensor<"))]

    def results(self, module: Path) -> list[Array]:
        outputs = [f"--output=@{file}" for file in self.files]
        run(TOOLS / "iree-run-module", f"--module={module}", *self.flags, *outputs)
        return [np.load(file) for file in self.files]

    def milliseconds(self, module: Path) -> float:
        timing = ["--benchmark_format=json", "--benchmark_min_time=0.2s", "--time_unit=ms"]
        report = run(TOOLS / "iree-benchmark-module", f"--module={module}", *self.flags, *timing)
        return float(json.loads(report)["benchmarks"][0]["real_time"])


def agree(before: Array, after: Array) -> bool:
    finite = np.isfinite(before)
    slack = TOLERANCE * np.abs(before[finite]).max(initial=0)
    same = before.shape == after.shape and np.allclose(before, after, 0, slack, equal_nan=True)
    return bool(same and finite.any())


def compile_for_host(source: Path, flags: str) -> Path:
    module = source.with_suffix(".vmfb")
    run(TOOLS / "iree-compile", source, *IREE_HOST, *shlex.split(flags), "-o", module)
    return module


def optimise(before: Path, after: Path, options: argparse.Namespace) -> Path:
    """Runs pleat and IREE, and returns the module."""
    pleat = [options.build / "pleat", "opt", *shlex.split(options.passes), "-o", after]
    if not options.within:
        run(*pleat, before)
        return compile_for_host(after, options.iree_flags)
    generic = "--mlir-print-op-generic"
    lowered = run(TOOLS / "iree-compile", before, *IREE_HOST, "--compile-to=input", generic)
    run(*pleat, generic, text=lowered)
    return compile_for_host(after, f"--compile-from=input {options.iree_flags}")


def compare(model: Path, folder: Path, options: argparse.Namespace) -> float:
    """Prints a row, and returns the speed-up: 1 if it is not timed, and NaN for a failure."""
    text = model.read_text()
    before, after = folder / "before.mlir", folder / "after.mlir"
    before.write_text(add_missing_weights(text))
    call = Call(text, folder)
    try:
        modules = [compile_for_host(before, options.iree_flags), optimise(before, after, options)]
        is_right = all(map(agree, *map(call.results, modules)))
    except subprocess.CalledProcessError as failure:
        print(f"{shlex.join(failure.cmd)} failed:\n{failure.stderr[:1000]}", file=sys.stderr)
        is_right = False
    if not is_right or options.no_timing:
        print(f"| {model.stem} | | | {'same results' if is_right else 'FAILED'} |", flush=True)
        return 1 if is_right else math.nan
    rounds = [[call.milliseconds(module) for module in modules] for _ in range(ROUNDS)]
    old, new = (min(times) for times in zip(*rounds, strict=True))
    print(f"| {model.stem} | {old:.3g} | {new:.3g} | {old / new:.2f}x |", flush=True)
    return float(old / new)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("models", nargs="+", type=Path, help="as zoo.py and export.py write them")
    add("--passes", default="-O", help="as in --passes='--channels-last -O' (default: -O)")
    add("--iree-flags", default="", help="beside those for this processor")
    add("--within", action="store_true", help="run pleat after the first phase of IREE")
    add("--no-timing", action="store_true", help="only compile, run and compare")
    add("--build", type=Path, default=Path(__file__).parent.parent / "build")
    options = parser.parse_args()
    print("| model | before, ms | after, ms | speed-up |\n|---|--:|--:|--:|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        speedups = [compare(model, Path(folder), options) for model in options.models]
    if any(map(math.isnan, speedups)):
        return 1
    if not options.no_timing:
        mean = statistics.geometric_mean(speedups)
        print(f"\nspeed-up: geometric mean {mean:.2f}x, least {min(speedups):.2f}x")
    return 0


if __name__ == "__main__":
    sys.exit(main())
