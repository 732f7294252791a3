"""Holding an export against PyTorch, at other sizes than it was traced with."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.export import ExportedProgram

from .._errors import Error
from .._program import compile

# Of the largest element. This finds a wrong program, and no rounding error.
_TOLERANCES = {torch.float16: 0.05, torch.bfloat16: 0.2}
_TOLERANCE = 0.01


def _resized(example: Tensor, shape: Sequence[int]) -> Tensor:
    """It repeats the example's elements, so that indices stay valid."""
    for dim, size in enumerate(shape):
        example = example.index_select(dim, torch.arange(size) % max(example.shape[dim], 1))
    return example.clone()


def other_shapes(program: ExportedProgram, examples: list[Tensor]) -> Iterator[list[list[int]]]:
    """Sizes that the program allows, of which the last are the examples' own."""
    inputs = [
        node for node in program.graph.nodes if node.name in program.graph_signature.user_inputs
    ]
    shapes = [node.meta["val"].shape for node in inputs if isinstance(node.meta.get("val"), Tensor)]
    dynamic = [size.node for shape in shapes for size in shape if not isinstance(size, int)]
    symbols = sorted({symbol for size in dynamic for symbol in size.expr.free_symbols}, key=str)
    changes: list[Callable[[int], int]] = [lambda n: n + 1, lambda n: n - 1, lambda n: 2 * n]
    for change in changes if symbols else []:
        values = {}
        for symbol in symbols:
            known = dynamic[0].shape_env
            bounds = program.range_constraints.get(symbol, known.var_to_range[symbol])
            values[symbol] = min(
                max(change(int(known.size_hint(symbol))), bounds.lower), bounds.upper
            )
        yield [
            [n if isinstance(n, int) else int(n.node.expr.subs(values)) for n in shape]
            for shape in shapes
        ]
    yield [list(example.shape) for example in examples]


def _compare(got: Any, wanted: Tensor, position: int, sizes: str) -> None:  # noqa: ANN401
    expected = wanted.double().numpy()
    slack = _TOLERANCES.get(wanted.dtype, _TOLERANCE) * wanted.is_floating_point()
    slack *= np.abs(expected[np.isfinite(expected)]).max(initial=0)
    if got.shape != expected.shape:
        raise Error(
            f"the export is wrong at {sizes}: "
            f"result {position} has the shape {got.shape}, not {expected.shape}"
        )
    if wanted.dtype == torch.uint8:
        got = got.view(np.uint8)
    if not np.allclose(got, expected, rtol=0, atol=slack, equal_nan=True):
        worst = np.nanmax(np.abs(got - expected))
        raise Error(
            f"the export is wrong at {sizes}: result {position} is off by up to {worst:.3g}"
        )


def verify(
    text: str,
    candidates: list[list[list[int]]],
    examples: list[Tensor],
    model: Callable[[list[Tensor]], Sequence[Tensor]],
) -> None:
    """Takes the first of the candidate shapes that PyTorch runs at."""
    for shapes in candidates:
        inputs = list(map(_resized, examples, shapes))
        try:
            wanted = model([x.clone() for x in inputs])
            break
        except Exception:
            if shapes is candidates[-1]:
                raise
    sizes = "the sizes " + ", ".join(str(tuple(shape)) for shape in shapes)
    try:
        got = compile(text)(*inputs)
    except Error as error:
        raise Error(
            f"the export is invalid at {sizes}: {error.message}",
            error.file,
            error.line,
            error.column,
        ) from None
    for position, pair in enumerate(
        zip(got if isinstance(got, tuple) else [got], wanted, strict=True)
    ):
        _compare(pair[0], pair[1], position, sizes)
