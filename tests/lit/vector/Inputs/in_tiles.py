"""Fail if, in the generic MLIR on standard input, a vector of more than N elements is computed on.

Such a vector may only be an argument or a constant that is sliced, or be joined to be returned.
"""

import math
import re
import sys

limit = int(sys.argv[1])
SLICES = ("vector.extract", "vector.extract_strided_slice")
INSERTS = ("vector.insert", "vector.insert_strided_slice")
FREE = ("arith.constant", "ub.poison", "func.return")
# A contraction's mask has a dim for each loop, and a bitcast's tile counts its wider elements.
FREE += ("vector.constant_mask", "vector.bitcast")

joined = set()
for line in sys.stdin:
    if '"func.func"' in line:
        joined.clear()
    op = re.search(r'(?:(%\S+) = )?"([\w.]+)"\((.*?)\).* : (\(.*)', line)
    if not op:
        continue
    result, name, operands, types = op.groups()
    sizes = re.findall(r"vector<((?:\d+x)*)", types)
    if all(math.prod(map(int, size.split("x")[:-1])) <= limit for size in sizes) or name in FREE:
        continue
    if name in INSERTS:
        joined.add(result)
    elif name not in SLICES or operands in joined:
        sys.exit(f"not in tiles of {limit}: {line}")
