"""The Python side of the engine: it checks input, then makes one call to the kernels."""
