from collections.abc import Callable, Sequence
from typing import Any

_Source = tuple[str | bytes, str]
_Numbers = Sequence[int | None]
_ArrayType = tuple[str, tuple[int | None, ...], bool]

version: str

class Program:
    def signature(self) -> tuple[list[_ArrayType], list[_ArrayType]]: ...
    def call(self, arrays: list[Any], /) -> list[tuple[tuple[int, ...], Any]]: ...

def optimize(
    source: _Source, passes: str, generic: bool, remark: Callable[[bytes], None], /
) -> str: ...
def explain(source: _Source, form: int, fewest_reshapes: bool, /) -> str: ...
def check(
    before: _Source,
    after: _Source,
    entry: str | None,
    shapes: str | None,
    seed: int,
    max_steps: int,
    has_tolerance: bool,
    tolerance: float,
    before_on_reference: bool,
    is_native: bool,
    native_if_large: bool,
    report: Callable[..., None],
    /,
) -> int: ...
def compile(
    source: _Source,
    entry: str | None,
    shapes: str | None,
    threads: int,
    target: str | None,
    stand_ins: bool,
    progress: Callable[[int, int], object] | None,
    /,
) -> Program: ...
def reassociate(shape: _Numbers, new_shape: _Numbers, /) -> bytes | None: ...
def reshape_view(
    shape: _Numbers, strides: _Numbers, new_shape: _Numbers, order: int, /
) -> tuple[tuple[int, ...], tuple[int, ...]] | None: ...
def map_index(
    shape: _Numbers, index: _Numbers, new_shape: _Numbers, order: int, /
) -> tuple[int, ...]: ...
def coalesce(lists: tuple[_Numbers, ...], order: int, /) -> tuple[tuple[int, ...], ...]: ...
