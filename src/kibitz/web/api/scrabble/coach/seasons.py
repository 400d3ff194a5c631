"""A review as it is kept: games in the order of play, and the names that are one player's."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from kibitz.core.errors import InputError, printable, quoted
from kibitz.scrabble import GameRecord, Season
from kibitz.scrabble.game.record import read_record
from kibitz.scrabble.reviews import wording
from kibitz.scrabble.reviews.report.exports import gcg_notes
from kibitz.scrabble.reviews.results import Review, as_fields, from_fields
from kibitz.scrabble.reviews.season import PlayerSeason, known_as, name_key
from kibitz.scrabble.rules.setting import UserChoices
from kibitz.web.server.store import Conflict, Kept, NotFound, Store
from kibitz.words import sources

Content = dict[str, Any]
"""Its `games`, each a `review` and a `gcg`; `failures`; `aliases`; and how many files are `left`.
Version 0.1.0 kept only the first two."""


class KeptSeason:
    """Its games count from 1, and no two have the same `file`."""

    def __init__(self, kept: Kept) -> None:
        self.kept, self._games = kept, kept.content["games"]
        self.aliases: dict[str, str] = kept.content.get("aliases", {})
        self._files = _told_apart(x["review"]["file"] for x in self._games)
        self._names = Season(self.aliases)
        self.numbers = range(1, len(self._games) + 1)

    def review(self, number: int) -> Review:
        return replace(from_fields(self._game(number)["review"]), file=self._files[number - 1])

    def gcg(self, number: int) -> str:
        """With the review's findings as notes."""
        return str(self._game(number)["gcg"])

    def record(self, number: int) -> GameRecord:
        words = sources.named(self._game(number)["review"]["lexicon"])
        return read_record(self.gcg(number).encode(), self._files[number - 1], UserChoices(words))

    def name_for(self, name: str) -> str:
        """Only full names are merged, since two players may share a nickname."""
        return known_as(self._names, name, name)

    def players(self, reviews: Iterable[Review]) -> list[PlayerSeason]:
        season = Season()
        for review in reviews:
            first, second = (replace(x, name=self.name_for(x.name)) for x in review.sides)
            season.add(replace(review, sides=(first, second)))
        return season.players()

    def seat_of(self, player: str, review: Review) -> int | None:
        keys = self.keys_in(review)
        return keys.index(name_key(player)) if name_key(player) in keys else None

    def keys_in(self, review: Review) -> list[str]:
        return [name_key(self.name_for(x.name)) for x in review.sides]

    def merged(self, name: str, others: list[str]) -> dict[str, str]:
        """The aliases, if just these are the player's other names."""
        aliases = {x: y for x, y in self.aliases.items() if name not in (x, y)}
        aliases = {x: name if y in others else y for x, y in aliases.items()}
        return aliases | {x: name for x in others if x != name}

    @property
    def faults(self) -> list[str]:
        """Why any of the files that it was given were not reviewed in full."""
        left, failures = self.kept.content.get("left"), self.kept.content["failures"]
        if not left:
            return list(failures)
        files = len(self._games) + left
        return [f"It is not finished, and lacks {left:,} of its {files:,} files.", *failures]

    def notes(self, reviews: Iterable[Review]) -> list[str]:
        return [*self.faults, *wording.notes_of(reviews)]

    def _game(self, number: int) -> Content:
        if number not in self.numbers:
            raise NotFound(f"the review has no game {quoted(str(number))}")
        return dict(self._games[number - 1])


def _told_apart(files: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for file in files:
        name, count, suffix = file, 1, PurePath(file).suffix
        while name in taken:
            count += 1
            name = f"{file.removesuffix(suffix)} ({count}){suffix}"
        taken[name] = None
    return list(taken)


class Growing:
    """A review that is being made, or added to. It is in the library from its first game on."""

    def __init__(self, store: Store, id: str | None, files: int) -> None:
        self._store, self.id, self._left = store, id, files
        self._games: list[Content] = []
        self._failures: list[str] = []

    def add(self, record: GameRecord, review: Review) -> None:
        gcg = record.to_gcg(gcg_notes(review))
        self._games.append({"review": as_fields(review), "gcg": gcg})
        self._left -= 1

    def fail(self, cause: str) -> None:
        self._failures.append(cause)
        self._left -= 1

    def remark(self, note: str) -> None:
        self._failures.append(note)

    def save(self) -> str:
        """Its id. Raises `InputError` if it has no game."""
        if self.id:
            change(self._store, self.id, self._extended)
        elif self._games:
            content = self._extended({"games": [], "failures": []})
            title, detail, text = _listing(content)
            self.id = self._store.add("review", title, content, detail=detail, text=text).id
        else:
            more = f" None of the {len(self._failures):,} files could be reviewed."
            raise InputError(self._failures[0] + (f".{more}" if self._failures[1:] else ""))
        self._games, self._failures = [], []
        return self.id

    def _extended(self, old: Content) -> Content:
        games, failures = old["games"] + self._games, old["failures"] + self._failures
        return old | {"games": games, "failures": failures, "left": self._left}


def change(store: Store, id: str, edit: Callable[[Content], Content]) -> Kept:
    """Names may be merged while games are being added, and neither change is lost."""
    while True:
        kept = store.get("review", id)
        title, detail, text = _listing(content := edit(kept.content))
        with suppress(Conflict):
            return store.change(kept, title, content, detail=detail, text=text)


def _listing(content: Content) -> tuple[str, str, str]:
    """For the library: its title, its detail, and the further text that a search looks in."""
    reviews = [x["review"] for x in content["games"]]
    files, lists = [x["file"] for x in reviews], dict.fromkeys(x["lexicon"] for x in reviews)
    sides = [side for x in reviews for side in x["sides"]]
    names = [content.get("aliases", {}).get(x["name"], x["name"]) for x in sides]
    title, span = wording.title(from_fields(reviews[0])), files[0]
    if len(reviews) > 1:
        title = f"{max(dict.fromkeys(names), key=names.count)}: {len(reviews):,} games"
        span += f" to {files[-1]}"
    parts = [span, ", ".join(lists), "not finished" if content.get("left") else ""]
    text = dict.fromkeys([*files, *(x[y] for x in sides for y in ("name", "nickname"))])
    return printable(title), " · ".join(filter(None, parts)), " ".join(text)
