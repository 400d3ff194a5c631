"""An analysis, in the forms that graphical boards draw."""

import math

from kibitz.go.gtp.requests import Request
from kibitz.go.points import PASS
from kibitz.go.search.results import Analysis, Candidate

GOGUI_COMMANDS = (
    "gfx/Best Moves/kibitz-best_moves",
    "dboard/Ownership/kibitz-ownership",
    "plist/Dead Stones/final_status_list dead",
    "string/Final Score/final_score",
)
_SHOWN = 5


def leela_info(analysis: Analysis, request: Request) -> str:
    """One line, as Leela Zero writes it."""
    return " ".join(
        f"info move {x.move} visits {x.visits} winrate {round(x.win * 10_000)} "
        f"prior {round(x.prior * 10_000)} order {order} pv {' '.join(x.line)}"
        for order, x in enumerate(analysis.candidates[: request.most])
    )


def kata_info(analysis: Analysis, request: Request) -> str:
    """One line, as KataGo writes it. Every number is for the mover."""
    parts = [
        f"info move {x.move} visits {x.visits} {_outlook(x)} prior {x.prior:.6f} "
        f"order {order} pv {' '.join(x.line)}"
        for order, x in enumerate(analysis.candidates[: request.most])
    ]
    if "rootinfo" in request.shown:
        visits = sum(x.visits for x in analysis.candidates)
        parts.append(f"rootInfo visits {visits} {_outlook(analysis.candidates[0])}")
    if "ownership" in request.shown:
        sign = 1 if analysis.mover == "black" else -1
        parts += ["ownership", *_ownership_rows(analysis, sign)]
    return " ".join(parts)


def _outlook(candidate: Candidate) -> str:
    """Lizzie reads the lead as `scoreMean`, and Sabaki as `scoreLead`."""
    lead = f"{candidate.lead:.3f}"
    return f"winrate {candidate.win:.6f} scoreMean {lead} scoreLead {lead}"


def gogui_best_moves(analysis: Analysis) -> str:
    best = [x for x in analysis.candidates[:_SHOWN] if x.move != PASS]
    lines = []
    if best:
        lines.append("LABEL " + " ".join(f"{x.move} {x.win * 100:.0f}" for x in best))
    if analysis.best != PASS:
        lines.append(f"CIRCLE {analysis.best}")
    return "\n".join([*lines, f"TEXT {analysis.best} wins {analysis.win:.1%} for {analysis.mover}"])


def gogui_ownership(analysis: Analysis) -> str:
    return "\n".join(_ownership_rows(analysis, 1))


def _ownership_rows(analysis: Analysis, sign: int) -> list[str]:
    """From the top."""
    values = [f"{sign * share:z.2f}" for share in analysis.ownership.values()]
    size = math.isqrt(len(values))
    return [" ".join(values[at : at + size]) for at in reversed(range(0, size**2, size))]
