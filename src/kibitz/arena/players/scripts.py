"""A user's class or function in a file: the files it is made of, and how to load exactly those."""

import ast
import hashlib
import importlib.util
import inspect
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, Self

import kibitz
from kibitz.core.contest import File
from kibitz.core.errors import InputError, printable, suggestion
from kibitz.core.io import files
from kibitz.core.versions import fingerprint

_INSTALLED = {"site-packages", "dist-packages", "__pycache__"}
_loading = threading.Lock()
_loaded: dict[str, str] = {}  # the digests of users' modules, by name


@dataclass(frozen=True)
class Script:
    folder: str  # the file's own, or the one that holds its package
    main: str
    name: str  # of the class, or the function
    cwd: str
    files: tuple[File, ...] = ()  # that it reads in the folder, named from there
    outside: tuple[tuple[str, str], ...] = ()  # the paths and digests of its others
    taker: str = ""  # for a function, the installed player that is given it, as "module:name"

    @classmethod
    def at(cls, path: Path, name: str, taker: str = "") -> Self:
        File.read(path, "a Python file")
        path = path.resolve()
        folder = next(x for x in path.parents if not (x / "__init__.py").exists())
        main = path.relative_to(folder).as_posix()
        return cls(str(folder), main, name, str(Path.cwd()), taker=taker).reading([str(path)])

    def reading(self, paths: Sequence[str]) -> Self:
        """With these files too."""
        inside, outside = {file.name: file for file in self.files}, dict(self.outside)
        for path in map(Path, paths):
            content = (
                File.read(path, "a file that it reads").content if path.stat().st_size else b""
            )
            if path.is_relative_to(self.folder):
                name = path.relative_to(self.folder).as_posix()
                inside.setdefault(name, File(name, content))
            else:
                outside.setdefault(str(path), File("", content).digest)
        kept = tuple(inside[name] for name in sorted(inside))
        return replace(self, files=kept, outside=tuple(sorted(outside.items())))

    @cached_property
    def fingerprint(self) -> str:
        outside = sorted(digest for _, digest in self.outside)
        inside = [(x.name, x.digest) for x in self.files]
        return fingerprint(self.taker + self.name, inside, outside)

    def home(self) -> Path:
        """Its own folder if nothing has changed there, and otherwise a copy."""
        for path, digest in self.outside:
            with suppress(OSError):  # on another machine it may be installed elsewhere
                if hashlib.sha256(Path(path).read_bytes()).hexdigest() != digest:
                    raise changed(path)
        folder = Path(self.folder)
        if not all(holds(folder / file.name, file) for file in self.files):
            folder = files.cache_folder() / "arena" / self.fingerprint
            for file in self.files:
                put(folder / file.name, file)
        return folder

    def load(self) -> Any:
        """Modules keep their natural names, so that a class is one class to a game and a bot."""
        with _loading:
            folder, modules = self.home(), {_module_name(x.name): x for x in self.files}
            for path in folder, (folder / self.main).parent:
                sys.path[:] = [str(path), *(x for x in sys.path if x != str(path))]
            for name, file in modules.items():
                if name and (name in _loaded or name not in sys.modules):
                    if _loaded.get(name) != file.digest:
                        sys.modules.pop(name, None)
                    _loaded[name] = file.digest
            name = _module_name(self.main)
            main = next(file for file in self.files if file.name == self.main)
            if name not in _loaded or name in sys.stdlib_module_names:
                name = f"kibitz_script_{main.digest[:16]}"
            module = sys.modules.get(name) or _run(name, folder / self.main, main.content)
        kind, suits = ("function", callable) if self.taker else ("class", inspect.isclass)
        if not suits(found := getattr(module, self.name, None)):
            members = vars(module).items()
            own = [x for x, y in members if suits(y) and getattr(y, "__module__", "") == name]
            raise InputError(f"{self.main} has no {kind} {self.name}{suggestion(self.name, own)}")
        return found


def changed(path: object) -> InputError:
    return InputError(
        f"{printable(str(path))} has changed since the run began, so this is another version"
    )


def _module_name(file: str) -> str:
    path = PurePosixPath(file)
    if path.suffix != ".py":
        return ""
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def _run(name: str, path: Path, source: bytes) -> ModuleType:
    """From the very bytes that were fingerprinted."""
    if package := name.rpartition(".")[0]:
        importlib.import_module(package)
        if name in sys.modules:
            return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, path.with_suffix(".py"))
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def put(path: Path, file: File) -> None:
    if not holds(path, file):
        files.write_atomically(path, [file.content])


def holds(path: Path, file: File) -> bool:
    try:
        return path.stat().st_size == len(file.content) and path.read_bytes() == file.content
    except OSError:
        return False


class Reading:
    """Notes the user's own files that this process reads or imports from now on."""

    def __init__(self, folder: Path) -> None:
        self._modules = set(sys.modules)
        self._opened: set[str] = set()
        self._places = folder, Path.cwd()
        ours = Path(sys.prefix), Path(sys.base_prefix), Path(kibitz.__file__).parent
        apart = (path.resolve() for path in (*ours, files.cache_folder(), files.data_folder()))
        self._apart = [path for path in apart if not folder.is_relative_to(path)]
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: Sequence[Any]) -> None:
        reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if reads and isinstance(arguments[0], str | os.PathLike):
            self._opened.add(os.fspath(arguments[0]))

    def paths(self) -> set[Path]:
        """Those since the last call: modules anywhere, and data near the class or the user."""
        if not self._opened:
            return set()
        opened, self._opened = [Path(path).resolve() for path in self._opened], set()
        new, self._modules = set(sys.modules) - self._modules, set(sys.modules)
        modules = [Path(str(vars(sys.modules[name]).get("__file__"))).resolve() for name in new]
        near = [path for path in opened if any(map(path.is_relative_to, self._places))]
        return set(filter(self._is_users, near + modules))

    def with_later_imports(self) -> list[str]:
        """`paths`, and the modules that their functions would import when called."""
        found = self.paths()
        waiting = list(found)
        while waiting:
            new = set(filter(self._is_users, _imported_by(waiting.pop()))) - found
            found |= new
            waiting += new
        return list(map(str, found))

    def _is_users(self, path: Path) -> bool:
        installed = _INSTALLED.intersection(path.parts) or any(
            map(path.is_relative_to, self._apart)
        )
        return not installed and path.is_file() and path.parts[1] not in ("proc", "sys")


def _imported_by(path: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(path.read_bytes() if path.suffix == ".py" else "")
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, parent = getattr(node, "level", 0), getattr(node, "module", None) or ""
            roots = [path.parents[level - 1]] if level else [Path(x) for x in sys.path]
            for root, alias in ((root, alias) for root in roots for alias in node.names):
                for part in filter(None, f"{parent}.{alias.name}".split(".")):
                    root /= part
                    yield from (
                        (root / "__init__.py").resolve(),
                        root.with_name(f"{part}.py").resolve(),
                    )
