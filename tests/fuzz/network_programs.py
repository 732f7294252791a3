"""Programs made of what neural networks hold: convolutions, shuffles, norms and batched matmuls."""

from dataclasses import replace

import kernels
import scalars
import tensors
from kernels import accumulator, generic, named, operands_text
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
from tensors import cast_like, empty, filled, operand, reshape_to, with_rank

# In a filter, d, h and w are the window's.
CHANNELS_FIRST = [
    ("conv_1d_ncw_fcw", "ncw", "fcw", "nfw"),
    ("conv_2d_nchw_fchw", "nchw", "fchw", "nfhw"),
    ("conv_2d_nchw_fchw", "nchw", "fchw", "nfhw"),
    ("conv_2d_ngchw_fgchw", "ngchw", "fgchw", "ngfhw"),
    ("conv_2d_ngchw_gfchw", "ngchw", "gfchw", "ngfhw"),
    ("conv_3d_ncdhw_fcdhw", "ncdhw", "fcdhw", "nfdhw"),
    ("depthwise_conv_1d_ncw_cw", "ncw", "cw", "ncw"),
    ("depthwise_conv_2d_nchw_chw", "nchw", "chw", "nchw"),
    ("depthwise_conv_3d_ncdhw_cdhw", "ncdhw", "cdhw", "ncdhw"),
    ("pooling_ncw_sum", "ncw", "w", "ncw"),
    ("pooling_ncw_max", "ncw", "w", "ncw"),
    ("pooling_nchw_sum", "nchw", "hw", "nchw"),
    ("pooling_nchw_max", "nchw", "hw", "nchw"),
]


def pick_small(f, wanted=lambda value: True):
    return f.pick(lambda v: tensors.is_small(f, v) and not v.hidden and wanted(v))


def patch_window(f, size):
    """Windows that tile the dim."""
    primes = [factor for factor in size if isinstance(factor, int)]
    if not primes:
        return ONE, 1, 1, size
    places = list(size)
    places.remove(prime := f.rng.choice(primes))
    return size_of(prime), prime, 1, tuple(places)


def convolution(f):
    source = pick_small(f)
    if source:
        forms = [form for form in CHANNELS_FIRST if len(form[1]) == source.rank]
        forms = forms if forms and f.chance(0.8) else CHANNELS_FIRST + kernels.WINDOWED
        window = patch_window if f.chance(0.25) else kernels.random_window
        kernels.windowed(f, f.rng.choice(forms), source, window)


def transposed(f, value, order):
    init = empty(f, value.select(order))
    return f.define(
        init, f"linalg.transpose {operands_text([value], [init])} permutation = {order}"
    )


def shuffle(f):
    first = pick_small(f, lambda v: v.rank < 5)
    dims = [d for d in range(first.rank) if is_static(first.shape[d])] if first else []
    if not dims:
        return
    dim, count = f.rng.choice(dims), f.rng.randint(2, 3)
    others = [operand(f, first.shape, first.element) for _ in range(count - 1)]
    parts = [first, *(cast_like(f, other, first) for other in others)]
    before, size, after = first.shape[:dim], first.shape[dim], first.shape[dim + 1 :]
    whole = tensor([*before, product([size, size_of(count)]), *after], first.element)
    text = f"tensor.concat dim({dim}) {names(parts)} : ({types(parts)}) -> {whole.type}"
    split = reshape_to(f, f.define(whole, text), [*before, size_of(count), size, *after])
    order = [d for d in range(split.rank) if d != dim]
    order.insert(f.rng.randint(0, len(order)), dim)
    f.keep(reshape_to(f, transposed(f, split, order), whole.shape))


def unbind(f):
    value = pick_small(f, lambda v: v.rank > 1)
    if not value:
        return
    value = transposed(f, value, f.shuffled(range(value.rank)))
    for _ in range(f.rng.randint(1, 3)):
        box = tensors.random_box(f, value)
        text = f"tensor.extract_slice {value.name}{box.text} : {value.type} to {box.part.type}"
        f.keep(f.define(box.part, text))


def copied(f, source, loops, results):
    init = (empty(f, tensor(loops, source.element)), range(len(loops)))
    return generic(f, loops, [(source, results)], [init], lambda inputs, _: inputs)[0]


def repeated_matmul(f):
    """The right operand is broadcast along some dims of the batch."""
    left = pick_small(f)
    if not left:
        return
    left = with_rank(f, left, f.rng.choice([3, 4]))
    *batch, rows, depth = left.shape
    columns = kernels.new_size(f, [*batch, rows])
    reads_transposed = f.chance(0.2)
    loops = [*batch, *([columns, depth] if reads_transposed else [depth, columns])]
    results = [*f.subset(range(len(batch)), 0.3), len(batch), len(batch) + 1]
    results = kernels.permutation(f, results, 0.4)
    right = copied(f, operand(f, [loops[d] for d in results], left.element), loops, results)
    op = "batch_matmul"
    if reads_transposed:
        maps = (f"affine_map<(b, m, n, k) -> (b, {dims})>" for dims in ("m, k", "n, k", "m, n"))
        op += f" indexing_maps = [{listed(maps)}]"
    inputs = [reshape_to(f, v, [product(batch), *v.shape[-2:]]) for v in (left, right)]
    named(f, op, inputs, accumulator(f, [product(batch), rows, columns], left.element))


def truncated_matmul(f):
    left = pick_small(f, lambda v: v.element in ("i8", "i32"))
    if not left:
        return
    left = with_rank(f, left, 2)
    columns = kernels.new_size(f, left.shape[:1])
    right = operand(f, [left.shape[1], columns], left.element)
    named(f, "matmul", [left, right], accumulator(f, [left.shape[0], columns], "i64"))
    wide = f.use(f.values[-1])
    narrow = replace(wide, element=f.rng.choice(["i8", "i32"]))
    f.keep(f.define(narrow, f"arith.trunci {wide.name} : {wide.type} to {narrow.type}"))


def kernel(f, like, inputs, body):
    """Each input has the first dims of `like`."""
    inputs = [(value, range(value.rank)) for value in inputs]
    init = (empty(f, like), range(like.rank))
    return generic(f, like.shape, inputs, [init], lambda values, _: [body(*values)])[0]


def row_reduction(f, value, op, start):
    init = (filled(f, value.select(range(value.rank - 1)), start), range(value.rank - 1))

    def body(inputs, olds):
        return [apply(f, op, *inputs, *olds)]

    inputs = [(value, range(value.rank))]
    return generic(f, value.shape, inputs, [init], body, [value.rank - 1])[0]


def apply(f, op, *values):
    return f.define(values[0], f"{op} {names(values)} : {values[0].type}")


def rows(f):
    """A float tensor, often with a last dim that is long enough to hoist work out of."""
    value = pick_small(f, lambda v: is_float(v.element))
    if value and constant_part(product(value.shape)) % 16 == 0 and f.chance(0.7):
        rest = list(product(value.shape))
        for _ in range(4):
            rest.remove(2)
        return reshape_to(f, value, [tuple(rest), size_of(16)])
    return value


def norm(f):
    value = rows(f)
    if not value:
        return
    for _ in range(f.rng.randint(1, 2)):
        total = row_reduction(f, value, f.rng.choice(["arith.addf", "arith.maxnumf"]), "0.0")
        mean = kernel(f, total, [total], lambda x: scalars.mix(f, [x], x.element))
        centred = kernel(f, value, [value, mean], lambda x, m: apply(f, "arith.subf", x, m))
        spread = row_reduction(f, centred, "arith.addf", "0.0")
        f.keep(kernel(f, value, [centred, spread], lambda x, s: apply(f, "arith.mulf", x, s)))


def softmax(f):
    value = rows(f)
    if not value:
        return
    greatest = row_reduction(f, value, "arith.maximumf", "-100.0")
    shifted = kernel(f, value, [value, greatest], lambda x, m: apply(f, "arith.subf", x, m))
    power = kernel(f, value, [shifted], lambda x: apply(f, "math.exp", x))
    total = row_reduction(f, power, "arith.addf", "0.0")
    f.keep(kernel(f, value, [power, total], lambda x, s: apply(f, "arith.divf", x, s)))


STEPS = {
    convolution: 20,
    shuffle: 4,
    unbind: 3,
    repeated_matmul: 6,
    truncated_matmul: 3,
    norm: 5,
    softmax: 2,
    kernels.elementwise: 10,
    kernels.named_elementwise: 3,
    kernels.transpose: 2,
    kernels.reduction: 2,
    kernels.gather: 2,
    tensors.arithmetic: 3,
    tensors.reshape: 3,
    tensors.change_unit_dims: 1,
    tensors.cast: 1,
    tensors.extract_slice: 3,
    tensors.insert_slice: 2,
    tensors.concatenate: 3,
    tensors.pad: 5,
}


def build(f, steps):
    shape = f.random_shape(f.rng.choice([3, 4, 4, 4, 5]))
    f.keep(f.first_argument(tensor(shape, f.rng.choice(["f32", "f32", "i32"]))))
    run_steps(f, STEPS, steps)
    return f.results()
