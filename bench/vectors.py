#!/usr/bin/env python3
"""Lower vector.shape_cast ops with pleat and with mlir-opt, and compare ops, time and machine code.

Each cast stands between two arithmetic ops, so that its rows are in registers.
See docs/performance.md.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from compare import best_times, run  # noqa: E402

CASTS = ["4x3:3x4", "16:4x4", "8x8:64", "16x2:32", "64x2:128", "32x3:4x24", "5x7:7x5"]
CASTS += ["6x10:4x15", "3x4x5:6x10", "2x3x4x8:6x4x8", "8x12:12x8"]
CASTS += ["16x15:15x16", "32x31:31x32", "64x63:63x64"]

# MLIR has the lowering as patterns, and no pass of its own for them.
SCRIPT = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_shape_cast
    } : !transform.any_op
    transform.yield
  }
}
"""


def program(cast: str) -> str:
    source, result = (f"vector<{shape}xf32>" for shape in cast.split(":"))
    return f"""func.func @cast(%from: memref<{source}>, %to: memref<{result}>) {{
  %w = memref.load %from[] : memref<{source}>
  %x = arith.mulf %w, %w : {source}
  %y = vector.shape_cast %x : {source} to {result}
  %z = arith.addf %y, %y : {result}
  memref.store %z, %to[] : memref<{result}>
  return
}}
"""


def instruction_counts(lowered: Path, options: argparse.Namespace) -> list[int]:
    """What llc makes of a file: as it is, and after LLVM's optimizer."""

    def through(text: str, tool: str, *flags: str) -> str:
        command = [str(options.llvm / tool), *flags]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        return done.stdout

    if not options.cpu:
        return [0, 0]
    target = ["-mtriple=x86_64-linux-gnu", f"-mcpu={options.cpu}"]
    passes = ["--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]
    text = through(lowered.read_text(), "mlir-opt", *passes)
    plain = through(text, "mlir-translate", "--mlir-to-llvmir")
    optimized = through(plain, "opt", "-O2", "-S", *target)
    listings = [through(module, "llc", "-O2", *target) for module in (plain, optimized)]
    return [len(re.findall(r"^\t[a-z]", listing, re.M)) for listing in listings]


def measure(cast: str, folder: Path, options: argparse.Namespace) -> list[float]:
    """The ops, milliseconds and instructions, each for pleat and then for mlir-opt."""
    source, script = folder / "cast.mlir", folder / "script.mlir"
    outputs = [folder / "ours.mlir", folder / "theirs.mlir"]
    source.write_text(program(cast))
    script.write_text(SCRIPT)
    ours = [str(options.build / "pleat"), "opt", "--vector-lower-shape-cast"]
    theirs = [
        str(options.llvm / "mlir-opt"),
        f"--transform-preload-library=transform-library-paths={script}",
    ]
    theirs += ["--transform-interpreter", "--cse"]
    ours += [str(source), "-o", str(outputs[0])]
    theirs += [str(source), "-o", str(outputs[1])]
    run(ours)
    run(theirs)
    figures: list[float] = [output.read_text().count(" = vector.") for output in outputs]
    figures += best_times(ours, theirs, options.seconds * 1e3)
    for pair in zip(*(instruction_counts(output, options) for output in outputs), strict=True):
        figures += pair
    return figures


def print_row(name: str, figures: list[float]) -> None:
    ops, times, *code = zip(figures[::2], figures[1::2], strict=True)
    cells = [name, "{:,} / {:,}".format(*ops), "{:.1f} / {:.0f}".format(*times)]
    cells += [f"{times[1] / times[0]:.0f}x", *("{:,} / {:,}".format(*pair) for pair in code)]
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("casts", nargs="*", default=CASTS, help="such as 4x3:3x4")
    add("--cpu", default="x86-64-v3", help="that LLVM compiles for; empty to skip compiling")
    add("--seconds", type=float, default=0.5, help="time to spend on repeats of each cast")
    add("--build", type=Path, default=Path(__file__).parent.parent / "build")
    add("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"), help="the folder of its tools")
    options = parser.parse_args()
    print("| cast | ops, pleat / MLIR | ms | speed-up | instructions, `llc` | after `opt -O2` |")
    print("|---|--:|--:|--:|--:|--:|")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for cast in options.casts:
            try:
                rows.append(measure(cast, Path(folder), options))
            except subprocess.CalledProcessError as failure:
                sys.exit(f"{shlex.join(failure.cmd)} failed:\n{failure.stderr}")
            print_row(cast.replace(":", " to "), rows[-1])
    print_row("Total", [sum(column) for column in zip(*rows, strict=True)])


if __name__ == "__main__":
    main()
