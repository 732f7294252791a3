"""Print a function with COUNT random loop nests, from SEED on, of sizes that need tiles and tails.

Each is a contraction, convolution or reduction in some layout, maybe between a producer and an
epilogue, and maybe padded or reshaped afterwards. Some widen their factors, as quantized ones do.
With a third word, `large`, an operand is too large for the cache.
"""

import math
import random
import re
import sys

EXTENTS = [1, 2, 3, 4, 5, 7, 8, 9, 13, 16, 17, 24, 31, 32, 33, 48, 50, 64, 70, 100, 130]
LOOP_COUNTS = {"b": [0, 0, 1], "m": [0, 1, 1, 2], "n": [0, 1, 1, 1], "k": [1, 1, 2]}
MOST_POINTS = 400_000
LARGE_EXTENTS = [*EXTENTS, 256, 384, 512, 1000, 1024, 1031, 4096, 20000, 1 << 18]
LARGE_POINTS, LARGE_ELEMENTS = 8_000_000, range(220_000, 800_000)
WIDENINGS = {
    "f32": [("f16", "extf"), ("bf16", "extf"), ("i8", "sitofp")],
    "i32": [("i8", "extsi"), ("i8", "extui"), ("i16", "extsi")],
}
OPS = {
    "f": {"add": "addf", "mul": "mulf", "max": "maximumf", "min": "minnumf", "other": "subf"},
    "i": {"add": "addi", "mul": "muli", "max": "maxsi", "min": "minui", "other": "xori"},
}


class Function:
    def __init__(self, is_large):
        self.is_large = is_large
        self.arguments, self.lines, self.results = [], [], []
        self.types = {}
        self.random = self.element = None

    def new(self, shape):
        name = f"%v{len(self.types)}"
        self.types[name] = (shape, f"tensor<{''.join(f'{n}x' for n in shape)}{self.element}>")
        return name

    def typed(self, names):
        return f"{', '.join(names)} : {', '.join(self.types[name][1] for name in names)}"

    def argument(self, shape):
        self.arguments.append(self.new(shape))
        return self.arguments[-1]

    def op(self, name, a, b):
        return (
            f"arith.{OPS['i' if self.element[0] == 'i' else 'f'][name]} {a}, {b} : {self.element}"
        )

    def generic(self, loops, reduced, operands, body):
        """`operands` are pairs of a value and its indices; the last is the init."""
        names = [name for name, _ in operands]
        maps = ", ".join(
            f"affine_map<({', '.join(loops)}) -> ({', '.join(m)})>" for _, m in operands
        )
        kinds = ", ".join('"reduction"' if loop in reduced else '"parallel"' for loop in loops)
        elements = (re.findall(r"(?:bf|f|i)\d+", self.types[name][1])[0] for name in names)
        arguments = ", ".join(f"%x{i}: {element}" for i, element in enumerate(elements))
        result = self.new(self.types[names[-1]][0])
        self.lines += [
            f"{result} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}",
            f"  ins({self.typed(names[:-1])}) outs({self.typed(names[-1:])}) {{",
            f"^bb0({arguments}):",
            *body,
            f"linalg.yield %y : {self.element} }} -> {self.types[result][1]}",
        ]
        return result

    def elementwise(self, value):
        """Combines it with a broadcast, into another layout half of the time."""
        shape = self.types[value][0]
        sizes = {f"e{d}": size for d, size in enumerate(shape)}
        loops = list(sizes)
        some = [loop for loop in loops if self.random.random() < 0.6]
        order = self.shuffled(loops) if self.random.random() < 0.5 else loops
        operands = [(value, loops)] + [
            (self.argument([sizes[x] for x in m]), m) for m in (some, order)
        ]
        name = self.random.choice(["add", "mul", "max", "other"])
        return self.generic(loops, [], operands, [f"%y = {self.op(name, '%x0', '%x1')}"])

    def shuffled(self, items):
        return self.random.sample(items, len(items))

    def operand(self, shape):
        """An argument, a constant, or the result of an elementwise kernel."""
        chance = self.random.random()
        if chance < 0.25:
            name = self.new(shape)
            type_ = self.types[name][1]
            self.lines.append(f"{name} = arith.constant dense_resource<{name[1:]}> : {type_}")
            return name
        value = self.argument(shape)
        if chance < 0.75:
            return value
        loops = [f"e{d}" for d in range(len(shape))]
        operands = [(value, loops), (self.argument(shape), loops), (value, loops)]
        return self.generic(loops, [], operands, [f"%y = {self.op('add', '%x0', '%x1')}"])

    def loops(self):
        """The batch, row, column and reduced loops, and their extents."""
        draw = self.random
        while True:
            groups = [[f"{g}{i}" for i in range(draw.choice(n))] for g, n in LOOP_COUNTS.items()]
            choices = LARGE_EXTENTS if self.is_large else EXTENTS
            extents = {loop: draw.choice(choices) for group in groups for loop in group}
            points = math.prod(extents.values())
            largest = max(points // math.prod(extents[x] for x in other) for other in groups[1:3])
            if self.is_large and points <= LARGE_POINTS and largest in LARGE_ELEMENTS:
                return groups, extents
            if not self.is_large and points <= MOST_POINTS:
                return groups, extents

    def factor(self, number, narrow, widen):
        """The lines that make %f0 of %x0, with a zero point half of the time."""
        zero = self.random.choice([0, self.random.choice([-128, 3, 40000])])
        return [
            f"%w{number} = arith.{widen} %x{number} : {narrow} to {self.element}",
            f"%z{number} = arith.constant {zero}{'.0' * (self.element == 'f32')} : {self.element}",
            f"%f{number} = {self.op('add', f'%w{number}', f'%z{number}')}",
        ]

    def reduction(self):
        draw = self.random
        (b, m, n, k), extents = self.loops()
        loops = list(extents)
        wide = self.element
        widening = draw.choice(WIDENINGS[wide]) if wide in WIDENINGS and draw.random() < 0.4 else ()
        self.element = widening[0] if widening else wide
        left = {loop: extents[loop] for loop in b + m + k}
        windows = []
        for loop in m if draw.random() < 0.4 else []:
            window, step = f"w{loop}", draw.choice([1, 1, 2, 3])
            windows.append(window)
            extents[window] = draw.choice([2, 3])
            left[f"{loop} * {step} + {window}"] = (left.pop(loop) - 1) * step + extents[window]
        operands = []
        for sizes in left, {loop: extents[loop] for loop in b + n + k + windows}:
            order = self.shuffled(list(sizes))
            operands.append((self.operand([sizes[index] for index in order]), order))
        order = self.shuffled(b + m + n)
        self.element = wide
        operands.append((self.argument([extents[loop] for loop in order]), order))
        combiner = draw.choice(["add", "add", "add", "max", "min", "other"])
        body = [*self.factor(0, *widening), *self.factor(1, *widening)] if widening else []
        factors = ("%f0", "%f1") if widening else ("%x0", "%x1")
        body += [f"%p = {self.op('mul', *factors)}", f"%y = {self.op(combiner, '%x2', '%p')}"]
        return self.generic(self.shuffled(loops + windows), k + windows, operands, body)

    def pad(self, value):
        shape, type_ = self.types[value]
        low, high = ([self.random.randint(0, 2) for _ in shape] for _ in range(2))
        result = self.new([sum(parts) for parts in zip(shape, low, high, strict=True)])
        indices = ", ".join(f"%i{d}: index" for d in range(len(shape)))
        self.lines += [
            f"{result} = tensor.pad {value} low{low} high{high} {{ ^bb0({indices}):",
            f"%c = arith.constant {'7.0' if self.element[0] == 'f' else 7} : {self.element}",
            f"tensor.yield %c : {self.element} }} : {type_} to {self.types[result][1]}",
        ]
        return result

    def flatten(self, value):
        shape, type_ = self.types[value]
        result = self.new([math.prod(shape)])
        self.lines.append(
            f"{result} = tensor.collapse_shape {value} [{list(range(len(shape)))}]"
            f" : {type_} into {self.types[result][1]}"
        )
        return result

    def add_nest(self, seed):
        self.random = random.Random(seed)
        self.element = self.random.choice(["f32"] * 6 + ["i32"] * 3 + ["f64", "i8", "i64", "f16"])
        value = self.reduction()
        for step in self.elementwise, self.pad, self.flatten, self.elementwise:
            if self.types[value][0] and self.random.random() < 0.4:
                value = step(value)
        self.results.append(value)


def main():
    seed, count = map(int, sys.argv[1:3])
    function = Function(is_large=sys.argv[3:] == ["large"])
    for nest in range(seed, seed + count):
        function.add_nest(nest)
    arguments = ", ".join(f"{name}: {function.types[name][1]}" for name in function.arguments)
    results = function.typed(function.results)
    print(f"func.func @nests{seed}({arguments}) -> ({results.partition(' : ')[2]}) {{")
    print(*function.lines, f"return {results}", "}", sep="\n")


if __name__ == "__main__":
    main()
