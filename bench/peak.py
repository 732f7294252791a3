#!/usr/bin/env python3
"""Hold the native engine against the machine's limits, in one thread.

Matmuls stand beside a loop of bare multiply-adds and beside OpenBLAS, and a fused elementwise chain
beside a copy of as many bytes. Needs NumPy, which brings OpenBLAS. See docs/performance.md.
"""

import argparse
import os
import re
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

# OpenBLAS reads these as it loads, and the last two can halve its speed.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)

import numpy as np

MATMULS = [
    (256, 256, 256),
    (1024, 1024, 1024),
    (4096, 4096, 4096),
    (512, 512, 16384),
    (128, 3072, 768),
    (32, 4096, 4096),
    (1, 4096, 4096),
]
TRANSPOSED = """indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
    affine_map<(m, n, k) -> (m, n)>]"""
CHAIN_ELEMENTS = 1 << 25


def matmul(m: int, n: int, k: int, transposed: bool) -> str:
    shapes = [(m, k), (n, k) if transposed else (k, n), (m, n)]
    a, b, c = (f"tensor<{rows}x{columns}xf32>" for rows, columns in shapes)
    return f"""func.func @main(%a: {a}, %b: {b}) -> {c} {{
      %zero = arith.constant dense<0.0> : {c}
      %c = linalg.matmul {TRANSPOSED * transposed}
        ins(%a, %b : {a}, {b}) outs(%zero : {c}) -> {c}
      return %c : {c}
    }}"""


def chain() -> str:
    """x * sigmoid(x) + x, with a reshape in the middle."""
    flat, rows = f"tensor<{CHAIN_ELEMENTS}xf32>", f"tensor<{CHAIN_ELEMENTS // 1024}x1024xf32>"
    return f"""func.func @main(%x: {rows}) -> {flat} {{
      %one = arith.constant dense<1.0> : {rows}
      %0 = arith.negf %x : {rows}
      %1 = math.exp %0 : {rows}
      %2 = arith.addf %1, %one : {rows}
      %3 = tensor.collapse_shape %2 [[0, 1]] : {rows} into {flat}
      %4 = tensor.collapse_shape %x [[0, 1]] : {rows} into {flat}
      %5 = arith.divf %4, %3 : {flat}
      %6 = arith.addf %5, %4 : {flat}
      return %6 : {flat}
    }}"""


def run(*command: str | Path, text: str | None = None) -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def pleat_seconds(pleat: Path, program: str, *flags: str) -> float:
    report = run(
        pleat, "run", "--engine=native", "--bench", "--threads=1", *flags, "-", text=program
    )
    return float(re.findall(r"^best (\S+)", report)[0]) / 1e3


def best_seconds(action: Callable[[], object]) -> float:
    return min(timeit.repeat(action, number=1, repeat=10))


def blas_seconds(m: int, n: int, k: int, transposed: bool) -> float:
    a, c = np.ones((m, k), "f4"), np.ones((m, n), "f4")
    b = np.ones((n, k), "f4").T if transposed else np.ones((k, n), "f4")
    return best_seconds(lambda: np.matmul(a, b, out=c))


def fma_peak() -> float:
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "peak"), Path(__file__).with_name("fma_peak.c")
        run("cc", "-O2", "-march=native", "-ffp-contract=fast", source, "-o", program)
        return float(run(program))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleat", type=Path, default=Path("build/pleat"))
    pleat = parser.parse_args().pleat

    peak = fma_peak()
    print(f"| M x N x K | pleat | Of the peak, {peak:.0f} | OpenBLAS | Transposed | OpenBLAS |")
    print("|---|--:|--:|--:|--:|--:|")
    for m, n, k in MATMULS:
        gflop = 2 * m * n * k / 1e9
        ours = [gflop / pleat_seconds(pleat, matmul(m, n, k, t)) for t in (False, True)]
        theirs = [gflop / blas_seconds(m, n, k, t) for t in (False, True)]
        cells = f"{ours[0]:.0f} | {ours[0] / peak:.0%} | {theirs[0]:.0f}"
        print(f"| {m} x {n} x {k} | {cells} | {ours[1]:.0f} | {theirs[1]:.0f} |", flush=True)

    source, target = np.ones(CHAIN_ELEMENTS, "f4"), np.ones(CHAIN_ELEMENTS, "f4")
    gigabytes = 2 * source.nbytes / 1e9
    copy = gigabytes / best_seconds(lambda: np.copyto(target, source))
    fused, unfused = (gigabytes / pleat_seconds(pleat, chain(), *flags) for flags in ([], ["-O0"]))
    print(f"chain: {fused:.1f} GB/s, {fused / copy:.0%} of memcpy's {copy:.1f}; -O0: {unfused:.1f}")


if __name__ == "__main__":
    main()
