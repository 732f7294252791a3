#!/usr/bin/python3
"""Hold `pleat run` against upstream MLIR's execution of the first public function of each file.

No verdict counts as a failure. For generated programs, use fuzz.py --upstream.
"""

import argparse
import math
import re
import shutil
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True
from commands import NoVerdictError, output_of  # noqa: E402
from program import header  # noqa: E402
from upstream import Call, Type, execute  # noqa: E402

# Of the largest element of an output. Upstream's vector ops and the native engine reorder sums.
TOLERANCES = {"float16": 4e-3, "float32": 1e-5, "float64": 1e-12}


def items(text):
    """The items of a list, whose types may hold commas of their own."""
    found = re.findall(r"(?:[^,<]|<(?:[^<>]|<[^<>]*>)*>)+", text)
    return [item.strip() for item in found if item.strip()]


def draw(item, rng):
    """An array for an item of `--shapes`. Indices are in bounds, and divisors are not 0."""
    text, _, value = item.partition("=")
    type_ = Type.parse(text)
    if None in type_.dims:
        raise NoVerdictError(f"--shapes must give the sizes of {text}")
    if value:
        values = int(value)
    elif type_.dtype.kind == "f":
        values = rng.uniform(-2, 2, type_.dims)
    elif type_.element in ("i1", "i64", "index"):
        values = rng.integers(0, 2, type_.dims)
    else:
        values = rng.integers(1, 100, type_.dims)
    return np.asarray(values).astype(type_.dtype)


def first_call(text, shapes=None):
    """A call of the first public function. `shapes` has items for its first arguments."""
    found = re.search(r"func\.func @(\w+)\(([^)]*)\)(?: -> \(?([^){]*))?", text)
    if not found:
        raise NoVerdictError("there is no public function")
    arguments = items(re.sub(r"%\w+: ", "", found[2]))
    rng = np.random.default_rng(zlib.crc32(found[1].encode()))
    given = items(shapes or header(text, "shapes") or "")
    inputs = [draw(item, rng) for item in given + arguments[len(given) :]]
    results = [Type.parse(item) for item in items(found[3] or "")]
    return Call(found[1], [Type.parse(item) for item in arguments], results, inputs)


def difference(expected, actual):
    for name, wanted in expected.items():
        got = actual[name]
        if got.shape != wanted.shape:
            return f"{name} has the sizes {got.shape}, not {wanted.shape}"
        is_right = got == wanted
        if tolerance := TOLERANCES.get(wanted.dtype.name):
            largest = float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
            is_right = np.isclose(got, wanted, 0, tolerance * largest, equal_nan=True)
        if not is_right.all():
            at = tuple(np.argwhere(~is_right)[0])
            return f"{name}{list(map(int, at))} is {got[at]}, not {wanted[at]}"
    return None


def dense_layouts(call):
    """Upstream is given dense buffers, whereas pleat would choose the open strides and offsets."""
    for position, (type_, array) in enumerate(zip(call.arguments, call.inputs, strict=True)):
        if "strided" in type_.text:
            strides = [math.prod(array.shape[dim + 1 :]) for dim in range(array.ndim)]
            yield f"{position}: {type_.of('memref', array.shape)[:-1]}, strided<{strides}>>"


def on_engine(pleat, engine, text, call, folder):
    """The outputs of `pleat run` by name. It lists only the arguments that it wrote to."""
    command = [pleat, "run", "-", f"--engine={engine}", "--entry", call.name, "--all"]
    if layouts := ", ".join(dense_layouts(call)):
        command += ["--shapes", layouts]
    for position, array in enumerate(call.inputs):
        np.save(path := folder / f"{position}.npy", array)
        command += ["--input", path]
    outputs = {f"argument {i}": array for i, array in enumerate(call.inputs)}
    parts = re.split(r"^(\w+ \S+): ((?:\d+x)*)\w+", output_of(*command, text=text), flags=re.M)
    for name, sizes, data in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        if type_ := call.output_types.get(name):
            words = re.findall(r"[-+.\w]+", data.replace("true", "1").replace("false", "0"))
            number = float if type_.dtype.kind == "f" else int
            array = np.array([number(word) for word in words]).astype(type_.dtype)
            outputs[name] = array.reshape([int(size) for size in sizes.split("x")[:-1]])
    return outputs


def problem_with(text, options):
    try:
        call = first_call(text, options.shapes)
        [expected] = execute(text, [call])
        with tempfile.TemporaryDirectory() as folder:
            actual = on_engine(options.pleat, options.engine, text, call, Path(folder))
    except NoVerdictError as error:
        return f"no verdict: {error}"
    return difference(expected, actual)


def main():
    built = Path(__file__).resolve().parents[2] / "build" / "pleat"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--pleat", default=built if built.exists() else shutil.which("pleat"))
    parser.add_argument("--engine", default="reference", choices=["reference", "native"])
    parser.add_argument("--shapes", help="of the first arguments, as in 'tensor<2x3xf32>, index=4'")
    options = parser.parse_args()
    failures = 0
    for path in options.files:
        problem = problem_with(path.read_text(), options)
        print(f"{path}: {problem.strip()[:800] if problem else 'the same'}", flush=True)
        failures += bool(problem)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
