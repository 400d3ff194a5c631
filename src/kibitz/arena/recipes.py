"""A game or a player, as data: all that another process or machine needs to make the same one."""

import importlib.util
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import Any

from kibitz.core import files
from kibitz.core.contest import File
from kibitz.core.errors import InputError, suggestion
from kibitz.core.versions import fingerprint

_loading = threading.Lock()


@dataclass(frozen=True)
class Script:
    """A user's class, with the files of its folder that it read while it was being set up."""

    folder: str
    main: str
    name: str  # of the class
    files: tuple[File, ...]  # named relative to the folder

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.name, [(x.name, x.digest) for x in self.files])

    def load(self) -> type:
        """From its own folder if nothing has changed there, and otherwise from a copy."""
        folder = Path(self.folder)
        if not all(_holds(folder / file.name, file) for file in self.files):
            folder = files.cache_folder() / "arena" / self.fingerprint
            for file in self.files:
                _put(folder / file.name, file)
        return _load_once(folder / self.main, self.name, self.fingerprint)


@dataclass(frozen=True)
class Recipe:
    spec: str
    code: str | Script  # an installed class is "module:name"
    version: str
    options: Mapping[str, Any]  # each is a `File`, or fit for JSON
    fingerprint: str
    _built: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def build(self) -> Any:
        if not self._built:
            arguments = {x: _path(y) if isinstance(y, File) else y for x, y in self.options.items()}
            cls = self.code.load() if isinstance(self.code, Script) else installed(self.code)
            self._built.update(cls=cls, arguments=arguments)
        return self._built["cls"](**self._built["arguments"])

    def explained(self, error: Exception) -> InputError:
        """A refusal of its options, with the files' own names in place of their copies'."""
        message = str(error)
        for file in self.options.values():
            if isinstance(file, File):
                message = message.replace(str(_path(file)), file.name)
        return InputError(f"{self.spec}: {message}")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_built": {}}


def digests(options: Mapping[str, Any]) -> dict[str, Any]:
    return {x: {"sha256": y.digest} if isinstance(y, File) else y for x, y in options.items()}


def installed(code: str) -> type:
    module, _, name = code.partition(":")
    cls: type = getattr(import_module(module), name)
    return cls


def load_class(path: Path, name: str, module_name: str) -> type:
    """Compiled from the source each time, as a cached form might be of an earlier version."""
    spec = importlib.util.spec_from_loader(module_name, None, origin=str(path))
    assert spec
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    cls = getattr(module, name, None)
    if not isinstance(cls, type):
        own = [x for x, y in vars(module).items() if getattr(y, "__module__", "") == module_name]
        raise InputError(f"{path.name} has no class {name}{suggestion(name, own)}")
    return cls


def _load_once(path: Path, name: str, version: str) -> type:
    with _loading:
        return _loaded(path, name, version)


@cache
def _loaded(path: Path, name: str, version: str) -> type:
    return load_class(path, name, f"kibitz_script_{version}")


def _path(file: File) -> Path:
    """A copy in the cache, which editing the original cannot change in mid-match."""
    path = files.cache_folder() / "arena" / file.digest[:32] / PurePosixPath(file.name).name
    _put(path, file)
    return path


def _put(path: Path, file: File) -> None:
    if not _holds(path, file):
        files.write_atomically(path, [file.content])


def _holds(path: Path, file: File) -> bool:
    try:
        return path.stat().st_size == len(file.content) and path.read_bytes() == file.content
    except OSError:
        return False
