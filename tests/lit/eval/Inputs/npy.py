"""Pass arrays that NumPy writes through `pleat run`, and read back what it saves."""

import subprocess
import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
program, given, saved = folder / "same.mlir", folder / "in.npy", folder / "out.npy"


def run(type_, array=None, version=None):
    program.write_text(f"func.func @f(%x: {type_}) -> {type_} {{ return %x : {type_} }}")
    if array is not None:
        with given.open("wb") as file:
            np.lib.format.write_array(file, array, version)
    command = ["pleat", "run", "--engine=reference", program, "--input", given, "-o", saved]
    return subprocess.run(command, capture_output=True, text=True)


def check_kept(type_, array, dtype=None, version=None):
    done = run(type_, array, version)
    assert done.returncode == 0, done.stderr
    result = np.load(saved)
    assert result.dtype == np.dtype(dtype or array.dtype).newbyteorder("<"), result.dtype
    assert result.shape == array.shape and np.array_equal(result, array), (type_, result)


def check_refused(type_, array, words):
    done = run(type_, array)
    assert done.returncode == 1 and words in done.stderr, done.stderr


numbers = np.arange(24).reshape(2, 3, 4)
for element, dtype in {
    "i1": "?", "i8": "i1", "ui8": "u1", "i16": "i2", "i32": "i4", "index": "i8", "f16": "f2",
    "f32": "f4", "f64": "f8", "complex<f32>": "c8", "complex<f64>": "c16",
}.items():  # fmt: skip
    values = numbers * (1 + 2j) if "complex" in element else numbers
    check_kept(f"tensor<2x?x4x{element}>", values.astype(dtype))
    check_kept(f"tensor<?x3x4x{element}>", np.asfortranarray(values.astype(f">{dtype}")))

check_kept("tensor<24xi64>", numbers.ravel(), version=(2, 0))
check_kept("tensor<*xi64>", numbers, version=(3, 0))
check_kept("f32", np.array(1.5, "f4"))
check_kept("tensor<?x3xf32>", np.zeros((0, 3), "f4"))
check_kept("vector<2x3x4xbf16>", numbers.astype("f4"))
check_kept("tensor<2x3x4xi7>", numbers - 12, "i1")
check_kept("memref<?x?x?xi64, strided<[1, ?, ?], offset: 3>>", numbers)

check_refused(
    "tensor<2x4x3xi64>", numbers, "is tensor<2x4x3xi64>, but its input has the shape (2, 3, 4)"
)
check_refused("tensor<?xf32>", np.zeros(3), "its input has f64; convert it to float32")
check_refused("tensor<?xi8>", np.array([1, 300]), "its input has 300 at [1]")
check_refused("tensor<?xi32>", np.array([2**64 - 1], "u8"), "has 18446744073709551615 at [0]")
check_refused("tensor<?xf32>", np.array(["a"]), 'the dtype "<U1"')
check_refused("tensor<?xf32>", np.zeros(1, [("a", "f4")]), "the array has records")

run("tensor<?xf32>", np.zeros(3, "f4"))
whole = given.read_bytes()
for data, words in [
    (whole[:-1], "has 11 bytes of data, which is not (3) of float32"),
    (whole[:20], "ends inside its header"),
    (whole.replace(b"(3,)", b"(-3)"), "its shape lacks a size"),
    (whole.replace(b"\x01\x00", b"\x09\x00", 1), "version is 9"),
    (b"PK\x03\x04", "an .npz archive"),
    (b"", "not an .npy file"),
]:
    given.write_bytes(data)
    check_refused("tensor<?xf32>", None, words)
