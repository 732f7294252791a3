"""Exact reshapes for MLIR: optimise a model, check that it kept its values, and run it.

text = pleat.from_torch(model, (ids, mask), dynamic_shapes=...)
fused = pleat.optimize(text)
assert pleat.check(text, fused)
embeddings = pleat.compile(text)(ids, mask)
"""

from typing import Any

from . import _core
from ._check import CheckResult, Finding, check
from ._errors import ArgumentError, Error, Remark
from ._passes import Explanation, explain, optimize
from ._program import ArrayType, Program, compile
from ._shapes import View, coalesce, map_index, reassociate, reshape_view
from ._source import Source

__version__ = _core.version
__all__ = [
    "ArgumentError",
    "ArrayType",
    "CheckResult",
    "Error",
    "Explanation",
    "Finding",
    "Program",
    "Remark",
    "Source",
    "View",
    "check",
    "coalesce",
    "compile",
    "explain",
    "from_torch",
    "map_index",
    "optimize",
    "reassociate",
    "reshape_view",
]


def from_torch(
    model: object,
    args: tuple[Any, ...] = (),
    kwargs: dict[str, Any] | None = None,
    *,
    dynamic_shapes: object = None,
    verify: bool = True,
    progress: bool = False,
) -> str:
    """Exports a PyTorch module as linalg on tensors, and leaves the module as it is.

    `args`, `kwargs` and `dynamic_shapes` are those of `torch.export.export`. The function `@main`
    takes their tensors in order, and gives those of the module's result. It computes what the
    module does in eval mode. With `verify`, it is run at other sizes than the example's and
    compared with PyTorch, so that a wrong export is an Error. `progress` names each stage on
    standard error.
    """
    try:
        from ._torch.export import export
    except ModuleNotFoundError as error:
        error.add_note("from_torch needs the extra [torch] of pleat-mlir: torch and torch-mlir")
        raise
    return export(model, args, kwargs or {}, dynamic_shapes, verify, progress)
