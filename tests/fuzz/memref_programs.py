"""Programs on memrefs: chains of views, with loads, stores, kernels and transfers through them."""

import math
from dataclasses import dataclass, replace

import kernels
import scalars
from program import (
    ONE,
    Value,
    affine_map,
    collapsed,
    common_groups,
    expanded,
    is_static,
    listed,
    product,
    run_steps,
    scalar,
    shifted_if_faulty,
    size_of,
    swapped_if_faulty,
)
from slices import random_box


@dataclass(frozen=True)
class Memref(Value):
    """In `shown` and `offset`, which are what the type says, None stands for `?`."""

    root: str = ""  # Views with different roots do not overlap.
    strides: tuple = ()  # The true ones, as sizes.
    shown: tuple = ()
    offset: int | None = 0


def times(*numbers):
    return 0 if 0 in numbers else None if None in numbers else math.prod(numbers)


def laid_out(value, strides, shown, offset, is_dense=False):
    words = ["?" if number is None else number for number in (*shown, offset)]
    layout = "" if is_dense else f", strided<[{listed(words[:-1])}], offset: {words[-1]}>"
    return replace(value, strides=tuple(strides), shown=tuple(shown), offset=offset, layout=layout)


def dense(value):
    dims = range(1, value.rank + 1)
    strides = [product(value.shape[d:]) for d in dims]
    return laid_out(value, strides, [times(*value.dims[d:]) for d in dims], 0, is_dense=True)


def memref(shape, element):
    return dense(Memref("memref", element, tuple(shape)))


def rooted(f, value):
    value = replace(value, root=value.name)
    f.values.insert(0, value)
    return value


def new_argument(f, shape, element):
    """Dense, or with strides that only the caller knows."""
    like = memref(shape, element)
    if like.rank and f.chance(0.2):
        like = laid_out(like, [(f.fresh(),) for _ in shape], [None] * like.rank, None)
    value = f.argument(like)
    for dim in range(like.rank):
        if like.is_dynamic(dim):
            sizes = f"{f.dim(value, dim)}, {f.size_value(shape[dim])}"
            f.line(f'cf.assert {f.emit(f"arith.cmpi eq, {sizes} : index")}, "sizes differ"')
    return rooted(f, value)


def subview(f):
    value = f.pick(lambda v: v.rank)
    if not value:
        return
    box = random_box(f, value, may_drop=sum(f.sample(size) == 1 for size in value.shape) == 0)
    starts = [offset if isinstance(offset, int) else None for offset in box.offsets]
    terms = [value.offset, *map(times, starts, value.shown)]
    like = laid_out(
        box.part,
        [product([value.strides[d], size_of(box.steps[d])]) for d in box.kept],
        [times(value.shown[d], box.steps[d]) for d in box.kept],
        None if None in terms else sum(terms),
    )
    f.keep(f.define(like, f"memref.subview {value.name}{box.text} : {value.type} to {like.type}"))


def merged_stride(value, group):
    """The true stride of a group and the one that its type shows."""
    while len(group) > 1 and value.dims[group[-1]] == 1:
        group = group[:-1]
    may_be_unit = len(group) > 1 and value.is_dynamic(group[-1])
    walked = [d for d in group if value.shape[d] != ONE] or group
    return value.strides[walked[-1]], None if may_be_unit else value.shown[group[-1]]


def collapse(f):
    value = f.pick(lambda v: v.rank > 1)
    if not value:
        return
    groups = [[0]]
    for d in range(1, value.rank):
        is_contiguous = value.strides[d - 1] == product([value.strides[d], value.shape[d]])
        is_leading_unit = all(value.dims[outer] == 1 for outer in groups[-1])
        if (is_contiguous or is_leading_unit) and f.chance(0.7):
            groups[-1].append(d)
        else:
            groups.append([d])
    if len(groups) < value.rank:
        like = collapsed(value, groups)
        strides, shown = zip(*(merged_stride(value, group) for group in groups), strict=True)
        like = laid_out(like, strides, shown, value.offset) if value.layout else dense(like)
        text = f"memref.collapse_shape {value.name} {groups} : {value.type} into {like.type}"
        f.keep(f.define(like, text))


def expand(f):
    value = f.pick(lambda v: 0 < v.rank < 4)
    if not value:
        return
    shape = [part for size in value.shape for part in f.regrouped([size], f.rng.randint(1, 2))]
    unchanged, groups = common_groups(value.shape, shape)
    is_wide = any(sum(not is_static(shape[d]) for d in group) > 1 for group in groups)
    if len(unchanged) < value.rank or len(shape) == value.rank or is_wide:
        return
    like = expanded(f, value, groups, shape)
    ends = [(g, d + 1, group[-1] + 1) for g, group in enumerate(groups) for d in group]
    strides = [product([value.strides[g], *shape[first:end]]) for g, first, end in ends]
    shown = [times(value.shown[g], *like.dims[first:end]) for g, first, end in ends]
    is_identity = not value.layout or (value.shown, value.offset) == ((1,), 0)
    like = dense(like) if is_identity else laid_out(like, strides, shown, value.offset)
    source = f"{value.name} {groups} output_shape [{listed(f.mixed(like))}]"
    f.keep(f.define(like, f"memref.expand_shape {source} : {value.type} into {like.type}"))


def transpose(f):
    value = f.pick(lambda v: v.rank > 1)
    if value:
        order = f.shuffled(range(value.rank))
        strides, shown = [value.strides[d] for d in order], [value.shown[d] for d in order]
        like = laid_out(value.select(order), strides, shown, value.offset)
        permutation = affine_map(value.rank, order).removeprefix("affine_map<")[:-1]
        text = f"memref.transpose {value.name} {permutation} : {value.type} to {like.type}"
        f.keep(f.define(like, text))


def cast(f):
    value = f.pick(lambda v: v.rank)
    if value:
        hidden = value.hidden.union(f.subset(range(value.rank), 0.3 if f.dynamic else 0))
        shown = [None if f.chance(0.5) else stride for stride in value.shown]
        offset = None if f.chance(0.5) else value.offset
        like = laid_out(replace(value, hidden=hidden), value.strides, shown, offset)
        f.keep(f.define(like, f"memref.cast {value.name} : {value.type} to {like.type}"))


def reinterpret(f):
    """A reshape of a dense buffer, by its sizes and strides."""
    source = f.pick(lambda v: v.rank and not v.layout)
    if source:
        like = replace(memref(f.regrouped(source.shape), source.element), root=source.root)
        strides = [
            f.size_value(stride) if shown is None else shown
            for stride, shown in zip(like.strides, like.shown, strict=True)
        ]
        layout = f"offset: [0], sizes: [{listed(f.mixed(like))}], strides: [{listed(strides)}]"
        text = f"memref.reinterpret_cast {source.name} to {layout} : {source.type} to {like.type}"
        f.keep(f.define(like, text))


def partner(f, value):
    """A view of the same shape in other memory."""
    others = [v for v in f.values if v.shape == value.shape and v.root != value.root]
    if others and f.chance(0.6):
        return f.rng.choice(others)
    return new_argument(f, value.shape, value.element)


def pair(f):
    """A source and a target, of which either may be the newest view."""
    value = f.pick()
    return f.shuffled([value, partner(f, value)])


def copy_by_loops(f, source=None, target=None):
    if not source:
        source, target = pair(f)
    is_affine = f.depth == 1 and f.chance(0.4)
    dialect = "affine" if is_affine else "memref"
    ends = [f.size_value(size) for size in source.shape]

    def nest(indices):
        if len(indices) < source.rank:
            index, end = f.fresh(), ends[len(indices)]
            if is_affine:
                f.line(f"affine.for {index} = 0 to {end} {{")
            else:
                f.line(f"scf.for {index} = {f.index(0)} to {end} step {f.index(1)} {{")
            with f.region():
                nest([*indices, index])
            return
        order = swapped_if_faulty(f, range(source.rank), source.shape)
        text = f"{dialect}.load {source.name}[{listed(indices[d] for d in order)}] : {source.type}"
        value = scalars.mix(f, [f.define(scalar(source.element), text)], source.element)
        f.line(f"{dialect}.store {value.name}, {target.name}[{listed(indices)}] : {target.type}")

    nest([])


def kernel(f):
    source, target = pair(f)
    loops = range(source.rank)

    def body(arguments, olds):
        indices = [scalars.loop_index(f, loop) for loop in f.subset(loops, 0.2)]
        return [scalars.mix(f, arguments + f.subset(olds) + indices, source.element)]

    kernels.generic(f, source.shape, [(source, loops)], [(target, loops)], body)


def copy(f):
    source, target = pair(f)
    f.line(f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}")


def allocate(f):
    source = f.pick()
    like = memref(source.shape, source.element)
    target = f.define(like, f"memref.alloc({f.dynamic_sizes(like)}) : {like.type}")
    copy_by_loops(f, source, target)
    f.keep(replace(target, root=target.name))


def transfer(f):
    """Moves a vector from one view to another; where a dim is dynamic, it may run past the end."""
    source, target = pair(f)
    if not source.rank or any(value.shown[-1] != 1 for value in (source, target)):
        return
    rank = f.rng.randint(1, min(source.rank, 2))
    outer = source.rank - rank
    if not f.sample(*source.shape[:outer]):
        return
    lengths = [f.rng.randint(1, min(size or 4, 4)) for size in source.dims[outer:]]
    slacks = [
        (size or length) - length
        for size, length in zip(source.dims, [1] * outer + lengths, strict=True)
    ]
    inside = [size is not None and size > 0 and f.chance(0.8) for size in source.dims[outer:]]
    inside = [flag and not target.is_dynamic(outer + d) for d, flag in enumerate(inside)]

    def place(value):
        starts = (shifted_if_faulty(f, f.rng.randint(0, slack), slack) for slack in slacks)
        return f"{value.name}[{listed([f.index(start) for start in starts])}]"

    like = Value("vector", source.element, tuple(map(size_of, lengths)))
    if all(inside) and rank == 1 and f.chance(0.5):
        vector = f.emit(f"vector.load {place(source)} : {source.type}, {like.type}")
        f.line(f"vector.store {vector}, {place(target)} : {target.type}, {like.type}")
        return
    flags = f"{{in_bounds = {str(inside).lower()}}}"
    operands = f"{place(source)}, {f.constant(source.element).name}"
    vector = f.emit(f"vector.transfer_read {operands} {flags} : {source.type}, {like.type}")
    f.line(f"vector.transfer_write {vector}, {place(target)} {flags} : {like.type}, {target.type}")


STEPS = {
    subview: 5,
    collapse: 6,
    expand: 6,
    transpose: 1,
    cast: 1,
    reinterpret: 2,
    copy_by_loops: 3,
    kernel: 1,
    copy: 1,
    allocate: 1,
    transfer: 3,
}


def build(f, steps):
    shape = f.random_shape(f.rng.randint(1, 4))
    first = f.first_argument(memref(shape, f.rng.choice(["f32", "f32", "i32"])))
    rooted(f, dense(first))
    run_steps(f, STEPS, steps)
    last = f.values[-1]
    copy_by_loops(f, last, new_argument(f, last.shape, last.element))
    if last.rank and f.chance(0.3):
        return [scalar("index").named(f.dim(last, f.rng.randrange(last.rank)))]
    return []
