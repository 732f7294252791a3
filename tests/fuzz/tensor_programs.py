"""Programs on tensors: graphs of kernels and reshapes, with loops, branches and calls."""

from functools import partial

import kernels
import scalars
import tensors
from program import product, run_steps, scalar, tensor, typed, types

# These keep the number and the type of the elements, so that their result can be carried on.
KEEPING_STEPS = {
    partial(kernels.elementwise, may_grow=False): 5,
    tensors.reshape: 5,
    kernels.transpose: 2,
    kernels.named_elementwise: 1,
    tensors.cast: 1,
}


def latest_like(f, value):
    """The newest value with as many elements, in the type of this one."""
    count, element = product(value.shape), value.element
    last = [v for v in f.values if product(v.shape) == count and v.element == element][-1]
    return tensors.cast_like(f, tensors.reshape_to(f, last, value.shape), value)


def transformed(f, value):
    """A value of the same type that is computed from this one."""
    f.values.append(value)
    run_steps(f, KEEPING_STEPS, f.rng.randint(1, 3))
    return latest_like(f, value)


def loop(f):
    inits = [f.pick() for _ in range(1 + f.chance(0.3))]
    inits = [tensors.reshape_to(f, v, f.regrouped(v.shape)) if f.chance(0.5) else v for v in inits]
    carried = [init.named(f.fresh()) for init in inits]
    pairs = ", ".join(f"{c.name} = {i.name}" for c, i in zip(carried, inits, strict=True))
    bounds = f"{f.index(0)} to {f.index(f.rng.choice([0, 1, 2, 2, 3]))} step {f.index(1)}"
    text = f"scf.for {f.fresh()} = {bounds} iter_args({pairs}) -> ({types(inits)}) {{"
    results = f.define_all(inits, text)
    with f.region():
        f.line(f"scf.yield {typed([transformed(f, value) for value in carried])}")
    f.keep(*results)


def branch(f):
    value, condition = f.pick(), f.argument(scalar("i1"))
    result = f.define(value, f"scf.if {condition.name} -> ({value.type}) {{")
    for closing in ("} else {", "}"):
        with f.region(closing):
            f.line(f"scf.yield {typed([transformed(f, value) if f.chance(0.8) else value])}")
    f.keep(result)


def callee_on(f, value, body):
    """The name of a new function from the value's type to itself."""
    callee = f.callee()
    parameter = callee.argument(value)
    shape = list(value.shape)
    for dim in range(value.rank):
        if value.is_dynamic(dim):
            shape[dim] = (callee.dim(parameter, dim),)
            callee.samples[shape[dim][0]] = f.sample(value.shape[dim])
    callee.arguments = [tensor(shape, value.element).named(parameter.name)]
    f.callees.append(callee.text([body(callee, callee.arguments[0])], "private "))
    return callee.name


def call(f):
    value = f.pick()
    name = callee_on(f, value, transformed)
    for _ in range(1 + f.chance(0.3)):
        text = f"func.call @{name}({value.name}) : ({value.type}) -> {value.type}"
        value = f.define(f.use(value), text)
        f.keep(value)


STEPS = {
    kernels.elementwise: 24,
    tensors.reshape: 22,
    tensors.change_unit_dims: 5,
    kernels.transpose: 7,
    kernels.broadcast: 3,
    kernels.reduction: 5,
    kernels.reduce: 2,
    kernels.map_op: 1,
    kernels.named_elementwise: 3,
    kernels.contraction: 5,
    kernels.contract: 2,
    kernels.convolution: 3,
    kernels.gather: 2,
    tensors.arithmetic: 4,
    tensors.cast: 2,
    tensors.extract_slice: 4,
    tensors.insert_slice: 2,
    tensors.concatenate: 3,
    tensors.pad: 2,
    loop: 1.5,
    branch: 1,
    call: 1.5,
}


def build(f, steps):
    shape = f.random_shape(f.rng.choice([0, 1, 2, 2, 2, 3, 3, 3, 4, 4][f.dynamic :]))
    element = scalars.random_element(f)
    f.keep(f.first_argument(tensor(shape, element)))
    if f.chance(0.02):
        f.keep(f.argument(tensor(f.shuffled([*shape[:2], (0,)]), element)))
    run_steps(f, STEPS, steps)
    results = f.results()
    if results[0].rank and f.dynamic and f.chance(0.2):
        results.append(scalar("index").named(f.dim(results[0], f.rng.randrange(results[0].rank))))
    return results
