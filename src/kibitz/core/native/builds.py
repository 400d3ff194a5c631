"""Choose the build of an engine's kernels that suits this processor."""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from kibitz.core.errors import InputError, quoted
from kibitz.core.native._cpu import LEVEL

UNCOMPILED = "python"
_LEVELS = {"v4": 4, "v3": 3, "v1": 1}


@cache
def available(package: str) -> tuple[str, ...]:
    """The installed builds of a package's kernels that this processor runs, fastest first."""
    return tuple(
        build
        for build, level in _LEVELS.items()
        if level <= LEVEL and find_spec(_module_name(package, build))
    )


def chosen(package: str) -> str:
    """The fastest build, at or below the one that `KIBITZ_BUILD` names if it is set."""
    wanted = os.environ.get("KIBITZ_BUILD") or "v4"
    if wanted == UNCOMPILED:
        return wanted
    if wanted not in _LEVELS:
        raise InputError(f"KIBITZ_BUILD is {quoted(wanted)}; use v1, v3, v4 or {UNCOMPILED}")
    for build in available(package):
        if _LEVELS[build] <= _LEVELS[wanted]:
            return build
    raise InputError(f"this install has no build at or below {wanted} that this processor runs")


@cache
def load(package: str, build: str | None = None) -> ModuleType:
    """A package's kernels: a compiled unit, or the same sources as plain Python."""
    build = build or chosen(package)
    if build == UNCOMPILED:
        return import_module(f"kibitz.{package}.kernels.uncompiled")
    return import_module(_module_name(package, build))


def _module_name(package: str, build: str) -> str:
    return f"kibitz.{package}.kernels._{package}_{build}"
