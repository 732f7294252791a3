#!/bin/sh
# usage: from_onnx.sh MODEL.onnx > model.mlir
# Needs the PyPI packages iree-base-compiler and onnx.
set -eu
iree-import-onnx --opset-version 17 "$1" | iree-opt \
    --torch-onnx-to-torch-backend-pipeline --torch-backend-to-linalg-on-tensors-backend-pipeline \
    --mlir-print-op-generic
