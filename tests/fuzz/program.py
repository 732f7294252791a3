"""Sizes, values, and a function under construction: what every kind of program is made of."""

import math
import re
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

# A size is the sorted tuple of its factors: primes, 0, and the SSA names of dynamic numbers.
ONE = ()
MAX_ELEMENTS = 400
MAX_RANK = 5


def header(text, name):
    """What the comment `// name: ...` of a program says. See Function.text()."""
    found = re.search(rf"^// {name}: (.*)", text, re.M)
    return found and found[1]


def size_of(number):
    factors, prime = [], 2
    while number > 1:
        while number % prime == 0:
            factors.append(prime)
            number //= prime
        prime += 1
    return product([factors]) if number else (0,)


def product(sizes):
    return tuple(sorted((factor for size in sizes for factor in size), key=str))


def is_static(size):
    return not any(isinstance(factor, str) for factor in size)


def constant_part(size):
    return math.prod(factor for factor in size if isinstance(factor, int))


def listed(items):
    return ", ".join(map(str, items))


def names(values):
    return listed(value.name for value in values)


def types(values):
    return listed(value.type for value in values)


def typed(values):
    return f"{names(values)} : {types(values)}"


def affine_map(loop_count, results):
    """Each result is a loop, or None for the constant 0."""
    words = ("0" if loop is None else f"d{loop}" for loop in results)
    return f"affine_map<({listed(f'd{i}' for i in range(loop_count))}) -> ({listed(words)})>"


def is_float(element):
    return "f" in element


@dataclass(frozen=True)
class Value:
    kind: str  # "tensor", "memref", "vector" or "scalar"
    element: str
    shape: tuple = ()
    hidden: frozenset = frozenset()  # Dims of constant size that the type shows as `?`.
    layout: str = ""
    name: str = ""

    @property
    def rank(self):
        return len(self.shape)

    def is_dynamic(self, dim):
        return dim in self.hidden or not is_static(self.shape[dim])

    @property
    def dims(self):
        """The sizes as the type shows them, with None for `?`."""
        return [None if self.is_dynamic(d) else constant_part(s) for d, s in enumerate(self.shape)]

    @property
    def type(self):
        return self.type_with("?" if dim is None else dim for dim in self.dims)

    def type_with(self, dims):
        if self.kind == "scalar":
            return self.element
        return f"{self.kind}<{''.join(f'{dim}x' for dim in dims)}{self.element}{self.layout}>"

    def named(self, name):
        return replace(self, name=name)

    def select(self, dims):
        """A type with these of its dims, in this order."""
        hidden = frozenset(i for i, d in enumerate(dims) if d in self.hidden)
        return replace(self, shape=tuple(self.shape[d] for d in dims), hidden=hidden)


def scalar(element):
    return Value("scalar", element)


def tensor(shape, element, hidden=()):
    return Value("tensor", element, tuple(shape), frozenset(hidden))


@dataclass
class Fault:
    """Counts the places where a mistake could be made, and says at which one to make it."""

    chosen: int = -1
    sites: int = 0

    def here(self):
        self.sites += 1
        return self.sites - 1 == self.chosen


@dataclass
class Function:
    """Ops append themselves. A planted fault must not change what is drawn from `rng`."""

    name: str
    rng: object
    dynamic: bool
    fault: Fault
    closed: bool = False  # Its callers are written, so it can take no further argument.
    updates: bool = True  # An elementwise kernel may have a value in use as its init.
    lowers: bool = True  # Upstream can compile it, and not only verify it.
    arguments: list = field(default_factory=list)
    samples: dict = field(default_factory=dict)  # A value for each dynamic number.
    refused: dict = field(default_factory=dict)  # Changes to those, with which a guard fails.
    values: list = field(default_factory=list)  # In scope, and worth using.
    used: set = field(default_factory=set)
    lines: list = field(default_factory=list)
    callees: list = field(default_factory=list)
    buffers: list = field(default_factory=list)
    answers: list = field(default_factory=list)  # Further results, which no step builds on.
    depth: int = 1
    count: int = 0

    def chance(self, probability):
        return self.rng.random() < probability

    def shuffled(self, items):
        items = list(items)
        self.rng.shuffle(items)
        return items

    def subset(self, items, probability=0.5):
        return [item for item in items if self.chance(probability)]

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def symbol(self):
        return f"@{self.name}_{self.fresh()[2:]}"

    def callee(self):
        return Function(
            self.symbol()[1:], self.rng, self.dynamic, self.fault, closed=True, updates=self.updates
        )

    def line(self, text):
        self.lines.append("  " * self.depth + text)

    def emit(self, text):
        name = self.fresh()
        self.line(f"{name} = {text}")
        return name

    def define(self, like, text):
        return like.named(self.emit(text))

    def define_all(self, likes, text):
        values = [like.named(self.fresh()) for like in likes]
        self.line(f"{names(values)} = {text}" if values else text)
        return values

    @contextmanager
    def region(self, closing="}"):
        """Values that are kept inside go out of scope at its end."""
        outer = list(self.values)
        self.depth += 1
        yield
        self.depth -= 1
        self.values = outer
        self.line(closing)

    def keep(self, *values):
        self.values.extend(value for value in values if value not in self.values)

    def use(self, value):
        self.used.add(value.name)
        return value

    def pick(self, wanted=lambda value: True):
        """Mostly the newest value, which makes chains; else any, which shares producers."""
        choices = [value for value in self.values if wanted(value)]
        if not choices:
            return None
        return self.use(choices[-1] if self.chance(0.65) else self.rng.choice(choices))

    def argument(self, like):
        self.arguments.append(like.named(f"%arg{len(self.arguments)}"))
        return self.arguments[-1]

    def index(self, number):
        return self.emit(f"arith.constant {number} : index")

    def literal(self, element):
        if element == "i1":
            return self.rng.choice(["true", "false"])
        return str(self.rng.randint(-8, 8) / 4 if is_float(element) else self.rng.randint(-4, 9))

    def constant(self, element, literal=None):
        text = self.literal(element) if literal is None else literal
        suffix = "" if element == "i1" else f" : {element}"
        return self.define(scalar(element), f"arith.constant {text}{suffix}")

    def dense(self, like, is_splat):
        def nested(dims):
            if not dims:
                return self.literal(like.element)
            return f"[{listed(nested(dims[1:]) for _ in range(dims[0]))}]"

        text = nested([] if is_splat or 0 in like.dims else like.dims)
        return self.define(like, f"arith.constant dense<{text}> : {like.type}")

    def sample(self, *sizes):
        return math.prod(self.samples.get(factor, factor) for factor in product(sizes))

    def number(self, text, sample):
        """The size that is the index which `text` computes."""
        name = self.emit(text)
        self.samples[name] = sample
        return (name,)

    def dim(self, value, dim):
        return self.emit(f"{value.kind}.dim {value.name}, {self.index(dim)} : {value.type}")

    def size_value(self, size):
        """An index that equals `size`, spelt in one of the ways that exporters use."""
        if is_static(size):
            return self.index(constant_part(size))
        symbols = [factor for factor in size if isinstance(factor, str)]
        own = constant_part(size)
        holders = [
            (value, dim, constant_part(other) // own)
            for value in self.values
            for dim, other in enumerate(value.shape)
            if own and [factor for factor in other if isinstance(factor, str)] == symbols
            if constant_part(other) and constant_part(other) % own == 0
        ]
        if holders and self.chance(0.6):
            value, dim, excess = self.rng.choice(holders)
            return self.scaled(self.dim(value, dim), excess, ["divsi", "divui"], "floordiv")
        name = symbols[0]
        for symbol in symbols[1:]:
            name = self.emit(f"arith.muli {name}, {symbol} : index")
        return self.scaled(name, own, ["muli"], "*")

    def scaled(self, name, factor, ops, operator):
        if factor == 1:
            return name
        if self.chance(0.3):
            return self.emit(f"affine.apply affine_map<(d0) -> (d0 {operator} {factor})>({name})")
        return self.emit(f"arith.{self.rng.choice(ops)} {name}, {self.index(factor)} : index")

    def mixed(self, like):
        """The sizes of a type: a number where it is static, else an index."""
        return [
            self.size_value(size) if dim is None else dim
            for size, dim in zip(like.shape, like.dims, strict=True)
        ]

    def dynamic_sizes(self, like):
        return listed(size for size in self.mixed(like) if isinstance(size, str))

    def random_shape(self, rank):
        """Sizes repeat and share factors, so that groups can be mistaken for each other."""
        while True:
            shape = [size_of(self.rng.choice([1, 2, 2, 3, 3, 4, 4, 6, 8, 12])) for _ in range(rank)]
            if self.sample(*shape) <= MAX_ELEMENTS // 2:
                return shape

    def first_argument(self, like):
        """An argument of which, in a dynamic program, some dims become the dynamic numbers."""
        dims = self.shuffled(range(like.rank))[: self.rng.randint(1, 3) if self.dynamic else 0]
        value = self.argument(replace(like, hidden=frozenset(dims)))
        shape = list(value.shape)
        for dim in dims:
            name = self.dim(value, dim)
            self.samples[name] = self.rng.randint(2, 4)
            shape[dim] = (name,)
        self.arguments[-1] = replace(value, shape=tuple(shape), hidden=frozenset())
        return self.arguments[-1]

    def regrouped(self, shape, rank=None):
        """Another shape with as many elements: the same factors regrouped, or in another order."""
        factors = [factor for size in shape for factor in self.shuffled(size)]
        if self.chance(0.3):
            factors = self.shuffled(factors)
        if rank is None:
            rank = self.rng.randint(1 if factors else 0, min(len(factors) + 1, MAX_RANK))
        places = self.shuffled(range(1, len(factors)))
        units = [self.rng.randint(0, len(factors)) for _ in range(rank)]
        cuts = [0, *sorted((units[: self.chance(0.3)] + places + units)[: rank - 1]), len(factors)]
        return tuple(product([factors[cuts[d] : cuts[d + 1]]]) for d in range(rank))

    def shapes(self):
        """The arguments, as --shapes takes them."""
        return listed(
            f"{value.type}={self.samples[value.name]}"
            if value.name in self.samples
            else value.type_with(self.sample(size) for size in value.shape)
            for value in self.arguments
        )

    def text(self, results, visibility=""):
        refused = replace(self, samples=self.samples | self.refused)
        arguments = listed(f"{value.name}: {value.type}" for value in self.arguments)
        return "\n".join(
            [
                *([] if visibility else [f"// shapes: {self.shapes()}"]),
                *([f"// fails: {refused.shapes()}"] if self.refused else []),
                *([] if self.lowers else ["// lowers: no"]),
                f"func.func {visibility}@{self.name}({arguments}) -> ({types(results)}) {{",
                *self.lines,
                f"  return {typed(results)}" if results else "  return",
                "}",
                *self.callees,
            ]
        )

    def results(self):
        """What nothing uses, but for some that stay dead; and at times a shared value.

        An argument comes back too. A few programs compute only x - x, and a checker gives no
        verdict on results that are all uniform.
        """
        made = [value for value in self.values if value not in self.arguments] or self.values
        unused = [value for value in made[:-1] if value.name not in self.used]
        shared = [self.rng.choice(made)] if self.chance(0.25) else []
        given = next(value for value in self.arguments if value.kind != "memref")
        return [made[-1], *self.subset(unused, 0.85)[-3:], *shared, *self.answers, given]


def run_steps(function, weights, count):
    """Each step adds some ops, or nothing if it finds no operand that suits it."""
    for _ in range(count):
        function.rng.choices(list(weights), list(weights.values()))[0](function)


def common_groups(source, target):
    """The finest groups of dims on which both shapes agree, as two lists of lists."""
    ends = [(0, 0)]
    for i in range(1, len(source)):
        for j in range(ends[-1][1] + 1, len(target)):
            if product(source[:i]) == product(target[:j]):
                ends.append((i, j))
                break
    ends.append((len(source), len(target)))
    return [
        [list(range(ends[g][side], ends[g + 1][side])) for g in range(len(ends) - 1)]
        for side in (0, 1)
    ]


def collapsed(value, groups):
    shape = tuple(product(value.shape[d] for d in group) for group in groups)
    hidden = (g for g, group in enumerate(groups) if value.hidden.intersection(group))
    return replace(value, shape=shape, hidden=frozenset(hidden))


def expanded(function, value, groups, shape):
    """A dim is `?` exactly when its group holds one."""
    hidden = (
        function.rng.choice(group)
        for g, group in enumerate(groups)
        if value.is_dynamic(g) and is_static(value.shape[g])
    )
    return replace(value, shape=tuple(shape), hidden=frozenset(hidden))


def swapped_if_faulty(function, results, sizes):
    """A site for a fault: two results of a map, whose loops have the same size, change places."""
    results = list(results)
    for i, first in enumerate(results):
        for j, second in enumerate(results[:i]):
            if None not in (first, second) and sizes[first] == sizes[second] != ONE:
                if function.fault.here():
                    results[i], results[j] = second, first
                return results
    return results


def shifted_if_faulty(function, offset, slack):
    """A site for a fault: an offset from 0 to `slack` is off by one."""
    if slack > 0 and function.fault.here():
        return offset + 1 if offset < slack else offset - 1
    return offset
