"""Print COUNT functions, each of which calls itself inside loops that nest nearly to the limit."""

import sys

DEPTH = 990

for name in range(int(sys.argv[1])):
    print(f"func.func @f{name}() {{")
    for level in range(DEPTH):
        print(f"scf.forall (%i{level}) in (2) {{")
    print(f"func.call @f{name}() : () -> ()", "}" * DEPTH, "return }")
