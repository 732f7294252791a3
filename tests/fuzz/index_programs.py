"""Programs on integers that wrap, and the sizes, offsets and trip counts that come from them."""

import integers
from integers import arithmetic, bounded, constant, integer, pick
from program import Value, run_steps, scalar, size_of, tensor

LENGTH = 16  # Of the tensor and the memref that are indexed.
LONGEST = 2**10  # Of the rows that are made. No judge gives an argument a larger dim.
ROW = tensor([("?",)], "f32")


def dim(f, value, most, position=0):
    return integer("index", 0, most).named(f.dim(value, position))


def some_size(f, most):
    """Often a value that is in range as it stands, so that nothing hides how it was computed."""
    fitting = f.pick(lambda v: v.element == "index" and v.low >= 0 and v.high <= most)
    return fitting if fitting and f.chance(0.6) else bounded(f, pick(f), most)


def splat(f, size=None):
    size, element = size or some_size(f, LONGEST), f.constant("f32")
    row = f.define(ROW, f"tensor.splat {element.name}[{size.name}] : {ROW.type}")
    f.keep(row, dim(f, row, size.high))


def twin_sizes(f):
    """Two sizes that are equal numbers wherever neither is poison."""
    for size in integers.maybe_poison(f, some_size(f, LONGEST)):
        splat(f, bounded(f, size, LONGEST))


def hashed(f):
    """A size or an offset from the remainder of a product that wraps."""
    value, modulus = integers.convert(f, pick(f), "index"), f.rng.choice([3, 5])
    factor = constant(f, "index", f.rng.choice(integers.HASHES) // modulus * modulus)
    product = arithmetic(f, "muli", value, factor)
    op = f.rng.choice(["remsi", "remui"])
    rest = integers.divide(f, op, product, constant(f, "index", modulus))
    f.keep(arithmetic(f, "addi", rest, constant(f, "index", modulus - 1)))
    f.rng.choice([splat, part_of_table, allocation])(f)


def part_of_table(f):
    """A slice at a computed offset, between reshapes that could pass it."""
    table, offset = f.arguments[0], some_size(f, LENGTH // 2)
    expanded = tensor([(), size_of(LENGTH)], "f32")
    text = f"{table.name} [[0, 1]] output_shape [1, {LENGTH}] : {table.type} into {expanded.type}"
    source = f"{f.emit(f'tensor.expand_shape {text}')}[0, {offset.name}]"
    size = some_size(f, LENGTH // 2) if f.chance(0.5) else None
    row = ROW if size else tensor([size_of(LENGTH // 2)], "f32")
    box = f"[1, {size.name if size else LENGTH // 2}] [1, 1]"
    row = f.define(row, f"tensor.extract_slice {source} {box} : {expanded.type} to {row.type}")
    f.keep(row, dim(f, row, LENGTH // 2))


def resize(f):
    """Pads or repeats a row, and asks for the size of that."""
    row = f.pick(lambda v: v.type == ROW.type)
    if f.chance(0.5):
        pair = f"{row.name}, {row.name} : ({row.type}, {row.type})"
        row = f.define(ROW, f"tensor.concat dim(0) {pair} -> {row.type}")
    else:
        low, padding = some_size(f, 6), f.constant("f32")
        row = f.define(ROW, f"tensor.pad {row.name} low[{low.name}] high[1] {{")
        with f.region(f"}} : {row.type} to {row.type}"):
            f.line(f"^bb0({f.fresh()}: index):")
            f.line(f"tensor.yield {padding.name} : f32")
    f.keep(row, dim(f, row, 2**40))


def either_row(f):
    """One of two rows, whose sizes may differ."""
    rows = [f.pick(lambda v: v.type == ROW.type), f.arguments[1]]
    value = pick(f)
    truth = integers.compare(f, "sgt", value, integers.partner(f, value))
    yields = [f"{{ scf.yield {row.name} : {row.type} }}" for row in f.shuffled(rows)]
    row = f.define(ROW, f"scf.if {truth.name} -> ({ROW.type}) {yields[0]} else {yields[1]}")
    f.keep(row, dim(f, row, 2**40))


def without_elements(f):
    """The dims of a tensor that has no elements may be huge, and their product may wrap."""
    sizes = [integers.with_constant(f, "ori", bounded(f, pick(f), 7), 2**bit) for bit in (31, 32)]
    like = tensor([("?",), ("?",), (0,)], "f32")
    empty = f.define(like, f"tensor.empty({sizes[0].name}, {sizes[1].name}) : {like.type}")
    f.keep(arithmetic(f, "muli", dim(f, empty, 2**33), dim(f, empty, 2**33, 1)))


def through_view(f):
    """Loads from a view of the memref, at an index that only looks like a multiple."""
    memory, step = f.arguments[2], f.rng.choice([2, 3, 4])
    number = integers.convert(f, pick(f), "index")
    scaled = arithmetic(f, "muli", number, constant(f, "index", step * 2**61))
    index = bounded(f, scaled if f.chance(0.5) else pick(f), LENGTH - 1)
    flat = Value("memref", "f32", (size_of(LENGTH),))
    flat = f.define(
        flat, f"memref.collapse_shape {memory.name} [[0, 1]] : {memory.type} into {flat.type}"
    )
    f.keep(f.define(scalar("f32"), f"memref.load {flat.name}[{index.name}] : {flat.type}"))


def allocation(f):
    size = some_size(f, LONGEST)
    like = Value("memref", "f32", ROW.shape)
    memory = f.define(like, f"memref.alloc({size.name}) : {like.type}")
    f.keep(dim(f, memory, size.high))
    f.line(f"memref.dealloc {memory.name} : {memory.type}")


def loop(f):
    """Its variable runs over a few numbers that may be huge, and what it carries wraps."""
    first = pick(f)
    if not integers.fits(first.element, first.high + 8):
        first = integers.with_constant(f, "andi", first, -16)
        first = integer(first.element, first.low, first.high - 15).named(first.name)
    trips = integers.convert(f, some_size(f, 4), first.element)
    last = arithmetic(f, "addi", first, trips)
    step = constant(f, first.element, f.rng.choice([1, 1, 2, 3]))
    initial, variable = pick(f), integer(first.element, first.low, last.high).named(f.fresh())
    carried = integer(initial.element).named(f.fresh())
    text = f"scf.for {variable.name} = {first.name} to {last.name} step {step.name} "
    text += f"iter_args({carried.name} = {initial.name}) -> ({carried.type}) : {first.type} {{"
    result = f.define(carried, text)
    with f.region():
        f.keep(variable)
        run_steps(f, integers.STEPS, 2)
        total = arithmetic(f, "addi", carried, integers.convert(f, pick(f), carried.element))
        f.line(f"scf.yield {total.name} : {total.type}")
    f.keep(result)


def branch(f):
    """What its condition says holds on one side only."""
    value = pick(f)
    predicate = f.rng.choice(integers.PREDICATES)
    bound = integers.partner(f, value)
    truth = integers.compare(f, predicate, value, bound)
    result = f.define(integer(value.element), f"scf.if {truth.name} -> ({value.type}) {{")
    for closing in ("} else {", "}"):
        with f.region(closing):
            again = integers.compare(f, f.rng.choice(integers.PREDICATES), value, bound)
            f.values.append(integers.select(f, again, value, integers.partner(f, value)))
            run_steps(f, integers.STEPS, f.rng.randint(0, 1))
            last = integers.convert(f, pick(f), value.element)
            f.line(f"scf.yield {last.name} : {last.type}")
    f.keep(result)


STEPS = integers.STEPS | {
    splat: 2,
    twin_sizes: 2,
    hashed: 2,
    part_of_table: 3,
    resize: 1.5,
    either_row: 1,
    without_elements: 0.5,
    through_view: 1,
    allocation: 1,
    loop: 1.5,
    branch: 1.5,
}


def build(f, steps):
    f.argument(tensor([size_of(LENGTH)], "f32"))
    row = f.argument(tensor([size_of(f.rng.randint(2, 9))], "f32", hidden=[0]))
    f.argument(Value("memref", "f32", (size_of(4), size_of(LENGTH // 4))))
    number = f.argument(integer(f.rng.choice(["index", "index", "i32", "i64"])))
    f.samples[number.name] = f.rng.choice([-7, -1, 2, 3, 5, 7, 12, 2**31 - 1])
    f.keep(row, *f.shuffled([number, dim(f, row, LONGEST)]))
    run_steps(f, STEPS, steps)
    return [v for v in f.values if v.name not in f.used or v is f.values[-1] or v is row]
