"""Puts `pleat.keep` on some ops of a program in generic form, and tells which are still there.

A mark is known by the location that comes with it, since a pass leaves that on the op.
"""

import random
import re

OPENS = re.compile(r'( *)(?:(%\w+)(:\d+)? = )?"([\w.]+)"\(')
SIGNATURE = re.compile(r"(.*[)\]>}]) : (\(.*\) -> (.*))")
NEVER = ("func.func", "func.return", "yield", "global", "cf.br", "cf.cond_br", "cf.switch")
WRITTEN_BODIES = ("linalg.generic", "linalg.map", "linalg.reduce")


def ops(lines):
    """The first and last line of each op that can take a mark."""
    implied = None
    for first, line in enumerate(lines):
        found = OPENS.match(line)
        if not found or (implied is not None and first <= implied):
            continue
        last = first
        if line.endswith("({"):
            closes = (i for i in range(first, len(lines)) if lines[i].startswith(found[1] + "})"))
            last = next(closes)
            if found[4].startswith("linalg.") and found[4] not in WRITTEN_BODIES:
                implied = last
        if not found[4].endswith(NEVER):
            yield first, last


def mark(text, module):
    """`module` is the program `text` in generic form. The comments that open it stay."""
    lines = re.match(r"(//.*\n)*", text)[0].splitlines() + module.strip().splitlines()[1:-1]
    places, rng = list(ops(lines)), random.Random(text)
    for first, last in rng.sample(places, min(len(places), 1 + len(places) // 12)):
        head, signature, _ = SIGNATURE.fullmatch(lines[last]).groups()
        head = f"{head[:-1]}, pleat.keep}}" if head.endswith("}") else f"{head} {{pleat.keep}}"
        lines[last] = f'{head} : {signature} loc("mark {first}")'
    return "\n".join(lines) + "\n"


def present(text):
    return set(map(int, re.findall(r'pleat\.keep.*"mark (\d+)"', text)))


def with_result_doubled(text, number):
    """The program in which a marked op gives twice its value; None if it gives no such value."""
    lines = text.splitlines()
    first, last = next(pair for pair in ops(lines) if f'"mark {number}"' in lines[pair[1]])
    indent, name, count, _ = OPENS.match(lines[first]).groups()
    type_ = SIGNATURE.fullmatch(lines[last].rpartition(" loc(")[0])[3]
    if not name or count or type_.startswith("memref"):
        return None
    op = "addf" if re.search(r"f\d+>?$", type_) else "addi"
    lines[first] = lines[first].replace(name, "%once", 1)
    lines[last] += f"\n{indent}{name} = arith.{op} %once, %once : {type_}"
    return "\n".join(lines) + "\n"
