"""The C helpers of the kernels, one by one. `CC` and `EMULATOR` try them for another machine."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from kibitz.core import kernels
from kibitz.core.native import builds

CC, EMULATOR = shlex.split(os.getenv("CC", "cc")), shlex.split(os.getenv("EMULATOR", ""))
# The flag, the level of processor that it needs, and the lanes that it gives.
FORMS = [
    ("-DKIBITZ_NO_VECTORS", 1, 1),
    ("-UKIBITZ_NO_VECTORS", 1, 4),
    ("-march=x86-64-v3", 3, 8),
    ("-march=x86-64-v4", 4, 16),
]


@pytest.mark.slow
@pytest.mark.no_vectors
@pytest.mark.skipif(not shutil.which(CC[0]), reason="needs a C compiler")
@pytest.mark.parametrize(("flag", "lanes"), [(x, n) for x, at, n in FORMS if at <= builds.LEVEL])
def test_each_helper_does_what_its_python_twin_says(tmp_path, flag, lanes):
    source, program = Path(__file__).with_name("primitives.c"), tmp_path / "primitives"
    headers = Path(kernels.__file__).parent
    subprocess.run([*CC, "-O1", flag, "-I", headers, source, "-o", program, "-lm"], check=True)
    assert int(subprocess.check_output([*EMULATOR, program])) == lanes
