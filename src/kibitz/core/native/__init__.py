"""Which build of the kernels this processor runs."""
