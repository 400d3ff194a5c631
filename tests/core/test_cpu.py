"""The choice of build, against the compiler's own idea of what each level may use."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from kibitz.core.native import builds

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("cc"), reason="needs cc on x86-64"
)
# The register of each feature, by the compiler's macro, and its name in the compiler's cpuid.h.
FEATURES = {
    **{
        name: ("basic", name)
        for name in ("SSE3", "SSSE3", "SSE4_1", "SSE4_2", "POPCNT", "FMA", "MOVBE", "AVX", "F16C")
    },
    "XSAVE": ("basic", "XSAVE"),
    "CRC32": ("basic", "SSE4_2"),
    "GCC_HAVE_SYNC_COMPARE_AND_SWAP_16": ("basic", "CMPXCHG16B"),
    "LAHF_SAHF": ("extended", "LAHF_LM"),
    "LZCNT": ("extended", "LZCNT"),
    **{name: ("structured", name) for name in ("BMI", "BMI2", "AVX2")},
    **{f"AVX512{x}": ("structured", f"AVX512{x}") for x in ("F", "DQ", "CD", "BW", "VL")},
}


def assumed_by(march):
    command = ["cc", f"-march={march}", "-dM", "-E", "-x", "c", "-"]
    macros = subprocess.run(command, input="", text=True, capture_output=True).stdout
    if not macros:
        pytest.skip(f"cc does not know {march}")
    return {name.strip("_") for name in re.findall(r"#define (\w+) 1$", macros, re.M)}


def test_a_processor_that_lacks_any_feature_of_a_level_gets_a_lower_one(tmp_path):
    v3, v4, here = (assumed_by(x) & set(FEATURES) for x in ("x86-64-v3", "x86-64-v4", "native"))
    assert {"BMI", "POPCNT"} < v3 < v4
    cases = {(FEATURES[x][0], f"bit_{FEATURES[x][1]}"): 1 if x in v3 else 3 for x in v4}
    cases |= {("basic", "bit_OSXSAVE"): 1, ("saved", 4): 1, ("saved", 64): 3, ("basic", 0): 4}
    lines = [
        f'{{ CpuFeatures x = all; x.{register} ^= {bit}; printf("%d", level_of(x)); }}'
        for register, bit in cases
    ]
    head = '#include <stdio.h>\n#include "cpu.h"\nCpuFeatures all = {~0u, ~0u, ~0u, ~0u};'
    source = "\n".join([head, "int main(void) {", *lines, "}"])
    folder, program = Path(builds.__file__).parent, tmp_path / "levels"
    command = ["cc", "-I", folder, "-o", program, "-x", "c", "-"]
    subprocess.run(command, input=source, text=True, check=True)
    assert (
        dict(zip(cases, map(int, subprocess.check_output(program, text=True)), strict=True))
        == cases
    )
    assert (4 if v4 <= here else 3 if v3 <= here else 1) == builds.LEVEL
