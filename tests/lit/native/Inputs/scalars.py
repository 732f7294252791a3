"""Print a function that applies scalar ops to all pairs of awkward values of each type.

The first argument is `exact`, for the ops whose bits are fixed, or `library`. The others are types.
"""

import itertools
import math
import struct
import sys

FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"
FLOAT_BINARY = "addf subf mulf divf remf maximumf minimumf maxnumf minnumf"
FLOAT_UNARY = "absf ceil floor round roundeven trunc sqrt"
LIBRARY = "exp exp2 expm1 log log2 log10 log1p sin cos tan atan tanh erf erfc rsqrt cbrt"
LIBRARY += " acos acosh asin asinh atanh cosh sinh"
INTEGER_BINARY = "addi subi muli andi ori xori shli shrsi shrui maxsi maxui minsi minui"
DIVISIONS = "divsi divui remsi remui ceildivsi ceildivui floordivsi"
BOUNDS = [0.0, -0.0, 1.5, 2.0, -math.inf, math.nan]  # A constant one has shorter code.
WIDTHS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64, "index": 64}


def width(type_):
    return WIDTHS.get(type_) or int(type_[1:])


def float_bits(type_, value):
    if type_ == "bf16":
        return float_bits("f32", value) >> 16
    code = {"f16": "<e", "f32": "<f", "f64": "<d"}[type_]
    return int.from_bytes(struct.pack(code, value), "little")


def values(type_, tame):
    """As literals. There are more than one vector holds, and no multiple of it."""
    if type_[0] == "i":
        half = 1 << width(type_) - 1
        picks = [0, 1, 2, 3, 5, 7, 31, 63, 100, 257, 1 << 24 | 1, half - 1, half, half + 1]
        picks += [-1, -2, -3, -7, -100]
        return [str((pick + half) % (2 * half) - half) for pick in picks]
    picks = [0.0, -0.0, 0.5, -0.5, 1.0, 1.5, -2.5, 3.0, 0.1, -0.7, 1 + 2**-11, 1 + 2**-8 + 2**-30]
    picks += [math.inf, -math.inf, math.nan, 2.0, 0.3, -1.0]
    picks += [4.0] if tame else [65504.0, 6e-8, 3e-5, -127.6, 200.5]
    return [f"0x{float_bits(type_, pick):X}" for pick in picks]


def float_ops(t):
    yield from ((f"arith.{op} %a, %b : {t}", t) for op in FLOAT_BINARY.split())
    yield from ((f"math.{op} %b : {t}", t) for op in FLOAT_UNARY.split())
    yield from ((f"arith.cmpf {p}, %a, %b : {t}", "i1") for p in FLOAT_PREDICATES.split())
    yield from ((f"math.{op} %b : {t}", "i1") for op in ["isnan", "isinf", "isfinite"])
    for op in ["maximumf", "minimumf"]:
        yield from ((f"arith.{op} %b, %bound{i} : {t}", t) for i in range(len(BOUNDS)))
    yield f"arith.negf %b : {t}", t
    yield f"math.fma %a, %b, %a : {t}", t
    yield f"math.copysign %a, %b : {t}", t
    yield f"arith.select %less, %a, %b : {t}", t
    yield f"arith.bitcast %b : {t} to i{width(t)}", f"i{width(t)}"
    for to in ["i8", "i32", "i64"]:
        yield from ((f"arith.{op} %b : {t} to {to}", to) for op in ["fptosi", "fptoui"])
    for to in ["f16", "bf16", "f32", "f64"]:
        if width(to) != width(t):
            yield f"arith.{'extf' if width(to) > width(t) else 'truncf'} %b : {t} to {to}", to


def library_ops(t):
    yield from ((f"math.{op} %b : {t}", t) for op in LIBRARY.split())
    yield from ((f"math.{op} %a, %b : {t}", t) for op in ["powf", "atan2"])
    yield f"math.fpowi %b, %three : {t}, i32", t
    yield from ((f"math.powf %b, %bound{i} : {t}", t) for i in range(len(BOUNDS)))


def integer_ops(t):
    yield from ((f"arith.{op} %a, %b : {t}", t) for op in INTEGER_BINARY.split())
    yield from ((f"arith.cmpi {p}, %a, %b : {t}", "i1") for p in INTEGER_PREDICATES.split())
    yield f"arith.select %less, %a, %b : {t}", t
    yield from ((f"math.{op} %b : {t}", t) for op in ["absi", "ctlz", "cttz", "ctpop"])
    if width(t) > 1:
        yield from ((f"arith.{op} %a, %divisor : {t}", t) for op in DIVISIONS.split())
    yield from ((f"arith.{op} %b : {t} to index", "index") for op in ["index_cast", "index_castui"])
    for to in ["i1", "i4", "i16", "i32", "i64"]:
        ops = ["extsi", "extui"] if width(to) > width(t) else ["trunci"] * (width(to) < width(t))
        yield from ((f"arith.{op} %b : {t} to {to}", to) for op in ops)
    sources = [f"%b : {t}"] + ["%signed : i32", "%unsigned : i32"] * (width(t) < 32)
    for source, to in itertools.product(sources, ["f16", "bf16", "f32", "f64"]):
        yield from ((f"arith.{op} {source} to {to}", to) for op in ["sitofp", "uitofp"])


def preamble(t):
    if t[0] != "i":
        bounds = "".join(
            f"%bound{i} = arith.constant 0x{float_bits(t, bound):X} : {t}\n"
            for i, bound in enumerate(BOUNDS)
        )
        return f"{bounds}%less = arith.cmpf olt, %a, %b : {t}\n%three = arith.constant 3 : i32"
    # Clearing the low bit rules out -1, and setting the next one rules out 0.
    masks = f"%mask = arith.constant -2 : {t}\n%two = arith.constant 2 : {t}\n"
    divisor = f"%even = arith.andi %b, %mask : {t}\n%divisor = arith.ori %even, %two : {t}\n"
    wide = f"%signed = arith.extsi %b : {t} to i32\n%unsigned = arith.extui %b : {t} to i32\n"
    lines = (masks + divisor) * (width(t) > 1) + wide * (width(t) < 32)
    return lines + f"%less = arith.cmpi slt, %a, %b : {t}"


def kernel(name, t, ops, literals):
    """The lines of one generic with a result for each op, and the types of those."""
    n = len(literals)
    types = [f"tensor<{n}x{n}x{result}>" for _, result in ops]
    maps = ", ".join(f"affine_map<(i, j) -> ({m})>" for m in ["i", "j"] + ["i, j"] * len(ops))
    count = range(len(ops))
    return [
        f"%{name}_in = arith.constant dense<[{', '.join(literals)}]> : tensor<{n}x{t}>",
        *(f"%{name}_{i} = tensor.empty() : {types[i]}" for i in count),
        f"%{name}:{len(ops)} = linalg.generic {{indexing_maps = [{maps}],",
        '  iterator_types = ["parallel", "parallel"]}',
        f"  ins(%{name}_in, %{name}_in : tensor<{n}x{t}>, tensor<{n}x{t}>)",
        f"  outs({', '.join(f'%{name}_{i}' for i in count)} : {', '.join(types)}) {{",
        f"^bb0(%a: {t}, %b: {t}, {', '.join(f'%o{i}: {ops[i][1]}' for i in count)}):",
        preamble(t),
        *(f"%r{i} = {ops[i][0]}" for i in count),
        f"linalg.yield {', '.join(f'%r{i}' for i in count)} : {', '.join(r for _, r in ops)}",
        f"}} -> ({', '.join(types)})",
    ], types


def main():
    mode, *types = sys.argv[1:]
    lines, results = [], {}
    for t in types:
        ops = list(
            (library_ops if mode == "library" else integer_ops if t[0] == "i" else float_ops)(t)
        )
        # Wide results halve the lanes, so they get a kernel of their own.
        for is_wide in {width(result) > 32 for _, result in ops}:
            name = f"{t}_{int(is_wide)}"
            part = [op for op in ops if (width(op[1]) > 32) == is_wide]
            text, result_types = kernel(name, t, part, values(t, mode == "library"))
            lines += text
            results |= {f"%{name}#{i}": type_ for i, type_ in enumerate(result_types)}
    signature = ", ".join(results.values())
    print(f"func.func @{mode}() -> ({signature}) {{", *lines, sep="\n")
    print(f"return {', '.join(results)} : {signature}\n}}")


if __name__ == "__main__":
    main()
