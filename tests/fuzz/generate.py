#!/usr/bin/env python3
"""Print seeded programs of one kind. In most kinds, those with odd seeds have dynamic sizes."""

import argparse
import random
import sys

sys.dont_write_bytecode = True
import branch_programs  # noqa: E402
import buffer_programs  # noqa: E402
import guard_programs  # noqa: E402
import index_programs  # noqa: E402
import memref_programs  # noqa: E402
import network_programs  # noqa: E402
import temporary_programs  # noqa: E402
import tensor_programs  # noqa: E402
import tiled_programs  # noqa: E402
import unreached_programs  # noqa: E402
import vector_programs  # noqa: E402
from program import Fault, Function  # noqa: E402

KINDS = {
    "tensor": tensor_programs,
    "network": network_programs,
    "tiled": tiled_programs,
    "memref": memref_programs,
    "temporary": temporary_programs,
    "vector": vector_programs,
    "index": index_programs,
    "guard": guard_programs,
    "buffer": buffer_programs,
    "branch": branch_programs,
    "unreached": unreached_programs,
}
USUAL_STEPS = (2, 14)


def usual_steps(seed):
    return random.Random(seed).randint(*USUAL_STEPS)


def generate(kind, seed, steps=None, fault=None):
    """The text of @KIND_SEED and what it calls. With fewer steps, it is a prefix of itself."""
    name = f"{kind}_{seed}"
    function = Function(name, random.Random(name), seed % 2 == 1, fault or Fault())
    return function.text(KINDS[kind].build(function, steps or usual_steps(seed))) + "\n"


def with_fault(kind, seed, steps=None):
    """The same with one swapped map, wrong group or shifted offset; None if it can have none."""
    count = Fault()
    generate(kind, seed, steps, count)
    if not count.sites:
        return None
    return generate(kind, seed, steps, Fault(random.Random(seed).randrange(count.sites)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=KINDS, default="tensor")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=1)
    parser.add_argument("--steps", type=int, help="in each program (default: 2 to 14)")
    parser.add_argument("--fault", action="store_true", help="plant one in each that can have one")
    options = parser.parse_args()
    make = with_fault if options.fault else generate
    for seed in range(options.seed, options.seed + options.count):
        print(make(options.kind, seed, options.steps) or "", end="")


if __name__ == "__main__":
    main()
