import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import ArgumentError
from ._source import Source, read

Array = NDArray[Any]
_NAMED = {"f16": "f2", "f32": "f4", "f64": "f8", "bf16": "f4", "index": "i8", "i1": "?"}


class ArrayType:
    """An argument or a result. A size of None is dynamic, and a scalar has the shape ()."""

    def __init__(self, element: str, shape: tuple[int | None, ...], is_written: bool) -> None:
        self.element, self.shape, self.is_written = element, shape, is_written
        integer = re.fullmatch(r"([su]?)i(\d+)", element) if element not in _NAMED else None
        bits = int(integer[2]) if integer else 0
        kind = "u" if element[0] == "u" else "i"
        self.dtype = np.dtype(f"{kind}{(bits + 7) // 8}" if integer else _NAMED[element])
        """What NumPy holds the elements in: float32 for bf16, and int8 for i4."""
        self._is_signless = bool(integer and not integer[1])
        self._spare_bits = -bits % 8
        self._is_as_stored = element != "bf16" and not self._spare_bits

    def __repr__(self) -> str:
        return "x".join(
            [*("?" if size is None else str(size) for size in self.shape), self.element]
        )

    def _from_number(self, value: float, position: int) -> Array:
        if isinstance(value, float) and self.dtype.kind != "f":
            raise TypeError(f"argument {position} is a float, but the function takes {self}")
        array = np.array(value, self.dtype)
        if self.dtype.kind != "f" and array.item() != value:
            raise OverflowError(f"argument {position} is {value}, which is no {self.element}")
        return array

    def _view(self, value: Any, position: int) -> Array:  # noqa: ANN401
        """The value as an array of the right dtype, on the same memory if it has any."""
        if isinstance(value, np.ndarray | np.generic):
            array = np.asarray(value)
        elif isinstance(value, int | float):
            return self._from_number(value, position)
        elif hasattr(value, "__dlpack__"):
            value = value.detach() if hasattr(value, "detach") else value
            is_bf16 = self.element == "bf16" and hasattr(value, "bfloat16")
            array = np.from_dlpack(value.float() if is_bf16 else value)
        else:
            try:
                array = np.asarray(memoryview(value))
            except TypeError:
                kind = type(value).__name__
                raise TypeError(
                    f"argument {position} is a {kind}, not a number or an array"
                ) from None
        given = array.dtype
        if given == self.dtype:
            return array
        if self._is_signless and given == np.dtype(f"u{self.dtype.itemsize}"):
            return array.view(self.dtype)
        if self.element == "bf16" and given.name == "bfloat16":
            return array.astype(self.dtype)
        raise TypeError(f"argument {position} holds {given}, but {self} takes {self.dtype}")

    def _store(self, array: Array, position: int) -> Array:
        """The elements as the kernels read them."""
        if self.is_written and not array.flags.writeable:
            raise ArgumentError(f"argument {position} is read-only, but the function writes to it")
        if self.element == "bf16":
            bits = array.view(np.uint32).astype(np.uint64)
            rounded = np.where(np.isnan(array), 0x7FC0, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)
            return rounded.astype(np.uint16, order="C")
        if self._spare_bits:
            stored = np.asarray(array & (1 << 8 * array.itemsize - self._spare_bits) - 1, order="C")
            if not ((self._load(stored) == array) | (stored == array) & self._is_signless).all():
                raise OverflowError(f"argument {position} holds a number that is no {self.element}")
            return stored.astype(self.dtype, copy=False)
        return np.require(array, requirements=["C", "A"])

    def _load(self, stored: Array) -> Array:
        if self.element == "bf16":
            return np.asarray(stored.astype(np.uint32) << np.uint32(16)).view(np.float32)
        spare = self.dtype.type(self._spare_bits)
        return np.asarray(stored << spare >> spare) if spare else stored


class Program:
    """Machine code for a function. It takes any sizes that its types allow, in any thread."""

    def __init__(self, code: _core.Program) -> None:
        self._call = code.call
        inputs, results = code.signature()
        self.inputs = tuple(ArrayType(*described) for described in inputs)
        self.results = tuple(ArrayType(*described) for described in results)

    def __repr__(self) -> str:
        return f"<pleat.Program {list(self.inputs)} -> {list(self.results)}>"

    def __call__(self, *arguments: object) -> Any:  # noqa: ANN401
        """Takes numbers and arrays. Gives one new array, a tuple of several, or None."""
        if len(arguments) != len(self.inputs):
            raise TypeError(
                f"the function takes {len(self.inputs)} arguments, not {len(arguments)}"
            )
        arrays, copied = [], []
        for position, (wanted, value) in enumerate(zip(self.inputs, arguments, strict=True)):
            is_ready = type(value) is np.ndarray and value.dtype == wanted.dtype
            array: Any = value if is_ready else wanted._view(value, position)
            if not (wanted._is_as_stored and array.flags.carray):
                view, array = array, wanted._store(array, position)
                copied += [(wanted, view, array)] if wanted.is_written else []
            arrays.append(array)
        outputs = self._call(arrays)
        for wanted, view, array in copied:
            view[...] = wanted._load(array)
        results = [
            np.ndarray(shape, made.dtype, memory)
            if made._is_as_stored
            else made._load(
                np.ndarray(shape, "u2" if made.element == "bf16" else made.dtype, memory)
            )
            for made, (shape, memory) in zip(self.results, outputs, strict=True)
        ]
        return results[0] if len(results) == 1 else tuple(results) or None


def compile(
    source: Source,
    *,
    entry: str | None = None,
    shapes: str | None = None,
    threads: int = 0,
    target: str | None = None,
    stand_ins: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> Program:
    """Compiles a function for this machine with the system's C compiler, once for all sizes.

    The arguments are the flags of `pleat run`: `shapes` fixes sizes, and 0 threads is one for each
    processor. `progress` is told now and then how many files of how many are compiled.
    """
    return Program(_core.compile(read(source), entry, shapes, threads, target, stand_ins, progress))
