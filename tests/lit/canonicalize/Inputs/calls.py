"""Print a chain of `depth` functions, each of which calls the next `width` times."""

import sys

depth, width = map(int, sys.argv[1:])
for level in range(depth):
    print(f"func.func {'private ' if level else ''}@f{level}() {{")
    print(f"  call @f{level + 1}() : () -> ()\n" * width + "  return\n}")
print(f"func.func private @f{depth}()")
