"""An analysis, in the forms that graphical boards draw."""

from kibitz.go.points import PASS, vertices
from kibitz.go.search.results import Analysis

GOGUI_COMMANDS = (
    "gfx/Best Moves/kibitz-best_moves",
    "dboard/Ownership/kibitz-ownership",
    "plist/Dead Stones/final_status_list dead",
    "string/Final Score/final_score",
)
_SHOWN = 5
_LISTED = 40


def leela_info(analysis: Analysis) -> str:
    """One line, for Sabaki and Lizzie."""
    return " ".join(
        f"info move {x.move} visits {x.visits} winrate {round(x.win * 10_000)} "
        f"prior {round(x.prior * 10_000)} order {order} pv {' '.join(x.line)}"
        for order, x in enumerate(analysis.candidates[:_LISTED])
    )


def gogui_best_moves(analysis: Analysis) -> str:
    best = [x for x in analysis.candidates[:_SHOWN] if x.move != PASS]
    lines = []
    if best:
        lines.append("LABEL " + " ".join(f"{x.move} {x.win * 100:.0f}" for x in best))
    if analysis.best != PASS:
        lines.append(f"CIRCLE {analysis.best}")
    return "\n".join([*lines, f"TEXT {analysis.best} wins {analysis.win:.1%} for {analysis.mover}"])


def gogui_ownership(analysis: Analysis, size: int) -> str:
    values = [f"{analysis.ownership[point]:.2f}" for point in vertices(size)]
    return "\n".join(" ".join(values[at : at + size]) for at in reversed(range(0, size**2, size)))
