"""Ops of the tensor dialect, and the ways to come by an operand of a given shape."""

from dataclasses import replace

import scalars
from program import (
    MAX_ELEMENTS,
    ONE,
    collapsed,
    common_groups,
    constant_part,
    expanded,
    is_static,
    listed,
    names,
    product,
    scalar,
    shifted_if_faulty,
    size_of,
    tensor,
    types,
)
from slices import random_box


def empty(f, like):
    return f.define(like, f"tensor.empty({f.dynamic_sizes(like)}) : {like.type}")


def filled(f, like, literal=None):
    value, init = f.constant(like.element, literal), empty(f, like)
    operands = f"ins({value.name} : {value.type}) outs({init.name} : {init.type})"
    return f.define(like, f"linalg.fill {operands} -> {like.type}")


def cast_like(f, value, like):
    result = replace(value, hidden=like.hidden)
    if result.type == value.type:
        return result
    return f.define(result, f"tensor.cast {value.name} : {value.type} to {result.type}")


def collapse(f, value, groups):
    if len(groups) == value.rank:
        return value
    if not groups:
        value = cast_like(f, value, tensor([], ""))
    result = collapsed(value, groups)
    text = f"tensor.collapse_shape {value.name} {groups} : {value.type} into {result.type}"
    return f.define(result, text)


def expand(f, value, groups, shape):
    if len(shape) == value.rank:
        return value
    result = expanded(f, value, groups, shape)
    sizes = f.mixed(result)
    source = f"{value.name} {groups} output_shape [{listed(sizes)}] : {value.type}"
    value = f.define(result, f"tensor.expand_shape {source} into {result.type}")
    pairs = [group[:2] for group in groups if len(group) > 1]
    pairs = [pair for pair in pairs if ONE not in (shape[pair[0]], shape[pair[1]])]
    if pairs and f.fault.here():
        return split_wrongly(f, value, source, sizes, pairs[0])
    return value


def split_wrongly(f, value, source, sizes, pair):
    """The fault of a group whose factors are taken in the wrong order."""
    order = list(range(value.rank))
    order[pair[0]], order[pair[1]] = pair[1], pair[0]
    wrong = value.select(order)
    source = source.replace(
        f"shape [{listed(sizes)}]", f"shape [{listed(sizes[d] for d in order)}]"
    )
    split = f.emit(f"tensor.expand_shape {source} into {wrong.type}")
    init = f.emit(f"tensor.empty({listed(s for s in sizes if isinstance(s, str))}) : {value.type}")
    operands = f"ins({split} : {wrong.type}) outs({init} : {value.type})"
    return f.define(value, f"linalg.transpose {operands} permutation = {order}")


def reshape_op(f, value, shape):
    result, sizes_type = tensor(shape, value.element), f"tensor<{len(shape)}xindex>"
    if None not in result.dims and f.chance(0.5):
        sizes = f.emit(f"arith.constant dense<{result.dims}> : {sizes_type}")
    else:
        items = listed([f.size_value(size) for size in shape])
        sizes = f.emit(f"tensor.from_elements {items} : {sizes_type}")
    signature = f"({value.type}, {sizes_type}) -> {result.type}"
    return f.define(result, f"tensor.reshape {value.name}({sizes}) : {signature}")


def reshape_to(f, value, shape):
    shape = tuple(shape)
    if shape == value.shape:
        return value
    if not shape or not value.shape:
        return expand(f, collapse(f, value, []), [], shape)
    if f.chance(0.1):
        return reshape_op(f, value, shape)
    merged, split = common_groups(value.shape, shape)
    if f.chance(0.15):
        merged, split = [list(range(value.rank))], [list(range(len(shape)))]
    if any(sum(not is_static(shape[d]) for d in group) > 1 for group in split) and f.chance(0.7):
        return reshape_op(f, value, shape)  # Exporters avoid two dynamic sizes in one group.
    middle = collapse(f, value, merged)
    if f.chance(0.2):
        f.keep(f.use(middle))
    return expand(f, middle, split, shape)


def generated(f, like):
    result = f.define(like, f"tensor.generate {f.dynamic_sizes(like)} {{")
    indices = [scalar("index").named(f.fresh()) for _ in like.shape]
    with f.region(f"}} : {like.type}"):
        f.line(f"^bb0({listed(f'{index.name}: index' for index in indices)}):")
        element = scalars.mix(f, indices, like.element)
        f.line(f"tensor.yield {element.name} : {element.type}")
    return result


def new_operand(f, like):
    roll = f.rng.random()
    if roll < 0.2 and None not in like.dims and f.sample(*like.shape) <= 48:
        return f.dense(like, is_splat=roll < 0.07)
    if roll < 0.05:
        value, sizes = f.constant(like.element), f.dynamic_sizes(like)
        sizes = f"[{sizes}]" if sizes else ""
        return f.define(like, f"tensor.splat {value.name}{sizes} : {like.type}")
    if 0.2 <= roll < 0.26:
        return filled(f, like)
    if f.closed or roll > 0.98:
        return generated(f, like) if like.rank else filled(f, like)
    if f.chance(0.25):
        source = f.argument(tensor(f.regrouped(like.shape), like.element))
        return reshape_to(f, source, like.shape)
    return f.argument(like)


def operand(f, shape, element):
    """Mostly a value that exists, reshaped if need be, since that is what makes cuts meet."""
    fitting = [v for v in f.values if v.element == element and product(v.shape) == product(shape)]
    if fitting and f.chance(0.65):
        return reshape_to(f, f.use(f.rng.choice(fitting)), shape)
    value = new_operand(f, tensor(shape, element))
    f.values.insert(0, f.use(value))
    return value


def with_rank(f, value, rank):
    if value.rank == rank and f.chance(0.7):
        return value
    return reshape_to(f, value, f.regrouped(value.shape, rank))


def reshape(f):
    value = f.pick()
    f.keep(reshape_to(f, value, f.regrouped(value.shape)))


def change_unit_dims(f):
    value = f.pick()
    shape = [size for size in value.shape if size != ONE or f.chance(0.3)]
    while len(shape) < 5 and f.chance(0.5):
        shape.insert(f.rng.randint(0, len(shape)), ONE)
    f.keep(reshape_to(f, value, shape))


def cast(f):
    value = f.pick()
    hidden = frozenset(f.subset(range(value.rank), 0.4 if f.dynamic else 0))
    f.keep(cast_like(f, value, replace(value, hidden=hidden)))


def can_slice(value):
    """MLIR takes no offset in a dim of size 0."""
    return value.rank and 0 not in value.dims


def extract_slice(f):
    value = f.pick(can_slice)
    if value:
        box = random_box(f, value)
        text = f"tensor.extract_slice {value.name}{box.text} : {value.type} to {box.part.type}"
        f.keep(f.define(box.part, text))


def insert(f, part, whole, box_text):
    text = f"tensor.insert_slice {part.name} into {whole.name}{box_text}"
    return f.define(whole, f"{text} : {part.type} into {whole.type}")


def insert_slice(f):
    whole = f.pick(can_slice)
    for _ in range(f.rng.randint(1, 2) if whole else 0):
        box = random_box(f, whole)
        part = cast_like(f, operand(f, box.part.shape, whole.element), box.part)
        whole = insert(f, part, whole, box.text)
        f.keep(f.use(whole))


def summed(f, sizes):
    """The size that is a sum. Outside the function's own block, only a constant one."""
    if all(is_static(size) for size in sizes):
        return size_of(sum(map(constant_part, sizes)))
    if len(set(sizes)) == 1:
        return product([sizes[0], size_of(len(sizes))])
    total = f.size_value(sizes[0])
    for size in sizes[1:-1]:
        total = f.emit(f"arith.addi {total}, {f.size_value(size)} : index")
    text = f"arith.addi {total}, {f.size_value(sizes[-1])} : index"
    return f.number(text, sum(map(f.sample, sizes)))


def is_small(f, value):
    return can_slice(value) and 0 < f.sample(*value.shape) <= MAX_ELEMENTS // 2


def concatenate(f):
    """As tensor.concat, or as the chain of insert_slice ops that it is often exported as."""
    first = f.pick(lambda v: is_small(f, v))
    if not first:
        return
    dim, parts = f.rng.randrange(first.rank), [first]
    for _ in range(f.rng.randint(1, 2)):
        shape = list(first.shape)
        shape[dim] = shape[dim] if f.chance(0.6) else size_of(f.rng.randint(1, 4))
        parts.append(operand(f, shape, first.element))
    parts = [cast_like(f, part, tensor([], "")) for part in f.shuffled(parts)]
    shape = list(first.shape)
    shape[dim] = summed(f, [part.shape[dim] for part in parts])
    result = tensor(shape, first.element)
    if f.chance(0.5):
        text = f"tensor.concat dim({dim}) {names(parts)} : ({types(parts)}) -> {result.type}"
        f.keep(f.define(result, text))
        return
    result, offsets = empty(f, result) if f.chance(0.7) else filled(f, result), [0] * first.rank
    for count, part in enumerate(parts):
        if count:
            start = summed(f, [earlier.shape[dim] for earlier in parts[:count]])
            offsets[dim] = constant_part(start) if is_static(start) else f.size_value(start)
        box = f"[{listed(offsets)}] [{listed(f.mixed(part))}] {[1] * first.rank}"
        result = insert(f, part, result, box)
    f.keep(result)


def pad(f):
    value = f.pick(lambda v: is_small(f, v))
    if not value:
        return
    low, high, shape = [0] * value.rank, [0] * value.rank, list(value.shape)
    for dim in f.shuffled(range(value.rank))[: f.rng.randint(0, 2)]:
        total = f.rng.choice([1, 2, 2, 4])
        low[dim] = shifted_if_faulty(f, f.rng.randint(0, total), total)
        high[dim] = total - low[dim]
        shape[dim] = summed(f, [shape[dim], size_of(total)])
    like = replace(value, shape=tuple(shape))
    padding = f.constant(value.element) if f.chance(0.6) else None
    nofold = "nofold " if f.chance(0.1) else ""
    result = f.define(like, f"tensor.pad {value.name} {nofold}low{low} high{high} {{")
    indices = [scalar("index").named(f.fresh()) for _ in shape]
    with f.region(f"}} : {value.type} to {like.type}"):
        f.line(f"^bb0({listed(f'{index.name}: index' for index in indices)}):")
        padding = padding or scalars.mix(f, f.subset(indices, 0.2), value.element)
        f.line(f"tensor.yield {padding.name} : {padding.type}")
    f.keep(result)


def arithmetic(f):
    """Ops of arith and math on whole tensors."""
    value = f.pick()
    others = [operand(f, value.shape, value.element) for _ in range(f.rng.randint(0, 2))]
    others = [cast_like(f, other, value) for other in others]
    element = value.element if f.chance(0.85) else scalars.random_element(f)
    f.keep(scalars.mix(f, [value, *others], element))
