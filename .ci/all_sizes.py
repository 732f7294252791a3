#!/usr/bin/python3
"""Hold the code for any size against the reference engine, or against the code for known sizes.

Each file lists sizes in comments, as in `// shapes: tensor<2x5xi64>`. Those are tried, and two
more: all that vary at 1, and at odd numbers. The code must also compile only once.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

NUMBER = re.compile(r"\d+(?=x)")


def varied(lines: list[str], change: Callable[[int], int]) -> str:
    """The first line, with each size changed that differs in another."""
    columns = iter(zip(*(NUMBER.findall(line) for line in lines), strict=True))

    def replace(match: re.Match[str]) -> str:
        return str(change(int(match[0]))) if len(set(next(columns))) > 1 else match[0]

    return NUMBER.sub(replace, lines[0])


def run(command: list[str], folder: Path, count: int) -> str | list[NDArray[Any]]:
    """The outputs, or else the error."""
    files = [folder / f"{i}.npy" for i in range(count)]
    done = subprocess.run(
        [*command, *(f"-o={file}" for file in files)], capture_output=True, text=True, check=False
    )
    if done.returncode < 0:
        sys.exit(f"crashed: {command}")
    errors = [line for line in done.stderr.splitlines() if "error:" in line]
    return errors[0] if done.returncode else [np.load(file) for file in files]


def result_count(text: str) -> int:
    match = re.search(r"func\.func (?:public )?@.*?\) -> (.*)", text)
    assert match
    return match[1].count("tensor<")


def agrees(pleat: str, file: Path, shapes: str, most_steps: int, cache: str) -> tuple[bool, str]:
    command = [pleat, "run", "--stand-ins", str(file), f"--shapes={shapes}"]
    count = result_count(file.read_text())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        judge = "reference"
        wanted = run([*command, "--engine=reference", f"--max-steps={most_steps}"], folder, count)
        if isinstance(wanted, str) and "--max-steps" in wanted:
            judge, wanted = "known sizes", run(command, folder, count)
        got = run(["env", f"PLEAT_CACHE_DIR={cache}", *command, "--any-size"], folder, count)
    if isinstance(wanted, str) or isinstance(got, str):
        error = got if isinstance(got, str) else wanted
        return isinstance(got, str) and got == wanted, f"{judge}: {error}"
    worst = max(
        np.abs(a - b).max(initial=0) / max(np.abs(b).max(initial=0), 1e-30)
        if a.shape == b.shape
        else np.inf
        for a, b in zip(got, wanted, strict=True)
    )
    # A difference in the last bit can move a quantised value by a whole step.
    tolerance = 0.05 if "roundeven" in file.read_text() else 1e-4
    return worst <= tolerance, f"{judge}: differs by {worst:.1e}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleat", default="build/pleat")
    parser.add_argument("--max-steps", type=int, default=1 << 27, help="of the reference engine")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    failures = 0
    for file in options.files:
        lines = re.findall(r"^// shapes: (.*)", file.read_text(), re.MULTILINE)
        more = [varied(lines, lambda _: 1), varied(lines, lambda size: size + 2 | 1)]
        with tempfile.TemporaryDirectory() as cache:
            listings = set()
            for shapes in dict.fromkeys([*lines, *more]):
                is_right, text = agrees(options.pleat, file, shapes, options.max_steps, cache)
                listings.add(frozenset(Path(cache).iterdir()))
                verdict = "ok" if is_right else "WRONG"
                print(f"{file.stem} {shapes[:44]}: {verdict}, {text}", flush=True)
                failures += not is_right
        if len(listings) > 1:
            print(f"{file.stem}: compiled more than once")
            failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
