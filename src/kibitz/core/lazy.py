"""Let a package list a public name without importing its heavy libraries until it is used."""

from collections.abc import Callable
from importlib import import_module


def loader(package: str, names_by_module: dict[str, str]) -> Callable[[str], object]:
    """A `__getattr__` for a package. Each module's names are separated by spaces."""
    homes = {name: module for module, names in names_by_module.items() for name in names.split()}

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return load
