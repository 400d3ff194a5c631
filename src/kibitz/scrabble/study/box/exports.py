"""The study box as rows for a spreadsheet, each table after its headings."""

from collections.abc import Iterator

from kibitz.scrabble.study.box.answer_key import AnswerKey, kind_of, puzzle_of
from kibitz.scrabble.study.box.database import Database
from kibitz.scrabble.study.box.schedule import moment

_CARDS = """SELECT cards.*, count(card) AS answers, total(correct) AS right_answers
    FROM cards LEFT JOIN answers ON card = id GROUP BY id ORDER BY id"""
_ANSWERS = """SELECT question, id, time, attempt, correct, lexicon
    FROM answers JOIN cards ON card = id ORDER BY answers.rowid"""


def card_rows(db: Database, key: AnswerKey, now: float) -> Iterator[list[object]]:
    yield [
        "question", "answer", "kind", "id", "status", "due", "answers", "correct", "stability",
        "difficulty", "last_answered", "added", "source",
    ]  # fmt: skip
    for row in db.rows(_CARDS):
        answer = puzzle_of(row).answer if row["puzzle"] else " ".join(key.spelled(row))
        yield [
            *(row["question"], answer or row["shown"], kind_of(row), row["id"]),
            *(key.standing(row, now), _time_text(row["due"])),
            *(row["answers"], int(row["right_answers"]), row["stability"], row["difficulty"]),
            *(_time_text(row["last_review"]), _time_text(row["added"]), row["source"]),
        ]


def answer_rows(db: Database) -> Iterator[list[object]]:
    yield ["question", "id", "time", "attempt", "correct", "lexicon"]
    for question, id, seconds, *rest in db.rows(_ANSWERS):
        yield [question, id, _time_text(seconds), *rest]


def _time_text(seconds: float | None) -> str:
    return "" if seconds is None else moment(seconds).isoformat(timespec="seconds")
