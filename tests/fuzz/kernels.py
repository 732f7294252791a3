"""Ops of the linalg dialect, on tensors."""

from dataclasses import replace

import scalars
from program import (
    MAX_ELEMENTS,
    MAX_RANK,
    ONE,
    affine_map,
    constant_part,
    is_float,
    is_static,
    listed,
    scalar,
    size_of,
    swapped_if_faulty,
    tensor,
    typed,
    types,
)
from tensors import cast_like, empty, filled, operand, with_rank


def operands_text(inputs, inits):
    return (f"ins({typed(inputs)}) " if inputs else "") + f"outs({typed(inits)})"


def block_arguments(f, values):
    arguments = [scalar(value.element).named(f.fresh()) for value in values]
    return arguments, f"({listed(f'{a.name}: {a.type}' for a in arguments)})"


def generic(f, loops, inputs, inits, body, reduced=()):
    """Inputs and inits are pairs of a value and its map. `body` maps arguments to yields."""
    maps = [swapped_if_faulty(f, results, loops) for _, results in inputs]
    maps = listed(affine_map(len(loops), m) for m in maps + [results for _, results in inits])
    kinds = listed('"reduction"' if d in reduced else '"parallel"' for d in range(len(loops)))
    inputs, inits = [value for value, _ in inputs], [value for value, _ in inits]
    tensors = [init for init in inits if init.kind == "tensor"]
    attributes = f"{{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
    results = f.define_all(
        tensors, f"linalg.generic {attributes} {operands_text(inputs, inits)} {{"
    )
    with f.region(f"}} -> ({types(tensors)})" if tensors else "}"):
        arguments, header = block_arguments(f, inputs + inits)
        f.line(f"^bb0{header}:")
        f.line(f"linalg.yield {typed(body(arguments[: len(inputs)], arguments[len(inputs) :]))}")
    return results


def named(f, op, inputs, init):
    f.keep(f.define(init, f"linalg.{op} {operands_text(inputs, [init])} -> {init.type}"))


def shape_through(loops, results):
    return [ONE if loop is None else loops[loop] for loop in results]


def permutation(f, loops, probability):
    return f.shuffled(loops) if f.chance(probability) else list(loops)


def new_size(f, beside):
    """A size for a further loop, that keeps the whole nest small."""
    sizes = [size for value in f.values for size in value.shape] + f.random_shape(2)
    size = f.rng.choice(sizes)
    return size if f.sample(size, *beside) <= MAX_ELEMENTS else ONE


def further_input(f, loops, element):
    """A value and its map: permuted, broadcast along some loops, with constant 0 for some."""
    results = list(range(len(loops)))
    if f.chance(0.4):
        results = [loop if f.chance(0.6) else None for loop in results]
        results = [loop for loop in results if loop is not None or f.chance(0.4)]
    results = permutation(f, results, 0.3)
    if not results and f.chance(0.3):
        return f.constant(element), []
    element = element if f.chance(0.9) else scalars.random_element(f)
    return operand(f, shape_through(loops, results), element), results


def loops_around(f, value, may_grow):
    """Loops that cover a value, and its map from them."""
    loops, results = list(value.shape), list(range(value.rank))
    if may_grow and value.rank < MAX_RANK and f.chance(0.2):
        loops.append(new_size(f, loops))
    order = f.shuffled(range(len(loops))) if f.chance(0.35) else list(range(len(loops)))
    results = [order.index(d) for d in results]
    loops = [loops[d] for d in order]
    return loops, [None if loops[d] == ONE and f.chance(0.3) else d for d in results]


def elementwise(f, may_grow=True):
    source = f.pick()
    loops, results = loops_around(f, source, may_grow)
    inputs = [(source, results)] if f.chance(0.95) or not may_grow else []
    inputs += [further_input(f, loops, source.element) for _ in range(f.rng.choice([0, 1, 1, 2]))]
    element = source.element if f.chance(0.92) or not may_grow else scalars.random_element(f)
    captured = [f.constant(element)] if f.chance(0.15) else []
    inits, reads = [], []
    for _ in range(2 if f.chance(0.12) else 1):
        results = permutation(f, range(len(loops)), 0.15)
        shape = shape_through(loops, results)
        reads.append(f.updates and f.chance(0.15))
        is_value = reads[-1] or (f.updates and f.chance(0.1))
        init = operand(f, shape, element) if is_value else empty(f, tensor(shape, element))
        inits.append((init, results))

    def body(arguments, olds):
        share = 0.5 if f.chance(0.2) or not inputs else 0
        indices = [scalars.loop_index(f, loop) for loop in f.subset(range(len(loops)), share)]
        yields = []
        for old, read in zip(olds, reads, strict=True):
            values = f.subset(arguments, 0.6 if yields else 0.97) + f.subset(yields)
            yields.append(scalars.mix(f, values + indices + captured + [old] * read, element))
        return yields

    f.keep(*generic(f, loops, f.shuffled(inputs), inits, body))


def accumulator(f, shape, element):
    if f.chance(0.3):
        return operand(f, shape, element)
    return filled(f, tensor(shape, element), "0.0" if is_float(element) else "0")


def combine(f, old, value):
    if f.chance(0.7):
        return scalars.add(f, *f.shuffled([old, value]))
    if f.chance(0.6):
        return scalars.binary(f, old, value, "maximumf" if is_float(old.element) else "maxsi")
    return scalars.binary(f, value, old, "subf" if is_float(old.element) else "subi")  # Ordered.


def some_dims(f, rank):
    return sorted(f.shuffled(range(rank))[: f.rng.choice([1, 1, 1, 2, 3])])


def reduction(f):
    source = f.pick(lambda v: v.rank)
    if not source:
        return
    loops, results = loops_around(f, source, may_grow=True)
    reduced = some_dims(f, len(loops))
    inputs = [(source, results)]
    inputs += [further_input(f, loops, source.element) for _ in range(f.chance(0.35))]
    missing = set(reduced).difference(*(results for _, results in inputs))
    if missing:
        inputs.append((operand(f, loops, source.element), range(len(loops))))
    keeps_dims = f.chance(0.3)
    kept = [None if d in reduced else d for d in range(len(loops))]
    kept = permutation(f, [d for d in kept if d is not None or keeps_dims], 0.15)
    shape = shape_through(loops, kept)
    inits = [(accumulator(f, shape, source.element), kept) for _ in range(1 + f.chance(0.15))]

    def body(arguments, olds):
        indices = [scalars.loop_index(f, loop) for loop in f.subset(range(len(loops)), 0.1)]
        values = [scalars.mix(f, arguments + indices, source.element) for _ in olds]
        return [combine(f, old, value) for old, value in zip(olds, values, strict=True)]

    f.keep(*generic(f, loops, inputs, inits, body, reduced))


def with_body(f, text, like, values, compute):
    arguments, header = block_arguments(f, values)
    result = f.define(like, f"{text} {header} {{")
    with f.region():
        f.line(f"linalg.yield {typed([compute(arguments)])}")
    f.keep(result)


def reduce(f):
    source = f.pick(lambda v: v.rank)
    if source:
        dims = some_dims(f, source.rank)
        like = source.select([d for d in range(source.rank) if d not in dims])
        init = filled(f, like)
        text = f"linalg.reduce {operands_text([source], [init])} dimensions = {dims}"
        with_body(f, text, init, [source, init], lambda both: combine(f, both[1], both[0]))


def same_types(f, value, count):
    return [cast_like(f, operand(f, value.shape, value.element), value) for _ in range(count)]


def map_op(f):
    source = f.pick()
    inputs, init = [source, *same_types(f, source, f.rng.randint(0, 2))], empty(f, source)
    text = f"linalg.map {operands_text(inputs, [init])}"
    with_body(f, text, init, [*inputs, init], lambda all: scalars.mix(f, all[:-1], init.element))


def named_elementwise(f):
    source = f.pick()
    unary = ["copy", "copy"] + ["abs", "negf", "tanh", "square"] * is_float(source.element)
    op = f.rng.choice([*unary, "add", "sub", "mul", "max", "elementwise"])
    inputs = [source, *same_types(f, source, op not in unary)]
    op = "elementwise kind=#linalg.elementwise_kind<sub>" if op == "elementwise" else op
    named(f, op, inputs, empty(f, source))


def transpose(f):
    source = f.pick(lambda v: v.rank)
    if source:
        order = f.shuffled(range(source.rank))
        init = empty(f, source.select(order))
        order = swapped_if_faulty(f, order, list(zip(source.shape, source.dims, strict=True)))
        text = f"linalg.transpose {operands_text([source], [init])} permutation = {order}"
        f.keep(f.define(init, text))


def broadcast(f):
    source = f.pick(lambda v: v.rank < MAX_RANK)
    if source:
        dim = f.rng.randint(0, source.rank)
        wider = replace(source, shape=(*source.shape, new_size(f, source.shape)))
        order = list(range(source.rank))
        order.insert(dim, source.rank)
        init = empty(f, wider.select(order))
        text = f"linalg.broadcast {operands_text([source], [init])} dimensions = [{dim}]"
        f.keep(f.define(init, text))


# The loops that index each operand.
CONTRACTIONS = [
    ("matmul", "mk", "kn", "mn"),
    ("matmul", "mk", "kn", "mn"),
    ("batch_matmul", "bmk", "bkn", "bmn"),
    ("batch_reduce_matmul", "bmk", "bkn", "mn"),
    ("matvec", "mk", "k", "m"),
    ("vecmat", "k", "kn", "n"),
    ("dot", "k", "k", ""),
]


def contraction(f):
    op, *letters = f.rng.choice(CONTRACTIONS)
    side = f.chance(0.25)
    source = with_rank(f, f.pick(), len(letters[side]))
    sizes = dict(zip(letters[side], source.shape, strict=True))
    for letter in letters[not side]:
        if letter not in sizes:
            sizes[letter] = new_size(f, [sizes[each] for each in letters[2] if each in sizes])
    shapes = [[sizes[letter] for letter in word] for word in letters]
    if op.endswith("matmul") and f.chance(0.25) and not side:
        order = "bmnk"[len(sizes) == 3 :]
        letters[1], shapes[1] = (
            letters[1].replace("kn", "nk"),
            [*shapes[1][:-2], *shapes[1][:-3:-1]],
        )
        maps = (affine_map(len(order), map(order.index, word)) for word in letters)
        op += f" indexing_maps = [{listed(maps)}]"
    other = operand(f, shapes[not side], source.element)
    inputs = [other, source] if side else [source, other]
    named(f, op, inputs, accumulator(f, shapes[2], source.element))


def contract(f):
    source = f.pick(lambda v: v.rank)
    if not source:
        return
    loops = [*source.shape, new_size(f, source.shape)]
    reduced = some_dims(f, source.rank)
    free = [d for d in range(source.rank) if d not in reduced]
    right = permutation(f, [*f.subset(free, 0.3), *reduced, source.rank], 0.5)
    result = permutation(f, [*free, source.rank], 0.3)
    other = operand(f, shape_through(loops, right), source.element)
    init = accumulator(f, shape_through(loops, result), source.element)
    if f.chance(0.3):
        inputs = [(source, range(source.rank)), (other, right)]

        def body(factors, olds):
            return [scalars.add(f, olds[0], scalars.multiply(f, *factors))]

        f.keep(*generic(f, loops, inputs, [(init, result)], body, reduced))
        return
    maps = [swapped_if_faulty(f, range(source.rank), loops), right, result]
    maps = listed(affine_map(len(loops), results) for results in maps)
    named(f, f"contract indexing_maps = [{maps}]", [source, other], init)


# In a filter, h and w are the window's.
WINDOWED = [
    ("conv_2d_nhwc_hwcf", "nhwc", "hwcf", "nhwf"),
    ("conv_2d_nhwc_fhwc", "nhwc", "fhwc", "nhwf"),
    ("conv_2d_nchw_fchw", "nchw", "fchw", "nfhw"),
    ("conv_1d_nwc_wcf", "nwc", "wcf", "nwf"),
    ("depthwise_conv_2d_nhwc_hwc", "nhwc", "hwc", "nhwc"),
    ("pooling_nhwc_sum", "nhwc", "hw", "nhwc"),
    ("pooling_nchw_max", "nchw", "hw", "nchw"),
]


def random_window(f, size):
    """The window's size, its stride and dilation, and the number of its places."""
    whole = constant_part(size)
    if not is_static(size) or whole < 2:
        return ONE, 1, 1, size
    window, stride = f.rng.randint(1, min(whole, 3)), f.rng.choice([1, 1, 2])
    dilation = 2 if 2 * window - 1 <= whole and f.chance(0.2) else 1
    places = (whole - (window - 1) * dilation - 1) // stride + 1
    return size_of(window), stride, dilation, size_of(places)


def convolution(f):
    windowed(f, f.rng.choice(WINDOWED), f.pick(), random_window)


def windowed(f, form, source, window_for):
    op, image, kernel, result = form
    source = with_rank(f, source, len(image))
    sizes = dict(zip(image, source.shape, strict=True))
    sizes["f"] = new_size(f, [size for letter, size in sizes.items() if letter != "c"])
    is_pointwise = op.startswith("conv") and f.chance(0.3)
    windows = {
        letter: (ONE, 1, 1, sizes[letter]) if is_pointwise else window_for(f, sizes[letter])
        for letter in image
        if letter in "dhw"
    }
    kernel = [windows[letter][0] if letter in windows else sizes[letter] for letter in kernel]
    result = [windows[letter][3] if letter in windows else sizes[letter] for letter in result]
    is_pooling = op.startswith("pooling")
    element = source.element
    weights = empty(f, tensor(kernel, element)) if is_pooling else operand(f, kernel, element)
    strides, dilations = (
        f"dense<{[window[i] for window in windows.values()]}> : tensor<{len(windows)}xi64>"
        for i in (1, 2)
    )
    op += f" {{dilations = {dilations}, strides = {strides}}}"
    named(f, op, [source, weights], accumulator(f, result, element))


def gather(f):
    """Reads a table in the body: along one dim by data, or backwards; along the others in step."""
    table = f.pick(lambda v: v.rank and f.sample(*v.shape))
    if not table:
        return
    dim, loops, inputs = f.rng.randrange(table.rank), list(table.shape), []
    length = f.size_value(loops[dim])
    if f.chance(0.6):
        loops[dim] = new_size(f, loops[:dim] + loops[dim + 1 :])
        results = sorted({dim, *f.subset(range(table.rank), 0.3)})
        inputs = [(operand(f, shape_through(loops, results), "i32"), results)]
    init = empty(f, tensor(loops, table.element))

    def body(arguments, _):
        indices = [scalars.loop_index(f, loop).name for loop in range(table.rank)]
        if arguments:
            position = scalars.cast(f, "index_castui", arguments[0], "index").name
            indices[dim] = f.emit(f"arith.remui {position}, {length} : index")
        else:
            last = f.emit(f"arith.subi {length}, {f.index(1)} : index")
            indices[dim] = f.emit(f"arith.subi {last}, {indices[dim]} : index")
        text = f"tensor.extract {table.name}[{listed(indices)}] : {table.type}"
        return [scalars.mix(f, [f.define(scalar(table.element), text)], table.element)]

    f.keep(*generic(f, loops, inputs, [(init, range(table.rank))], body))
