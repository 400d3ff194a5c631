"""The study box."""

import json
import time
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from sqlite3 import Connection, Row
from typing import TYPE_CHECKING, Any, Literal

from kibitz.core.errors import InputError, printable, quoted
from kibitz.core.io import files
from kibitz.core.io.sheets import csv_bytes
from kibitz.core.versions import fingerprint
from kibitz.scrabble.engine.engine import Engine, engine_and_position, setting_of
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.rules.tiles import TileSet
from kibitz.scrabble.study.box.card_files import puzzle_from
from kibitz.scrabble.study.box.cards import Added, Card, CardKind, Marking, Status
from kibitz.scrabble.study.box.database import Database
from kibitz.scrabble.study.box.marking import mark_words
from kibitz.scrabble.study.box.schedule import moment, rescheduled
from kibitz.scrabble.study.puzzles.puzzle import Attempt, Puzzle
from kibitz.words.alphabet import LetterError, codec
from kibitz.words.lexicon import words_of

if TYPE_CHECKING:
    from kibitz.scrabble import GameRecord, Review

_Standing = Literal["new", "due", "changed", "later", "set_aside"]
_IN_TURN = (
    "SELECT * FROM cards WHERE due <= :now ORDER BY due",
    "SELECT * FROM cards WHERE due > :now AND puzzle IS NULL ORDER BY due",
    "SELECT * FROM cards WHERE due IS NULL ORDER BY id",
)
_WITH_COUNTS = """SELECT cards.*, count(card) AS answers, total(correct) AS right_answers
    FROM cards LEFT JOIN answers ON card = id GROUP BY id ORDER BY id"""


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
        self.engine, self._clock = engine or Engine(), clock
        self._db = Database(files.data_folder() / "study.db" if path is None else Path(path))
        self._spell = codec(self.engine.lexicon.alphabet)
        self._language = _language_of(self.engine.rules.tiles)
        self._found: dict[str, list[bytes]] = {}  # the words of each alphagram so far

    def add_words(self, words: Iterable[str], source: str = "") -> Added:
        """Each is a word, or its letters in any order. New cards are asked in this order."""
        if isinstance(words, str):
            raise InputError("give a list of words, not one string")
        cards, left_out = {}, []
        for word in words:
            if (alphagram := self._alphagram(word)) and self._words(alphagram):
                cards[alphagram] = self._language, alphagram, None, printable(source)
            else:
                left_out.append(word)
        return self._add(list(cards.values()), left_out)

    def add_puzzles(self, puzzles: Iterable[Puzzle]) -> Added:
        """One whose word list is not kept is set aside until it is."""
        cards, left_out = {}, []
        for puzzle in map(_naming_its_list, puzzles):
            if language := self._language_if_sound(puzzle):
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
        from kibitz.scrabble.study.puzzles.making import puzzles_from_review

        box = StudyBox(engine or Engine(review.lexicon), self._db.path, clock=self._clock)
        words = [x.missed_word for x in review.turns if x.missed_word and seat in (None, x.seat)]
        made = puzzles_from_review(game, review, box.engine, seat=seat, threads=threads, stop=stop)
        return box.add_words(words, Path(review.file).name) + box.add_puzzles(made)

    def remove(self, cards: Iterable[int | str]) -> int:
        """Forget cards and their progress, by id or by their letters. If one is not in the box,
        `InputError` is raised and all of them stay."""
        query = "SELECT id FROM cards WHERE id = ? OR language = ? AND question = ?"
        with self._db.transaction(write=True) as db:
            ids = set()
            for card in cards:
                number, letters = (card, "") if isinstance(card, int) else (0, card)
                keys = str(number), self._language, self._alphagram(letters)
                if not (row := db.execute(query, keys).fetchone()):
                    raise InputError(f"the study box has no card {quoted(str(card))}")
                ids.add(row["id"])
            db.executemany("DELETE FROM cards WHERE id = ?", [(x,) for x in ids])
        return len(ids)

    def next(self, skip: Container[int] = (), *, kind: CardKind | None = None) -> Card | None:
        """The card to ask now: the longest overdue, or else the oldest new one. `skip` has ids."""
        now = self._clock()
        with self._db.transaction() as db:
            rows = (row for query in _IN_TURN for row in db.execute(query, {"now": now}))
            wanted = (x for x in rows if x["id"] not in skip and kind in (None, _kind_of(x)))
            return next(filter(None, (self._card(row, now) for row in wanted)), None)

    def puzzle(self, id: int) -> Puzzle:
        """That of a card which is to be asked, with its answer."""
        with self._db.transaction() as db:
            row = self._asked(db, id)
        if not row["puzzle"]:
            raise InputError(f"card {id} is no puzzle")
        return _puzzle_of(row)

    def mark(self, id: int, attempt: str, *, hooks: bool = False) -> Marking:
        """What `answer` would say, with nothing recorded."""
        with self._db.transaction() as db:
            row = self._asked(db, id)
        if row["puzzle"]:
            judged = self._judged(_puzzle_of(row), attempt)
            return Marking(judged.correct, attempt=judged)
        return mark_words(self.engine.lexicon, self._words(row["question"]), attempt, hooks)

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
            entry = printable(attempt.strip()), marking.correct, printable(self._list_of(row))
            db.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", (id, now, *entry))
        return replace(marking, due=moment(values["due"]))

    def status(self, *, kind: CardKind | None = None) -> Status:
        rows = [x for x in self._rows("SELECT * FROM cards") if kind in (None, _kind_of(x))]
        now = self._clock()
        standings = [self._standing(row, now) for row in rows]
        later = [row["due"] for row, x in zip(rows, standings, strict=True) if x == "later"]
        counts = Counter(standings)
        aside = (row for row, x in zip(rows, standings, strict=True) if x == "set_aside")
        lacking = (self._list_lacking(row["question"]) for row in aside if row["puzzle"])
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
        return csv_bytes(self._history() if history else self._progress())

    def _progress(self) -> Iterator[list[object]]:
        yield [
            "question", "answer", "kind", "id", "status", "due", "answers", "correct", "stability",
            "difficulty", "last_answered", "added", "source",
        ]  # fmt: skip
        now = self._clock()
        for row in self._rows(_WITH_COUNTS):
            answer = _puzzle_of(row).answer if row["puzzle"] else " ".join(self._spelled(row))
            yield [
                *(row["question"], answer or row["shown"], _kind_of(row), row["id"]),
                *(self._standing(row, now), _time_text(row["due"])),
                *(row["answers"], int(row["right_answers"]), row["stability"], row["difficulty"]),
                *(_time_text(row["last_review"]), _time_text(row["added"]), row["source"]),
            ]

    def _history(self) -> Iterator[list[object]]:
        yield ["question", "id", "time", "attempt", "correct", "lexicon"]
        query = """SELECT question, id, time, attempt, correct, lexicon
            FROM answers JOIN cards ON card = id ORDER BY answers.rowid"""
        for question, id, seconds, *rest in self._rows(query):
            yield [question, id, _time_text(seconds), *rest]

    def _rows(self, query: str) -> list[Row]:
        with self._db.transaction() as db:
            return db.execute(query).fetchall()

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
        if (standing := self._standing(row, self._clock())) == "later":
            raise InputError(f"card {id} has been answered already, and is not due yet")
        if row["puzzle"] and (name := self._list_lacking(row["question"])):
            raise InputError(f"card {id} needs the word list {quoted(name)}, which is not kept")
        if standing == "set_aside":
            raise InputError(f"card {id} has no answer in {self._list_of(row)}")
        return row

    def _list_of(self, row: Row) -> str:
        """The name of the word list that a card is judged with."""
        if row["puzzle"]:
            with suppress(InputError):
                return engine_and_position(self.engine, row["question"])[0].lexicon.name
        return self.engine.lexicon.name

    def _card(self, row: Row, now: float) -> Card | None:
        standing = self._standing(row, now)
        if standing == "later" or standing == "set_aside":
            return None
        count = 1 if row["puzzle"] else len(self._words(row["question"]))
        return Card(row["id"], _kind_of(row), row["question"], count, standing)

    def _standing(self, row: Row, now: float) -> _Standing:
        words = self._spelled(row)
        if not (words or (row["puzzle"] and self._fits(row))):
            return "set_aside"
        if row["due"] is None:
            return "new"
        if not set(words) <= set(row["shown"].split()):
            return "changed"
        return "due" if row["due"] <= now else "later"

    # Alphagrams

    def _alphagram(self, letters: str) -> str:
        try:
            return self._spell.exact(bytes(sorted(self._spell.word(letters))))
        except LetterError:
            return ""

    def _words(self, alphagram: str) -> list[bytes]:
        if alphagram not in self._found:
            rack = self._spell.word(alphagram)
            self._found[alphagram] = sorted(words_of(self.engine.lexicon, len(rack), rack))
        return self._found[alphagram]

    def _spelled(self, row: Row) -> list[str]:
        """The words of a card, if it is an alphagram in this language."""
        if row["puzzle"] or row["language"] != self._language:
            return []
        return list(map(self._spell.plain, self._words(row["question"])))

    # Puzzles

    def _fits(self, row: Row) -> bool:
        if self._list_lacking(row["question"]):
            return False
        return bool(self._language_if_sound(_puzzle_of(row)) == row["language"])

    def _list_lacking(self, question: str) -> str | None:
        """The list that a position names, if it is not kept and no other was chosen. The usual one
        is no stand-in: it would call the player's own words phonies, and may have a better move."""
        with suppress(InputError):
            setting = setting_of(self.engine, engine_and_position(self.engine, question)[1])
            return setting.named if setting.words_from == "default" else None
        return None

    def _language_if_sound(self, puzzle: Puzzle) -> str | None:
        """None unless the answer can be played, as far as can be told without a lacking list."""
        with suppress(InputError):
            engine, position = engine_and_position(self.engine, puzzle.cgp)
            if not engine.score(position, puzzle.answer).invalid or self._list_lacking(puzzle.cgp):
                return _language_of(position.rules.tiles)
        return None

    def _judged(self, puzzle: Puzzle, move: str) -> Attempt:
        from kibitz.scrabble.study.puzzles.attempts import judge_attempt

        if move.strip():
            return judge_attempt(puzzle, move, self.engine)
        answer = puzzle.display or puzzle.answer
        return Attempt("", False, f"The answer is {answer}. {puzzle.reason}".strip())


def _naming_its_list(puzzle: Puzzle) -> Puzzle:
    """The position of one that was made with a file of words does not name that."""
    with suppress(InputError):
        *fields, operations = cgp.split(puzzle.cgp)
        stated, name = cgp.operations(operations), Path(puzzle.lexicon).stem.replace(";", "")
        if name and "lex" not in stated:
            return replace(puzzle, cgp=" ".join([*fields, cgp.joined(stated | {"lex": name})]))
    return puzzle


def _language_of(tiles: TileSet) -> str:
    """English and French have the same letters, but AEINRST is another question in each."""
    return fingerprint(sorted(zip(tiles.alphabet.letters, tiles.points[1:], strict=True)))


def _kind_of(row: Row) -> CardKind:
    return "puzzle" if row["puzzle"] else "alphagram"


def _puzzle_of(row: Row) -> Puzzle:
    return puzzle_from(row["puzzle"], f"card {row['id']} of the study box")


def _time_text(seconds: float | None) -> str:
    return "" if seconds is None else moment(seconds).isoformat(timespec="seconds")
