"""Arithmetic on scalars, and on tensors and vectors alike. It stays finite and defined."""

from dataclasses import replace

from program import is_float, scalar

FLOAT_BINARY = ["addf", "addf", "subf", "subf", "mulf", "mulf", "maximumf", "minimumf"]
INTEGER_BINARY = ["addi", "addi", "subi", "subi", "muli", "xori", "maxsi", "minsi"]
WIDTHS = {"i1": 1, "i8": 8, "i32": 32, "i64": 64, "f16": 16, "f32": 32, "f64": 64}


def binary(f, left, right, op=None):
    op = op or f.rng.choice(FLOAT_BINARY if is_float(left.element) else INTEGER_BINARY)
    return f.define(left, f"arith.{op} {left.name}, {right.name} : {left.type}")


def add(f, left, right):
    return binary(f, left, right, "addf" if is_float(left.element) else "addi")


def multiply(f, left, right):
    return binary(f, left, right, "mulf" if is_float(left.element) else "muli")


def unary(f, value):
    if not is_float(value.element):
        return multiply(f, value, value)
    op = f.rng.choice(["arith.negf", "math.absf", "math.tanh", "math.sin"])
    return f.define(value, f"{op} {value.name} : {value.type}")


def greater(f, left, right):
    op = "cmpf ogt" if is_float(left.element) else "cmpi sgt"
    truth = replace(left, element="i1")
    if left.name == right.name and None in left.dims and not is_float(left.element):
        f.lowers = False  # Upstream folds this to a constant with dynamic sizes, which is invalid.
    return f.define(truth, f"arith.{op}, {left.name}, {right.name} : {left.type}")


def select(f, truth, left, right):
    prefix = "" if truth.kind == "scalar" else f"{truth.type}, "
    operands = f"{truth.name}, {left.name}, {right.name}"
    return f.define(left, f"arith.select {operands} : {prefix}{left.type}")


def cast(f, op, value, element):
    result = replace(value, element=element)
    return f.define(result, f"arith.{op} {value.name} : {value.type} to {result.type}")


def convert(f, value, element):
    if value.element == element:
        return value
    if value.element == "index":
        return convert(f, cast(f, "index_cast", value, "i32"), element)
    if is_float(value.element) and not is_float(element):
        bounded = f.define(value, f"math.tanh {value.name} : {value.type}")
        for _ in range(3):
            bounded = add(f, bounded, bounded)
        return cast(f, "fptosi", bounded, element)
    if is_float(element) and not is_float(value.element):
        small = value if value.element == "i8" else cast(f, "trunci", value, "i8")
        return cast(f, "sitofp", small, element)
    grows = WIDTHS[element] > WIDTHS[value.element]
    ops = ("truncf", "extf") if is_float(element) else ("trunci", "extsi")
    return cast(f, ops[grows], value, element)


def mix(f, values, element):
    """An expression in which each of the values counts."""
    values = [convert(f, value, element) for value in f.shuffled(values)]
    result = values[0] if values else f.constant(element)
    for value in values[1:]:
        result = binary(f, *f.shuffled([result, value]))
    roll = f.rng.random()
    if roll < 0.25:
        return unary(f, result)
    if roll < 0.35 and len(values) > 1:
        return select(f, greater(f, values[0], values[1]), result, values[-1])
    if roll < 0.55 and result.kind == "scalar":
        return binary(f, result, f.constant(element), "subf" if is_float(element) else "subi")
    return result


def loop_index(f, loop):
    return f.define(scalar("index"), f"linalg.index {loop} : index")


def random_element(f):
    return f.rng.choices(["f32", "i32", "f64", "f16", "i8", "i64"], [30, 6, 1, 1, 1, 1])[0]
