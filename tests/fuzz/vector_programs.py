"""Programs on vectors: chains of moves, among the ops that are folded and unrolled with them."""

import math
import re
from dataclasses import replace

import scalars
from program import (
    MAX_ELEMENTS,
    ONE,
    Value,
    affine_map,
    is_float,
    listed,
    names,
    product,
    run_steps,
    scalar,
    shifted_if_faulty,
    size_of,
    swapped_if_faulty,
    tensor,
)

MAX_LANES = MAX_ELEMENTS // 4
VSCALE = 7  # A prime that stands for it, while a chain of scalable vectors is written.


def vector(dims, element):
    return Value("vector", element, tuple(map(size_of, dims)))


def cast_to(f, value, shape):
    like = Value("vector", value.element, tuple(shape))
    if like.shape == value.shape:
        return value
    return f.define(like, f"vector.shape_cast {value.name} : {value.type} to {like.type}")


def operand(f, dims, element):
    like = vector(dims, element)
    fitting = [
        v for v in f.values if (v.element, product(v.shape)) == (element, product(like.shape))
    ]
    if fitting and f.chance(0.6):
        return cast_to(f, f.use(f.rng.choice(fitting)), like.shape)
    return f.dense(like, f.chance(0.3)) if f.chance(0.3) else f.argument(like)


def with_rank(f, rank):
    value = f.pick()
    return value if value.rank == rank else cast_to(f, value, f.regrouped(value.shape, rank))


def shape_cast(f):
    value = f.pick()
    f.keep(cast_to(f, value, f.regrouped(value.shape, f.rng.randint(1, 4))))


def arithmetic(f):
    value = f.pick()
    others = [operand(f, value.dims, value.element) for _ in range(f.rng.randint(0, 2))]
    if len(others) == 2 and is_float(value.element) and f.chance(0.4):
        f.keep(f.define(value, f"vector.fma {names([value, *others])} : {value.type}"))
    else:
        f.keep(scalars.mix(f, [value, *others], value.element))


def broadcast(f):
    value = f.pick()
    dims = [f.rng.randint(1, 3) if dim == 1 else dim for dim in value.dims]
    dims = [f.rng.randint(1, 3) for _ in range(f.chance(0.6) and value.rank < 4)] + dims
    if math.prod(dims) <= MAX_LANES:
        like = vector(dims, value.element)
        f.keep(f.define(like, f"vector.broadcast {value.name} : {value.type} to {like.type}"))


def transpose(f):
    value = f.pick()
    order = f.shuffled(range(value.rank))
    like, order = value.select(order), swapped_if_faulty(f, order, value.shape)
    f.keep(f.define(like, f"vector.transpose {value.name}, {order} : {value.type} to {like.type}"))


def unit_extract(f):
    """Drops leading unit dims, after a cast that makes some if there are none."""
    value = f.pick()
    if value.rank == 1 or value.dims[0] != 1:
        value = cast_to(f, value, [ONE] * f.rng.randint(1, 2) + list(f.regrouped(value.shape, 2)))
    units = next((d for d, dim in enumerate(value.dims[:-1]) if dim != 1), value.rank - 1)
    depth = f.rng.randint(1, units)
    like = vector(value.dims[depth:], value.element)
    text = f"vector.extract {value.name}{[0] * depth} : {like.type} from {value.type}"
    f.keep(f.define(like, text))


def add_unit_dim(f):
    value = f.pick()
    at = f.rng.randint(0, value.rank)
    if value.rank < 4:
        f.keep(cast_to(f, value, [*value.shape[:at], ONE, *value.shape[at:]]))


MOVES = {shape_cast: 3, add_unit_dim: 1, broadcast: 3, transpose: 3, unit_extract: 1}


def moved(f, value):
    """The end of a chain of moves. Those before it are at times left for other users."""
    others, links = f.values, []
    for _ in range(f.rng.randint(1, 5)):
        f.values = [value]
        run_steps(f, MOVES, 1)
        links.append(value)
        value = f.values[-1]
    f.values = others
    f.keep(*(link for link in links if link.element != "i1" and f.chance(0.1)))
    return value


def chain(f):
    f.keep(moved(f, f.pick()))


def random_offsets(f, whole, part):
    slacks = [outer - inner for outer, inner in zip(whole, part, strict=True)]
    return [shifted_if_faulty(f, f.rng.randint(0, slack), slack) for slack in slacks]


def strided_slice(f):
    value = f.pick()
    dims = [f.rng.randint(1, dim) if f.chance(0.5) else dim for dim in value.dims]
    like, ones = vector(dims, value.element), [1] * value.rank
    offsets = f"offsets = {random_offsets(f, value.dims, dims)}"
    if f.chance(0.5):
        text = f"vector.extract_strided_slice {value.name} {{{offsets}, sizes = {dims}, "
        f.keep(f.define(like, f"{text}strides = {ones}}} : {value.type} to {like.type}"))
    else:
        text = f"vector.insert_strided_slice {operand(f, dims, value.element).name}, {value.name}"
        text += f" {{{offsets}, strides = {ones}}} : {like.type} into {value.type}"
        f.keep(f.define(value, text))


def move_row(f):
    """Extracts a row or an element, and mostly inserts it elsewhere."""
    value = f.pick()
    depth = f.rng.randint(1, value.rank)
    like = (
        vector(value.dims[depth:], value.element) if depth < value.rank else scalar(value.element)
    )
    source, target = (random_offsets(f, value.dims[:depth], [1] * depth) for _ in range(2))
    row = f.define(like, f"vector.extract {value.name}{source} : {like.type} from {value.type}")
    if row.rank and f.chance(0.3):
        f.keep(row)
        return
    whole = operand(f, value.dims, value.element)
    text = f"vector.insert {row.name}, {whole.name}{target} : {row.type} into {whole.type}"
    f.keep(f.define(whole, text))


def shuffle(f):
    value = f.pick()
    other = operand(f, value.dims, value.element)
    if 2 * math.prod(value.dims) <= MAX_LANES and f.chance(0.3):
        like = vector([*value.dims[:-1], 2 * value.dims[-1]], value.element)
        text = f"vector.interleave {names([value, other])} : {value.type} -> {like.type}"
    else:
        mask = [f.rng.randrange(2 * value.dims[0]) for _ in range(value.dims[0])]
        like, text = (
            value,
            f"vector.shuffle {names([value, other])} {mask} : {value.type}, {other.type}",
        )
    f.keep(f.define(like, text))


def elements(f):
    value = f.pick(lambda v: math.prod(v.dims) <= 12)
    if value:
        likes = [scalar(value.element)] * math.prod(value.dims)
        parts = f.define_all(likes, f"vector.to_elements {value.name} : {value.type}")
        like = Value("vector", value.element, f.regrouped(value.shape, f.rng.randint(1, 2)))
        f.keep(f.define(like, f"vector.from_elements {names(f.shuffled(parts))} : {like.type}"))


def reduction(f):
    value = f.pick()
    kind = f.rng.choice(["add", "add", "maximumf" if is_float(value.element) else "maxsi"])
    if value.rank == 1:
        initial = f", {f.constant(value.element).name}" if f.chance(0.5) else ""
        text = f"vector.reduction <{kind}>, {value.name}{initial} : {value.type}"
        total = f.emit(f"{text} into {value.element}")
        spread = f.define(value, f"vector.broadcast {total} : {value.element} to {value.type}")
        f.keep(scalars.add(f, spread, value))
        return
    dims = sorted(f.shuffled(range(value.rank))[: f.rng.randint(1, value.rank - 1)])
    initial = operand(f, [n for d, n in enumerate(value.dims) if d not in dims], value.element)
    text = f"vector.multi_reduction <{kind}>, {names([value, initial])} {dims} : {value.type}"
    f.keep(f.define(initial, f"{text} to {initial.type}"))


def contract(f):
    left = with_rank(f, 2)
    loops = [left.dims[0], f.rng.randint(1, 4), left.dims[1]]
    if loops[0] * loops[1] > MAX_LANES or loops[1] * loops[2] > MAX_LANES:
        return
    maps = [[0, 2], f.shuffled([2, 1]), [0, 1]]
    right, initial = (operand(f, [loops[d] for d in m], left.element) for m in maps[1:])
    maps[0] = swapped_if_faulty(f, maps[0], [size_of(loop) for loop in loops])
    attributes = f"indexing_maps = [{listed(affine_map(3, m) for m in maps)}], "
    attributes += 'iterator_types = ["parallel", "parallel", "reduction"]'
    text = f"vector.contract {{{attributes}}} {names([left, right, initial])}"
    f.keep(f.define(initial, f"{text} : {left.type}, {right.type} into {initial.type}"))


def run_time_index(f, limit):
    """An index below `limit` that no fold can know."""
    number = f.emit(f"arith.index_castui {f.argument(scalar('i32')).name} : i32 to index")
    return f.emit(f"arith.remui {number}, {f.index(limit)} : index")


def random_mask(f, dims):
    like = vector(dims, "i1")
    bounds = [dim if f.chance(0.4) else f.rng.randint(1, dim) for dim in dims]
    if f.chance(0.5):
        return f.define(like, f"vector.constant_mask {bounds} : {like.type}")
    operands = [run_time_index(f, 4) if f.chance(0.3) else f.index(bound) for bound in bounds]
    return f.define(like, f"vector.create_mask {listed(operands)} : {like.type}")


def masked_select(f):
    value = f.pick()
    other = operand(f, value.dims, value.element)
    f.keep(scalars.select(f, random_mask(f, value.dims), value, other))


def moved_mask(f):
    value = f.pick()
    mask = moved(f, random_mask(f, value.dims))
    sides = [operand(f, mask.dims, value.element) for _ in range(2)]
    f.keep(scalars.select(f, mask, *sides))


def as_scalable(text):
    """Writes each dim that has the factor VSCALE as a scalable one."""

    def dim(match):
        size, rest = divmod(int(match[0]), VSCALE)
        return match[0] if rest else f"[{size}]"

    return re.sub(r"(?<=[<x])\d+(?=x)", dim, text)


def scalable_chain(f):
    """Moves a vector or a mask with a scalable dim. Upstream cannot run that here."""
    dims = [f.rng.randint(1, 2) for _ in range(f.rng.randint(1, 3))]
    stated, scaled = list(dims), f.rng.randrange(len(dims))
    dims[scaled] *= VSCALE
    like, first_line = vector(dims, f.rng.choice(["f32", "i1", "i1"])), len(f.lines)
    if like.element != "i1":
        source = like.named(f.argument(scalar(as_scalable(like.type))).name)
    elif f.chance(0.4):
        bounds = [dim if d == scaled else f.rng.randint(1, dim) for d, dim in enumerate(stated)]
        source = f.define(like, f"vector.constant_mask {bounds} : {like.type}")
    else:
        bounds = [
            run_time_index(f, 4) if f.chance(0.3) else f.index(f.rng.randint(1, dim + 1))
            for dim in stated
        ]
        source = f.define(like, f"vector.create_mask {listed(bounds)} : {like.type}")
    others = list(f.values)
    result = moved(f, source)
    f.values, f.lowers = others, False
    f.lines[first_line:] = map(as_scalable, f.lines[first_line:])
    f.answers.append(scalar(as_scalable(result.type)).named(result.name))


def add_step(f):
    value = f.pick()
    like = vector([math.prod(value.dims)], "index")
    steps = cast_to(f, f.define(like, f"vector.step : {like.type}"), value.shape)
    f.keep(scalars.add(f, value, scalars.convert(f, steps, value.element)))


def transfer(f):
    """Writes into a tensor and reads back from another place; either may run past the end."""
    value = with_rank(f, f.rng.randint(1, 2))
    like = tensor([size_of(dim + f.rng.randint(0, 2)) for dim in value.dims], value.element)
    memory = f.first_argument(like)

    def place_and_mask():
        starts = [shifted_if_faulty(f, f.rng.randint(0, 1), 1) for _ in value.dims]
        mask = f", {random_mask(f, value.dims).name}" if f.chance(0.3) else ""
        return f"{memory.name}[{listed(map(f.index, starts))}]", mask

    place, mask = place_and_mask()
    text = f"vector.transfer_write {value.name}, {place}{mask} : {value.type}, {memory.type}"
    memory = f.define(memory, text)
    place, mask = place_and_mask()
    text = f"vector.transfer_read {place}, {f.constant(value.element).name}{mask}"
    f.keep(f.define(value, f"{text} : {memory.type}, {value.type}"))


def filled_buffer(f, dims, element):
    """A memref of these sizes with known elements, and the whole buffer that it may be a box of."""
    margins = [f.rng.randint(1, 2) if f.chance(0.15) else 0 for _ in dims]
    sizes = [dim + margin for dim, margin in zip(dims, margins, strict=True)]
    whole = Value("memref", element, tuple(map(size_of, sizes)))
    whole = f.define(whole, f"memref.alloca() : {whole.type}")
    contents = operand(f, sizes, element)
    origin = listed([f.index(0)] * len(dims))
    f.line(
        f"vector.transfer_write {contents.name}, {whole.name}[{origin}]"
        f" : {contents.type}, {whole.type}"
    )
    view = whole
    if any(margins):
        strides = [math.prod(sizes[d + 1 :]) for d in range(len(dims))]
        offset = sum(margin * stride for margin, stride in zip(margins, strides, strict=True))
        layout = f", strided<{strides}, offset: {offset}>"
        view = Value("memref", element, tuple(map(size_of, dims)), layout=layout)
        text = f"memref.subview {whole.name}{margins} {dims} {[1] * len(dims)}"
        view = f.define(view, f"{text} : {whole.type} to {view.type}")
    if f.chance(0.4):
        like = replace(view, hidden=frozenset(f.subset(range(view.rank))))
        view = f.define(like, f"memref.cast {view.name} : {view.type} to {like.type}")
    return view, whole


def flat_access(f):
    """Reads a vector and flattens it, or writes one that was flat. Most are contiguous."""
    element = f.pick().element
    dims = [f.rng.randint(1, 3) for _ in range(f.rng.randint(2, 3))]
    sizes = [f.rng.randint(1, 2) for _ in range(f.chance(0.5))]
    outer = len(sizes)
    sizes += [dim + f.rng.randint(0, 2) * (d == 0 or f.chance(0.2)) for d, dim in enumerate(dims)]
    if math.prod(sizes) > MAX_LANES // 2:
        return
    view, whole = filled_buffer(f, sizes, element)
    is_plain = f.chance(0.2)
    f.lowers &= not is_plain  # Upstream lowers loads and stores of rank 1 only.
    passes = [not is_plain and f.chance(0.4 if d == 0 else 0.1) for d in range(len(dims))]
    limits = sizes[:outer] + [
        size + 1 if may_pass else size - dim + 1
        for size, dim, may_pass in zip(sizes[outer:], dims, passes, strict=True)
    ]
    indices = [
        run_time_index(f, limit) if f.chance(0.3) else f.index(f.rng.randrange(limit))
        for limit in limits
    ]
    place, like = f"{view.name}[{listed(indices)}]", vector(dims, element)
    flags = listed("false" if may_pass or f.chance(0.2) else "true" for may_pass in passes)
    mask = f", {random_mask(f, dims).name}" if not is_plain and f.chance(0.35) else ""
    tail = f"{mask} {{in_bounds = [{flags}]}}"
    if f.chance(0.5):
        text = f"vector.transfer_read {place}, {f.constant(element).name}{tail}"
        text = f"vector.load {place}" if is_plain else text
        value = f.define(like, f"{text} : {view.type}, {like.type}")
        f.keep(cast_to(f, value, [product(like.shape)]))
        return
    value = cast_to(f, f.argument(vector([math.prod(dims)], element)), like.shape)
    if is_plain:
        f.line(f"vector.store {value.name}, {place} : {view.type}, {like.type}")
    else:
        f.line(f"vector.transfer_write {value.name}, {place}{tail} : {like.type}, {view.type}")
    like, origin = vector(whole.dims, element), listed([f.index(0)] * whole.rank)
    text = f"vector.transfer_read {whole.name}[{origin}], {f.constant(element).name}"
    f.keep(f.define(like, f"{text} : {whole.type}, {like.type}"))


def flat_tensor_access(f):
    """The same on whole rows of a tensor, which may run out, and at times inside a vector.mask."""
    element = f.pick().element
    dims = [f.rng.randint(1, 3) for _ in range(f.rng.randint(2, 3))]
    rows = size_of(dims[0] + f.rng.randint(0, 2))
    hidden = [0] if f.chance(0.4) else []
    base = f.argument(tensor([rows, *map(size_of, dims[1:])], element, hidden))
    like = vector(dims, element)

    def masked(text, result):
        if f.chance(0.7):
            return text
        f.lowers = False  # Upstream lowers a vector.mask only with a pass of its own.
        mask = random_mask(f, dims)
        return f"vector.mask {mask.name} {{ {text} }} : {mask.type} -> {result.type}"

    def place():
        start = run_time_index(f, 3) if f.chance(0.3) else f.index(f.rng.randint(0, 1))
        return f"{base.name}[{listed([start] + [f.index(0)] * (len(dims) - 1))}]"

    for _ in range(f.rng.randint(0, 2)):
        value = cast_to(f, f.argument(vector([math.prod(dims)], element)), like.shape)
        text = f"vector.transfer_write {value.name}, {place()} : {like.type}, {base.type}"
        base = f.define(base, masked(text, base))
    text = f"vector.transfer_read {place()}, {f.constant(element).name} : {base.type}, {like.type}"
    f.keep(cast_to(f, f.define(like, masked(text, like)), [product(like.shape)]))
    f.answers.append(base)


def gather(f):
    value, length = with_rank(f, f.rng.randint(1, 2)), f.rng.randint(2, 9)
    table = f.argument(tensor([size_of(length)], value.element))
    row = vector([math.prod(value.dims)], "i32")
    items = [f.rng.randrange(length) for _ in range(row.dims[0])]
    indices = cast_to(f, f.define(row, f"arith.constant dense<{items}> : {row.type}"), value.shape)
    mask = random_mask(f, value.dims)
    text = f"vector.gather {table.name}[{f.index(0)}] [{indices.name}], {names([mask, value])}"
    text += f" : {table.type}, {indices.type}, {mask.type}, {value.type} into {value.type}"
    f.keep(f.define(value, text))


STEPS = {
    shape_cast: 10,
    arithmetic: 6,
    broadcast: 3,
    transpose: 3,
    unit_extract: 1,
    chain: 6,
    strided_slice: 3,
    move_row: 2,
    shuffle: 1,
    elements: 1,
    reduction: 2,
    contract: 1,
    masked_select: 1,
    moved_mask: 3,
    scalable_chain: 1,
    add_step: 1,
    transfer: 2,
    flat_access: 5,
    flat_tensor_access: 2,
    gather: 1,
}


def build(f, steps):
    dims = [f.rng.randint(1, 5) for _ in range(f.rng.randint(1, 3))]
    f.keep(f.argument(vector(dims, f.rng.choice(["f32", "f32", "i32"]))))
    run_steps(f, STEPS, steps)
    return f.results()
