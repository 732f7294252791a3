#!/usr/bin/python3
"""Hold pleat against upstream MLIR on test files whose chunks are split by `// -----`.

Each chunk is tried as it is, and with one number changed, which often makes it invalid. pleat must
not crash, upstream must accept what pleat prints before and after -O, and -O must keep the values.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SEPARATOR = "// -----\n"
TIMEOUT_SECONDS = 120
MAX_STEPS = 30000
NUMBER = re.compile(r"(?<![\w%#^.])\d+(?![\d.])")
HUGE_SHAPE = re.compile(r"\d{4}x|(\d{2,}x){3}")  # Drawing such inputs would take all the time.
DIALECT = re.compile(r'(?<=["#!])\w+(?=\.[a-z]|<)')
KNOWN = re.compile(
    "builtin|func|arith|math|tensor|memref|linalg|vector|scf|affine|cf|index|bufferization"
    "|ml_program|ub|complex"
)


def run(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*command, "-"],
        input=text,
        capture_output=True,
        encoding="latin-1",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )


def through(command: list[str], chunks: list[str]) -> list[str]:
    """Each chunk's output, which is empty if it was refused."""
    flags = ["--allow-unregistered-dialect", "--split-input-file"]
    done = run([*command, *flags], f"\n{SEPARATOR}".join(chunks))
    outputs = [output.strip() for output in done.stdout.split(SEPARATOR)]
    if done.returncode not in (0, 1) or len(outputs) != len(chunks):
        sys.exit(f"{command} ended with status {done.returncode}:\n{done.stderr[-2000:]}")
    return outputs


def with_one_change(chunk: str, chance: random.Random) -> str:
    """The chunk itself if it has other dialects, whose rules pleat cannot know."""
    numbers = list(NUMBER.finditer(chunk))
    if not numbers or not all(KNOWN.fullmatch(name) for name in DIALECT.findall(chunk)):
        return chunk
    number = chance.choice(numbers)
    return chunk[: number.start()] + chance.choice("0123?") + chunk[number.end() :]


def difference(pleat: str, before: str, after: str) -> str | None:
    with tempfile.NamedTemporaryFile("w", encoding="latin-1") as file:
        file.write(before)
        file.flush()
        done = run([pleat, "check", f"--max-steps={MAX_STEPS}", file.name], after)
    return None if done.returncode in (0, 2) else done.stdout + done.stderr


def faults(pleat: str, upstream: str, chunks: list[str]) -> Iterator[str]:
    printed = [text for text in through([pleat, "opt"], chunks) if text]
    optimised = through([pleat, "opt", "-O"], printed)
    print(f"pleat reads {len(printed)} of {len(chunks)} chunks")
    for texts, what in ((printed, "as pleat prints it"), (optimised, "after -O")):
        for before, text, reread in zip(printed, texts, through([upstream], texts), strict=True):
            if not text or not reread:
                yield f"this is not valid {what}:\n{before}"
    for before, after in zip(printed, optimised, strict=True):
        is_worth_running = after and after != before and not HUGE_SHAPE.search(before)
        if is_worth_running and (found := difference(pleat, before, after)):
            yield f"{found}{before}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleat", default="build/pleat")
    parser.add_argument("--mlir-opt", required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    text = f"\n{SEPARATOR}".join(file.read_text("latin-1") for file in options.files)
    written = re.split(r"^// -----.*\n?", text, flags=re.MULTILINE)
    generic = through([options.mlir_opt, "--mlir-print-op-generic"], written)
    valid = [chunk for chunk in generic if chunk]
    chance = random.Random(options.seed)
    changed = sorted({with_one_change(chunk, chance) for chunk in valid} - set(valid))
    found = list(faults(options.pleat, options.mlir_opt, valid + changed))
    print(*found, f"faults={len(found)}", sep="\n\n")
    return int(bool(found) or not valid)


if __name__ == "__main__":
    sys.exit(main())
