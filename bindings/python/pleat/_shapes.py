"""The reshape algebra on tuples. Strides may count bytes or elements, and may be 0 or negative."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from . import _core

Order = Literal["C", "F"]


class View(NamedTuple):
    shape: tuple[int, ...]
    strides: tuple[int, ...]


def _number_of(order: Order) -> int:
    if order not in ("C", "F"):
        raise ValueError(f"order is 'C' or 'F', not {order!r}")
    return int(order == "F")


def reassociate(
    shape: Sequence[int | None], new_shape: Sequence[int | None]
) -> tuple[tuple[int, ...], ...] | None:
    """Which dims of the shape of higher rank make each dim of the other; None if no grouping does.

    A size of None is dynamic. It is a ValueError if several groupings fit.
    """
    starts = _core.reassociate(shape, new_shape)
    return None if starts is None else tuple(tuple(range(*ends)) for ends in pairwise(starts))


def reshape_view(
    shape: Sequence[int], strides: Sequence[int], new_shape: Sequence[int], order: Order = "C"
) -> View | None:
    """The same elements in another shape, of which one size may be -1; None if it takes a copy."""
    view = _core.reshape_view(shape, strides, new_shape, _number_of(order))
    return view and View(*view)


def coalesce(
    shape: Sequence[int], *strides: Sequence[int], order: Order = "C"
) -> tuple[tuple[int, ...], ...]:
    """The shape and the strides of each view, with the fewest dims that visit the same offsets."""
    return _core.coalesce((shape, *strides), _number_of(order))


def map_index(
    shape: Sequence[int], index: Sequence[int], new_shape: Sequence[int], order: Order = "C"
) -> tuple[int, ...]:
    """Where the element at `index` is after a reshape."""
    return _core.map_index(shape, index, new_shape, _number_of(order))
