"""From a module to linalg on tensors: trace, decompose, lower, and verify."""

import re
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.export import ExportedProgram
from torch.export.graph_signature import OutputKind
from torch.utils import _pytree as pytree
from torch_mlir import fx, ir
from torch_mlir.compiler_utils import TorchMlirCompilerError
from torch_mlir.dialects import torch as torch_dialect
from torch_mlir.extras.fx_importer import FxImporter

from .._errors import Error
from .decompose import decompositions
from .verify import other_shapes, verify
from .views import STEPS, spell_out_views


def _tensors(tree: object) -> list[Tensor]:
    return [leaf for leaf in pytree.tree_leaves(tree) if isinstance(leaf, Tensor)]


@contextmanager
def _giving_tensors(model: nn.Module) -> Iterator[None]:
    """For a while, the model is in eval mode, and gives only the tensors of its result."""
    modes = [(module, module.training) for module in model.modules()]
    hook = model.register_forward_hook(lambda _model, _inputs, result: tuple(_tensors(result)))
    try:
        for module, _ in modes:
            module.training = False
        with torch.no_grad():
            yield
    finally:
        hook.remove()
        for module, mode in modes:
            module.training = mode


@contextmanager
def _stage(name: str, shown: bool) -> Iterator[None]:
    start = time.perf_counter()
    if shown:
        print(f"pleat: {name} ... ", end="", file=sys.stderr, flush=True)
    yield
    if shown:
        print(f"{time.perf_counter() - start:.1f} s", file=sys.stderr)


def _copy_listed_constants(program: ExportedProgram) -> None:
    """The importer refuses a weight in a list of tensors, as in x[self.order], but not its copy."""
    graph = program.graph
    for node in graph.nodes:
        lists = [arg for arg in node.args if isinstance(arg, list | tuple)]
        for listed in dict.fromkeys(pytree.tree_leaves(lists) if node.op != "output" else []):
            if getattr(listed, "op", None) != "placeholder":
                continue
            if listed.name not in program.graph_signature.user_inputs:
                with graph.inserting_before(node):
                    copy = graph.call_function(torch.ops.aten.clone.default, (listed,))
                copy.meta.update(listed.meta)
                node.replace_input_with(listed, copy)


def _prepare_for_import(program: ExportedProgram) -> None:
    for output in program.graph_signature.output_specs:
        if output.kind != OutputKind.USER_OUTPUT:
            raise Error(
                f"the model writes to '{output.target}'; have it return the new value instead"
            )
    # The importer looks for every buffer among the persistent ones.
    for name in program.graph_signature.non_persistent_buffers:
        program.state_dict[name] = program.constants[name]
    # An argument that is no tensor was traced as a constant.
    for node in program.graph.find_nodes(op="placeholder"):
        if not isinstance(node.meta.get("val"), Tensor) and not node.users:
            program.graph.erase_node(node)
    _copy_listed_constants(program)
    spell_out_views(program.graph)


def _lower(program: ExportedProgram) -> str:
    causes = []

    def keep_error(diagnostic: ir.Diagnostic) -> bool:
        if diagnostic.severity == ir.DiagnosticSeverity.ERROR:
            causes.append(f"{diagnostic.location}: {diagnostic.message}")
        return True

    context = ir.Context()
    torch_dialect.register_dialect(context)
    try:
        with context.attach_diagnostic_handler(keep_error):
            module = fx.export_and_import(
                program,
                output_type="linalg-on-tensors",
                fx_importer=FxImporter(context=context),
                decomposition_table={},
                backend_legal_ops=STEPS,
            )
    except (TorchMlirCompilerError, NotImplementedError, ValueError) as error:
        cause = causes[0] if causes else error
        raise Error(f"torch-mlir cannot lower the model: {cause}") from error
    text: str = module.operation.get_asm()
    if foreign := re.compile(r"\btm_tensor\.\w+").search(
        text, 0, text.find("\n{-#") % (len(text) + 1)
    ):
        raise Error(f"the model needs '{foreign[0]}', which torch-mlir does not write as linalg")
    return text


def export(
    model: object,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    dynamic_shapes: Any,  # noqa: ANN401
    verifies: bool,
    progress: bool,
) -> str:
    if not isinstance(model, nn.Module):
        raise TypeError(f"expected a torch.nn.Module, not {type(model).__name__}")
    args = (args,) if isinstance(args, Tensor) else tuple(args)
    leaves, structure = pytree.tree_flatten((args, kwargs))
    examples = _tensors(leaves)

    def run(tensors: list[Tensor]) -> tuple[Tensor, ...]:
        given = iter(tensors)
        others = [next(given) if isinstance(leaf, Tensor) else leaf for leaf in leaves]
        positional, named = pytree.tree_unflatten(others, structure)
        return tuple(model(*positional, **named))

    # PyTorch takes one tensor that is given twice for one argument.
    copies = [leaf.clone() if isinstance(leaf, Tensor) else leaf for leaf in leaves]
    with _giving_tensors(model):
        with _stage("tracing", progress), warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            program = torch.export.export(
                model, *pytree.tree_unflatten(copies, structure), dynamic_shapes=dynamic_shapes
            )
            candidates = list(other_shapes(program, examples))
            program = program.run_decompositions(decompositions())
        with _stage("lowering to linalg", progress):
            _prepare_for_import(program)
            text = _lower(program)
        if verifies:
            with _stage("comparing with PyTorch", progress):
                verify(text, candidates, examples, run)
    return text
