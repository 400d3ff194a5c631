"""What the solvers find, for a person at a terminal."""

from kibitz.cli import output
from kibitz.scrabble import Endgame, Position, PreEndgame
from kibitz.scrabble.solver.results import EndgameMove, PreEndgameMove

_DRAWS_SHOWN = 12
_OUTCOMES = {"win": "The mover wins", "tie": "It is a tie", "loss": "The mover loses"}


def described(position: Position, answer: Endgame | PreEndgame) -> str:
    if isinstance(answer, Endgame):
        rows = [
            (position.display(x), str(x.score), f"{x.value:+}", _endgame_status(x))
            for x in answer.moves
        ]
        verdict = (
            f"{_OUTCOMES[answer.outcome]}: proved." if answer.outcome else "Who wins is not proved."
        )
        head, *others = answer.moves
        lines = [
            output.table(("Move", "Score", "Gain", ""), rows, (0, 3)),
            "",
            verdict,
            f"{'Best' if answer.proved else 'A likely'} line: {_sum(position, head)}",
        ]
        for move in others:
            if move.line:
                cost = head.value - move.value
                name = "The pass" if move.move == "-" else position.display(move)
                about = "" if answer.proved and move.proved else "about "
                lines.append(f"{name} costs {about}{cost}: {_sum(position, move)}")
        return "\n".join(lines)
    chances = [
        (
            position.display(x),
            str(x.score),
            f"{x.win:.1%}",
            "" if x.spread is None else f"{'' if x.spread_proved else 'about '}{x.spread:+.1f}",
            _status(x),
            _draws(x),
        )
        for x in answer.moves
    ]
    spread = "Gain" if any(x.spread is not None for x in answer.moves) else ""
    table = output.table(
        ("Move", "Score", "Win", spread, "", "With the bag holding"), chances, (0, 4, 5)
    )
    lines = [
        table,
        "",
        "The best chance is proved." if answer.proved else "The best move is not proved.",
    ]
    if any(x.guaranteed and x.proved for x in answer.moves):
        lines.append("A guaranteed chance holds even if the opponent sees everything.")
    return "\n".join(lines)


def _sum(position: Position, move: EndgameMove) -> str:
    """A move's line, with what each step of it adds for the mover."""
    steps = []
    for text, score in zip(move.line, move.line_scores, strict=True):
        steps.append("pass" if text == "-" else f"{position.display(text)} {score:+}")
        position = position.after(text)
    ending = "tiles left" if move.line[-1] == "-" else "going out"
    return f"{', '.join(steps)}, {ending} {move.end_bonus:+} = {move.value:+}"


def _endgame_status(move: EndgameMove) -> str:
    bounds = (("at least", move.low), ("at most", move.high))
    known = [f"{words} {x:+}" for words, x in bounds if x is not None]
    return "proved" if move.proved else ", ".join(["estimate", *known])


def _status(move: PreEndgameMove) -> str:
    if move.proved:
        return "guaranteed" if move.guaranteed else "proved"
    return (
        f"estimate, {move.low:.0%} to {move.high:.0%}" if move.high - move.low < 1 else "estimate"
    )


def _draws(move: PreEndgameMove) -> str:
    if move.proved and move.win in (0, 1):
        return f"anything: {'wins' if move.win else 'loses'}"
    parts = []
    for result, verb in (1, "wins"), (0.5, "ties"), (0, "loses"):
        if tiles := [draw.tiles for draw in move.draws if draw.win == result]:
            more = f" and {len(tiles) - _DRAWS_SHOWN:,} more" if len(tiles) > _DRAWS_SHOWN else ""
            parts.append(f"{' '.join(tiles[:_DRAWS_SHOWN])}{more}: {verb}")
    return "; ".join(parts)
