"""Reshape random sliced, reversed, transposed and broadcast arrays with NumPy and with pleat."""

import ctypes
import random
import sys

import numpy as np

OK, NEEDS_COPY = 0, 3
ORDERS = "CF"  # In the order of PleatOrder.
CASES = 10_000


def random_array(rng):
    shape = rng.choices([1, 2, 3, 4, 6], k=rng.randint(1, 4))
    array = np.zeros(shape, rng.choice(["u1", "f4", "c16"]), rng.choice(ORDERS))
    slices = [slice(None)] * 6 + [slice(None, None, -1), slice(None, None, 2), slice(1, None)]
    array = array[tuple(rng.choice(slices) for _ in shape)]
    if rng.random() < 0.2:
        array = array.transpose(rng.sample(range(array.ndim), array.ndim))
    if rng.random() < 0.2:
        array = np.broadcast_to(array, [2] + [3 if size == 1 else size for size in array.shape])
    return array


def random_shape(rng, count):
    shape = []
    for _ in range(rng.randint(0, 4)):
        shape.append(rng.choice([size for size in range(1, 13) if count % size == 0]))
        count //= shape[-1]
    shape.insert(rng.randint(0, len(shape)), rng.choice([count, -1]))
    return shape


def reshape_view(library, array, shape, order):
    def int64s(items):
        return (ctypes.c_int64 * len(items))(*items)

    sizes, strides = int64s(shape), int64s(shape)
    source = int64s(array.shape), int64s(array.strides), ctypes.c_size_t(array.ndim)
    target = sizes, strides, ctypes.c_size_t(len(shape))
    status = library.pleat_reshape_view(*source, *target, ORDERS.index(order), None)
    return status, tuple(sizes), tuple(strides)


def used_strides(sizes, strides):
    return [strides[dim] for dim, size in enumerate(sizes) if size > 1 and 0 not in sizes]


def main():
    library, rng, views = ctypes.CDLL(sys.argv[1]), random.Random(1), 0
    for _ in range(CASES):
        array, order = random_array(rng), rng.choice(ORDERS)
        shape = random_shape(rng, array.size)
        expected = array.reshape(shape, order=order)
        is_view = array.size == 0 or np.may_share_memory(array, expected)
        status, sizes, strides = reshape_view(library, array, shape, order)
        case = array.shape, array.strides, shape, order
        assert (status, sizes) == (OK if is_view else NEEDS_COPY, expected.shape), case
        if is_view:
            assert used_strides(sizes, strides) == used_strides(sizes, expected.strides), case
        views += is_view
    print(f"{views} views and {CASES - views} copies agree")


main()
