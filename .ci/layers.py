#!/usr/bin/env python3
"""Checks that each folder of src includes only the layers below it, that no two headers define one
type name, that no property of an op is read by a bare number, and that one file holds the calls
that only Linux has.

usage: layers.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A layer is the first folder of a path under src. It may include itself and those before it.
LAYERS = [
    "support",
    "shape",
    "ir",
    "text",
    "dialect",
    "analysis",
    "pass",
    "array",
    "eval",
    "check",
    "kernel",
    "native",
    "api",
    "cli",
]

# What a layer may not include although it comes earlier. The reference engine judges the passes
# and the kernels, so it shares no logic with them; the command sees the public headers alone.
APART = {
    "eval": {"pass"},
    "kernel": {"eval", "check", "pass"},
    "cli": set(LAYERS) - {"cli"},
}

COMMENT_OR_LITERAL = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]', re.MULTILINE)
DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
TAG = re.compile(r"\b(?:struct|union|enum)\s+(\w+)\s*\{")
FORWARD = re.compile(r"typedef\s+(?:struct|union|enum)\s+(\w+)\s+\1\s*$")
# That of a pointer to a function, of a function, or else the last word.
DECLARED_NAME = re.compile(r"(\w+)\s*(?:\)\s*\(|\((?!\s*\*)|$)")
BARE_PROPERTY = re.compile(r"(?:\bop_props\((?:[^()]|\([^()]*\))*\)|\bprops)\[\d+\]")

# Generated code holds the text of src/native/runtime, and so can call nothing in the library.
LINUX_HOMES = ("support/linux.c", "native/runtime/")
LINUX_NAME = re.compile(
    r"\b(?:madvise|memfd_create|mremap|prctl|sched_[gs]etaffinity|secure_getenv|syscall"
    r"|getauxval|pthread_\w+_np|_SC_PHYS_PAGES|ACCESSPERMS|DEFFILEMODE)\b|<linux/\w+\.h>"
)


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def blank(pattern: re.Pattern[str], text: str) -> str:
    """Removes what the pattern matches, but for its line breaks."""
    return pattern.sub(lambda match: "\n" * match[0].count("\n"), text)


def included_layer(source: Path, path: Path, name: str) -> str | None:
    """The layer of an included file; None for a public header or one of the system."""
    for folder in (path.parent, source):
        found = (folder / name).resolve()
        if found.is_file() and found.is_relative_to(source):
            return found.relative_to(source).parts[0]
    return None


def include_faults(source: Path, path: Path, text: str) -> Iterator[tuple[int, str]]:
    layer = path.relative_to(source).parts[0]
    if layer not in LAYERS:
        yield 1, f"{layer} is no layer: give it a place in LAYERS"
        return
    allowed = set(LAYERS[: LAYERS.index(layer) + 1]) - APART.get(layer, set())
    for match in INCLUDE.finditer(text):
        used = included_layer(source, path, match[1])
        if used and used not in allowed:
            yield line_of(text, match.start()), f"{layer} may not include {match[1]}"


def defined_types(code: str) -> Iterator[tuple[int, str]]:
    """The tags that have a body, and the typedefs that do more than declare a tag."""
    for tag in TAG.finditer(code):
        yield line_of(code, tag.start()), tag[1]
    for typedef in re.finditer(r"\btypedef\b", code):
        declaration, depth = "", 0
        for character in code[typedef.start() :]:
            if character == ";" and not depth:
                break
            depth += (character == "{") - (character == "}")
            if not depth:
                declaration += character
        bare = re.sub(r"__attribute__\s*\(\(.*\)\)|\[[^]]*\]|\bARRAY\([^()]*\)", " ", declaration)
        name = DECLARED_NAME.search(bare)
        if name and not FORWARD.match(bare):
            yield line_of(code, typedef.start()), name[1]


def faults(root: Path) -> Iterator[str]:
    source = root / "src"
    homes: dict[str, Path] = {}
    for path in sorted(source.rglob("*")):
        if path.suffix not in (".c", ".h", ".def"):
            continue
        shown = path.relative_to(root)
        text = path.read_text()
        code = blank(COMMENT_OR_LITERAL, text)
        found = list(include_faults(source, path, text))
        for match in BARE_PROPERTY.finditer(code):
            found.append((line_of(code, match.start()), f"{match[0]} needs the property's name"))
        if not path.relative_to(source).as_posix().startswith(LINUX_HOMES):
            for match in LINUX_NAME.finditer(code):
                found.append((line_of(code, match.start()), f"{match[0]} belongs in linux.c"))
        if path.suffix == ".h":
            for line, name in sorted(set(defined_types(blank(DIRECTIVE, code)))):
                if homes.setdefault(name, shown) != shown:
                    found.append((line, f"the type {name} is also defined in {homes[name]}"))
        for line, message in sorted(found):
            yield f"{shown}:{line}: {message}"


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent).resolve()
    if not (root / "src").is_dir():
        sys.exit(f"layers.py: {root} has no folder src")
    found = list(faults(root))
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
