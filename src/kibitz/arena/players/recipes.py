"""A game or a player, as data: all that another process or machine needs to make the same one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import Any

from kibitz.arena.players.scripts import Script, put
from kibitz.core.contest import File
from kibitz.core.errors import InputError, printable
from kibitz.core.io import files


@dataclass(frozen=True)
class Recipe:
    spec: str
    code: str | Script  # an installed class is "module:name"
    version: str
    options: Mapping[str, Any]  # each is a `File`, or fit for JSON
    fingerprint: str
    _built: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.code, str) and self.code.startswith("kibitz.")

    def build(self) -> Any:
        if not self._built:
            arguments = {x: _path(y) if isinstance(y, File) else y for x, y in self.options.items()}
            cls = self.code.load() if isinstance(self.code, Script) else installed(self.code)
            if isinstance(self.code, Script) and self.code.taker:
                function, cls = cls, installed(self.code.taker)
                arguments[cls.function_option] = function  # type: ignore[attr-defined]
            self._built.update(cls=cls, arguments=arguments)
        return self._built["cls"](**self._built["arguments"])

    def plainly(self, message: object) -> str:
        """With the files' own names in place of their copies'."""
        text = str(message)
        for file in self.options.values():
            if isinstance(file, File):
                text = text.replace(str(_path(file)), file.name)
        return text

    def refused(self, error: Exception) -> InputError:
        return InputError(f"{self.spec}: {printable(self.plainly(error))}")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_built": {}}


def digests(options: Mapping[str, Any]) -> dict[str, Any]:
    return {x: {"sha256": y.digest} if isinstance(y, File) else y for x, y in options.items()}


def installed(code: str) -> type:
    module, _, name = code.partition(":")
    cls: type = getattr(import_module(module), name)
    return cls


def _path(file: File) -> Path:
    """A copy in the cache, which editing the original cannot change in mid-match."""
    path = files.cache_folder() / "arena" / file.digest[:32] / PurePosixPath(file.name).name
    put(path, file)
    return path
