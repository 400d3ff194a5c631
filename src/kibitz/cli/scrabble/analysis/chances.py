"""Simulations and inferences, for a person at a terminal."""

import re

import click

from kibitz.cli import output
from kibitz.cli.scrabble.analysis.proofs import described
from kibitz.scrabble import Choice, Inference, Position, Simulation
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.rules.drawing import board_text
from kibitz.scrabble.simulation.results import Replies, SimulatedMove

_METHODS = {
    "simulation": "simulation",
    "preendgame": "the pre-endgame solver",
    "endgame": "the endgame solver",
}
_SHOWN_BESIDE_THE_BEST = 8
_HEAT_STEP = 0.05
_HEAT_COLOURS = ("yellow", "yellow", "bright_red", "bright_red", "red")
_TILES_SHOWN, _LEAVES_SHOWN, _REPLIES_SHOWN = 12, 10, 5


def simulation_table(position: Position, answer: Simulation, most: int | None = None) -> str:
    rows = [
        (
            *(position.display(x), str(x.score), x.leave, f"{x.equity:.1f}", f"{x.win:.1%}"),
            *(
                f"{x.win_low:.1%} to {x.win_high:.1%}",
                f"{x.rollouts:,}",
                _remark(x),
            ),
        )
        for x in answer.moves[:most]
    ]
    headings = "Move", "Score", "Leave", "Equity", "Win", "95% interval", "Rollouts", ""
    return output.table(headings, rows, (0, 2, 7))


def _remark(move: SimulatedMove) -> str:
    if move.phonies:
        return "if challenged off" if move.challenged else "if it stands"
    return "beaten" if move.beaten else ""


def with_replies(position: Position, answer: Simulation) -> str:
    parts = [simulation_table(position, answer)]
    for x in answer.moves:
        if x.replies:
            parts.append(_replies(position, "-" if x.challenged else x.move, x.replies))
    return "\n\n".join(parts)


def _replies(position: Position, move: str, replies: Replies) -> str:
    after = position.after(move)
    heat, board = [x for row in replies.heat for x in row], raw_of(after).board

    def paint(text: str, index: int) -> str:
        if not (step := min(round(heat[index] / _HEAT_STEP), 9)):
            return click.style(text, bold=True) if board[index] else ".".ljust(len(text))
        colour = _HEAT_COLOURS[min(step, len(_HEAT_COLOURS)) - 1]
        return click.style(str(step).ljust(len(text)), fg=colour)

    shown = replies.likeliest[:_REPLIES_SHOWN]
    likeliest = (f"{after.display(x)} {x.score} ({x.chance:.1%})" for x in shown)
    return "\n".join(
        [
            f"After {position.display(move)}, the reply averages {replies.mean_score:.1f}, "
            f"and is a bingo {replies.bingo:.1%} of the time.",
            f"Likeliest: {', '.join(likeliest) or 'none'}",
            board_text(position.rules.layout, position.rules.tiles, board, paint),
            f"A digit is the chance that a tile lands there, in steps of {_HEAT_STEP:.0%}.",
        ]
    )


def choice_text(position: Position, choice: Choice) -> str:
    found = choice.analysis
    if isinstance(found, Simulation):
        table = simulation_table(position, found, _SHOWN_BESIDE_THE_BEST)
        sureness = f"it is {min(found.confidence, 0.99):.0%} sure to be the best of those tried"
    else:
        table, sureness = described(position, found), "proved" if choice.proved else "not proved"
    chance = "" if choice.win is None else f", winning {choice.win:.1%}"
    move = "Pass" if choice.move == "-" else f"Play {position.display(choice)} for {choice.score}"
    move = f"Exchange {choice.move[1:]}" if choice.move[0] == "-" != choice.move else move
    return f"{table}\n\n{move}{chance}. By {_METHODS[choice.method]}: {sureness}."


def inference_text(position: Position, found: Inference) -> str:
    move = "A turn with no play" if found.move == "-" else position.display(found.move)
    known = f"The opponent holds {_listed(found.known)}." if found.known else ""
    if not found.racks:
        return known or f"{move} says nothing of the tiles that the opponent now holds."
    telling = sorted(found.tiles, key=lambda x: -abs(x.chance - x.random))[:_TILES_SHOWN]
    telling.sort(key=lambda x: x.random - x.chance)
    rows = [(x.tile, f"{x.chance:.1%}", f"{x.random:.1%}") for x in telling]
    leaves = ", ".join(f"{x.leave} {x.chance:.1%}" for x in found.leaves[:_LEAVES_SHOWN])
    how = f"all {found.racks:,} leaves" if found.exact else f"{found.racks:,} racks at random"
    table = output.table(("Tile", "On the rack", "At random"), rows)
    parts = f"After {move}, from {how}:", table, known, f"Likeliest leaves: {leaves or 'none'}"
    return "\n\n".join(filter(None, parts))


def _listed(tiles: str) -> str:
    *most, last = re.findall(r"\[.+?\]|.", tiles)
    return f"{', '.join(most)} and {last}" if most else last
