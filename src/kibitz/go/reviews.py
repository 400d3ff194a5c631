"""The mistakes of a game: each position is searched, and a move costs what the next one shows."""

from collections.abc import Callable
from dataclasses import dataclass

from kibitz.core.tasks.progress import Progress, silent
from kibitz.go.board import Board, before_move
from kibitz.go.player import Player
from kibitz.go.points import Colour
from kibitz.go.search.results import Analysis

MISTAKE = 0.1  # of the chance to win


@dataclass(frozen=True)
class ReviewedMove:
    number: int
    colour: Colour
    move: str
    win: float  # the mover's chance after it
    best: str
    best_win: float
    loss: float
    lead: float  # Black's, in points, after it


def review(
    board: Board,
    player: Player | None = None,
    *,
    progress: Progress = silent,
    stop: Callable[[], bool] = bool,
) -> list[ReviewedMove]:
    """Every move that led to `board`; or, if it is stopped, the first ones."""
    player, moves, found = player or Player(), board.moves, list[ReviewedMove]()
    before: Analysis | None = None
    for number, (colour, move) in enumerate(moves, 1):
        if not before or before.mover != colour:
            before = player.analyze(before_move(board, number), stop=stop)
        after = player.analyze(before_move(board, number + 1), stop=stop)
        if stop():
            break
        win = after.win if after.mover == colour else 1 - after.win
        best_win = win if move == before.best else before.win
        loss = max(0, best_win - win)
        found.append(
            ReviewedMove(number, colour, move, win, before.best, best_win, loss, after.lead)
        )
        progress("Reviewing", number, len(moves))
        before = after
    return found
