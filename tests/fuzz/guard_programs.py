"""Programs on tensors whose sizes agree only once a guard has passed.

Kernels, reads and stores stand on both sides of each guard. A `// fails:` line gives sizes that one
of the guards refuses.
"""

from dataclasses import replace

import kernels
import scalars
import tensors
from program import Value, is_static, product, run_steps, scalar, size_of, tensor
from tensor_programs import KEEPING_STEPS

NEGATED = {"eq": "ne", "sge": "slt"}


def guard(f, predicate, left, right):
    """Stops the run unless the comparison holds, in one of the ways that exporters spell that."""
    form = f.rng.choice(["assert", "assert", "both", "then", "else", "nested"])
    predicate = NEGATED[predicate] if form == "then" else predicate
    truth = f.emit(f"arith.cmpi {predicate}, {left}, {right} : index")
    if form == "both":
        other = f.emit(f"arith.cmpi sge, {left}, {f.index(0)} : index")
        truth = f.emit(f"arith.andi {other}, {truth} : i1")
    if form in ("assert", "both"):
        f.line(f'cf.assert {truth}, "guard"')
        return
    if form == "nested":
        f.line("scf.execute_region {")
    else:
        f.line(f"scf.if {truth} {{{'} else {' if form == 'else' else ''}")
    with f.region():
        asserted = truth if form == "nested" else f.constant("i1", "false").name
        f.line(f'cf.assert {asserted}, "guard"')
        f.line("scf.yield")


def learn(f, symbol, size):
    """From here on, the dynamic number `symbol` is spelt as `size`."""

    def respelt(old):
        return product(size if factor == symbol else (factor,) for factor in old)

    f.values = [
        replace(
            value,
            shape=tuple(map(respelt, value.shape)),
            hidden=frozenset(d for d in range(value.rank) if value.is_dynamic(d)),
        )
        for value in f.values
    ]


def observe(f):
    """Reads an element if there is one, which keeps its kernel above the guards that follow."""
    value, log = f.pick(lambda v: v.element == "f32"), f.arguments[0]
    count = f.size_value(product(value.shape))
    f.line(f"scf.if {f.emit(f'arith.cmpi sgt, {count}, {f.index(0)} : index')} {{")
    with f.region():
        origin = ", ".join([f.index(0)] * value.rank)
        first = f.define(scalar("f32"), f"tensor.extract {value.name}[{origin}] : {value.type}")
        old = f.define(first, f"memref.load {log.name}[] : {log.type}")
        f.line(f"memref.store {scalars.add(f, old, first).name}, {log.name}[] : {log.type}")


def unrelated(f, like, dim, sample):
    """An argument with a size of its own in one dim, that some ops work on.

    Returns that size, and what the ops give.
    """
    shape = list(like.shape)
    shape[dim] = ("?",)
    argument = f.argument(tensor(shape, "f32"))
    symbol = f.dim(argument, dim)
    f.samples[symbol] = sample
    shape[dim] = (symbol,)
    f.arguments[-1] = replace(argument, shape=tuple(shape))
    f.keep(f.arguments[-1])
    for _ in range(f.rng.randint(1, 2)):
        op = f.rng.choice(["tanh", "negf", "square"])
        source = f.use(f.values[-1])
        if f.chance(0.3):
            f.keep(scalars.unary(f, source))
        else:
            kernels.named(f, op, [source], tensors.empty(f, source))
    if f.chance(0.5):
        observe(f)
    return symbol, f.use(f.values[-1])


def only_dynamic_dim(value):
    dims = [d for d, size in enumerate(value.shape) if not is_static(size)]
    return dims[0] if len(dims) == 1 else None


def equal_sizes(f):
    first = f.pick(lambda v: v.element == "f32" and only_dynamic_dim(v) is not None)
    if not first:
        return
    dim = only_dynamic_dim(first)
    size = first.shape[dim]
    symbol, second = unrelated(f, first, dim, f.sample(size))
    f.refused = {symbol: f.sample(size) + f.rng.choice([-1, 1, 50])}
    guard(f, "eq", *f.shuffled([f.size_value(size), symbol]))
    learn(f, symbol, size)
    second = tensors.cast_like(f, replace(second, shape=first.shape), first)
    init = f.rng.choice([first, second, None]) or tensors.empty(f, first)
    kernels.named(f, "sub", f.shuffled([first, second]), init)


def known_size(f):
    size = size_of(f.rng.choice([1, 2, 4, 6]))
    symbol, _ = unrelated(f, tensor([(), size_of(2)], "f32"), 0, f.sample(size))
    f.refused = {symbol: f.sample(size) + f.rng.choice([-1, 1, 50])}
    guard(f, "eq", symbol, f.index(f.sample(size)))
    learn(f, symbol, size)
    f.keep(tensors.cast_like(f, f.values[-1], tensor([], "")))


def divisible_size(f):
    factor, sample = f.rng.choice([2, 3, 4]), f.rng.randint(2, 3)
    symbol, _ = unrelated(f, tensor([()], "f32"), 0, factor * sample)
    f.refused = {symbol: factor * sample + 1}
    guard(f, "eq", f.emit(f"arith.remsi {symbol}, {f.index(factor)} : index"), f.index(0))
    exact = " exact" if f.chance(0.3) else ""
    part = f.number(f"arith.divsi {symbol}, {f.index(factor)}{exact} : index", sample)
    learn(f, symbol, product([part, size_of(factor)]))
    f.keep(tensors.reshape_to(f, f.values[-1], f.shuffled([part, size_of(factor)])))


def least_size(f):
    least = f.rng.randint(1, 3)
    symbol, value = unrelated(f, tensor([()], "f32"), 0, least + 2)
    f.refused = {symbol: least - 1}
    guard(f, "sge", symbol, f.index(least))
    like = tensor([size_of(least)], "f32")
    text = f"tensor.extract_slice {value.name}[0] [{least}] [1] : {value.type} to {like.type}"
    f.keep(f.define(like, text))


def conditional_guard(f):
    """It never runs with a false condition, and proves nothing about what follows."""
    value = f.pick()
    count, number = f.size_value(product(value.shape)), f.index(f.rng.randint(2, 12))
    f.line(f"scf.if {f.emit(f'arith.cmpi eq, {count}, {number} : index')} {{")
    with f.region():
        guard(f, "eq", count, number)
    f.answers.append(scalar("i1").named(f.emit(f"arith.cmpi eq, {count}, {number} : index")))


def work(f):
    f.closed = True  # A further argument would need a guard of its own.
    run_steps(f, KEEPING_STEPS, 1)
    f.closed = False


STEPS = {
    equal_sizes: 4,
    known_size: 1,
    divisible_size: 1.5,
    least_size: 1,
    conditional_guard: 1,
    observe: 1.5,
    work: 8,
}


def build(f, steps):
    f.argument(Value("memref", "f32"))
    shape = f.shuffled([("?",), *f.random_shape(f.rng.randint(0, 1))])
    unrelated(f, tensor(shape, "f32"), shape.index(("?",)), f.rng.randint(2, 4))
    equal_sizes(f)
    run_steps(f, STEPS, steps // 2)
    return f.results()
