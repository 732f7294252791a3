"""Integer arithmetic that wraps, or has flags. Each value knows its range, and so none is poison.

A flag goes on an op only if the ranges of its operands prove it, or if a select drops the result
wherever it is poison.
"""

from dataclasses import dataclass, replace

from program import Value, listed, names

WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
HASHES = [6364136223846793005, -7046029254386353131, 1099511628211, 2654435761]


@dataclass(frozen=True)
class Integer(Value):
    """A scalar from `low` to `high`, read as signed."""

    low: int = 0
    high: int = 0


def greatest(element):
    return 2 ** (WIDTHS[element] - 1) - 1


def fits(element, *numbers):
    return all(-greatest(element) - 1 <= number <= greatest(element) for number in numbers)


def integer(element, *ends):
    """With the range that holds these numbers; with none, or if one wraps, with the whole range."""
    if not ends or not fits(element, *ends):
        ends = -greatest(element) - 1, greatest(element)
    return Integer("scalar", element, low=min(ends), high=max(ends))


def constant(f, element, number):
    half = greatest(element) + 1
    number = (number + half) % (2 * half) - half
    return f.define(integer(element, number), f"arith.constant {number} : {element}")


def notable(f, element):
    """Small, or at the edge of a width, or huge with small factors."""
    width = WIDTHS[element]
    if f.chance(0.45):
        return f.rng.choice([-3, -2, -1, 0, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12])
    if f.chance(0.3):
        return f.rng.choice(HASHES)
    if f.chance(0.4):
        return greatest(element) // f.rng.choice([60, 120, 300]) * 60
    power = 2 ** f.rng.choice([width - 1, width - 2, width // 2, width // 2 - 1])
    return f.rng.choice([1, 1, -1]) * power + f.rng.choice([0, 0, -1, 1])


def pick(f, element=None):
    """Often a size or an argument, of which an analysis knows the most."""
    choices = [v for v in f.values if isinstance(v, Integer) and element in (None, v.element)]
    return f.use(f.rng.choice(choices[:2])) if choices and f.chance(0.3) else f.pick(choices.count)


def partner(f, value):
    if f.chance(0.55):
        return constant(f, value.element, notable(f, value.element))
    return f.use(f.rng.choice([v for v in f.values if v.type == value.type] or [value]))


INDEX_DIALECT = {"addi": "add", "subi": "sub", "muli": "mul", "andi": "and", "ori": "or"}
INDEX_DIALECT |= {"xori": "xor", "shli": "shl", "shrsi": "shrs", "shrui": "shru", "divsi": "divs"}
INDEX_DIALECT |= {"divui": "divu", "remsi": "rems", "remui": "remu", "maxsi": "maxs"}
INDEX_DIALECT |= {"minsi": "mins", "maxui": "maxu", "minui": "minu", "floordivsi": "floordivs"}


def apply(f, op, left, right, ends=(), flags=""):
    like, operands = integer(left.element, *ends), names([left, right])
    if not flags and left.element == "index" and op in INDEX_DIALECT and f.chance(0.12):
        return f.define(like, f"index.{INDEX_DIALECT[op]} {operands}")
    return f.define(like, f"arith.{op} {operands}{flags} : {left.type}")


def with_constant(f, op, left, number, ends=(), flags=""):
    return apply(f, op, left, constant(f, left.element, number), ends, flags)


EXACT = {"addi": int.__add__, "subi": int.__sub__, "muli": int.__mul__, "shli": int.__lshift__}


def arithmetic(f, op, left, right):
    ends = [EXACT[op](a, b) for a in (left.low, left.high) for b in (right.low, right.high)]
    proven = ["nsw"] * fits(left.element, *ends)
    if proven and min(left.low, right.low, *ends) >= 0:
        proven.append("nuw")
    flags = f.subset(proven, 0.4)
    return apply(f, op, left, right, ends, f" overflow<{listed(flags)}>" if flags else "")


def divide(f, op, left, right):
    """`right` is positive."""
    if op == "remui" or (op == "remsi" and left.low >= 0):
        ends = [0, right.high - 1]
    elif op == "remsi":
        ends = [1 - right.high, right.high - 1]
    elif left.low >= 0 or op.endswith("si"):
        ends = [left.low // right.low, -(-left.high // right.low), 0]
    else:
        ends = []
    return apply(f, op, left, right, ends)


def compare(f, predicate, left, right):
    truth = Value("scalar", "i1")
    if left.element == "index" and f.chance(0.1):
        return f.define(truth, f"index.cmp {predicate}({names([left, right])})")
    return f.define(truth, f"arith.cmpi {predicate}, {names([left, right])} : {left.type}")


def select(f, truth, left, right):
    like = integer(left.element, left.low, left.high, right.low, right.high)
    return f.define(like, f"arith.select {names([truth, left, right])} : {left.type}")


def convert(f, value, element):
    if value.element == element:
        return value
    is_unsigned = f.chance(0.4)
    grows = WIDTHS[element] > WIDTHS[value.element]
    is_kept = not (is_unsigned and grows and value.low < 0)
    ends = (value.low, value.high) if is_kept else (0, 2 ** WIDTHS[value.element] - 1)
    flags = ""
    if "index" in (element, value.element):
        op = "index_castui" if is_unsigned else "index_cast"
    elif grows:
        op = "extui" if is_unsigned else "extsi"
    else:
        op = "trunci"
        flags = " overflow<nsw>" if fits(element, *ends) and f.chance(0.5) else ""
    text = f"arith.{op} {value.name}{flags} : {value.type} to {element}"
    return f.define(integer(element, *ends), text)


def bounded(f, value, most):
    """An index from 0 to `most` that is computed from the value."""
    value = convert(f, value, "index")
    roll = f.rng.random()
    if value.low >= 0 and value.high <= most and roll < 0.8:
        return value
    if roll < 0.3 or most < 2:
        return with_constant(f, "remui", value, most + 1, (0, most))
    if roll < 0.7:
        half = most // 2
        rest = with_constant(f, "remsi", value, half + 1, (-half, half))
        return arithmetic(f, "addi", rest, constant(f, "index", half))
    if roll < 0.8:
        return with_constant(f, "andi", value, most, (0, most))
    if roll < 0.9:
        return with_constant(f, "minui", value, most, (0, most))
    return with_constant(f, "minsi", with_constant(f, "maxsi", value, 0), most, (0, most))


def positive(f, element):
    if f.chance(0.75):
        return constant(f, element, f.rng.choice([2, 2, 3, 3, 4, 5, 6, 8, greatest(element)]))
    value = pick(f, element)
    if not value:
        return constant(f, element, 1)
    return with_constant(f, "maxsi", value, 1, (max(value.low, 1), max(value.high, 1)))


DIVISIONS = ["divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui"]


def add_or_multiply(f):
    value = pick(f)
    operands = [value, partner(f, value)][:: -1 if f.chance(0.2) else 1]
    f.keep(arithmetic(f, f.rng.choice(["addi", "subi", "muli", "muli"]), *operands))


def power(f):
    """Squares often enough for a small number to wrap."""
    value = base = pick(f)
    for _ in range(f.rng.randint(1, 6)):
        value = arithmetic(f, "muli", value, value)
    scale = constant(f, value.element, greatest(value.element) >> f.rng.randint(1, 6))
    value = arithmetic(f, "muli", value, f.rng.choice([base, scale]))
    if f.chance(0.5):
        f.keep(compare(f, f.rng.choice(PREDICATES), value, constant(f, value.element, 0)))
    f.keep(value)


def division(f):
    value = pick(f)
    f.keep(divide(f, f.rng.choice(DIVISIONS), value, positive(f, value.element)))


def bitwise(f):
    value = pick(f)
    op = f.rng.choice(["andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"])
    f.keep(apply(f, op, value, partner(f, value)))


def shift(f):
    value = pick(f)
    width = WIDTHS[value.element]
    amount = constant(f, value.element, f.rng.choice([0, 1, 2, width // 2, width - 2, width - 1]))
    op = f.rng.choice(["shli", "shrsi", "shrui"])
    f.keep(arithmetic(f, op, value, amount) if op == "shli" else apply(f, op, value, amount))


def cast(f):
    value = pick(f)
    other = convert(f, value, f.rng.choice(["i8", "i16", "i32", "i64", "index"]))
    f.keep(convert(f, other, value.element) if f.chance(0.5) else other)


def comparison(f):
    value = pick(f)
    other = partner(f, value)
    truth = compare(f, f.rng.choice(PREDICATES), value, other)
    f.keep(select(f, truth, value, other) if f.chance(0.5) else truth)


def undo(f):
    """What would cancel, or be decided, if numbers did not wrap."""
    value = pick(f)
    element, factor = value.element, f.rng.choice([2, 3, 4, 5, 6])
    if f.chance(0.35):
        moved = arithmetic(f, f.rng.choice(["addi", "subi", "muli"]), value, partner(f, value))
        other = value if f.chance(0.6) else constant(f, element, 0)
        f.keep(compare(f, f.rng.choice(PREDICATES), moved, other))
        return
    multiple = greatest(element) // f.rng.choice([1, 2, 3, 1000]) // factor * factor or factor
    scale = constant(f, element, multiple) if f.chance(0.8) else positive(f, element)
    product = arithmetic(f, "muli", value, scale)
    if f.chance(0.3):
        product = arithmetic(f, "addi", product, constant(f, element, f.rng.randrange(factor)))
    divisor = scale if f.chance(0.4) else constant(f, element, factor)
    f.keep(divide(f, f.rng.choice([*DIVISIONS, "remsi", "divsi"]), product, divisor))


def flagged_and_plain(f, value):
    """An op on the value, its constant and flag, and the condition under which that flag holds."""
    element = value.element
    if f.chance(0.5):
        op, number = f.rng.choice([("divsi", 3), ("divsi", 4), ("divui", 5), ("shrsi", 1)])
        rest = with_constant(f, "remui" if op == "divui" else "remsi", value, max(number, 2))
        return op, number, " exact", compare(f, "eq", rest, constant(f, element, 0))
    op, flag = f.rng.choice(["addi", "muli"]), f.rng.choice(["nsw", "nuw"])
    number = greatest(element) // f.rng.choice([1, 2, 3]) - f.rng.randint(0, 3)
    limit = greatest(element) - number if op == "addi" else greatest(element) // number
    holds = compare(f, "ule", value, constant(f, element, limit))
    return op, number, f" overflow<{flag}>", holds


def maybe_poison(f, value):
    """A flagged op that is only selected where it is defined, and the same op without a flag."""
    op, number, flags, holds = flagged_and_plain(f, value)
    for flag in [flags, ""][:: -1 if f.chance(0.2) else 1]:
        result = with_constant(f, op, value, number, flags=flag)
        if value.low >= 0 and flags == " exact":
            result = replace(result, low=0, high=value.high)
        yield select(f, holds, result, constant(f, value.element, 0)) if flag else result


def twins(f):
    f.keep(*maybe_poison(f, pick(f)))


def affine(f):
    """The ops of the affine dialect must not overflow."""
    values = [convert(f, pick(f), "index") for _ in range(2)]
    values = [v if fits("i32", v.low, v.high) else bounded(f, v, 99) for v in values]
    factors = [f.rng.choice([-3, -1, 1, 2, 4, 6, 2**20]) for _ in values]
    offset = f.rng.randint(-6, 6)
    total = f"d0 * {factors[0]} + d1 * {factors[1]} + {offset}"
    reach = sum(abs(n) * max(-v.low, v.high) for n, v in zip(factors, values, strict=True)) + 8
    part = f"({total}) {f.rng.choice(['floordiv', 'ceildiv', 'mod'])} {f.rng.choice([2, 3, 4])}"
    op, results = f.rng.choice([("apply", total), ("apply", part), ("min", f"{part}, d0")])
    op = "max" if op == "min" and f.chance(0.5) else op
    text = f"affine.{op} affine_map<(d0, d1) -> ({results})>({names(values)})"
    f.keep(f.define(integer("index", -reach, reach), text))


def linearize(f):
    """Splits an index and joins the parts, in a basis that may be another."""
    basis = [f.rng.choice([1, 2, 3, 4]) for _ in range(2)]
    linear = bounded(f, pick(f), basis[0] * basis[1] - 1)
    text = f"affine.delinearize_index {linear.name} into ({listed(basis)}) : index, index"
    parts = f.define_all([integer("index", 0, size - 1) for size in basis], text)
    other = basis if f.chance(0.5) else [f.rng.choice([2, 3, 4]) for _ in basis]
    disjoint = "disjoint " if all(map(int.__le__, basis, other)) and f.chance(0.6) else ""
    text = f"affine.linearize_index {disjoint}[{names(parts)}] by ({listed(other)}) : index"
    joined = f.define(integer("index", 0, 15), text)
    inner = f.rng.choice([other[1], 2])
    text = f"affine.delinearize_index {joined.name} into ({inner}) : index, index"
    f.keep(joined, *f.define_all([joined, joined], text))


STEPS = {
    add_or_multiply: 6,
    power: 1.5,
    division: 3,
    bitwise: 1.5,
    shift: 1.5,
    cast: 3,
    comparison: 2,
    undo: 4,
    twins: 2,
    affine: 2,
    linearize: 1,
}
