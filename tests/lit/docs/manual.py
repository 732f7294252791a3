#!/usr/bin/env python3
"""Run the examples in the README and the manual, and check the links between the pages.

Each page gets an empty folder, in which `build`, `examples`, `include`, `src` and `tests` lead to
the project's. Its fenced blocks are then taken in order:

    mlir, c, python   A first line such as `// add.mlir` or `# export.py` saves the block as that
                      file. Each block of C is also compiled. Python without a name is run.
    console           Each line after `$ ` is a command, and the lines below it are its output.
    mlir              With a first line `// $ COMMAND`, the rest is the output of that command.
    sh, cmake, text   Not run: these are recipes that install or build, and drawings.

An output is standard output and standard error together. Spaces and line breaks may differ, so a
page can wrap a long line, and `...` stands for any text. Words after a block's language say more:

    fails             Its commands exit with status 1.
    varies            Its numbers depend on the machine, or on the version of another package.
    plugin, torch, iree
                      It runs only under `--with` that word.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FEATURES = {"plugin", "torch", "iree"}
MARKS = {"fails", "varies"}
NOT_RUN = {"sh", "cmake", "text"}
# Their blocks are benchmarks and excerpts of the sources.
LINKS_ONLY = {"performance.md", "developing.md", "CHANGELOG.md", "CONTRIBUTING.md"}

FENCE = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|#) (\w+\.(?:mlir|c|py))\n")
NUMBER = re.compile(r"-?\d+(\.\d*)?(e[-+]?\d+)?")
COMPILE = "cc -fsyntax-only -Wall -Werror -Wno-unused-function -Iinclude -I. -x c -"


@dataclass
class Block:
    line: int
    language: str
    words: set[str]
    text: str


@dataclass
class Step:
    command: str
    shown: str = ""
    stdin: str = ""


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def blocks_of(text: str) -> Iterator[Block]:
    for fence in FENCE.finditer(text):
        language, *words = fence[2].split() or [""]
        yield Block(line_of(text, fence.start()), language, set(words), fence[3])


def prose_of(text: str) -> str:
    """The page without its blocks, with every other line in its place."""
    return FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), text)


# Examples


def matches(shown: str, real: str, numbers_vary: bool) -> bool:
    def pieces(text: str) -> list[str]:
        return (NUMBER.sub("0", text) if numbers_vary else text).split()

    parts = (re.escape(" ".join(pieces(part))) for part in shown.split("..."))
    return re.fullmatch(".*?".join(parts), " ".join(pieces(real))) is not None


def steps_of(block: Block) -> list[Step] | None:
    """What there is to run for a block, or None if it has none of the known forms."""
    if block.language == "console" and block.text.startswith("$ "):
        # A command goes on after a line that ends in a backslash.
        parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", block.text, flags=re.MULTILINE)[1:]
        return [Step(*pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    if block.language == "mlir" and block.text.startswith("// $ "):
        return [Step(*block.text.removeprefix("// $ ").split("\n", 1))]
    if block.language == "c":
        return [Step(COMPILE, stdin=block.text)]
    if block.language in NOT_RUN or FILE_NAME.match(block.text):
        return []
    if block.language == "python":
        return [Step("python -", shown="...", stdin=block.text)]
    return None


def fault_of(step: Step, block: Block, folder: Path) -> str | None:
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", step.command],
        cwd=folder,
        input=step.stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode != int("fails" in block.words):
        return f"`{step.command}` exits with status {done.returncode}:\n{done.stdout}"
    if not matches(step.shown, done.stdout, "varies" in block.words):
        return f"`{step.command}` prints something else:\n{done.stdout}"
    return None


class Examples:
    """Runs the blocks of pages, and counts them."""

    def __init__(self, build: Path, features: set[str]) -> None:
        self.build, self.features = build, features
        self.run = self.skipped = 0

    def faults(self, page: Path) -> Iterator[tuple[int, str]]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "build").symlink_to(self.build)
            for part in ("examples", "include", "src", "tests"):
                (folder / part).symlink_to(ROOT / part)
            for block in blocks_of(page.read_text()):
                for fault in self.block_faults(block, folder):
                    yield block.line, fault

    def block_faults(self, block: Block, folder: Path) -> Iterator[str]:
        steps = steps_of(block)
        if steps is None or block.words - FEATURES - MARKS:
            yield f"nothing checks this block; {Path(__file__).name} lists the forms"
            return
        if file := FILE_NAME.match(block.text):
            (folder / file[1]).write_text(block.text)
        if (block.words & FEATURES) - self.features:
            self.skipped += len(steps)
            return
        self.run += len(steps)
        yield from filter(None, (fault_of(step, block, folder) for step in steps))


# Links and names


def anchors_of(page: Path) -> set[str]:
    """The anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def link_faults(page: Path) -> Iterator[tuple[int, str]]:
    prose = prose_of(page.read_text())
    for link in re.finditer(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)", prose):
        target = page.parent / link[1] if link[1] else page
        if not target.exists():
            yield line_of(prose, link.start()), f"there is no file {link[1]}"
        elif link[2] and link[2] not in anchors_of(target):
            yield line_of(prose, link.start()), f"{target.name} has no heading #{link[2]}"


def name_faults(page: Path, headers: str) -> Iterator[tuple[int, str]]:
    """Functions of the C API that the prose names, as in `pleat_read()`, must exist."""
    prose = prose_of(page.read_text())
    for name in re.finditer(r"`(pleat_\w+\()\)`", prose):
        if name[1] not in headers:
            yield line_of(prose, name.start()), f"no public header has {name[0]}"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("pages", nargs="*", type=Path, help="by default, all of them")
    add("--build", type=Path, default=ROOT / "build", help="the folder that holds pleat")
    add("--with", dest="features", action="append", choices=sorted(FEATURES), default=[])
    options = parser.parse_args()

    # A virtual environment's python and tools are found without activating it.
    build = options.build.resolve()
    path = [str(build), str(Path(sys.executable).parent), os.environ["PATH"]]
    os.environ["PATH"] = os.pathsep.join(path)

    headers = "".join(header.read_text() for header in ROOT.glob("include/pleat/*.h"))
    examples = Examples(build, set(options.features))
    count = 0
    for page in options.pages or sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]):
        faults = [*link_faults(page)]
        if page.name not in LINKS_ONLY:
            faults += [*name_faults(page, headers), *examples.faults(page)]
        for line, message in sorted(faults):
            print(f"{page}:{line}: {message}", flush=True)
        count += len(faults)
    print(f"{examples.run} commands run, {examples.skipped} skipped, {count} faults")
    return int(count > 0)


if __name__ == "__main__":
    sys.exit(main())
