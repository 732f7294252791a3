#!/usr/bin/env python3
"""Take a JAX function to linalg, and run it. Its sizes are static.

Needs pleat-mlir, jax and iree-base-compiler.
"""

import subprocess
from typing import Any

import jax
import numpy as np
import pleat


def from_jax(function: Any, *examples: Any) -> bytes:  # noqa: ANN401
    stablehlo: str = jax.export.export(jax.jit(function))(*examples).mlir_module()
    lower = [
        "iree-opt",
        "--iree-stablehlo-input-transformation-pipeline",
        "--mlir-print-op-generic",
    ]
    return subprocess.run(
        lower, input=stablehlo.encode(), stdout=subprocess.PIPE, check=True
    ).stdout


def attend(x: jax.Array) -> jax.Array:
    heads = x.reshape(len(x), 4, -1).swapaxes(0, 1)
    return (jax.nn.softmax(heads @ heads.mT) @ heads).swapaxes(0, 1).reshape(x.shape)


if __name__ == "__main__":
    x = np.random.default_rng(0).random((16, 64), np.float32)
    np.testing.assert_allclose(pleat.compile(from_jax(attend, x))(x), attend(x), rtol=1e-4)
    print("pleat and JAX agree.")
