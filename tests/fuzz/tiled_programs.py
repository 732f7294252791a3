"""Programs with tiles: packs, tiled loops, and the named ops and slices that stand around them."""

from dataclasses import replace
from functools import partial

import kernels
import network_programs
import scalars
import tensor_programs
import tensors
from kernels import accumulator, generic, named
from network_programs import apply, kernel, pick_small
from program import (
    ONE,
    constant_part,
    is_float,
    is_static,
    listed,
    names,
    product,
    run_steps,
    size_of,
    tensor,
    types,
)
from tensors import cast_like, empty, filled, operand, reshape_to


def without(size, factors):
    rest = list(size)
    for factor in factors:
        rest.remove(factor)
    return tuple(rest)


def rounded_up(f, size, tile):
    """How many tiles of a static size cover `size`."""
    count = -(-f.sample(size) // tile)
    if is_static(size):
        return size_of(count)
    return f.number(f"arith.ceildivui {f.size_value(size)}, {f.index(tile)} : index", count)


class Layout:
    """A way to pack tensors of one shape."""

    def __init__(self, f, shape):
        self.plain, counts, self.tiles, self.pads = shape, list(shape), [], False
        self.dims = f.shuffled(range(len(shape)))[: f.rng.randint(1, 2)]
        self.dims = sorted(self.dims) if f.chance(0.7) else self.dims
        for dim in self.dims:
            if f.depth == 1 and f.chance(0.15):
                self.pads, tile = True, size_of(f.rng.randint(2, 4))
                counts[dim] = rounded_up(f, shape[dim], constant_part(tile))
            else:
                factors = [n for n in shape[dim] if isinstance(n, int) or f.chance(0.2)]
                tile = tuple(f.subset(factors, 0.6))
                counts[dim] = without(shape[dim], tile)
            self.tiles.append(tile)
        self.order = kernels.permutation(f, range(len(shape)), 0.3)
        self.packed = (*(counts[d] for d in self.order), *self.tiles)

    def build(self, f, op, source, shape, padding=""):
        source = cast_like(f, source, tensor([], ""))
        like = tensor(shape, source.element)
        roll = f.rng.random()
        init = operand(f, shape, like.element) if roll < 0.08 and f.updates else None
        init = cast_like(f, init, like) if init else (filled if roll < 0.2 else empty)(f, like)
        tiles = listed(f.mixed(tensor(self.tiles, "")))
        order = "" if self.order == sorted(self.order) else f"outer_dims_perm = {self.order} "
        text = f"{padding}{order}inner_dims_pos = {self.dims} inner_tiles = [{tiles}]"
        f.lowers = False  # Upstream does not bufferize these.
        signature = f"{source.type} -> {like.type}"
        return f.define(like, f"linalg.{op} {source.name} {text} into {init.name} : {signature}")

    def pack(self, f, value):
        padding = f.constant(value.element) if self.pads or f.chance(0.1) else None
        padding = f"padding_value({padding.name} : {padding.type}) " if padding else ""
        return self.build(f, "pack", value, self.packed, padding)

    def unpack(self, f, value):
        return self.build(f, "unpack", value, self.plain)


def pack(f):
    value = pick_small(f)
    if value:
        if f.chance(0.3):
            value = network_programs.transposed(f, value, f.shuffled(range(value.rank)))
        f.keep(Layout(f, value.shape).pack(f, value))


def unpack(f):
    value = pick_small(f)
    layout = value and Layout(f, f.regrouped(value.shape, f.rng.randint(1, 3)))
    if layout:
        f.keep(layout.unpack(f, operand(f, layout.packed, value.element)))


def pointwise(f, value, other):
    """Maybe through reshapes; `other` makes a second input."""
    shape, inputs = value.shape, [value, other()] if f.chance(0.4) else [value]
    between = f.regrouped(shape) if f.chance(0.5) else shape
    inputs = [reshape_to(f, v, between) for v in inputs]
    if f.chance(0.85):
        inputs = [kernel(f, inputs[0], inputs, lambda *xs: scalars.mix(f, xs, value.element))]
    if f.chance(0.15):
        f.keep(inputs[0])
    return reshape_to(f, inputs[0], shape)


def there_and_back(f):
    value = pick_small(f)
    if not value:
        return
    layout, element = Layout(f, value.shape), value.element
    there, back, shape = (
        (layout.pack, layout.unpack, layout.plain)
        if f.chance(0.5)
        else (layout.unpack, layout.pack, layout.packed)
    )
    first = there(f, value if shape == value.shape else operand(f, shape, element))
    f.keep(back(f, pointwise(f, first, lambda: there(f, operand(f, shape, element)))))


def softmax(f):
    value = pick_small(f, lambda v: is_float(v.element))
    if value:
        f.lowers = False
        op = f"softmax dimension({f.rng.randrange(value.rank)})"
        named(f, op, [value], empty(f, value))


def bitcast(f):
    value = f.pick(lambda v: v.element == "i32")
    if value:
        f.lowers = False
        other = replace(value, element="ui32")
        other = f.define(other, f"tensor.bitcast {value.name} : {value.type} to {other.type}")
        other = reshape_to(f, other, f.regrouped(other.shape))
        like = replace(other, element="i32")
        f.keep(f.define(like, f"tensor.bitcast {other.name} : {other.type} to {like.type}"))


TILE_STEPS = {
    partial(kernels.elementwise, may_grow=False): 3,
    tensors.reshape: 4,
    kernels.named_elementwise: 1,
}


class Tile:
    """The box of a tensor that one iteration of the loops so far works on."""

    def __init__(self, shape):
        self.offsets, self.shape, self.is_partial = [0] * len(shape), list(shape), False

    def text(self, f, like):
        sizes = listed(f.mixed(like))
        return f"[{listed(self.offsets)}] [{sizes}] {[1] * len(self.shape)}"

    def extract(self, f, whole):
        like = tensor(self.shape, whole.element)
        text = f"{whole.name}{self.text(f, like)} : {whole.type} to {like.type}"
        return f.define(like, f"tensor.extract_slice {text}")

    def compute(self, f, source, carried):
        value = self.extract(f, source if f.chance(0.7) else carried)
        if self.is_partial:  # Its size is known only here, so it takes no other operand.
            return kernel(f, value, [value], lambda x: scalars.mix(f, [x], x.element))
        if f.chance(0.3):
            init = (self.extract(f, carried), range(value.rank))
            inputs = [(value, range(value.rank))]
            return generic(f, value.shape, inputs, [init], lambda xs, ys: [apply_add(f, xs, ys)])[0]
        f.values.append(value)
        run_steps(f, TILE_STEPS, f.rng.randint(0, 3))
        return tensor_programs.latest_like(f, value)


def apply_add(f, inputs, olds):
    return scalars.add(f, *inputs, *olds)


def open_loop(f, tile, dim, init, is_parallel):
    """Returns the loop's result and its argument, and narrows the tile along `dim`."""
    whole, variable, carried = tile.shape[dim], f.fresh(), init.named(f.fresh())
    part = tuple(f.subset([n for n in whole if isinstance(n, int)], 0.6))
    is_partial = f.chance(0.15)
    part = size_of(f.rng.choice([2, 4, 8])) if is_partial else part
    step, counts = constant_part(part), not is_partial and f.chance(0.5)
    upper = f.size_value(without(whole, part) if counts else whole)
    pair = f"({carried.name} = {init.name}) -> ({init.type}) {{"
    if is_parallel:
        head = f"scf.forall ({variable}) = (0) to ({upper}) step ({1 if counts else step})"
        result = f.define(init, f"{head} shared_outs{pair}")
    else:
        bounds = f"{f.index(0)} to {upper} step {f.index(1 if counts else step)}"
        result = f.define(init, f"scf.for {variable} = {bounds} iter_args{pair}")
    tile.offsets[dim] = f.scaled(variable, step, ["muli"], "*") if counts else variable
    if is_partial:
        least = f"affine.min affine_map<(d0)[s0] -> (s0 - d0, {step})>({variable})[{upper}]"
        part, tile.is_partial = f.number(least, step), True
    tile.shape[dim] = part
    return result, carried


def loop_over(f, source, init, tile, dims):
    is_parallel = len(dims) == 1 and f.chance(0.6)
    result, carried = open_loop(f, tile, dims[0], init, is_parallel)
    with f.region():
        if len(dims) > 1:
            f.line(f"scf.yield {loop_over(f, source, carried, tile, dims[1:]).name} : {init.type}")
            return result
        part = tile.compute(f, source, carried if not is_parallel or f.updates else source)
        box = tile.text(f, part)
        if is_parallel:
            insert = f"{part.name} into {carried.name}{box} : {part.type} into {init.type}"
            f.line(f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {insert} }}")
        else:
            f.line(f"scf.yield {tensors.insert(f, part, carried, box).name} : {init.type}")
    return result


def tiled_loop(f):
    source = pick_small(f)
    if not source:
        return
    source = tensors.with_rank(f, source, f.rng.randint(1, 3))
    source = cast_like(f, source, tensor([], ""))
    dims = f.shuffled(range(source.rank))[: 1 + f.chance(0.3)]
    init = operand(f, source.shape, source.element) if f.chance(0.4) else filled(f, source)
    result = loop_over(f, source, cast_like(f, init, source), Tile(source.shape), dims)
    f.keep(reshape_to(f, result, f.regrouped(result.shape)) if f.chance(0.7) else result)


def rotate_halves(f):
    value = pick_small(f, lambda v: is_float(v.element))
    if not value:
        return
    half = size_of(f.rng.choice([2, 4, 6]))
    rows = value.shape[: f.rng.randint(0, 2)]
    value = operand(f, [*rows, product([half, (2,)])], value.element)
    value = cast_like(f, value, tensor([], ""))
    tile, halves = Tile([*rows, half]), []
    for tile.offsets[-1] in (constant_part(half), 0):
        halves.append(tile.extract(f, value))
    halves[0] = kernel(f, halves[0], halves[:1], lambda x: apply(f, "arith.negf", x))
    text = f"tensor.concat dim({len(rows)}) {names(halves)} : ({types(halves)}) -> {value.type}"
    inputs = [f.define(value, text), value]
    f.keep(kernel(f, value, inputs, lambda *xs: scalars.mix(f, xs, value.element)))


def quantised_matvec(f):
    vector = pick_small(f, lambda v: v.element == "f32")
    if not vector:
        return
    groups, rows = f.regrouped(vector.shape, 2), size_of(f.rng.randint(1, 3))
    inputs = [operand(f, [rows, *groups], "i8"), operand(f, [rows, groups[0]], "f32")]

    def dequantise(whole, scale):
        return apply(
            f, "arith.mulf", f.define(scale, f"arith.sitofp {whole.name} : i8 to f32"), scale
        )

    weights = kernel(f, tensor(inputs[0].shape, "f32"), inputs, dequantise)
    weights = reshape_to(f, weights, [rows, product(groups)])
    columns = [ONE] if f.chance(0.5) else []
    inputs = [weights, reshape_to(f, vector, [product(groups), *columns])]
    named(f, "matmul" if columns else "matvec", inputs, accumulator(f, [rows, *columns], "f32"))


STEPS = {
    pack: 5,
    unpack: 5,
    there_and_back: 6,
    tiled_loop: 12,
    softmax: 3,
    bitcast: 1,
    rotate_halves: 2,
    quantised_matvec: 2,
    tensors.reshape: 16,
    tensors.change_unit_dims: 4,
    tensors.extract_slice: 6,
    tensors.arithmetic: 3,
    tensors.cast: 1,
    kernels.elementwise: 12,
    kernels.named_elementwise: 2,
    kernels.transpose: 2,
    kernels.reduction: 2,
    network_programs.norm: 1,
}


def build(f, steps):
    shape = f.random_shape(f.rng.choice([2, 2, 3, 3, 4]))
    f.keep(f.first_argument(tensor(shape, f.rng.choice(["f32", "f32", "i32"]))))
    run_steps(f, STEPS, steps)
    return f.results()
