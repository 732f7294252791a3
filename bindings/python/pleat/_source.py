import importlib
import io
import os
from pathlib import Path
from typing import Any, Protocol, TypeAlias


class _Module(Protocol):
    """One of MLIR's, IREE's or xDSL's bindings."""

    @property
    def body(self) -> object: ...


Source: TypeAlias = str | bytes | os.PathLike[str] | _Module
"""MLIR text, a path, or a module of MLIR's, IREE's or xDSL's bindings."""

Text: TypeAlias = tuple[str | bytes, str]


def _is_path(text: str) -> bool:
    """Each op that stands alone has one of these characters, and few paths do."""
    return 0 < len(text) < 4096 and not set(text) & set('\n{"%') and not text.startswith("//")


def _print_xdsl(module: object) -> str:
    stream = io.StringIO()
    printer = importlib.import_module("xdsl.printer").Printer(stream, print_generic_format=True)
    printer.print_op(module)
    return stream.getvalue()


def read(source: Source) -> Text:
    """The text and its name. A module gives its generic form, which any dialect has."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source)):
        name = os.fsencode(source).decode(errors="backslashreplace")
        return Path(source).read_bytes(), name
    if isinstance(source, str | bytes):
        return source, "<string>"
    operation: Any = getattr(source, "operation", None)
    if hasattr(operation, "get_asm"):
        return operation.get_asm(binary=True, print_generic_op_form=True), "<module>"
    if type(source).__module__.startswith("xdsl."):
        return _print_xdsl(source), "<module>"
    raise TypeError(f"expected MLIR text, a path or a module, not {type(source).__name__}")
