"""What each move of a game cost: the position after it, against the one after the best move."""

from collections.abc import Callable
from dataclasses import dataclass

from kibitz.core.tasks.progress import Progress, silent
from kibitz.go.board import Board, before_move
from kibitz.go.player import Player
from kibitz.go.points import Colour, IllegalMoveError
from kibitz.go.search.results import Analysis

MISTAKE = 3  # points
SLIP, SWING = 1, 0.1  # so many points are a mistake too, if they cost so much of the chance
_LONGEST_LINE = 10


@dataclass(frozen=True)
class ReviewedMove:
    number: int
    colour: Colour
    move: str
    win: float  # the mover's chance after it
    best: str
    best_win: float
    loss: float  # of the chance
    lead: float  # Black's, in points, after it
    best_lead: float  # and after the best move
    points_lost: float
    line: tuple[str, ...]  # the likeliest way on, from the best move

    @property
    def is_mistake(self) -> bool:
        return self.points_lost >= (SLIP if self.loss >= SWING else MISTAKE)


def usual_playouts(size: int) -> int:
    """For each position of a review."""
    return 2000 if size <= 9 else 1000 if size <= 13 else 400


def review(
    board: Board,
    player: Player | None = None,
    *,
    progress: Progress = silent,
    stop: Callable[[], bool] = bool,
) -> list[ReviewedMove]:
    """Every move that led to `board`; or, if it is stopped, the first ones."""
    judge, moves, found = player or Player(), board.moves, list[ReviewedMove]()
    has_budget = judge.playouts or judge.time or judge.per_legal_move

    def analyze(position: Board) -> Analysis:
        playouts = None if has_budget else usual_playouts(board.size)
        return judge.analyze(position, playouts=playouts, stop=stop)

    before: Analysis | None = None
    for number, (colour, move) in enumerate(moves, 1):
        position, sign = before_move(board, number), 1 if colour == "black" else -1
        if not before:
            before = analyze(position)
        best, line = before.best, before.candidates[0].line
        played = position.play(move, superko=False)
        after = analyze(played)
        instead = after if move == best else before
        # A search that is a move deeper sees more, and the move would be blamed for what it saw.
        if sign * (instead.lead - after.lead) >= SLIP:
            instead = analyze(position.play(best))
        if sign * (instead.lead - after.lead) <= 0:
            best, instead = move, after
        if instead is not before:
            line = best, *instead.candidates[0].line
        if stop():
            break
        win, best_win = (x.win if x.mover == colour else 1 - x.win for x in (after, instead))
        found.append(
            ReviewedMove(
                number, colour, move, win, best, best_win, max(0.0, best_win - win), after.lead,
                instead.lead, abs(instead.lead - after.lead), _legal_part(position, line),
            )
        )  # fmt: skip
        progress("Reviewing", number, len(moves))
        before = after if played == before_move(board, number + 1) else None
    return found


def _legal_part(board: Board, line: tuple[str, ...]) -> tuple[str, ...]:
    """The search knows only the simple ko, and a line may go on past the end of the game."""
    for at, move in enumerate(line[:_LONGEST_LINE]):
        try:
            board = board.play(move, superko=at > 0)
        except IllegalMoveError:
            return line[:at]
        if board.over:
            return line[: at + 1]
    return line[:_LONGEST_LINE]
