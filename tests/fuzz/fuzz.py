#!/usr/bin/env python3
"""Run pleat's passes on generated programs, and check that each keeps every value bit for bit.

A program that fails is cut to the fewest steps that still fail, and kept in a file.
"""

import argparse
import itertools
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
from generate import KINDS, generate, usual_steps  # noqa: E402

BATCH = 250
TIMEOUT_SECONDS = 120
MOST_UNCHECKED = 0.15  # Past this share without a verdict, a clean run would mean little.

# The passes that take options run once with each of these.
OPTIONS = {
    "--fuse-reshapes": ["by=expansion", "by=collapsing", "by=linearization"],
    "--vector-unroll": ["shape=2x2", "shape=4", "shape=2x1x3"],
}


def run(*command):
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, -1, "", f"no end in {TIMEOUT_SECONDS} s")


def all_passes(pleat):
    """Every pass that `pleat opt --help` lists."""
    listing = run(pleat, "opt", "--help").stdout.partition("\nPasses")[2]
    return [
        f"{name}={option}" if option else name
        for name in re.findall(r"^  (-[-\w]+)", listing, re.M)
        for option in OPTIONS.get(name, [""])
    ]


class Fuzzer:
    def __init__(self, options, folder):
        self.options = options
        self.before, self.after = Path(folder, "before.mlir"), Path(folder, "after.mlir")
        self.verdicts = Counter()
        self.failures = 0

    def attempt(self, text, passes):
        """What went wrong, or None; and the verdict on each function."""
        pleat = self.options.pleat
        self.before.write_text(text)
        commands = [[pleat, "opt", self.before, *shlex.split(passes), "-o", self.after]]
        if self.options.mlir_opt:
            commands.append([self.options.mlir_opt, self.after, "-o", "/dev/null"])
        for command in commands:
            if (done := run(*command)).returncode:
                return f"{Path(command[0]).name} exits with {done.returncode}: {done.stderr}", {}
        flags = ["--tolerance", self.options.tolerance]
        if self.options.native:  # It reorders sums, so the tolerance is the checker's own.
            flags = ["--engine=reference,native"]
        done = run(pleat, "check", self.before, self.after, *flags)
        verdicts = dict(re.findall(r"^@(\w+): (same|different|no verdict)", done.stdout, re.M))
        failed = done.returncode not in (0, 2) or done.stderr or "AFTER cannot" in done.stdout
        return done.stdout + done.stderr if failed else None, verdicts

    def keep(self, kind, seed, passes):
        for steps in range(1, (self.options.steps or usual_steps(seed)) + 1):
            text = generate(kind, seed, steps)
            if problem := self.attempt(text, passes)[0]:
                break
        else:
            problem = "it failed only among other functions"
        path = self.options.keep / f"{kind}_{seed}.mlir"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"// run: {passes}\n{text}")
        self.failures += 1
        print(f"FAILED: pleat opt --check {passes} {path}\n{problem.strip()[:800]}\n", flush=True)

    def try_batch(self, kind, programs, passes):
        """`programs` maps seeds to texts. A failure that names no function is found by halving."""
        if self.failures >= self.options.max_failures:
            return
        problem, verdicts = self.attempt("".join(programs.values()), passes)
        wrong = [seed for seed in programs if verdicts.get(f"{kind}_{seed}") == "different"]
        if problem and not wrong and len(programs) > 1:
            items = list(programs.items())
            self.try_batch(kind, dict(items[: len(items) // 2]), passes)
            self.try_batch(kind, dict(items[len(items) // 2 :]), passes)
            return
        self.verdicts.update(verdicts.values())
        for seed in wrong or (programs if problem else []):
            if self.failures < self.options.max_failures:
                self.keep(kind, seed, passes)

    def fuzz(self):
        options = self.options
        pipelines = options.passes or all_passes(options.pleat)
        deadline = time.monotonic() + (options.seconds or 0)
        for first in itertools.count(options.seed, BATCH):
            left = BATCH if options.seconds else options.seed + options.count - first
            is_late = options.seconds and time.monotonic() > deadline
            if left <= 0 or is_late or self.failures >= options.max_failures:
                return
            for kind in options.kind or KINDS:
                seeds = range(first, first + min(left, BATCH))
                programs = {seed: generate(kind, seed, options.steps) for seed in seeds}
                for passes in pipelines:
                    self.try_batch(kind, programs, passes)


def parse_options():
    built = Path(__file__).resolve().parents[2] / "build" / "pleat"
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--pleat", default=built if built.exists() else shutil.which("pleat"))
    add("--passes", action="append", help="as in --passes='-O' (default: each pass on its own)")
    add("--kind", action="append", choices=KINDS, help="default: all")
    add("--seed", type=int, default=0, help="of the first program")
    add("--count", type=int, default=1000, help="programs of each kind")
    add("--seconds", type=float, help="go on for this long, whatever the count")
    add("--steps", type=int, help="in each program (default: 2 to 14)")
    add("--tolerance", default="0", help="for passes that may reorder float arithmetic")
    add("--native", action="store_true", help="run each output on the native engine")
    add("--mlir-opt", help="also have this mlir-opt verify each output")
    add("--keep", type=Path, default=built.parent / "fuzz", help="the folder for failures")
    add("--max-failures", type=int, default=5)
    return parser.parse_args()


def main():
    with tempfile.TemporaryDirectory() as folder:
        fuzzer = Fuzzer(parse_options(), folder)
        fuzzer.fuzz()
    same, unchecked = fuzzer.verdicts["same"], fuzzer.verdicts["no verdict"]
    print(f"{same} same, {unchecked} without a verdict, {fuzzer.failures} failed")
    return int(fuzzer.failures > 0 or not same or unchecked > MOST_UNCHECKED * (same + unchecked))


if __name__ == "__main__":
    sys.exit(main())
