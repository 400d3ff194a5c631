"""An explanation, for a person at a terminal."""

import textwrap
from collections.abc import Iterable
from dataclasses import astuple

import click

from kibitz.cli import output
from kibitz.scrabble import Explanation, Position
from kibitz.scrabble.explanations.results import Fact
from kibitz.scrabble.position.position import raw_of, summary
from kibitz.scrabble.rules.drawing import board_text

_WIDTH, _MARK = 96, "*"
_MARKED = ("opens", "blocks", "setup", "spot", "refutation")
_PARTS = ("Score", "Leave", "Reply", "Follow-up", "Rest")


def explanation_text(position: Position, found: Explanation) -> str:
    names = [
        "pass" if x.move == "-" else f"{x.display} (off)" if x.challenged else x.display
        for x in found.moves
    ]
    form = ".0f" if found.method == "endgame" else ".1f"
    rows = [
        (name, str(x.score), x.leave, f"{x.equity:{form}}", f"{x.win:.1%}")
        for name, x in zip(names, found.moves, strict=True)
    ]
    amounts = [f"{x:+z{form}}" for x in (*astuple(found.parts), found.difference)]
    blocks = [
        f"{_boards(position, found, names)}\n\n{summary(position)}",
        output.table(("Move", "Score", "Leave", "Equity", "Win"), rows, (0, 2)),
        output.table(("", *_PARTS, "Difference"), [(f"{names[0]} gains", *amounts)]),
        _wrapped(found.summary),
    ]
    reasons = [x for x in found.facts if x.kind != "line"]
    for side in dict.fromkeys(x.favours for x in reasons):
        facts = _bullets(x for x in reasons if x.favours == side)
        blocks.append(f"For {names[side]}:\n{facts}")
    blocks.append(_bullets(x for x in found.facts if x.kind == "line"))
    blocks.append(_method(found))
    return "\n\n".join(filter(None, blocks))


def _method(found: Explanation) -> str:
    if found.method == "endgame":
        return "This is proved." if found.proved else ""
    rollouts = f"{output.counted(found.rollouts, 'rollout')} of each move, with seed {found.seed}."
    return (
        f"The chances are proved. The points are from {rollouts}"
        if found.proved
        else f"From {rollouts}"
    )


def _wrapped(text: str, first: str = "") -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=" " * len(first))


def _bullets(facts: Iterable[Fact]) -> str:
    return "\n".join(_wrapped(x.text, "- ") for x in facts)


def _boards(position: Position, found: Explanation, names: list[str]) -> str:
    boards = [[f"   After {names[x]}", *_board(position, found, x)] for x in (0, 1)]
    width = max(len(click.unstyle(x)) for x in boards[0]) + 4
    lines = [
        left + " " * (width - len(click.unstyle(left))) + right
        for left, right in zip(*boards, strict=True)
    ]
    if any(x.kind in _MARKED for x in found.facts):
        lines.append(f"   {_MARK} marks a place that is named below.")
    return "\n".join(lines)


def _board(position: Position, found: Explanation, side: int) -> list[str]:
    move, layout = found.moves[side], position.rules.layout
    board = raw_of(position.after(move) if move.tiles else position).board
    new = {(x.row, x.column) for x in move.tiles}
    marked = {x for y in found.facts if y.after == side and y.kind in _MARKED for x in y.squares}

    def paint(text: str, index: int) -> str:
        square = divmod(index, layout.columns)
        if board[index]:
            return click.style(text, bold=True, reverse=square in new or None)
        if square in marked:
            return click.style(_MARK.ljust(len(text)), fg="bright_yellow", bold=True)
        return click.style(text, dim=True)

    return board_text(layout, position.rules.tiles, board, paint).split("\n")
