"""A Go analysis, as text."""

from typing import TYPE_CHECKING

from kibitz.cli import output

if TYPE_CHECKING:
    from kibitz.go import Analysis, Board

_OWNED = 0.5
_LINE = 8


def lead(points: float) -> str:
    return f"{'W' if points < 0 else 'B'}+{abs(points):.1f}"


def terms(board: "Board", assumed: bool = False) -> str:
    """Such as: Japanese rules, with komi 6.5"""
    extra = f" and {board.compensation} for the handicap" if board.compensation else ""
    rules = f"{board.rules} rules".replace("Area rules", "area scoring")
    return f"{rules}{' (assumed)' if assumed else ''}, with komi {board.komi:g}{extra}"


def candidates(analysis: "Analysis", top: int) -> str:
    rows = [
        (x.move, f"{x.win:.1%}", f"{x.lead:+z.1f}", f"{x.visits:,}", " ".join(x.line[1:_LINE]))
        for x in analysis.candidates[:top]
    ]
    return output.table(("Move", "Wins", "Lead", "Visits", "Then"), rows, (0, 4))


def ownership(board: "Board", analysis: "Analysis") -> str:
    marks = {}
    for point, share in analysis.ownership.items():
        owner = "black" if share > 0 else "white"
        if abs(share) > _OWNED and board[point] != owner:
            marks[point] = "#" if board[point] else owner[0]
    return (
        f"{board.draw(marks)}\nb and w are likely territory, and # is a stone that is likely dead."
    )


def whole(board: "Board", analysis: "Analysis", top: int) -> str:
    return (
        f"{ownership(board, analysis)}\n\n{candidates(analysis, top)}\n\n"
        f"{analysis.mover.title()} to play wins {analysis.win:.1%}, and the score is about "
        f"{lead(analysis.lead)}. {output.counted(analysis.playouts, 'playout')} "
        f"in {analysis.seconds:.1f} s."
    )
