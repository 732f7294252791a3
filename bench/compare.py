#!/usr/bin/env python3
"""Time pleat beside mlir-opt, as whole processes and by phase, and pleat's C API alone.

With no files, it generates inputs of each kind at each size. Times are the best of several runs,
taken in turns. See docs/performance.md.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import inputs

USUAL = "--canonicalize --cse --linalg-fuse-elementwise-ops --canonicalize --cse"
UNITS = {"K": 1_000, "M": 1_000_000}


@dataclass
class Phases:
    """Milliseconds. Reading includes verifying."""

    read: float
    passes: float
    print: float

    def __str__(self) -> str:
        return f"{self.read:.2f} / {self.passes:.2f} / {self.print:.2f}"


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=True)


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    run(command)
    return (time.perf_counter() - start) * 1e3


def best_times(ours: list[str], theirs: list[str], budget_ms: float) -> tuple[float, float]:
    """Takes three turns, or more within the budget. A very long run is not repeated."""
    least_turns, very_long_ms = 3, 2000
    our_times: list[float] = []
    their_times: list[float] = []
    while len(our_times) < least_turns or sum(our_times + their_times) < budget_ms:
        our_times.append(milliseconds(ours))
        if min(their_times, default=0) < very_long_ms:
            their_times.append(milliseconds(theirs))
    return min(our_times), min(their_times)


def profile(command: list[str]) -> tuple[str, float]:
    """The command's timing report, and its peak megabytes."""
    *report, peak_kib = run(["time", "-f%M", *command, "--mlir-timing"]).stderr.splitlines()
    return "\n".join(report), int(peak_kib) * 1024 / 1e6


def pleat_phases(report: str) -> Phases:
    read, *passes, printing, _ = (float(line.split()[1]) for line in report.splitlines()[1:])
    return Phases(read, sum(passes), printing)


def upstream_phases(report: str) -> Phases:
    rows = {row["name"]: row["wall"]["duration"] * 1e3 for row in json.loads(report) if row}
    read, printing = rows["Parser"], rows["Output"]
    return Phases(read, max(rows["Total"] - rows["Rest"] - read - printing, 0), printing)


def compare(name: str, source: Path, output: Path, options: argparse.Namespace) -> float:
    """Prints a row of the table, and returns how many times faster pleat is."""
    files = [str(source), "-o", str(output)]
    flags = shlex.split(options.passes) if options.passes is not None else None
    our_flags = ["-O"] if flags is None else flags
    ours = [str(options.build / "pleat"), "opt", *our_flags, *files]
    theirs = [options.mlir_opt, *(USUAL.split() if flags is None else flags), *files]

    our_ms, their_ms = best_times(ours, theirs, options.seconds * 1e3)
    our_report, our_peak = profile(ours)
    their_report, their_peak = profile([*theirs, "--mlir-output-format=json"])
    api = run([str(options.build / "bench_api"), str(source), *our_flags]).stdout
    cells = [
        name,
        f"{source.stat().st_size / 1e3:,.0f}",
        f"{our_ms:.1f}",
        f"{their_ms:.0f}",
        f"{their_ms / our_ms:.1f}x",
        f"{our_peak:.0f} / {their_peak:.0f}",
        pleat_phases(our_report),
        Phases(*map(float, api.split())),
        upstream_phases(their_report),
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return their_ms / our_ms


def sources(options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Path]]:
    yield from ((file.stem, file) for file in options.files)
    generated = folder / "input.mlir"
    for kind in [] if options.files else options.kinds:
        for size in options.sizes:
            generated.write_text(inputs.KINDS[kind](size))
            yield kind, generated


def byte_count(text: str) -> int:
    return int(text[:-1]) * UNITS[text[-1]] if text[-1:] in UNITS else int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, help="MLIR files to time in place of generated ones")
    add("--kinds", nargs="+", choices=inputs.KINDS, default=list(inputs.KINDS))
    sizes = [byte_count(size) for size in ("1K", "100K", "3M", "30M")]
    add("--sizes", nargs="+", type=byte_count, default=sizes, help="such as 1K or 30M")
    add("--passes", help=f"flags for both, maybe none (default: -O beside {USUAL})")
    add("--seconds", type=float, default=1, help="time to spend on repeats of each input")
    add("--build", type=Path, default=Path(__file__).parent.parent / "build")
    add("--mlir-opt", default="/usr/lib/llvm-22/bin/mlir-opt")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    columns = ["input", "KB", "pleat ms", "mlir-opt ms", "speed-up", "peak MB, pleat / mlir-opt"]
    columns += [f"{tool} read / passes / print" for tool in ("pleat", "C API", "mlir-opt")]
    print("|", " | ".join(columns), "|\n|---|" + "--:|" * (len(columns) - 1))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output.mlir")
        try:
            speedups = [compare(*each, output, options) for each in sources(options, Path(folder))]
        except subprocess.CalledProcessError as failure:
            sys.exit(f"{shlex.join(failure.cmd)} failed:\n{failure.stderr}")
        except FileNotFoundError as failure:
            sys.exit(f"{failure.filename} is missing; see docs/performance.md")
    print(f"\nspeed-up: geometric mean {statistics.geometric_mean(speedups):.1f}x,", end=" ")
    print(f"least {min(speedups):.1f}x")
    return 0


if __name__ == "__main__":
    sys.exit(main())
