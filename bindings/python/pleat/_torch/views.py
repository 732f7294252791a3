"""Views with dynamic sizes, as steps that torch-mlir lowers rightly.

It guesses which dims of a view belong together from their types, and so may take a dynamic size for
1. PyTorch knows the sizes as formulas, which tell: [b, n, 384] as [b * n, 12, 32] merges the first
two dims and splits the last.
"""

import math
import operator
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import fx
from torch.fx.experimental.symbolic_shapes import statically_known_true

aten = torch.ops.aten
_VIEWS = (aten.view.default, aten.reshape.default, aten._unsafe_view.default)

# What the backend must not turn into views again.
STEPS = ["aten.flatten.using_ints", "aten.unflatten.int"]


def _groups(old: Sequence[Any], new: Sequence[Any]) -> Iterator[tuple[range, range]]:
    """The shortest runs of dims with as many elements in both shapes, from last to first."""
    old_end, new_end = len(old), len(new)
    while old_end and new_end:
        starts = (
            (i, j)
            for i in reversed(range(old_end))
            for j in reversed(range(new_end))
            if (i == 0) == (j == 0)
            and statically_known_true(math.prod(old[i:old_end]) == math.prod(new[j:new_end]))
        )
        i, j = next(starts, (0, 0))
        yield range(i, old_end), range(j, new_end)
        old_end, new_end = i, j


def _add(graph: fx.Graph, op: Any, *arguments: Any) -> fx.Node:  # noqa: ANN401
    step = graph.call_function(op, arguments)
    step.meta["val"] = op(*fx.map_arg(step.args, lambda node: node.meta["val"]))
    return step


def _split(graph: fx.Graph, source: fx.Node, dim: int, parts: list[Any]) -> fx.Node:
    """Beside a dynamic part, torch-mlir would take a -1 for a size."""
    others = [part for part in parts if part != -1]
    if others != parts and any(isinstance(part, fx.Node) for part in others):
        rest = _add(graph, aten.sym_size.int, source, dim)
        for part in others:
            rest = _add(graph, operator.floordiv, rest, part)
        parts[parts.index(-1)] = rest
    return _add(graph, aten.unflatten.int, source, dim, parts)


def spell_out_views(graph: fx.Graph) -> None:
    for view in [node for node in graph.nodes if node.target in _VIEWS]:
        step, sizes = view.args
        old, new = step.meta["val"].shape, view.meta["val"].shape
        if not old or not new or all(isinstance(size, int) for size in (*old, *new)):
            continue
        sizes = [
            size if isinstance(size, int) else given for size, given in zip(new, sizes, strict=True)
        ]
        with graph.inserting_before(view), view.meta["val"].fake_mode:
            for merged, split in _groups(old, new):
                if len(merged) > 1:
                    step = _add(graph, aten.flatten.using_ints, step, merged[0], merged[-1])
                if len(split) > 1:
                    step = _split(graph, step, merged[0], sizes[split.start : split.stop])
        view.replace_all_uses_with(step)
        graph.erase_node(view)
