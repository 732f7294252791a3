#!/usr/bin/python3
"""Run pleat's passes on generated programs, and check that each keeps every value bit for bit.

judges.py has what else is asked of a pass. No verdict counts as a failure.
A program that fails is reduced to the fewest steps that still fail, and kept in a file.
"""

import argparse
import itertools
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
import marks  # noqa: E402
from commands import run  # noqa: E402
from generate import KINDS, generate, usual_steps  # noqa: E402
from judges import SPLIT, Trial, first_problem  # noqa: E402

BATCH = 250

# The passes that take options run once with each of these.
OPTIONS = {
    "--fuse-reshapes": ["by=expansion", "by=collapsing", "by=linearization"],
    "--vector-unroll": ["shape=2x2", "shape=4", "shape=2x1x3"],
}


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
        self.options, self.folder = options, Path(folder)
        self.counts = Counter()
        self.failures = 0

    def programs(self, kind, seeds, steps):
        """Texts, by the names of their functions."""
        texts = [generate(kind, seed, steps) for seed in seeds]
        if self.options.mark:
            flags = "--split-input-file", "--mlir-print-op-generic", "--mlir-print-local-scope"
            done = run(self.options.pleat, "opt", "-", *flags, text=SPLIT.join(texts))
            modules = zip(texts, done.stdout.split("// -----\n"), strict=True)
            texts = [marks.mark(text, module) for text, module in modules]
        return {f"{kind}_{seed}": text for seed, text in zip(seeds, texts, strict=True)}

    def keep(self, name, passes):
        kind, seed = name.split("_")
        for steps in range(1, (self.options.steps or usual_steps(int(seed))) + 1):
            programs = self.programs(kind, [int(seed)], steps)
            if problem := first_problem(Trial(self.options, programs, passes, self.folder)):
                break
        else:
            problem = "it failed only among other functions"
        path = self.options.keep / f"{name}.mlir"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"// run: {passes}\n{programs[name]}")
        self.failures += 1
        print(f"FAILED: pleat opt {passes} {path}\n{problem.strip()[:800]}\n", flush=True)

    def try_batch(self, programs, passes):
        """A failure that names no function is found by halving."""
        if not programs or self.failures >= self.options.max_failures:
            return
        trial, items = Trial(self.options, programs, passes, self.folder), list(programs.items())
        if not first_problem(trial):
            self.counts.update(trial.counts)
        elif trial.culprit or len(items) == 1:
            culprit = trial.culprit or items[0][0]
            self.keep(culprit, passes)
            self.try_batch({name: text for name, text in items if name != culprit}, passes)
        else:
            self.try_batch(dict(items[: len(items) // 2]), passes)
            self.try_batch(dict(items[len(items) // 2 :]), passes)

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
                programs = self.programs(kind, seeds, options.steps)
                for passes in pipelines:
                    self.try_batch(programs, passes)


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
    add("--any-size", action="store_true", help="with --native, compile for all sizes at once")
    add("--mark", action="store_true", help="put pleat.keep on some ops, which must then stay")
    add("--mlir-opt", help="must verify each output, and bufferize it if it does the input")
    add("--upstream", action="store_true", help="also execute each program with mlir-runner")
    add("--checker", help="another pleat, to run and check the programs")
    add("--keep", type=Path, default=built.parent / "fuzz", help="the folder for failures")
    add("--max-failures", type=int, default=5)
    options = parser.parse_args()
    options.checker = options.checker or options.pleat
    return options


def main():
    with tempfile.TemporaryDirectory() as folder:
        fuzzer = Fuzzer(parse_options(), folder)
        fuzzer.fuzz()
    counts = [f"{count} {what}" for what, count in fuzzer.counts.items()]
    print(", ".join([*counts, f"{fuzzer.failures} failed"]))
    return int(fuzzer.failures > 0 or not fuzzer.counts["same"])


if __name__ == "__main__":
    sys.exit(main())
