"""Generated MLIR programs of several kinds and any size. The same arguments give the same text."""

import argparse
import random
import struct
from collections.abc import Callable, Iterator
from itertools import count

MAPS = """\
#rows = affine_map<(d0, d1) -> (d0, d1)>
#bias = affine_map<(d0, d1) -> (d1)>
#heads = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
"""


def repeat(piece: Callable[[int], str], size: int) -> list[str]:
    """piece(0), piece(1) and so on, until they hold `size` bytes; at least one."""
    pieces = []
    for i in count():
        pieces.append(piece(i))
        size -= len(pieces[-1])
        if size <= 0:
            break
    return pieces


def layer(i: int, width: int) -> Iterator[str]:
    """The ops from %x{i} to %x{i + 1}: a linear layer, and an activation on split heads."""
    flat, split = f"tensor<?x{width}xf32>", f"tensor<?x4x{width // 4}xf32>"
    yield f"%e{i} = tensor.empty(%n) : {flat}"
    yield f"%z{i} = linalg.fill ins(%zero : f32) outs(%e{i} : {flat}) -> {flat}"
    yield (
        f"%m{i} = linalg.matmul ins(%x{i}, %w : {flat}, tensor<{width}x{width}xf32>) "
        f"outs(%z{i} : {flat}) -> {flat}"
    )
    yield (
        f"%b{i} = linalg.generic {{indexing_maps = [#rows, #bias, #rows], "
        f'iterator_types = ["parallel", "parallel"]}} '
        f"ins(%m{i}, %bias : {flat}, tensor<{width}xf32>) outs(%e{i} : {flat}) {{\n"
        f"  ^bb0(%a: f32, %b: f32, %out: f32):\n"
        f"    %sum = arith.addf %a, %b : f32\n"
        f"    linalg.yield %sum : f32\n"
        f"  }} -> {flat}"
    )
    yield (
        f"%s{i} = tensor.expand_shape %b{i} [[0], [1, 2]] output_shape [%n, 4, {width // 4}] "
        f": {flat} into {split}"
    )
    yield f"%f{i} = tensor.empty(%n) : {split}"
    yield (
        f"%t{i} = linalg.generic {{indexing_maps = [#heads, #heads], "
        f'iterator_types = ["parallel", "parallel", "parallel"]}} '
        f"ins(%s{i} : {split}) outs(%f{i} : {split}) {{\n"
        f"  ^bb0(%a: f32, %out: f32):\n"
        f"    %tanh = math.tanh %a : f32\n"
        f"    %gated = arith.mulf %a, %tanh : f32\n"
        f"    linalg.yield %gated : f32\n"
        f"  }} -> {split}"
    )
    yield f"%x{i + 1} = tensor.collapse_shape %t{i} [[0], [1, 2]] : {split} into {flat}"


def network(
    name: str, size: int, width: int = 64, ending: Callable[[int], str] | None = None
) -> str:
    """A function of layers. `ending(i)` follows each op of layer i."""
    flat = f"tensor<?x{width}xf32>"
    layers = repeat(
        lambda i: "".join(f"  {op}{ending(i) if ending else ''}\n" for op in layer(i, width)), size
    )
    return (
        f"func.func @{name}(%x0: {flat}, %w: tensor<{width}x{width}xf32>, "
        f"%bias: tensor<{width}xf32>) -> {flat} {{\n"
        f"  %c0 = arith.constant 0 : index\n"
        f"  %zero = arith.constant 0.0 : f32\n"
        f"  %n = tensor.dim %x0, %c0 : {flat}\n"
        f"{''.join(layers)}  return %x{len(layers)} : {flat}\n}}\n"
    )


def model(size: int) -> str:
    """One long function on tensors, with a dynamic batch."""
    return MAPS + network("main", size)


def functions(size: int) -> str:
    """Many functions of one layer."""
    return MAPS + "".join(repeat(lambda i: network(f"f{i}", 0, width=4 * (i % 100 + 2)), size))


def locations(size: int) -> str:
    """A model whose every op has a location, as exporters write them."""
    return MAPS + network(
        "main",
        size,
        ending=lambda i: f' loc(callsite("layers.{i}"("model.py":{i % 500}:8) at "train.py":7:4))',
    )


def generic(size: int) -> str:
    """Scalar arithmetic in the generic form."""

    def step(i: int) -> str:
        return (
            f'  %k{i} = "arith.constant"() <{{value = {i % 97}.5 : f32}}> : () -> f32\n'
            f'  %p{i} = "arith.mulf"(%x{i}, %k{i}) <{{fastmath = #arith.fastmath<none>}}> '
            f": (f32, f32) -> f32\n"
            f'  %x{i + 1} = "math.sin"(%p{i}) <{{fastmath = #arith.fastmath<none>}}> '
            f": (f32) -> f32\n"
        )

    steps = repeat(step, size)
    return (
        f'"func.func"() <{{function_type = (f32) -> f32, sym_name = "main"}}> ({{\n'
        "^bb0(%x0: f32):\n"
        f'{"".join(steps)}  "func.return"(%x{len(steps)}) : (f32) -> ()\n}}) : () -> ()\n'
    )


def loops(size: int) -> str:
    """Nests of eight loops over memrefs."""
    depth = 8
    buffer = f"memref<{'4x' * depth}f32>"
    element = f"%buffer[{', '.join(f'%i{d}' for d in range(depth))}]"

    def nest(i: int) -> str:
        heads = [f"scf.for %i{d} = %c0 to %n step %c1 {{" for d in range(depth)]
        body = [
            f"%old = memref.load {element} : {buffer}",
            f"%k = arith.constant {i % 97}.5 : f32",
            "%new = arith.addf %old, %k : f32",
            f"memref.store %new, {element} : {buffer}",
        ]
        levels = [*range(depth), *[depth] * len(body), *reversed(range(depth))]
        lines = zip(levels, [*heads, *body, *"}" * depth], strict=True)
        return "".join(f"{'  ' * (level + 1)}{line}\n" for level, line in lines)

    return (
        f"func.func @main(%buffer: {buffer}, %n: index) {{\n"
        f"  %c0 = arith.constant 0 : index\n  %c1 = arith.constant 1 : index\n"
        f"{''.join(repeat(nest, size))}  return\n}}\n"
    )


def foreign(size: int) -> str:
    """A chain of ops of a dialect that pleat does not know."""
    kind = "tensor<4x8xf32>"
    steps = repeat(
        lambda i: f'  %x{i + 1} = "tosa.exp"(%x{i}) : ({kind}) -> {kind}\n',
        size,
    )
    body = f"{''.join(steps)}  return %x{len(steps)} : {kind}"
    return f"func.func @main(%x0: {kind}) -> {kind} {{\n{body}\n}}\n"


def attributes(size: int) -> str:
    """One op with many attributes, out of order."""
    items = repeat(lambda i: f"a.k{i * 7919 % 1000003} = {i} : i32", size)
    return f"func.func @main() attributes {{{', '.join(items)}}} {{\n  return\n}}\n"


def concat(size: int) -> str:
    """One op with many operands."""
    kind = "tensor<2x8xf32>"
    count = max(size // 50, 2)
    names = [f"%x{i}" for i in range(count)]
    whole = f"tensor<{2 * count}x8xf32>"
    return (
        f"func.func @main({', '.join(f'{name}: {kind}' for name in names)}) -> {whole} {{\n"
        f"  %y = tensor.concat dim(0) {', '.join(names)}\n"
        f"      : ({', '.join([kind] * count)}) -> {whole}\n"
        f"  return %y : {whole}\n}}\n"
    )


def random_floats(size: int, bytes_each: int) -> list[list[float]]:
    """Eight lists of weights, whose text takes `size` bytes in all."""
    generator = random.Random(1)
    length = max(size // (8 * bytes_each), 2)
    return [[generator.uniform(-1, 1) for _ in range(length)] for _ in range(8)]


def as_hex(floats: list[float]) -> str:
    return struct.pack(f"<{len(floats)}f", *floats).hex().upper()


def returning(constants: list[str], length: int) -> str:
    type_ = f"tensor<{length}xf32>"
    return "".join(
        f"func.func @w{i}() -> {type_} {{\n  %w = arith.constant {constant} : {type_}\n"
        f"  return %w : {type_}\n}}\n"
        for i, constant in enumerate(constants)
    )


def hex_weights(size: int) -> str:
    """Dense constants in hexadecimal."""
    weights = random_floats(size, bytes_each=8)
    return returning([f'dense<"0x{as_hex(w)}">' for w in weights], len(weights[0]))


def decimal_weights(size: int) -> str:
    """Dense constants as lists of decimals."""
    weights = random_floats(size, bytes_each=14)
    lists = [", ".join(f"{x:.6e}" for x in w) for w in weights]
    return returning([f"dense<[{items}]>" for items in lists], len(weights[0]))


def resources(size: int) -> str:
    """Constants whose data follows the module, each blob after its alignment of 4."""
    weights = random_floats(size, bytes_each=8)
    blobs = ",\n".join(f'  w{i}: "0x04000000{as_hex(w)}"' for i, w in enumerate(weights))
    program = returning([f"dense_resource<w{i}>" for i in range(len(weights))], len(weights[0]))
    return f"{program}{{-# dialect_resources: {{ builtin: {{\n{blobs}\n}} }} #-}}\n"


KINDS: dict[str, Callable[[int], str]] = {
    "model": model,
    "functions": functions,
    "locations": locations,
    "generic": generic,
    "loops": loops,
    "foreign": foreign,
    "attributes": attributes,
    "concat": concat,
    "hex": hex_weights,
    "decimal": decimal_weights,
    "resources": resources,
}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("bytes", type=int)
    options = parser.parse_args()
    print(KINDS[options.kind](options.bytes), end="")
