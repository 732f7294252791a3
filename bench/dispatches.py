#!/usr/bin/env python3
"""Count what IREE's fusion leaves of each model, beside `pleat opt -O`, and time both.

IREE stops after dispatch creation. It also gets pleat's output, which shows what pleat does for a
compiler that follows it. Times are processor times on one thread. See docs/iree.md.
"""

import argparse
import re
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

IREE_FLAGS = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=generic",
    "--iree-input-demote-f64-to-f32=false",  # It refuses functions that are only declared.
    "--iree-opt-const-eval=false",  # It would compile and run the work on constants.
    "--compile-to=dispatch-creation",
    "--mlir-disable-threading",
]
RESHAPE = r"= (?:(?:tensor|memref)\.(?:expand_shape|collapse_shape|reshape)|flow\.tensor\.reshape) "
KERNEL = (
    r"(?:= |^ +)(?:linalg\.(?!fill|index|yield)|iree_linalg_ext\.(?!index|yield)"
    r"|tensor\.(?:pad|concat|generate|insert_slice) |flow\.tensor\.update )"
)
DISPATCH = r"flow\.dispatch\.workgroups"
INITIALIZER = r"(?s)^( *)util\.initializer .*?^\1\}$"
COLUMNS = [
    "reshapes: input",
    "pleat",
    "IREE",
    "kernels: input",
    "pleat",
    "IREE",
    "dispatches: IREE",
    "pleat, then IREE",
    "ms: pleat",
    "IREE",
]


@dataclass
class Outcome:
    reshapes: int
    kernels: int
    dispatches: int
    milliseconds: float


def child_milliseconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1e3


def measure(command: list[str], source: Path, output: Path, timeout: float) -> Outcome:
    start = child_milliseconds()
    files = [str(source), "-o", str(output)]
    subprocess.run([*command, *files], capture_output=True, text=True, check=True, timeout=timeout)
    milliseconds = child_milliseconds() - start
    text = re.sub(INITIALIZER, "", output.read_text(), flags=re.M)  # They run once, at load time.
    reshapes, kernels, dispatches = (
        len(re.findall(pattern, text, re.M)) for pattern in (RESHAPE, KERNEL, DISPATCH)
    )
    return Outcome(reshapes, kernels, dispatches, milliseconds)


def measure_iree(
    source: Path, name: str, output: Path, options: argparse.Namespace
) -> Outcome | None:
    """None, with the reason on standard error, if IREE does not take the file."""
    command = [options.iree_compile, *IREE_FLAGS, *shlex.split(options.iree_flags)]
    try:
        return measure(command, source, output, options.timeout)
    except subprocess.TimeoutExpired:
        reason = f"no end in {options.timeout:g} s"
    except subprocess.CalledProcessError as failure:
        error = re.search(r"error: (.{,160})", failure.stderr)
        reason = error[1] if error else f"exit status {failure.returncode}"
    print(f"IREE does not take {name}: {reason}", file=sys.stderr)
    return None


def compare(model: Path, folder: Path, options: argparse.Namespace) -> dict[str, float]:
    """Prints a row of the table, and returns pleat's figures as ratios of IREE's."""
    fused, other = folder / "fused.mlir", folder / "other.mlir"
    pleat = [str(options.build / "pleat"), "opt", "--mlir-disable-threading"]
    given = measure(pleat, model, other, options.timeout)
    ours = measure([*pleat, "-O"], model, fused, options.timeout)
    theirs = measure_iree(model, model.stem, other, options)
    if not theirs:
        return {}
    if not theirs.dispatches:
        print(f"IREE leaves no dispatch of {model.stem}: is it all private?", file=sys.stderr)
        return {}
    both = measure_iree(fused, f"pleat's output for {model.stem}", other, options)
    cells = [
        *(each.reshapes for each in (given, ours, theirs)),
        *(each.kernels for each in (given, ours, theirs)),
        *(each.dispatches if each else "-" for each in (theirs, both)),
        *(f"{each.milliseconds:,.0f}" for each in (ours, theirs)),
    ]
    print("|", " | ".join(map(str, [model.stem, *cells])), "|", flush=True)
    ratios = {
        "reshapes": (ours.reshapes + 1) / (theirs.reshapes + 1),
        "kernels": (ours.kernels + 1) / (theirs.kernels + 1),
        "time": ours.milliseconds / theirs.milliseconds,
    }
    if both:
        ratios["dispatches"] = (both.dispatches + 1) / (theirs.dispatches + 1)
    return ratios


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("models", nargs="+", type=Path, help="MLIR files of linalg on tensors")
    add("--iree-compile", default="iree-compile")
    add("--iree-flags", default="--iree-opt-level=O3", help="default: %(default)s")
    add("--timeout", type=float, default=120, help="seconds for each run")
    add("--build", type=Path, default=Path(__file__).parent.parent / "build")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    print("| model |", " | ".join(COLUMNS), "|\n|---|" + "--:|" * len(COLUMNS), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        try:
            rows = [compare(model, Path(folder), options) for model in options.models]
        except subprocess.CalledProcessError as failure:
            sys.exit(f"{shlex.join(failure.cmd)} failed:\n{failure.stderr}")
        except subprocess.TimeoutExpired as failure:
            sys.exit(str(failure))
        except FileNotFoundError as failure:
            sys.exit(f"{failure.filename} is missing; see docs/iree.md")
    if not any(rows):
        sys.exit("IREE took none of the models")
    print("\npleat's share of IREE's, in geometric mean:")
    for key in dict.fromkeys(key for row in rows for key in row):
        print(f"  {key}: {statistics.geometric_mean(row[key] for row in rows if key in row):.3g}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
