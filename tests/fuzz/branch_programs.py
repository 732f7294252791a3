"""Programs of several blocks: branches and loops in functions and in regions, and calls in them."""

from contextlib import contextmanager

import kernels
import scalars
import tensor_programs
import tensors
from program import run_steps, scalar, tensor, typed
from tensor_programs import KEEPING_STEPS, latest_like, transformed

SCRATCH = 2**17  # Indices on the stack: 1 MiB, so that a loop cannot keep those of each trip.


def labels(f, count):
    return [f"^{f.fresh()[1:]}" for _ in range(count)]


def start(f, label, *likes):
    arguments = [like.named(f.fresh()) for like in likes]
    declared = ", ".join(f"{argument.name}: {argument.type}" for argument in arguments)
    f.lines.append("  " * (f.depth - 1) + (f"{label}({declared}):" if likes else f"{label}:"))
    return arguments


@contextmanager
def side(f, label):
    """A block that dominates nothing after it."""
    outer = list(f.values)
    start(f, label)
    yield
    f.values = outer


def condition(f):
    """Constant, or a comparison of a size, or unknown."""
    if f.chance(0.2):
        return f.constant("i1").name
    value = f.rng.choice(f.values)
    if f.closed or f.chance(0.3):
        size = f.dim(value, 0) if value.rank else f.index(1)
        return f.emit(f"arith.cmpi {f.rng.choice(['eq', 'sgt'])}, {size}, {f.index(2)} : index")
    return f.argument(scalar("i1")).name


def through_kernel(f, value):
    kernels.named(f, "add", [value, value], tensors.empty(f, value))
    return f.use(f.values[-1])


def diamond(f):
    value = f.pick()
    *sides, join = labels(f, 3)
    f.line(f"cf.cond_br {condition(f)}, {sides[0]}, {sides[1]}")
    for count, label in enumerate(f.shuffled(sides)):
        with side(f, label):
            passed = transformed(f, value) if f.chance(0.8) else value
            if count:  # Upstream cannot bufferize a branch whose sides are both empty.
                passed = through_kernel(f, passed)
            f.line(f"cf.br {join}({typed([passed])})")
    f.keep(*start(f, join, value))


def add_scalar(f, number):
    value = f.pick()
    kernels.named(f, "fill", [scalars.convert(f, number, value.element)], tensors.empty(f, value))
    kernels.named(f, "add", [value, f.use(f.values[-1])], tensors.empty(f, value))


def switch(f):
    """It passes only a scalar, since upstream cannot lower one that passes a memref."""
    *sides, join = labels(f, 4)
    flag = f.emit(f"arith.extui {condition(f)} : i1 to i32")
    f.line(f"cf.switch {flag} : i32, [default: {sides[0]}, 1: {sides[1]}, 7: {sides[2]}]")
    for label in f.shuffled(sides):
        with side(f, label):
            f.line(f"cf.br {join}({typed([f.constant('f32')])})")
    add_scalar(f, *start(f, join, scalar("f32")))


def jump(f):
    """A block is written before the one that it follows, so uses stand above definitions."""
    value = f.pick()
    first, second, third = labels(f, 3)
    f.line(f"cf.br {first}")
    position = len(f.lines)
    start(f, first)
    value = transformed(f, value)
    f.line(f"cf.br {second}")
    earlier = f.lines[position:]
    del f.lines[position:]
    start(f, second)
    f.keep(transformed(f, value))
    f.line(f"cf.br {third}")
    f.lines += earlier
    start(f, third)


@contextmanager
def counted(f, trips, initial):
    """A loop of branches or an scf.for. The body replaces the last of [counter, carried]."""
    zero, one, end = f.index(0), f.index(1), f.index(trips)
    if f.chance(0.3):
        state = [scalar("index").named(f.fresh()), initial.named(f.fresh())]
        text = f"scf.for {state[0].name} = {zero} to {end} step {one} "
        text += f"iter_args({state[1].name} = {initial.name}) -> ({initial.type}) {{"
        result = f.define(initial, text)
        with f.region():
            yield state
            f.line(f"scf.yield {typed(state[1:])}")
        state[1] = result
        return
    body, done = labels(f, 2)
    f.line(f"cf.br {body}({zero}, {initial.name} : index, {initial.type})")
    state = start(f, body, scalar("index"), initial)
    yield state
    following = f.emit(f"arith.addi {state[0].name}, {one} : index")
    more = f.emit(f"arith.cmpi slt, {following}, {end} : index")
    f.line(
        f"cf.cond_br {more}, {body}({following}, {state[1].name} : index, {initial.type}), {done}"
    )
    start(f, done)


def loop(f):
    with counted(f, f.rng.randint(1, 3), f.pick()) as state:
        # Upstream's bufferizer crashes on a block argument that may be a view of itself.
        state[1] = transformed(f, through_kernel(f, state[1]))
        if f.chance(0.4):
            state[1] = called(f, state[1])
    f.keep(state[1])


def region(f):
    value = f.pick()
    result = f.define(value, f"scf.execute_region -> {value.type} {{")
    with f.region():
        f.values.append(value)
        run_steps(f, BLOCK_STEPS, 1)
        f.line(f"scf.yield {typed([latest_like(f, value)])}")
    f.keep(result)


def reshaping_region(f):
    """It ends with a reshape of what another of its blocks computes."""
    value = f.pick()
    like = tensor(f.regrouped(value.shape), value.element)
    result = f.define(like, f"scf.execute_region -> {like.type} {{")
    with f.region():
        inner = transformed(f, value)
        aside, last = labels(f, 2)
        f.line(f"cf.cond_br {condition(f)}, {aside}, {last}")
        with side(f, aside):
            f.line(f"cf.br {last}")
        start(f, last)
        inner = tensors.cast_like(f, tensors.reshape_to(f, inner, like.shape), like)
        f.line(f"scf.yield {typed([inner])}")
    f.keep(result)


def called(f, value):
    """The result of a function of several blocks."""

    def body(callee, parameter):
        callee.keep(parameter)
        run_steps(callee, {diamond: 2, jump: 1}, 1)
        return latest_like(callee, parameter)

    name = tensor_programs.callee_on(f, value, body)
    return f.define(
        f.use(value), f"func.call @{name}({value.name}) : ({value.type}) -> {value.type}"
    )


def call(f):
    f.keep(called(f, f.pick()))


def with_scratch(f):
    """The name of a function that maps an index to another through its own stack."""
    callee = f.callee()
    number, memory = callee.argument(scalar("index")), f"memref<{SCRATCH}xindex>"
    scratch = callee.emit(f"memref.alloca() : {memory}")
    if f.chance(0.3):
        (label,) = labels(callee, 1)
        callee.line(f"cf.br {label}")
        start(callee, label)
    place = f"{scratch}[{callee.emit(f'arith.andi {number.name}, {callee.index(255)} : index')}]"
    callee.line(f"memref.store {number.name}, {place} : {memory}")
    callee.line(f"memref.store {callee.index(5)}, {scratch}[{callee.index(3)}] : {memory}")
    f.callees.append(
        callee.text([callee.define(number, f"memref.load {place} : {memory}")], "private ")
    )
    return callee.name


def calls_in_loop(f):
    name = with_scratch(f)
    with counted(f, 24, scalar("index").named(f.index(1))) as state:
        term = f.emit(f"func.call @{name}({state[0].name}) : (index) -> index")
        state[1] = f.define(state[1], f"arith.addi {state[1].name}, {term} : index")
    add_scalar(f, state[1])


BLOCK_STEPS = {diamond: 4, switch: 1, jump: 2, loop: 3}
STEPS = KEEPING_STEPS | BLOCK_STEPS | {region: 2, reshaping_region: 2, call: 2, calls_in_loop: 1}


def build(f, steps):
    f.updates = False  # Upstream's bufferizer misses conflicts between blocks.
    f.keep(f.first_argument(tensor(f.random_shape(f.rng.randint(1, 3)), "f32")))
    run_steps(f, STEPS, (steps + 1) // 2)
    return f.results()
