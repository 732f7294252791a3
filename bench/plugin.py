#!/usr/bin/env python3
"""Time the MLIR pass beside upstream's usual passes, both within mlir-opt and in one thread.

The times are MLIR's own for the passes, and so include copying to pleat and back, but no reading,
verifying or printing. Run `make plugin` first. See docs/performance.md.
"""

import argparse
import re
import statistics
import subprocess
from pathlib import Path

from compare import USUAL


def milliseconds(command: list[str], runs: int) -> float:
    """The least time that all the passes take together."""
    flags = ["--mlir-timing", "--mlir-disable-threading", "--verify-each=0", "-o=/dev/null"]
    flags += ["--allow-unregistered-dialect", "--mlir-elide-resource-strings-if-larger=1"]
    times = []
    for _ in range(runs):
        report = subprocess.run([*command, *flags], capture_output=True, text=True, check=True)
        rows = re.findall(r"^ +([\d.]+) \(.*%\)  (\S+)$", report.stderr, re.M)
        others = ("Parser", "Output", "Rest", "Total")
        times.append(sum(float(time) for time, name in rows if name not in others))
    return max(min(times) * 1e3, 0.1)  # MLIR reports no less.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", default="build/libpleat-mlir.so")
    parser.add_argument("--mlir-opt", default="/usr/lib/llvm-22/bin/mlir-opt")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    plugin = [f"--load-pass-plugin={options.plugin}", "-p=builtin.module(pleat)"]
    rows = []
    print("| model | upstream, ms | pleat, ms | speed-up |\n|---|--:|--:|--:|")
    for file in options.files:
        theirs = milliseconds([options.mlir_opt, str(file), *USUAL.split()], options.runs)
        ours = milliseconds([options.mlir_opt, str(file), *plugin], options.runs)
        rows.append((theirs, ours))
        print(f"| {file.stem} | {theirs:.1f} | {ours:.1f} | {theirs / ours:.1f} |", flush=True)
    mean = statistics.geometric_mean(theirs / ours for theirs, ours in rows)
    total = sum(theirs for theirs, _ in rows) / sum(ours for _, ours in rows)
    print(f"upstream / pleat: {mean:.2f} in geometric mean, {total:.2f} in total")


if __name__ == "__main__":
    main()
