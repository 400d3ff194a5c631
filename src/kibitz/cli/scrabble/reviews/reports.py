"""The files that a review writes. Each game's part waits on disk, so memory stays flat."""

import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from kibitz.cli import writing
from kibitz.core.errors import InputError
from kibitz.core.io import files
from kibitz.reports.pages import Html
from kibitz.scrabble import GameRecord, Review
from kibitz.scrabble.reviews.report import exports, page
from kibitz.scrabble.reviews.season import PlayerSeason


class Reports:
    def __init__(self, paths: Sequence[str], folder: str | None, inputs: Sequence[str]) -> None:
        """What cannot be written is refused now, before the work."""
        self._folder = folder
        self._kinds = {path: Path(path).suffix.lower() for path in paths}
        if ".gcg" in self._kinds.values() and len(inputs) > 1:
            raise InputError("a .gcg report holds one game; for many, use --annotate FOLDER")
        if not {".html", ".htm", ".csv", ".gcg", ""}.issuperset(self._kinds.values()):
            raise InputError("a report is an .html, a .csv or a .gcg file; for JSON, use --json")
        rule = writing.outputs()
        for path in inputs:  # those that were found in folders are new to it
            rule.add_input(path)
        self._copies = {} if folder is None else _copies(folder, inputs)
        for target in [*paths, *map(str, self._copies.values())]:
            rule.claim(target)
        self._waiting = {path: tempfile.TemporaryFile() for path in paths}  # noqa: SIM115

    def add(self, record: GameRecord, review: Review) -> None:
        for path, waiting in self._waiting.items():
            if self._kinds[path] == ".csv":
                waiting.write(exports.csv_rows(review))
            elif self._kinds[path] == ".gcg":
                waiting.write(_annotated(record, review))
            else:
                waiting.write(f"{page.game_part(review)}\n".encode())
        if self._folder is not None:
            files.write_atomically(self._copies[review.file], [_annotated(record, review)])

    def finish(self, players: Sequence[PlayerSeason], notes: Iterable[str]) -> list[str]:
        """What was written."""
        for path, waiting in self._waiting.items():
            waiting.seek(0)
            if self._kinds[path] == ".csv":
                files.write_atomically(path, chain([exports.CSV_HEAD], waiting))
            elif self._kinds[path] == ".gcg":
                files.write_atomically(path, waiting)
            else:
                games = (Html(x.decode()) for x in waiting)
                files.write_atomically(path, page.chunks(games, players, notes))
        return [*self._waiting, *filter(None, [self._folder])]

    def close(self) -> None:
        for waiting in self._waiting.values():
            waiting.close()


def _copies(folder: str, inputs: Sequence[str]) -> dict[str, Path]:
    """Where each game's annotated copy goes. Games that share a name are told apart by +."""
    if Path(folder).resolve() in {Path(x).resolve().parent for x in inputs}:
        raise InputError(f"{folder} holds the games themselves; name another folder")
    copies, taken = {}, set[str]()
    for file in inputs:
        name = Path(file).stem
        while name.casefold() in taken:
            name += "+"
        taken.add(name.casefold())
        copies[file] = Path(folder, f"{name}.gcg")
    return copies


def _annotated(record: GameRecord, review: Review) -> bytes:
    return record.to_gcg(exports.gcg_notes(review)).encode(errors="backslashreplace")
