"""from_torch(), which needs torch and torch-mlir."""
