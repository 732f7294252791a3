#!/usr/bin/python3
"""Hold `pleat run` against upstream MLIR's own execution, on generated programs and on files.

Upstream's side is the module `upstream` in the folder that --tools names.
"""

import argparse
import ctypes
import importlib
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
BATCH = 25  # Programs in one library; upstream takes longer to start than to compile one.
TOLERANCE = 1e-5  # Upstream reorders the sums of some vector ops.

Signature = tuple[str, list[Any], list[Any]]


class Comparer:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        sys.dont_write_bytecode = True
        sys.path += [options.tools, str(ROOT / "tests" / "fuzz")]
        self.upstream: Any = importlib.import_module("upstream")
        self.generator: Any = importlib.import_module("generate")
        self.pleat, self.engine, self.folder = options.pleat, options.engine, folder
        self.libraries = 0

    def types(self, text: str) -> list[Any]:
        words = self.upstream.split_commas(re.sub(r"%\w+: ", "", text))
        return [self.upstream.parse_type(word) for word in words]

    def generated_signature(self, text: str) -> Signature:
        name, arguments, results = re.findall(r"func.func @(\w+)\((.*)\) -> \((.*)\) {", text)[0]
        return name, self.types(arguments), self.types(results)

    def compile(self, programs: dict[str, Signature]) -> ctypes.CDLL:
        """One library with a caller for each program. LLVM optimises nothing, which is quickest."""
        tool, upstream = self.upstream.tool, self.upstream
        callers = (
            upstream.wrapper(*s).replace("@judged", f"@judged_{s[0]}") for s in programs.values()
        )
        module = tool("mlir-opt", text="".join(programs))
        end = module.rindex("\n}\n") + 1
        module = upstream.without_wide_expands(module[:end] + "".join(callers) + module[end:])
        flags = (flag.replace(";", " ") for flag in upstream.LOWERING.split())
        ir = tool("mlir-translate", "--mlir-to-llvmir", text=tool("mlir-opt", *flags, text=module))
        self.libraries += 1
        code, library = self.folder / "code.o", self.folder / f"{self.libraries}.so"
        tool(
            "llc",
            "-O0",
            "-mcpu=native",
            "-relocation-model=pic",
            "-filetype=obj",
            "-o",
            code,
            text=ir,
        )
        runtime = [
            *upstream.LLVM.glob("lib/libmlir_c_runner_utils.so.*"),
            f"-Wl,-rpath,{upstream.LLVM}/lib",
        ]
        subprocess.run(
            ["cc", "-shared", "-Wl,-Bsymbolic", "-o", library, code, *runtime, "-lm"], check=True
        )
        return ctypes.CDLL(str(library))

    def run_upstream(
        self, library: ctypes.CDLL, signature: Signature, inputs: list[Any]
    ) -> dict[str, Any]:
        name, arguments, results = signature
        entry = mock.Mock(_mlir_ciface_judged=getattr(library, f"_mlir_ciface_judged_{name}"))
        with mock.patch("ctypes.CDLL", return_value=entry):
            outputs, _ = self.upstream.call("", list(zip(arguments, inputs, strict=True)), results)
        names = [f"result {i}" for i in range(len(results))]
        names += [f"argument {i}" for i, type_ in enumerate(arguments) if type_.kind == "memref"]
        return dict(zip(names, outputs, strict=True))

    def run_pleat(self, text: str, name: str, inputs: list[Any], count: int) -> dict[str, Any]:
        """The first `count` outputs are results. Memory that it did not write keeps its input."""
        command = [self.pleat, "run", "-", f"--engine={self.engine}", "--entry", name]
        for i, array in enumerate(inputs):
            np.save(self.folder / f"in{i}.npy", array)
            command += ["--input", self.folder / f"in{i}.npy"]
        names = [f"result {i}" for i in range(count)]
        if "memref" in text:
            listing = subprocess.run(command, input=text, capture_output=True, text=True).stdout
            names += re.findall(r"^argument \d+", listing, re.M)
        paths = {name: self.folder / f"out{i}.npy" for i, name in enumerate(names)}
        command += [word for path in paths.values() for word in ("-o", path)]
        subprocess.run(command, input=text, text=True, capture_output=True, check=True)
        unwritten = {f"argument {i}": array for i, array in enumerate(inputs)}
        return unwritten | {name: np.load(path) for name, path in paths.items()}

    def array(self, word: str, rng: np.random.Generator, positive: bool) -> NDArray[Any]:
        """`word` is a type with all its sizes, or a scalar with its value, as in index=3."""
        text, _, value = word.partition("=")
        type_ = self.upstream.parse_type(text)
        if value:
            return np.array(int(value), self.upstream.DTYPES[type_.element])
        return np.asarray(self.upstream.random_array(type_, type_.shape, rng, positive))

    def compare(self, text: str, signature: Signature, library: ctypes.CDLL) -> str:
        name, arguments, results = signature
        shapes = re.match(r"// shapes: (.*)", text)
        for positive in (False, True):  # Some models take roots of their weights.
            rng = np.random.default_rng(1)
            words = self.upstream.split_commas(shapes[1]) if shapes else [t.text for t in arguments]
            inputs = [self.array(word, rng, positive) for word in words]
            theirs = self.run_upstream(library, signature, inputs)
            if all(np.isfinite(array).any() for array in theirs.values() if array.size):
                break
        ours = self.run_pleat(text, name, inputs, len(results))
        pairs = [(array, ours[output]) for output, array in theirs.items()]
        if all(np.array_equal(a, b, equal_nan=True) for a, b in pairs):
            return "equal"
        if all(a.shape == b.shape and is_close(a, b) for a, b in pairs):
            return "close"
        print(f"{name} differs")
        return "different"

    def compare_all(self, programs: dict[str, Signature]) -> Iterator[str]:
        try:
            library = self.compile(programs)
        except self.upstream.Failure:
            if len(programs) == 1:
                yield "refused by upstream"
            for text in programs if len(programs) > 1 else []:
                yield from self.compare_all({text: programs[text]})
            return
        for text, signature in programs.items():
            yield self.compare(text, signature, library)

    def compare_generated(self, kind: str, seeds: range) -> Iterator[str]:
        for first in range(0, len(seeds), BATCH):
            texts = (self.generator.generate(kind, seed) for seed in seeds[first : first + BATCH])
            # Upstream's runner takes no scalable vectors.
            texts = (text for text in texts if not re.search(r"vector<[\dx]*\[", text))
            yield from self.compare_all({text: self.generated_signature(text) for text in texts})

    def compare_file(self, path: Path) -> Iterator[str]:
        text = path.read_text()
        return self.compare_all({text: self.upstream.signature(text, None)})


def is_close(expected: NDArray[Any], actual: NDArray[Any]) -> bool:
    scale = np.abs(expected).max(initial=0)
    tolerance = TOLERANCE * scale if expected.dtype.kind == "f" else 0
    return np.allclose(expected, actual, 0, tolerance)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="run the longest function of each")
    parser.add_argument("--tools", required=True)
    parser.add_argument("--pleat", default=ROOT / "build" / "pleat")
    parser.add_argument("--engine", default="reference")
    parser.add_argument("--kind", action="append", default=[], help="of generated programs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100, help="programs of each kind")
    options = parser.parse_args()
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        comparer = Comparer(options, Path(folder))
        for path in options.files:
            verdicts.update(comparer.compare_file(path))
        for kind in options.kind:
            seeds = range(options.seed, options.seed + options.count)
            verdicts.update(comparer.compare_generated(kind, seeds))
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    return int(verdicts["different"] > 0 or not verdicts["equal"])


if __name__ == "__main__":
    sys.exit(main())
