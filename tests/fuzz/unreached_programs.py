"""Programs with a branch that never runs, in which sizes, offsets and steps are absurd.

The types hide that, so the program is valid. A pass that makes a number or a size static must not
make an op that a verifier refuses.
"""

from program import Value, listed, run_steps, size_of, tensor, typed

NUMBERS = [0, 0, 1, 1, 2, 3, 4, 5, 7, -1, -2, 2**31, 2**32, 2**62, 2**63 - 1, -(2**63)]
MATRIX = tensor([("?",), ("?",)], "f32")
ROW = tensor([("?",)], "f32")
VIEW = Value("memref", "f32", MATRIX.shape, layout=", strided<[?, ?], offset: ?>")
DENSE = Value("memref", "f32", MATRIX.shape)


def number(f):
    """An index that only a fold shows to be a constant; or at times a size."""
    if f.chance(0.15):
        return f.dim(f.rng.choice(f.values), f.rng.randrange(2))
    unknown = f.arguments[0].name
    zero = f.emit(f"arith.subi {unknown}, {unknown} : index")
    return f.emit(f"arith.addi {zero}, {f.index(f.rng.choice(NUMBERS))} : index")


def numbers(f, count=2):
    return listed([number(f) for _ in range(count)])


def box(f):
    strides = numbers(f) if f.chance(0.4) else "1, 1"
    return f"[{numbers(f)}] [{numbers(f)}] [{strides}]"


def matrix(f):
    return f.pick(lambda value: value.kind == "tensor")


def view(f):
    return f.pick(lambda value: value.kind == "memref")


def make(f, text, like=MATRIX):
    f.keep(f.define(like, text))


def show(f, element):
    f.line(f"memref.store {element}, {f.arguments[1].name}[] : {f.arguments[1].type}")


def cast(f):
    """To sizes that need not be the true ones, and back."""
    value = matrix(f)
    static = value.type_with(f.rng.choice(["?", 0, 1, 3, 4, 2**62]) for _ in range(2))
    claimed = f.emit(f"tensor.cast {typed([value])} to {static}")
    make(f, f"tensor.cast {claimed} : {static} to {MATRIX.type}")


def splat(f):
    make(f, f"tensor.splat {f.constant('f32').name}[{numbers(f)}] : {MATRIX.type}")


def extract_slice(f):
    make(f, f"tensor.extract_slice {matrix(f).name}{box(f)} : {MATRIX.type} to {MATRIX.type}")


def insert_slice(f):
    part, whole = matrix(f), matrix(f)
    text = f"tensor.insert_slice {part.name} into {whole.name}{box(f)}"
    make(f, f"{text} : {part.type} into {whole.type}")


def pad(f):
    padding = f.constant("f32")
    text = f"tensor.pad {matrix(f).name} low[{numbers(f)}] high[{numbers(f)}]"
    body = f"^bb0({f.fresh()}: index, {f.fresh()}: index): tensor.yield {typed([padding])}"
    make(f, f"{text} {{ {body} }} : {MATRIX.type} to {MATRIX.type}")


def concat(f):
    text = f"tensor.concat dim({f.rng.randrange(2)}) {matrix(f).name}, {matrix(f).name}"
    make(f, f"{text} : ({MATRIX.type}, {MATRIX.type}) -> {MATRIX.type}")


def reshape(f):
    value = matrix(f)
    if f.chance(0.4):
        sizes = f.emit(f"tensor.from_elements {numbers(f)} : tensor<2xindex>")
        signature = f"({value.type}, tensor<2xindex>) -> {value.type}"
        make(f, f"tensor.reshape {value.name}({sizes}) : {signature}")
        return
    row = f.emit(f"tensor.collapse_shape {value.name} [[0, 1]] : {value.type} into {ROW.type}")
    inner = f.rng.choice([1, 2, 3])
    split = value.type_with(["?", inner])
    text = f"tensor.expand_shape {row} [[0, 1]] output_shape [{number(f)}, {inner}]"
    make(f, f"tensor.cast {f.emit(f'{text} : {ROW.type} into {split}')} : {split} to {value.type}")


def kernel(f):
    op = f.rng.choice(["add", "add", "matmul", "negf", "transpose"])
    inputs = [matrix(f) for _ in range(2 if op in ("add", "matmul") else 1)]
    init = f.define(MATRIX, f"tensor.empty({numbers(f)}) : {MATRIX.type}")
    end = "permutation = [1, 0]" if op == "transpose" else f"-> {MATRIX.type}"
    make(f, f"linalg.{op} ins({typed(inputs)}) outs({typed([init])}) {end}")


def extract(f):
    value = matrix(f)
    place = f"{f.emit(f'tensor.dim {value.name}, {number(f)} : {value.type}')}, {number(f)}"
    show(f, f.emit(f"tensor.extract {value.name}[{place}] : {value.type}"))


def allocate(f):
    memory = f.emit(f"memref.alloc({numbers(f)}) : {DENSE.type}")
    if f.chance(0.5):
        flat = "memref<?xf32>"
        row = f.emit(f"memref.collapse_shape {memory} [[0, 1]] : {DENSE.type} into {flat}")
        show(f, f.emit(f"memref.load {row}[{number(f)}] : {flat}"))
    make(f, f"memref.cast {memory} : {DENSE.type} to {VIEW.type}", VIEW)


def subview(f):
    make(f, f"memref.subview {view(f).name}{box(f)} : {VIEW.type} to {VIEW.type}", VIEW)


def reinterpret(f):
    layout = f"offset: [{number(f)}], sizes: [{numbers(f)}], strides: [{numbers(f)}]"
    text = f"memref.reinterpret_cast {view(f).name} to {layout}"
    make(f, f"{text} : {VIEW.type} to {VIEW.type}", VIEW)


def access(f):
    source, target = view(f), f.rng.choice([v for v in f.values if v.kind == "memref"])
    if f.chance(0.3):
        f.line(f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}")
    elif f.chance(0.4):
        f.line(f"linalg.negf ins({typed([source])}) outs({typed([target])})")
    else:
        place = f"{f.emit(f'memref.dim {source.name}, {number(f)} : {source.type}')}, {number(f)}"
        show(f, f.emit(f"memref.load {source.name}[{place}] : {source.type}"))


def show_index(f, index):
    whole = f.emit(f"arith.index_cast {index} : index to i64")
    show(f, f.emit(f"arith.sitofp {whole} : i64 to f32"))


def loop(f):
    lower, upper, step, variable = number(f), number(f), number(f), f.fresh()
    bounds = f"({variable}) = ({lower}) to ({upper}) step ({step})"
    plain = bounds.replace("(", "").replace(")", "")
    f.line(
        f.rng.choice([f"scf.for {plain}", f"scf.parallel {bounds}", f"scf.forall {bounds}"]) + " {"
    )
    with f.region():
        show_index(f, variable)


def divide(f):
    dividend, divisor = number(f), number(f)
    operator = f.rng.choice(["floordiv", "ceildiv", "mod", "*"])
    op = f.rng.choice(["divsi", "remsi", "ceildivsi", "shli"])
    texts = [
        f"affine.apply affine_map<(d0)[s0] -> (d0 {operator} s0)>({dividend})[{divisor}]",
        f"affine.linearize_index disjoint [{dividend}, {dividend}] by ({divisor}) : index",
        f"arith.{op} {dividend}, {divisor} : index",
    ]
    if f.chance(0.75):
        show_index(f, f.emit(f.rng.choice(texts)))
        return
    parts = f.fresh()
    f.line(f"{parts}:2 = affine.delinearize_index {dividend} into ({divisor}) : index, index")
    show_index(f, f"{parts}#{f.rng.randrange(2)}")


def lanes(f):
    type_, mask_type = "vector<4xf32>", "vector<4xi1>"
    given = f.emit(f"arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : {type_}")
    other = f.emit(
        f"vector.insert {f.constant('f32').name}, {given}[{number(f)}] : f32 into {type_}"
    )
    mask = f.emit(f"vector.create_mask {number(f)} : {mask_type}")
    chosen = f.emit(f"arith.select {mask}, {given}, {other} : {mask_type}, {type_}")
    show(f, f.emit(f"vector.extract {chosen}[{number(f)}] : f32 from {type_}"))


STEPS = {
    cast: 4,
    splat: 1,
    extract_slice: 3,
    insert_slice: 2,
    pad: 2,
    concat: 2,
    reshape: 3,
    kernel: 4,
    extract: 1,
    allocate: 1.5,
    subview: 2,
    reinterpret: 1,
    access: 3,
    loop: 1,
    divide: 1,
    lanes: 0.5,
}


def build(f, steps):
    f.lowers = False  # Upstream's own folds make invalid ops of some of these.
    unknown = f.argument(Value("scalar", "index"))
    f.argument(Value("memref", "f32"))
    shape = [size_of(3), size_of(4)]
    given, memory = (
        f.argument(tensor(shape, "f32")),
        f.argument(Value("memref", "f32", tuple(shape))),
    )
    make(f, f"tensor.cast {typed([given])} to {MATRIX.type}")
    make(f, f"memref.cast {typed([memory])} to {VIEW.type}", VIEW)
    otherwise = f"}} else {{ scf.yield {typed(f.values[:1])} }}"
    # No square leaves 2 when it is divided by 4, even if it wraps.
    square = f.emit(f"arith.muli {unknown.name}, {unknown.name} : index")
    rest = f.emit(f"arith.andi {square}, {f.index(3)} : index")
    never = f.emit(f"arith.cmpi eq, {rest}, {f.index(2)} : index")
    result = f.define(MATRIX, f"scf.if {never} -> ({MATRIX.type}) {{")
    with f.region(otherwise):
        run_steps(f, STEPS, steps)
        f.line(f"scf.yield {typed([[v for v in f.values if v.kind == 'tensor'][-1]])}")
    return [result]
