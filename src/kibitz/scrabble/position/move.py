"""What the engine says about moves."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, overload

from kibitz.scrabble.rules.drawing import tiles_html

_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Move:
    """A move in GCG's notation, which `str` gives too, with what it scores and keeps."""

    text: str
    score: int
    leave: str
    equity: float

    @property
    def kind(self) -> Literal["play", "exchange", "pass"]:
        return "pass" if self.text == "-" else "exchange" if self.text[0] == "-" else "play"

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        leave = tiles_html(self.leave) if self.leave else "nothing"
        return (
            f"{tiles_html(self.text)} scores {self.score}, keeps {leave}: equity {self.equity:.1f}"
        )


class Playable:
    """A search's finding. Like a `Move`, it can be given wherever a move's text is taken."""

    move: str

    def __str__(self) -> str:
        return self.move


class Moves(Sequence[Move]):
    """A position's moves, best first. They become objects only when they are looked at."""

    def __init__(self, answer: str) -> None:
        self._answer = answer

    @property
    def plays(self) -> int | None:
        """How many placements the position has in all, or None if they were not counted."""
        count = self._answer[len('{"plays": ') : self._answer.index(",")]
        return None if count == "null" else int(count)

    def to_json(self) -> str:
        """What `kibitz scrabble moves --json` prints."""
        return self._answer

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | Sequence[Move]:
        return self._moves[index]

    def __iter__(self) -> Iterator[Move]:
        return iter(self._moves)

    def __len__(self) -> int:
        return len(self._moves)

    def __str__(self) -> str:
        rows = [("", "Move", "Score", "Leave", "Equity"), *self._rows(len(self))]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        form = "{:>%d}  {:<%d}  {:>%d}  {:<%d}  {:>%d}" % tuple(widths)  # noqa: UP031
        return "\n".join(form.format(*row) for row in rows)

    def __repr__(self) -> str:
        return f"<Moves: {', '.join(map(str, self[:3]))}{', ...' * (len(self) > 3)} ({len(self)})>"

    def _repr_html_(self) -> str:
        rows = "".join(
            "<td>".join(["<tr>", n, tiles_html(text), score, leave and tiles_html(leave), equity])
            for n, text, score, leave, equity in self._rows(_SHOWN)
        )
        more = f"<tr><td><td>and {len(self) - _SHOWN:,} more" * (len(self) > _SHOWN)
        return f"<table><tr><th><th>Move<th>Score<th>Leave<th>Equity{rows}{more}</table>"

    def _rows(self, count: int) -> list[tuple[str, str, str, str, str]]:
        return [
            (str(rank), move.text, str(move.score), move.leave, f"{move.equity:.1f}")
            for rank, move in enumerate(self[:count], 1)
        ]

    @cached_property
    def _moves(self) -> tuple[Move, ...]:
        return tuple(Move(*fields.values()) for fields in json.loads(self._answer)["moves"])


@dataclass(frozen=True, slots=True)
class Scoring:
    """A move's score, every word that it forms (the main one first), and those not in the list."""

    score: int
    words: tuple[str, ...]
    invalid: tuple[str, ...]
