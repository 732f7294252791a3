#!/usr/bin/env python3
"""Hold the MLIR plugin against the command, and against mlir-opt's verifier.

`same` wants the program that the command gives. `valid` wants no error, after the pass, in any
chunk that mlir-opt reads without one.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

MARK = "// -----"


def run(*command: str, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, input=text, capture_output=True, text=True, errors="replace", check=False
    )


class Tools:
    def __init__(self, options: argparse.Namespace) -> None:
        self.pleat = [str(options.build / "pleat"), "opt", f"-p={options.passes}"]
        self.plain = [options.mlir_opt, "--allow-unregistered-dialect"]
        pipeline = options.pipeline.replace("pleat", f'pleat{{passes="{options.passes}"}}')
        plugin = options.build / "libpleat-mlir.so"
        self.plugin = [*self.plain, f"--load-pass-plugin={plugin}", f"-p={pipeline}"]

    def is_same(self, file: Path) -> bool:
        wanted = run(*self.plain, text=run(*self.pleat, str(file)).stdout)
        got = run(*self.plugin, str(file))
        if got.returncode or got.stdout != wanted.stdout:
            print(f"{file}: differs\n{got.stderr[:500]}")
        return not got.returncode and got.stdout == wanted.stdout

    def count_invalid(self, files: list[Path]) -> tuple[int, int]:
        """The chunks that mlir-opt reads, and those of them that fail. One process takes many."""
        texts = (file.read_text(errors="replace") for file in files)
        chunks = [
            c for text in texts for c in re.split(rf"^\s*{MARK}(?!-).*$", text, flags=re.MULTILINE)
        ]
        read = self.passing(self.plain, chunks)
        failed = set(read) - set(self.passing(self.plugin, read))
        for chunk in failed:
            print(run(*self.plugin, text=chunk).stderr[:700])
        return len(read), len(failed)

    def passing(self, command: list[str], chunks: list[str]) -> list[str]:
        done = run(*command, "--split-input-file", text=f"\n{MARK}\n".join(chunks))
        outputs = re.split(rf"^{MARK}$", done.stdout, flags=re.MULTILINE)
        if done.returncode >= 0 and len(outputs) == len(chunks):
            return [chunk for chunk, output in zip(chunks, outputs, strict=True) if output.strip()]
        if len(chunks) < 2:
            return []
        half = len(chunks) // 2
        return self.passing(command, chunks[:half]) + self.passing(command, chunks[half:])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=["same", "valid"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--mlir-opt", default="/usr/lib/llvm-22/bin/mlir-opt")
    parser.add_argument("--passes", default="O")
    parser.add_argument("--pipeline", default="builtin.module(pleat)")
    options = parser.parse_args()
    tools, files = Tools(options), options.files
    if options.question == "same":
        counts = [(1, int(not tools.is_same(file))) for file in files]
    else:
        counts = [tools.count_invalid(files[i : i + 40]) for i in range(0, len(files), 40)]
    total, failed = (sum(column) for column in zip(*counts, strict=True))
    print(f"tried={total} failed={failed}")
    return int(failed > 0 or not total)


if __name__ == "__main__":
    sys.exit(main())
