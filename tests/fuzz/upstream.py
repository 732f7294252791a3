"""Execute functions with upstream MLIR 22 alone: mlir-opt lowers them, and mlir-runner runs them.

mlir-runner calls one function that has no arguments. So each call gets a driver in MLIR, which
holds the inputs as constants and prints every output as integers: its sizes, then its elements.
"""

import json
import math
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from commands import NoVerdictError, output_of

# To scalar loops, with no pass that fuses or folds more than the lowering needs.
LOWERING = [
    "--convert-elementwise-to-linalg",
    "--convert-tensor-to-linalg",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--lower-vector-multi-reduction",
    "--convert-vector-to-scf",
    "--memref-expand",
    "--expand-strided-metadata",
    "--affine-expand-index-ops",
    "--lower-affine",
    "--scf-forall-to-for",
    "--arith-expand",
    "--convert-math-to-funcs",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
EXPANSION = r"(%\S+) = tensor\.expand_shape (\S+) (\[.*\]) output_shape \[(.*)\] : (.*) into (.*)"


@dataclass(frozen=True)
class Type:
    """A scalar, or a tensor, memref or vector of them. A dynamic size is None."""

    text: str
    kind: str
    dims: tuple
    element: str

    @classmethod
    def parse(cls, text):
        found = re.fullmatch(r"(tensor|memref|vector)<((?:[\d?]+x)*)(\w+)(, .*)?>|(\w+)", text)
        if not found or not re.fullmatch(r"i(1|8|16|32|64|ndex)|f(16|32|64)", found[3] or found[5]):
            raise NoVerdictError(f"cannot pass a value of type {text}")
        if found[5]:
            return cls(text, "scalar", (), text)
        dims = tuple(None if dim == "?" else int(dim) for dim in found[2].split("x")[:-1])
        return cls(text, found[1], dims, found[3])

    @property
    def dtype(self):
        special = {"i1": "bool", "index": "int64"}
        name = self.element.replace("i", "int").replace("f", "float")
        return np.dtype(special.get(self.element, name))

    def of(self, kind, dims):
        return f"{kind}<{''.join(f'{dim}x' for dim in dims)}{self.element}>"


@dataclass
class Call:
    """A function, the types of its arguments and results, and an array for each argument."""

    name: str
    arguments: list
    results: list
    inputs: list

    @property
    def output_types(self):
        """The results, and then the arguments that a call can write to, by pleat's names."""
        results = {f"result {i}": type_ for i, type_ in enumerate(self.results)}
        memrefs = {f"argument {i}": t for i, t in enumerate(self.arguments) if t.kind == "memref"}
        return results | memrefs


class Driver:
    """The body of a function that makes one call."""

    def __init__(self):
        self.lines = []

    def emit(self, text):
        name = f"%{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def index(self, number):
        return self.emit(f"arith.constant {number} : index")

    def make(self, type_, array):
        data = array.tolist() if array.dtype == bool else f"0x{array.tobytes().hex()}"
        literal = f"dense<{json.dumps(data) if array.size else ''}>"
        if type_.kind == "vector":
            return self.emit(f"arith.constant {literal} : {type_.text}")
        tensor, memref = type_.of("tensor", array.shape), type_.of("memref", array.shape)
        value = self.emit(f"arith.constant {literal} : {tensor}")
        if type_.kind == "scalar":
            return self.emit(f"tensor.extract {value}[] : {tensor}")
        if type_.kind == "tensor":
            return self.emit(f"tensor.cast {value} : {tensor} to {type_.text}")
        buffer = self.emit(f"memref.alloc() : {memref}")
        copy = f"bufferization.materialize_in_destination {value} in writable {buffer}"
        self.lines.append(f"{copy} : ({tensor}, {memref}) -> ()")
        return self.emit(f"memref.cast {buffer} : {memref} to {type_.text}")

    def print_scalar(self, value, element):
        """A float is printed as the bits of the same f64."""
        if element in ("f16", "f32"):
            value = self.emit(f"arith.extf {value} : {element} to f64")
        if element.startswith("f"):
            value = self.emit(f"arith.bitcast {value} : f64 to i64")
        elif element != "i64":
            cast = "index_cast" if element == "index" else "extsi"
            value = self.emit(f"arith.{cast} {value} : {element} to i64")
        self.lines.append(f"vector.print {value} : i64")

    def print(self, value, type_):
        if type_.kind == "scalar":
            self.print_scalar(value, type_.element)
        elif type_.kind == "vector":
            self.print_vector(value, type_)
        else:
            self.print_array(value, type_)

    def print_vector(self, value, type_):
        for dim in type_.dims:
            self.print_scalar(self.index(dim), "index")
        count = math.prod(type_.dims)
        flat_type = type_.of("vector", [count])
        flat = self.emit(f"vector.shape_cast {value} : {type_.text} to {flat_type}")
        lane = self.open_loop(self.index(count))
        scalar = self.emit(f"vector.extract {flat}[{lane}] : {type_.element} from {flat_type}")
        self.print_scalar(scalar, type_.element)
        self.lines.append("}")

    def print_array(self, value, type_):
        dims = [self.index(d) for d in range(len(type_.dims))]
        sizes = [self.emit(f"{type_.kind}.dim {value}, {dim} : {type_.text}") for dim in dims]
        for size in sizes:
            self.print_scalar(size, "index")
        indices = ", ".join([self.open_loop(size) for size in sizes])
        read = "memref.load" if type_.kind == "memref" else "tensor.extract"
        self.print_scalar(self.emit(f"{read} {value}[{indices}] : {type_.text}"), type_.element)
        self.lines += ["}"] * len(sizes)

    def open_loop(self, count):
        zero, one = self.index(0), self.index(1)
        index = f"%i{len(self.lines)}"
        self.lines.append(f"scf.for {index} = {zero} to {count} step {one} {{")
        return index


def drive(call):
    driver = Driver()
    values = [driver.make(*pair) for pair in zip(call.arguments, call.inputs, strict=True)]
    sides = (", ".join(type_.text for type_ in side) for side in (call.arguments, call.results))
    bound = f"%r:{len(call.results)} = " if call.results else ""
    type_ = "({}) -> ({})".format(*sides)
    driver.lines.append(f"{bound}func.call @{call.name}({', '.join(values)}) : {type_}")
    for output, type_ in call.output_types.items():
        kind, position = output.split()
        driver.print(f"%r#{position}" if kind == "result" else values[int(position)], type_)
    return "\n".join([f"func.func @drive_{call.name}() {{", *driver.lines, "return", "}"])


def respell_expansion(found):
    """MLIR 22 crashes on lowering a group with two dynamic sizes, but not a tensor.reshape."""
    result, source, groups, sizes, source_type, type_ = found.groups()
    sizes = sizes.split(", ")
    if all(sum("%" in sizes[dim] for dim in group) < 2 for group in json.loads(groups)):
        return found[0]
    name, list_type = f"%sizes{found.start()}", f"tensor<{len(sizes)}xindex>"
    constants = sorted({size for size in sizes if "%" not in size})
    items = ", ".join(size if "%" in size else f"{name}_{size}" for size in sizes)
    return "\n".join(
        [
            *(f"{name}_{size} = arith.constant {size} : index" for size in constants),
            f"{name} = tensor.from_elements {items} : {list_type}",
            f"{result} = tensor.reshape {source}({name}) : ({source_type}, {list_type}) -> {type_}",
        ]
    )


def tool(name):
    """Debian keeps MLIR's tools off the PATH. The libraries stand beside the real file."""
    path = shutil.which(name, path=os.pathsep.join(["/usr/lib/llvm-22/bin", *os.get_exec_path()]))
    if not path:
        raise NoVerdictError(f"{name} is missing; install mlir-22-tools")
    return Path(path).resolve()


def take_array(numbers, type_):
    shape = [next(numbers) for _ in type_.dims]
    array = np.fromiter(numbers, np.int64, math.prod(shape)).reshape(shape)
    return (array.view(np.float64) if type_.dtype.kind == "f" else array).astype(type_.dtype)


def execute(module, calls):
    """For each call, its outputs by name. `module` is a printed module, or bare functions."""
    main = ["func.func @drive() {", *(f"call @drive_{c.name}() : () -> ()" for c in calls)]
    drivers = "\n".join([*map(drive, calls), *main, "return", "}", ""])
    module = re.sub(EXPANSION, respell_expansion, module)
    end = module.rindex("\n}") + 1 if re.search(r"^module\b", module, re.M) else len(module)
    lowered = output_of(tool("mlir-opt"), *LOWERING, text=module[:end] + drivers + module[end:])
    runner = tool("mlir-runner")
    runtime = min(runner.parent.parent.glob("lib/libmlir_c_runner_utils.so*"))
    flags = "-O0", "-e", "drive", "--entry-point-result=void", f"--shared-libs={runtime}"
    numbers = map(int, output_of(runner, *flags, text=lowered).split())
    return [
        {name: take_array(numbers, type_) for name, type_ in call.output_types.items()}
        for call in calls
    ]
