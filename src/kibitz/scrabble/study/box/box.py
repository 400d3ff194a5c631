"""The study box."""

import json
import time
from collections import Counter
from collections.abc import Callable, Container, Iterable
from dataclasses import asdict, replace
from pathlib import Path
from sqlite3 import Connection, Row
from types import UnionType
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from kibitz.core.errors import InputError, expect, printable, quoted
from kibitz.core.io import files
from kibitz.core.io.sheets import csv_bytes
from kibitz.scrabble.engine.engine import Engine, engine_or_usual
from kibitz.scrabble.study.box.answer_key import AnswerKey, kind_of, naming_its_list, puzzle_of
from kibitz.scrabble.study.box.card_files import puzzle_from
from kibitz.scrabble.study.box.cards import Added, Card, CardKind, Marking, Status
from kibitz.scrabble.study.box.database import Database
from kibitz.scrabble.study.box.exports import answer_rows, card_rows
from kibitz.scrabble.study.box.schedule import moment, rescheduled
from kibitz.scrabble.study.puzzles.puzzle import Puzzle

if TYPE_CHECKING:
    from kibitz.scrabble import GameRecord, Review

_Thing = TypeVar("_Thing")
_IN_TURN = (
    "SELECT * FROM cards WHERE due <= :now ORDER BY due",
    "SELECT * FROM cards WHERE due > :now AND puzzle IS NULL ORDER BY due",
    "SELECT * FROM cards WHERE due IS NULL ORDER BY id",
)


class StudyBox:
    """Alphagrams and puzzles, each asked again when FSRS expects it to be nearly forgotten.

    An alphagram's answers come from the `engine`'s word list, so progress outlasts any one list.
    `path` is an SQLite file, by default in Kibitz's data folder. Every change is on the disk when
    its method returns, and threads may share a box. `clock` gives the seconds since 1970.
    """

    def __init__(
        self,
        engine: Engine | None = None,
        path: files.PathLike | None = None,
        *,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.engine, self._clock = engine_or_usual(engine), clock
        self._db = Database(files.data_folder() / "study.db" if path is None else Path(path))
        self._key = AnswerKey(self.engine)

    def add_words(self, words: Iterable[str], source: str = "") -> Added:
        """Each is a word, or its letters in any order. New cards are asked in this order."""
        cards, left_out = {}, []
        for word in _listed(words, str, "words"):
            if (alphagram := self._key.alphagram(word)) and self._key.words(alphagram):
                cards[alphagram] = self._key.language, alphagram, None, printable(source)
            else:
                left_out.append(word)
        return self._add(list(cards.values()), left_out)

    def add_puzzles(self, puzzles: Iterable[Puzzle]) -> Added:
        """One whose word list is not kept is set aside until it is."""
        cards, left_out = {}, []
        for number, given in enumerate(_listed(puzzles, Puzzle, "puzzles"), 1):
            # A puzzle that could not be read back would stop every later quiz.
            puzzle = naming_its_list(puzzle_from(json.dumps(asdict(given)), f"puzzle {number}"))
            if language := self._key.language_if_sound(puzzle):
                content = json.dumps(asdict(puzzle))
                cards[puzzle.cgp] = language, puzzle.cgp, content, printable(puzzle.source)
            else:
                answer = puzzle.display or puzzle.answer
                left_out.append(f"{answer} ({puzzle.source})" if puzzle.source else answer)
        return self._add(list(cards.values()), left_out)

    def add_review(
        self,
        game: "GameRecord",
        review: "Review",
        engine: Engine | None = None,
        *,
        seat: int | None = None,
        threads: int | None = None,
        stop: Callable[[], bool] = bool,
    ) -> Added:
        """A `seat`'s words to study, or both seats', and a puzzle for each clear mistake.

        `engine` must have the word list that the `review` used; by default it is the one of that
        name. Making the puzzles takes some seconds.
        """
        from kibitz.scrabble.study.puzzles.making import mistakes_of, puzzles_from_review

        words = [x.missed_word for x in mistakes_of(game, review, seat) if x.missed_word]
        box = StudyBox(engine or Engine(review.lexicon), self._db.path, clock=self._clock)
        made = puzzles_from_review(game, review, box.engine, seat=seat, threads=threads, stop=stop)
        return box.add_words(words, Path(review.file).name) + box.add_puzzles(made)

    def remove(self, cards: Iterable[int | str]) -> int:
        """Forget cards and their progress, by id or by their letters. If one is not in the box,
        `InputError` is raised and all of them stay."""
        query = "SELECT id FROM cards WHERE id = ? OR language = ? AND question = ?"
        with self._db.transaction(write=True) as db:
            ids = set()
            for card in _listed(cards, int | str, "ids or words"):
                number, letters = (card, "") if isinstance(card, int) else (0, card)
                keys = str(number), self._key.language, self._key.alphagram(letters)
                if not (row := db.execute(query, keys).fetchone()):
                    raise InputError(f"the study box has no card {quoted(str(card))}")
                ids.add(row["id"])
            db.executemany("DELETE FROM cards WHERE id = ?", [(x,) for x in ids])
        return len(ids)

    def next(self, skip: Container[int] = (), *, kind: CardKind | None = None) -> Card | None:
        """The card to ask now: the longest overdue, or else the oldest new one. `skip` has ids."""
        now, kinds = self._clock(), _kinds(kind)
        with self._db.transaction() as db:
            rows = (row for query in _IN_TURN for row in db.execute(query, {"now": now}))
            wanted = (x for x in rows if x["id"] not in skip and kind_of(x) in kinds)
            return next(filter(None, (self._card(row, now) for row in wanted)), None)

    def puzzle(self, id: int) -> Puzzle:
        """That of a card which is to be asked, with its answer."""
        with self._db.transaction() as db:
            row = self._asked(db, id)
        if not row["puzzle"]:
            raise InputError(f"card {id} is no puzzle")
        return puzzle_of(row)

    def mark(self, id: int, attempt: str, *, hooks: bool = False) -> Marking:
        """What `answer` would say, with nothing recorded."""
        expect("the attempt", attempt, str, "a string, such as 'CARE RACE'")
        with self._db.transaction() as db:
            row = self._asked(db, id)
        return self._key.mark(row, attempt, hooks)

    def answer(self, id: int, attempt: str, *, hooks: bool = False) -> Marking:
        """Mark an attempt at a card that is to be asked, and record it. An empty one gives up.

        For a puzzle it is a move. For an alphagram it is the words, with spaces between. Each may
        have its hooks, as in S:CARE:DRSTX, and with `hooks` it must. `InputError` means that
        nothing was recorded: the attempt was mistyped, or the card has been answered already.
        """
        marking = self.mark(id, attempt, hooks=hooks)
        with self._db.transaction(write=True) as db:
            row, now = self._asked(db, id), self._clock()
            shown = sorted({*row["shown"].split(), *(x.word for x in marking.solutions)})
            values: dict[str, Any] = rescheduled(row, marking.correct, now)
            values["shown"] = " ".join(shown)
            columns = ", ".join(f"{name} = :{name}" for name in values)
            db.execute(f"UPDATE cards SET {columns} WHERE id = :id", values | {"id": id})
            entry = printable(attempt.strip()), marking.correct, printable(self._key.list_of(row))
            db.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", (id, now, *entry))
        return replace(marking, due=moment(values["due"]))

    def status(self, *, kind: CardKind | None = None) -> Status:
        now, kinds = self._clock(), _kinds(kind)
        rows = [x for x in self._db.rows("SELECT * FROM cards") if kind_of(x) in kinds]
        standings = [self._key.standing(row, now) for row in rows]
        later = [row["due"] for row, x in zip(rows, standings, strict=True) if x == "later"]
        counts = Counter(standings)
        aside = (row for row, x in zip(rows, standings, strict=True) if x == "set_aside")
        lacking = (self._key.list_lacking(row["question"]) for row in aside if row["puzzle"])
        return Status(
            cards=len(rows),
            due=counts["due"] + counts["changed"],
            new=counts["new"],
            later=len(later),
            set_aside=counts["set_aside"],
            next_due=moment(min(later)) if later else None,
            lists_needed=tuple(dict.fromkeys(filter(None, lacking))),
        )

    def to_csv(self, *, history: bool = False) -> bytes:
        """A row for each card, or with `history` for each answer. No cell is a formula."""
        db = self._db
        return csv_bytes(answer_rows(db) if history else card_rows(db, self._key, self._clock()))

    def _add(self, cards: list[Any], left_out: list[str]) -> Added:
        query = """INSERT INTO cards (language, question, puzzle, source, added)
            VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"""
        now = self._clock()
        with self._db.transaction(write=True) as db:
            db.executemany(query, [(*card, now) for card in cards])
            added = db.total_changes
        return Added(added, len(cards) - added, tuple(dict.fromkeys(left_out)))

    def _asked(self, db: Connection, id: int) -> Row:
        row: Row | None = db.execute("SELECT * FROM cards WHERE id = ?", [str(id)]).fetchone()
        if row is None:
            raise InputError(f"the study box has no card {id}")
        if (standing := self._key.standing(row, self._clock())) == "later":
            raise InputError(f"card {id} has been answered already, and is not due yet")
        if row["puzzle"] and (name := self._key.list_lacking(row["question"])):
            raise InputError(f"card {id} needs the word list {quoted(name)}, which is not kept")
        if standing == "set_aside":
            raise InputError(f"card {id} has no answer in {self._key.list_of(row)}")
        return row

    def _card(self, row: Row, now: float) -> Card | None:
        standing = self._key.standing(row, now)
        if standing == "later" or standing == "set_aside":
            return None
        count = 1 if row["puzzle"] else len(self._key.words(row["question"]))
        return Card(row["id"], kind_of(row), row["question"], count, standing)


def _listed(things: Iterable[_Thing], kind: type | UnionType, name: str) -> list[_Thing]:
    """A string is iterable too, and would be taken for its letters."""
    if isinstance(things, str) or not isinstance(things, Iterable):
        raise InputError(f"give a list of {name}, not one {type(things).__name__}")
    found = list(things)
    if others := [x for x in found if not isinstance(x, kind)]:
        raise InputError(f"give a list of {name}, not of {type(others[0]).__name__}")
    return found


def _kinds(kind: CardKind | None) -> tuple[CardKind, ...]:
    if kind is not None and kind not in get_args(CardKind):
        raise InputError(f"a card's kind is 'alphagram' or 'puzzle', not {kind!r}")
    return (kind,) if kind else get_args(CardKind)
