"""A review for other programs: as rows of CSV, and as notes in its GCG."""

import codecs

from kibitz.core.io.sheets import csv_bytes
from kibitz.scrabble.reviews.results import OWN_NOTE, Review, Turn
from kibitz.scrabble.reviews.wording import move_name, verdict_sentences

_COLUMNS = (
    "file", "turn", "player", "rack", "move", "score", "method", "win", "best", "best_score",
    "win_cost", "equity_cost", "mistake", "missed_word", "luck", "notes",
    "verdict", "not_judged", "win_cost_low", "win_cost_high", "equity_cost_low", "equity_cost_high",
    "phonies", "reason",
)  # fmt: skip
CSV_HEAD = codecs.BOM_UTF8 + csv_bytes([_COLUMNS])  # spreadsheets need the mark to read UTF-8


def csv_rows(review: Review) -> bytes:
    return csv_bytes(_csv_row(review, x) for x in review.turns)


def _csv_row(review: Review, x: Turn) -> list[object]:
    played = review.file, x.turn, review.sides[x.seat].name, x.rack, x.move, x.score
    best = (x.best[0].move, x.best[0].score) if x.best else (None, None)
    judged = x.win_cost, x.equity_cost, x.mistake, x.missed_word, x.luck
    intervals = (y or (None, None) for y in (x.win_cost_interval, x.equity_cost_interval))
    verdict = [x.verdict, x.not_judged, *(end for y in intervals for end in y), " ".join(x.phonies)]
    return [*played, x.method, x.win, *best, *judged, " ".join(review.notes), *verdict, x.reason]


def gcg_notes(review: Review) -> dict[int, str]:
    """By turn."""
    notes = {1: " ".join([OWN_NOTE, *review.notes])} if review.notes else {}
    for turn in review.turns:
        words = notes.get(turn.turn, OWN_NOTE)
        if turn.verdict or turn.phonies:
            words += f" {verdict_sentences(turn)}"
        if turn.best:
            options = ", ".join(f"{move_name(x)} {x.score} ({x.win:.1%})" for x in turn.best)
            words += f" This wins {turn.win:.1%}. Best by {review.lexicon}: {options}."
        if turn.verdict or turn.phonies:
            notes[turn.turn] = words
    return notes
