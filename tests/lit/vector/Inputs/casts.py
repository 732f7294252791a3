"""Print a cast between every two shapes of up to rank 3 and 24 elements.

With --computed the source is the result of an op, and so comes in tiles once that is unrolled.
"""

import itertools
import math
import sys
from collections import defaultdict


def vector(shape):
    return "vector<" + "".join(f"{size}x" for size in shape) + "i32>"


shapes = defaultdict(list)
for rank in range(4):
    for shape in itertools.product(range(1, 25), repeat=rank):
        if math.prod(shape) <= 24:
            shapes[math.prod(shape)].append(vector(shape))

for count, types in shapes.items():
    for number, source in enumerate(types):
        results = ", ".join(types)
        print(f"func.func @cast_{count}_{number}(%x: {source}) -> ({results}) {{")
        print(f"  %y = arith.addi %x, %x : {source}")
        operand = "%y" if "--computed" in sys.argv else "%x"
        for i, result in enumerate(types):
            print(f"  %{i} = vector.shape_cast {operand} : {source} to {result}")
        print(f"  return {', '.join(f'%{i}' for i in range(len(types)))} : {results}\n}}")
