"""Programs that read tensors which are buffers, between writes to those buffers.

A tensor that is a buffer is only ever read into a new tensor, so that what a program computes does
not depend on which ops a bufferizer chooses to do in place.
"""

from dataclasses import dataclass, field, replace

import kernels
import scalars
import tensors
from program import Value, listed, product, run_steps, scalar, size_of, tensor, typed
from tensor_programs import KEEPING_STEPS, latest_like


@dataclass
class Buffer:
    like: Value  # The tensor that it holds.
    memref: Value | None = None
    symbol: str = ""  # Of an ml_program.global.
    views: list = field(default_factory=list)  # Tensors that are certain to be this memory.
    maybe: list = field(default_factory=list)  # And those that may be a copy, until the next write.


def like_first(f):
    return tensor(f.arguments[0].shape, "f32")


def source(f, like):
    """A tensor of this type that is no buffer."""
    return tensors.cast_like(f, tensors.operand(f, like.shape, "f32"), like)


def computed(f, like):
    """One that nothing else refers to, and that no other op equals."""
    inputs = [source(f, like), tensors.filled(f, like, f.count / 64)]
    operands = kernels.operands_text(inputs, [tensors.empty(f, like)])
    return f.define(like, f"linalg.sub {operands} -> {like.type}")


def initial_values(f, like):
    numbers = [f.literal("f32") for _ in range(f.sample(*like.shape))]
    for dim in reversed(like.dims):
        numbers = [f"[{listed(numbers[i : i + dim])}]" for i in range(0, len(numbers), dim)]
    return f"dense<{numbers[0]}>"


def to_tensor(f, buffer, flags=""):
    text = f"{buffer.memref.name} restrict{flags} : {buffer.memref.type} to {buffer.like.type}"
    return f.define(buffer.like, f"bufferization.to_tensor {text}")


def new_memory(f, like):
    memref, symbol = replace(like, kind="memref"), f.symbol()
    ways = ["alloc", "empty", "computed"]
    way = f.rng.choice(ways + ["argument", "global", "state"] * 2 * (None not in like.dims))
    if way == "argument":
        return Buffer(like, f.argument(memref))
    if way == "state":
        value = f"({initial_values(f, like)} : {like.type})"
        f.callees.append(f"ml_program.global private mutable {symbol}{value} : {like.type}")
        return Buffer(like, symbol=symbol)
    if way == "global":
        value = initial_values(f, like)
        f.callees.append(f'memref.global "private" {symbol} : {memref.type} = {value}')
        return Buffer(like, f.define(memref, f"memref.get_global {symbol} : {memref.type}"))
    if way == "alloc":
        text = f"memref.alloc({f.dynamic_sizes(like)}) : {memref.type}"
    else:
        value = tensors.empty(f, like) if way == "empty" else computed(f, like)
        text = f"bufferization.to_buffer {value.name} : {like.type} to {memref.type}"
    buffer = Buffer(like, f.define(memref, text))
    if way == "computed":  # Upstream folds a to_tensor that directly follows its to_buffer.
        negate(f, buffer.memref)
    else:
        overwrite(f, buffer)
    return buffer


def new_buffer(f):
    """Of the program's shape, or twice as long."""
    shape = list(like_first(f).shape)
    shape[0] = product([shape[0], size_of(f.rng.randint(1, 2))])
    buffer = new_memory(f, tensor(shape, "f32"))
    if buffer.memref:
        buffer.views.append(to_tensor(f, buffer))
    f.buffers.append(buffer)


def some_buffer(f):
    return f.buffers[-1] if f.chance(0.6) else f.rng.choice(f.buffers)


def negate(f, memref):
    f.line(f"linalg.negf {kernels.operands_text([memref], [memref])}")


def overwrite(f, buffer):
    like, memref = buffer.like, buffer.memref
    if buffer.symbol:  # Upstream stores garbage for a tensor that is read later.
        f.line(f"ml_program.global_store {buffer.symbol} = {typed([computed(f, like)])}")
    elif f.chance(0.5):
        text = f"{source(f, like).name} in writable {memref.name}"
        f.line(
            f"bufferization.materialize_in_destination {text} : ({like.type}, {memref.type}) -> ()"
        )
    else:
        f.line(f"linalg.fill {kernels.operands_text([f.constant('f32')], [memref])}")


def call_with(f, value, body, returns):
    """The call of a new function of one argument, %a, which -O may inline."""
    name, result = f.symbol(), value.type if returns else "()"
    attributes = " attributes {no_inline}" if f.chance(0.4) else ""
    header = f"func.func private {name}(%a: {value.type}) -> {result}{attributes} {{"
    f.callees.append("\n  ".join([header, *body]) + "\n}")
    return f"func.call {name}({value.name}) : ({value.type}) -> {result}"


def write(f):
    buffer = some_buffer(f)
    buffer.maybe = []
    memref = buffer.memref
    way = f.rng.choice(["whole", "whole", "kernel", "call", "store"]) if memref else "whole"
    if way == "whole" or (way == "store" and None in memref.dims):
        overwrite(f, buffer)
    elif way == "store":
        place = listed([f.index(f.rng.randrange(min(dim, 2))) for dim in memref.dims])
        f.line(f"memref.store {f.constant('f32').name}, {memref.name}[{place}] : {memref.type}")
    elif way == "kernel":
        negate(f, memref)
    else:
        both = [memref.named("%a")]
        body = [f"linalg.tanh {kernels.operands_text(both, both)}", "return"]
        f.line(call_with(f, memref, body, returns=False))


def half(f, value, like):
    """The first or the second half of a buffer that is twice as long."""
    offsets = [f.size_value(like.shape[0]) if f.chance(0.5) else 0] + [0] * (like.rank - 1)
    box = f"[{listed(offsets)}] [{listed(f.mixed(like))}] {[1] * like.rank}"
    return f.define(like, f"tensor.extract_slice {value.name}{box} : {value.type} to {like.type}")


def through_region(f, value, is_whole):
    way = f.rng.choice(["if", "for", "region", "call", "select"])
    yielded = f"scf.yield {typed([value])}"
    if way == "call":
        return f.define(value, call_with(f, value, [f"return %a : {value.type}"], returns=True))
    if way == "region":
        return f.define(value, f"scf.execute_region -> {value.type} {{ {yielded} }}")
    if way == "for":
        carried, bounds = f.fresh(), f"{f.index(0)} to {f.index(2)} step {f.index(1)}"
        text = f"scf.for {f.fresh()} = {bounds} iter_args({carried} = {value.name})"
        return f.define(value, f"{text} -> ({value.type}) {{ scf.yield {carried} : {value.type} }}")
    truth, other = f.argument(scalar("i1")), computed(f, value)
    f.samples[truth.name] = 1
    if way == "select":
        f.lowers &= is_whole  # Upstream copies a slice for a select, and all its readers get that.
        return scalars.select(f, truth, value, other)
    branches = f"{{ {yielded} }} else {{ scf.yield {typed([other])} }}"
    return f.define(value, f"scf.if {truth.name} -> ({value.type}) {branches}")


def some_tensor(f, buffer):
    if buffer.symbol and (not buffer.views or f.chance(0.4)):
        text = f"ml_program.global_load {buffer.symbol} : {buffer.like.type}"
        buffer.views.append(f.define(buffer.like, text))
    choices = buffer.views + buffer.maybe
    return choices[-1] if f.chance(0.6) else f.rng.choice(choices)


def view(f):
    buffer, like = some_buffer(f), like_first(f)
    value = some_tensor(f, buffer)
    if value.shape == buffer.like.shape != like.shape:
        (buffer.views if value in buffer.views else buffer.maybe).append(half(f, value, like))
    elif f.chance(0.5):
        outer = list(f.values)
        buffer.maybe.append(tensors.reshape_to(f, value, f.regrouped(value.shape)))
        f.values = outer
    else:
        buffer.maybe.append(through_region(f, value, value.shape == buffer.like.shape))


def copy_of(f, value, init=None):
    """A new tensor, mostly by ops that a fold could take for none.

    It is by none that upstream folds before it bufferizes, such as a transpose of one dim.
    """
    init, loops = init or tensors.empty(f, value), range(value.rank)
    way = f.rng.choice(
        ["tanh", "negf", "copy", "mul", "generic", "gather"] + ["transpose"] * (value.rank > 1)
    )
    if way == "generic":
        return kernels.generic(f, value.shape, [(value, loops)], [(init, loops)], lambda a, _: a)[0]
    if way == "gather":

        def extract(*_):
            place = listed([scalars.loop_index(f, loop).name for loop in loops])
            return [f.define(scalar("f32"), f"tensor.extract {value.name}[{place}] : {value.type}")]

        return kernels.generic(f, value.shape, [], [(init, loops)], extract)[0]
    if way == "transpose":
        order = list(loops)[::-1]
        for target in (tensors.empty(f, value.select(order)), init):
            text = f"linalg.transpose {kernels.operands_text([value], [target])}"
            value = f.define(target, f"{text} permutation = {order}")
        return value
    inputs = [value, tensors.filled(f, value, "1.0")] if way == "mul" else [value]
    return f.define(init, f"linalg.{way} {kernels.operands_text(inputs, [init])} -> {init.type}")


def read(f):
    buffer = some_buffer(f)
    f.keep(copy_of(f, some_tensor(f, buffer)))


def read_write_use(f):
    """The shape of most faults: the read could be fused into a use that follows the write."""
    read(f)
    first = f.use(f.values[-1])
    write(f)
    second = copy_of(f, some_tensor(f, some_buffer(f))) if f.chance(0.4) else first
    second = tensors.cast_like(f, second, first) if second.shape == first.shape else first
    kernels.named(f, f.rng.choice(["add", "mul"]), [first, second], tensors.empty(f, first))


def updated(f, value):
    """An op that a bufferizer does in place, in a tensor that is writable."""
    other = source(f, value)
    if f.chance(0.5):
        text = f"linalg.add {kernels.operands_text([other, value], [value])} -> {value.type}"
        return f.define(value, text)
    if None in value.dims:
        return value
    origin, element = listed([f.index(0)] * value.rank), f.constant("f32")
    return f.define(
        value, f"tensor.insert {element.name} into {value.name}[{origin}] : {value.type}"
    )


def use_up(f):
    """A writable tensor is updated and read. Then its memory is freed or written all over."""
    like = like_first(f)
    buffer = new_memory(f, like) if f.chance(0.6) else Buffer(like)
    if buffer.memref:
        value = to_tensor(f, buffer, " writable")
    else:
        value = f.define(
            like, f"bufferization.alloc_tensor() copy({source(f, like).name}) : {like.type}"
        )
    value = updated(f, value) if f.chance(0.6) else value
    first = copy_of(f, value)
    if f.chance(0.4):
        text = f"{source(f, like).name} in {value.name} : ({like.type}, {like.type}) -> {like.type}"
        value = f.define(like, f"bufferization.materialize_in_destination {text}")
        kernels.named(f, "add", [first, value], tensors.empty(f, like))
        first = f.use(f.values[-1])
    if buffer.memref:
        overwrite(f, buffer)
    else:
        f.line(f"bufferization.dealloc_tensor {typed([value])}")
    kernels.named(f, "negf", [first], tensors.empty(f, like))


def work(f):
    run_steps(f, KEEPING_STEPS, 1)


INNER_STEPS = {view: 3, read: 3, write: 3, read_write_use: 5, work: 2}


def region(f):
    """A loop or a branch that adds what it reads to a tensor."""
    initial = computed(f, like_first(f))
    outer = [list(buffer.views) for buffer in f.buffers]
    is_loop = f.chance(0.6)
    if is_loop:
        total = initial.named(f.fresh())
        bounds = f"{f.index(0)} to {f.index(f.rng.randint(1, 3))} step {f.index(1)}"
        text = f"scf.for {f.fresh()} = {bounds} iter_args({total.name} = {initial.name})"
    else:
        total, text = initial, f"scf.if {f.argument(scalar('i1')).name}"
    for buffer in f.buffers:
        buffer.maybe = []
    result = f.define(initial, f"{text} -> ({initial.type}) {{")
    with f.region("}" if is_loop else f"}} else {{ scf.yield {typed([initial])} }}"):
        run_steps(f, INNER_STEPS, f.rng.randint(1, 3))
        if is_loop and f.chance(0.3):  # A bufferizer needs what is yielded to be where `total` is.
            f.keep(copy_of(f, latest_like(f, total), total))
        else:
            kernels.named(f, "add", [latest_like(f, total), total], total)
        f.line(f"scf.yield {typed([f.values[-1]])}")
    for buffer, views in zip(f.buffers, outer, strict=True):
        buffer.views, buffer.maybe = views, []
    f.keep(result)


STEPS = INNER_STEPS | {new_buffer: 2, use_up: 2, region: 3}


def build(f, steps):
    shape = [size_of(f.rng.choice([2, 2, 3, 4])) for _ in range(f.rng.randint(1, 2))]
    f.keep(f.first_argument(tensor(shape, "f32")))
    new_buffer(f)
    run_steps(f, STEPS, steps)
    return f.results()
