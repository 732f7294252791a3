"""Programs on memrefs as bufferization leaves them: kernels and copies through temporaries.

Every buffer is written whole before it is read. Half of the static ones work in a callee, whose
arguments are overlapping views of one buffer.
"""

from dataclasses import replace

import kernels
import memref_programs as views
import scalars
from memref_programs import dense, laid_out, memref, rooted
from program import MAX_ELEMENTS, listed, names, product, run_steps, scalar, size_of, types


def allocate(f, shape, element, escapes=False):
    like = memref(shape, element)
    is_on_stack = not escapes and None not in like.dims and f.chance(0.05)
    attributes = f.rng.choice(["", "", " {alignment = 64 : i64}"])
    text = f"memref.alloc{'a' * is_on_stack}({f.dynamic_sizes(like)}){attributes} : {like.type}"
    value = f.define(like, text)
    value = replace(value, root=value.name)
    if not is_on_stack:
        f.buffers.append(value)
    return value


def source_like(f, shape, element):
    """Anything of this shape that holds values."""
    shape = tuple(shape)
    others = [v for v in f.values if (v.shape, v.element) == (shape, element)]
    if others and f.chance(0.7):
        return f.rng.choice(others)
    if f.closed or f.depth > 1 or f.chance(0.3):
        return started(f, shape, element)
    return views.new_argument(f, shape, element)


def started(f, shape, element):
    """A new buffer that is filled, or a copy of one."""
    value = allocate(f, shape, element)
    others = [v for v in f.values if (v.shape, v.element) == (value.shape, element)]
    if others and f.chance(0.5):
        copy_to(f, f.rng.choice(others), value)
    else:
        f.line(f"linalg.fill {kernels.operands_text([f.constant(element)], [value])}")
    return value


def target_for(f, shape, element, sources):
    """A new buffer, an old one, or a new argument; and whether it holds values yet.

    It overlaps none of the sources, since the order of a kernel's points must not show.
    """
    roots = {source.root for source in sources}
    others = [
        v
        for v in f.values
        if (v.shape, v.element) == (tuple(shape), element)
        if v.root not in roots
    ]
    if others and f.chance(0.4):
        return f.rng.choice(others), True
    if not f.closed and f.depth == 1 and f.chance(0.1):
        return views.new_argument(f, shape, element), True
    return allocate(f, shape, element), False


def newest(f, value):
    f.values = [other for other in f.values if other != value] + [value]


def copy_to(f, source, target):
    if f.chance(0.2):
        f.line(f"linalg.copy {kernels.operands_text([source], [target])}")
    else:
        f.line(f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}")


def copy(f):
    source = f.pick()
    target, _ = target_for(f, source.shape, source.element, [source])
    copy_to(f, source, target)
    newest(f, target)


def elementwise(f):
    source = f.pick()
    loops, results = kernels.loops_around(f, source, True)
    inputs = [(source, results)]
    for _ in range(f.rng.choice([0, 1, 1, 2])):
        dims = kernels.permutation(f, f.subset(range(len(loops)), 0.85), 0.2)
        inputs.append((source_like(f, kernels.shape_through(loops, dims), source.element), dims))
    inits, holds = [], []
    for _ in range(2 if f.chance(0.1) else 1):
        dims = kernels.permutation(f, range(len(loops)), 0.15)
        used = [value for value, _ in inputs + inits]
        target, is_defined = target_for(f, kernels.shape_through(loops, dims), source.element, used)
        inits.append((target, dims))
        holds.append(is_defined and f.chance(0.4))

    def body(arguments, olds):
        indices = [scalars.loop_index(f, loop) for loop in f.subset(range(len(loops)), 0.1)]
        return [
            scalars.mix(f, arguments + [old] * reads + indices, source.element)
            for old, reads in zip(olds, holds, strict=True)
        ]

    kernels.generic(f, loops, inputs, inits, body)
    for target, _ in inits:
        newest(f, target)


def update(f):
    """A kernel that writes its own input."""
    value = f.pick()
    other = source_like(f, value.shape, value.element)
    loops = range(value.rank)
    inputs = [(value, loops)] + [(other, loops)] * (other.root != value.root)
    kernels.generic(
        f,
        value.shape,
        inputs,
        [(value, loops)],
        lambda new, _: [scalars.mix(f, new, value.element)],
    )


def reduction(f):
    source = f.pick(lambda v: v.rank)
    if source:
        reduced = kernels.some_dims(f, source.rank)
        kept = [d for d in range(source.rank) if d not in reduced]
        total = started(f, [source.shape[d] for d in kept], source.element)

        def body(new, olds):
            return [scalars.add(f, olds[0], new[0])]

        inputs = [(source, range(source.rank))]
        kernels.generic(f, source.shape, inputs, [(total, kept)], body, reduced)
        f.keep(total)


def matmul(f):
    left = f.pick(lambda v: v.rank == 2 and f.sample(*v.shape) < MAX_ELEMENTS // 2)
    if left:
        columns = size_of(f.rng.randint(1, 3))
        right = source_like(f, [left.shape[1], columns], left.element)
        total = started(f, [left.shape[0], columns], left.element)
        f.line(f"linalg.matmul {kernels.operands_text([left, right], [total])}")
        f.keep(total)


def reverse(f):
    """A kernel that loads from a buffer in its body."""
    source = f.pick(lambda v: v.rank)
    if source:
        target, _ = target_for(f, source.shape, source.element, [source])
        last = f.emit(f"arith.subi {f.size_value(source.shape[0])}, {f.index(1)} : index")

        def body(*_):
            indices = [f.emit(f"linalg.index {d} : index") for d in range(source.rank)]
            indices[0] = f.emit(f"arith.subi {last}, {indices[0]} : index")
            text = f"memref.load {source.name}[{listed(indices)}] : {source.type}"
            return [f.define(scalar(source.element), text)]

        kernels.generic(f, source.shape, [], [(target, range(source.rank))], body)
        newest(f, target)


def box_along(f, whole, part, axis, offset):
    offsets = [offset if d == axis else 0 for d in range(whole.rank)]
    start = views.times(offset if isinstance(offset, int) else None, whole.shown[axis])
    like = laid_out(replace(whole, shape=part.shape), whole.strides, whole.shown, start)
    box = f"[{listed(offsets)}] [{listed(f.mixed(like))}] [{listed([1] * whole.rank)}]"
    return f.define(like, f"memref.subview {whole.name}{box} : {whole.type} to {like.type}")


def join(f):
    """Two buffers side by side, or one beside padding."""
    first = f.pick(lambda v: v.rank and f.sample(*v.shape) < MAX_ELEMENTS // 2)
    if not first:
        return
    axis = f.rng.randrange(first.rank)
    shape = [product([size, (2,)]) if d == axis else size for d, size in enumerate(first.shape)]
    is_padded = f.chance(0.3)
    parts = f.shuffled([first, None if is_padded else source_like(f, first.shape, first.element)])
    whole = (started if is_padded else allocate)(f, shape, first.element)
    offsets = [0, f.mixed(memref(first.shape, first.element))[axis]]
    for part, offset in zip(parts, offsets, strict=True):
        if part:
            copy_to(f, part, box_along(f, whole, part, axis, offset))
    f.keep(whole)


def reshape(f):
    """A memref.reshape, whose sizes go through a buffer."""
    source = f.pick(lambda v: v.rank and not v.layout)
    shape = source and f.regrouped(source.shape)
    if shape:
        like = replace(memref(shape, source.element), root=source.root)
        sizes = allocate(f, [size_of(like.rank)], "index")
        for dim, size in enumerate(shape):
            f.line(
                f"memref.store {f.size_value(size)}, {sizes.name}[{f.index(dim)}] : {sizes.type}"
            )
        signature = f"({source.type}, {sizes.type}) -> {like.type}"
        f.keep(f.define(like, f"memref.reshape {source.name}({sizes.name}) : {signature}"))


def poke(f):
    """One load and one store, which only some kernels may pass."""
    source, target = (f.pick(lambda v: None not in v.dims) for _ in range(2))
    if source:
        places = [listed(f.index(f.rng.randrange(n)) for n in v.dims) for v in (source, target)]
        element = f.emit(f"memref.load {source.name}[{places[0]}] : {source.type}")
        f.line(f"memref.store {element}, {target.name}[{places[1]}] : {target.type}")


def by_loops(f):
    """Loads and stores, which no kernel may pass."""
    source = f.pick()
    target, _ = target_for(f, source.shape, source.element, [source])
    views.copy_by_loops(f, source, target)
    newest(f, target)


def free(f, value):
    f.line(f"memref.dealloc {value.name} : {value.type}")
    f.buffers.remove(value)
    f.values = [other for other in f.values if other.root != value.root]


def free_early(f):
    choices = [value for value in f.buffers if value.root != f.values[-1].root]
    if choices:
        free(f, f.rng.choice(choices))


def loop(f):
    if f.depth == 1:
        outer, f.buffers = f.buffers, []
        f.line(f"scf.for {f.fresh()} = {f.index(0)} to {f.index(2)} step {f.index(1)} {{")
        with f.region():
            run_steps(f, STEPS, f.rng.randint(2, 5))
            for value in list(f.buffers):
                free(f, value)
        f.buffers = outer


STEPS = {
    elementwise: 12,
    update: 2,
    copy: 4,
    reduction: 2,
    matmul: 2,
    reverse: 1,
    join: 2,
    views.subview: 3,
    views.collapse: 4,
    views.expand: 4,
    views.cast: 1,
    views.transpose: 0.5,
    views.reinterpret: 2,
    reshape: 1,
    poke: 1.5,
    by_loops: 1,
    free_early: 2,
    loop: 1,
}


def work(f, steps):
    """Runs the steps and frees what they allocate. Returns the buffers that it does not."""
    run_steps(f, STEPS, 2 * steps)
    last = f.values[-1]
    if f.closed or f.chance(0.5):
        results = [allocate(f, last.shape, last.element, escapes=True)]
        copy_to(f, last, results[0])
    else:
        copy_to(f, last, views.new_argument(f, last.shape, last.element))
        results = []
    for value in list(f.buffers):
        if value not in results:
            free(f, value)
    return results


def call_with_aliases(f, shape, element, steps):
    """Passes three views of one buffer, which are the same or overlap.

    They have one root, so no one kernel reads one and writes another.
    """
    whole = views.new_argument(f, [size_of(f.sample(*shape) + 2)], element)
    part = memref(shape, element)
    like = laid_out(part, part.strides, part.shown, None)
    callee = f.callee()
    callee.dynamic = False
    arguments = []
    for _ in range(3):
        layout = f"sizes: [{listed(like.dims)}], strides: [{listed(like.shown)}]"
        source = f"{whole.name} to offset: [{f.index(f.rng.randint(0, 2))}], {layout}"
        text = f"memref.reinterpret_cast {source} : {whole.type} to {like.type}"
        arguments.append(f.define(like, text))
        callee.values.append(replace(callee.argument(like), root="arguments"))
    results = work(callee, steps)
    f.callees.append(
        callee.text(results, "private ").replace(") {", ") attributes {no_inline} {", 1)
    )
    call = f"func.call @{callee.name}({names(arguments)})"
    return f.define_all(results, f"{call} : ({types(arguments)}) -> ({types(results)})")


def build(f, steps):
    shape = f.random_shape(f.rng.randint(1, 4))
    element = f.rng.choice(["f32", "f32", "i32"])
    # A few programs compute only constants, and a checker gives no verdict on uniform results.
    witness = [size_of(8)], element
    views.copy_by_loops(f, f.argument(memref(*witness)), f.argument(memref(*witness)))
    if not f.dynamic and f.chance(0.5):
        return call_with_aliases(f, shape, element, steps)
    rooted(f, dense(f.first_argument(memref(shape, element))))
    return work(f, steps)
