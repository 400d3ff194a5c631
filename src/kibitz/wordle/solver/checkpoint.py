"""What a long search has proved, kept in the cache so that it can go on from there."""

import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files, tables
from kibitz.core.versions import fingerprint
from kibitz.wordle.solver.root import RootGuess, RootSearch

_FORMAT = tables.Format("wordle-search", 1)
_PAUSE = 5  # seconds between saves; a run that is shorter and ends leaves nothing


@dataclass
class _SavedSearch:
    bounds: list[tuple[int, int]]  # a guess, and a lower bound on its total
    found: list[RootGuess]
    estimates: int


@dataclass
class _Saved:
    costs: dict[str, int] = field(default_factory=dict)
    sets: dict[str, _SavedSearch] = field(default_factory=dict)


class Checkpoint:
    """It is filed under its `subject`, which must hold all that the results depend on."""

    def __init__(self, *subject: object) -> None:
        self._path = files.cache_folder() / "wordle" / fingerprint(*subject)
        self._saved = _load(self._path) if files.exists(self._path) else _Saved()
        self.costs = self._saved.costs  # those that are proved, by the opener's colours
        self._followed: dict[str, RootSearch] = {}
        self._due = time.monotonic() + _PAUSE

    def follow(self, name: str, search: RootSearch) -> None:
        """Give a search what is known of its set, and keep what it finds."""
        if known := self._saved.sets.get(name):
            search.bounds |= {x: bound for x, bound in known.bounds if x in search.bounds}
            search.found |= {x.guess: x for x in known.found}
            search.estimates = max(search.estimates, known.estimates)
        self._followed[name] = search

    def has_begun(self, name: str) -> bool:
        return name in self._saved.sets

    def save_if_due(self) -> None:
        if time.monotonic() > self._due:
            self.save()

    def save(self) -> None:
        for name, search in self._followed.items():
            self._saved.sets[name] = _SavedSearch(
                list(search.bounds.items()), list(search.found.values()), search.estimates
            )
        with suppress(FileFormatError):
            tables.save(_FORMAT, tables.Tables(asdict(self._saved), {}), self._path)
        self._due = time.monotonic() + _PAUSE


def _load(path: Path) -> _Saved:
    """The work of a damaged file is done again."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(_Saved).validate_python(tables.load(_FORMAT, path).facts)
    except (FileFormatError, ValidationError):
        return _Saved()
