"""Wordle for a person at a terminal. Colours are also shown by brackets."""

import sys
import textwrap
from collections.abc import Callable
from string import ascii_lowercase

import click

from kibitz.cli import output
from kibitz.wordle import Game, GuessError, Hint, ReviewedGuess, Solution, hint
from kibitz.wordle.clues import GREEN, GREY, YELLOW
from kibitz.wordle.hints import LEVELS
from kibitz.wordle.knowledge import Knowledge

_LOOKS = {GREEN: ("[{}]", "green"), YELLOW: ("({})", "yellow"), GREY: (" {} ", "white")}
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_MOST_SHOWN = 200
_HELP = (
    "[A] is in its place, and (A) is elsewhere. Type a guess; or /hint, /hint simple, "
    "/hint intermediate, /give up or /quit."
)


def converse(game: Game, say: Callable[..., None]) -> tuple[Game, bool]:
    """The game as it ends, and whether its answer is to be shown."""
    say(_HELP)
    while not game.over:
        say(f"Guess {len(game.clues) + 1} of {game.tries}: ", "")
        line = sys.stdin.readline() if sys.stdin else ""
        typed = " ".join(line.lower().split())
        # The slash is needed only for a command that could be a guess, as "hint" can.
        command = "" if len(typed) == game.lists.length and typed.isalpha() else typed.lstrip("/")
        if not line or command in ("quit", "give up", "giveup"):
            say("")
            return game, command.startswith("give")
        level = command.removeprefix("hint").strip() or "best"
        if command.startswith("hint") and (levels := [x for x in LEVELS if x == level]):
            say(
                hint_text(
                    hint(game.clues, game.lists, level=levels[0], hard=game.hard, tries=game.tries)
                )
            )
        elif command in ("help", "?") or not typed or typed[0] == "/":
            say(_HELP)
        else:
            try:
                game = game.guess(typed)
                say(_board(game))
            except GuessError as error:
                say(f"That costs no turn: {error}.")
    return game, True


def _tile(letter: str, mark: str) -> str:
    form, colour = _LOOKS[mark]
    return click.style(form.format(letter.upper()), fg="black", bg=colour)


def _board(game: Game) -> str:
    def key(letter: str) -> str:
        mark = game.keyboard.get(letter)
        return " . " if mark == GREY else _tile(letter, mark) if mark else f" {letter.upper()} "

    rows = [" ".join(map(_tile, *clue)) for clue in game.clues]
    keys = [
        " " * indent + "".join(map(key, row)) for indent, row in zip((0, 1, 4), _KEYS, strict=True)
    ]
    return "\n".join(["", *rows, "", *([] if game.over else [*keys, ""])])


def hint_text(found: Hint) -> str:
    parts = []
    if found.candidates:
        more = f" and {len(found.candidates) - _MOST_SHOWN:,} more" * (
            len(found.candidates) > _MOST_SHOWN
        )
        words = " ".join(found.candidates[:_MOST_SHOWN])
        parts.append(
            textwrap.fill(
                f"{output.counted(len(found.candidates), 'candidate')}: {words}{more}", 96
            )
        )
    if found.suggestions:
        rows = [
            (
                x.word,
                f"{x.total:,}",
                f"{x.mean:.3f}",
                "proved" if x.proved else "estimated",
                "may be the answer" * x.candidate,
            )
            for x in found.suggestions
        ]
        parts.append(output.table(("Guess", "Total", "Mean", "", ""), rows, (0, 3, 4)))
        parts.append(
            "No guess is better than the first." if found.proved else "There may be a better guess."
        )
    return "\n\n".join(parts + [textwrap.fill(note, 96) for note in found.notes])


def explanation(known: Knowledge) -> str:
    absent = [x for x, most in known.most.items() if not most]
    lines = []
    for place, letters in enumerate(known.places, 1):
        barred = " ".join(x for x in ascii_lowercase if x not in letters and x not in absent)
        lines.append(
            f"Letter {place}: "
            + (letters if len(letters) == 1 else f"not {barred}" if barred else "any")
        )
    counts = [
        f"{x} {'exactly' if known.most.get(x) == n else 'at least'} {n}"
        for x, n in known.least.items()
    ]
    lines += [
        f"Present: {', '.join(counts) or 'none known'}",
        f"Absent: {' '.join(absent) or 'none known'}",
    ]
    return "\n".join([*lines, f"Regular expression: {known.regex}"])


def solution_text(found: Solution, tries: int, opener_given: bool) -> str:
    start = f"With {found.opener.upper()}, " if found.opener else ""
    how_far = (
        f"{found.settled:,} of {found.of:,} {'groups' if opener_given else 'openers'} are settled"
    )
    if found.total is None:
        verdict = "no strategy finds" if found.proved else "no strategy has yet been seen to find"
        sentence = f"{start}{verdict} every answer within {tries}."
        return sentence[0].upper() + sentence[1:] + f" So far {how_far}." * (not found.proved)
    proof = "That is proved to be the least." if found.proved else f"It is not proved: {how_far}."
    total = f"{found.total:,} guess{'es' * (found.total > 1)}"
    total += f" for {output.counted(found.answers, 'answer')}"
    return f"{start}it takes {total}, a mean of {found.mean:.4f}. {proof}"


def review_text(found: list[ReviewedGuess]) -> str:
    if not found:
        return "No guess was reviewed."
    rows = [
        (
            *(x.guess, x.colours, f"{x.candidates:,}", f"{x.left:,}", f"{x.mean:.2f}", x.best),
            *(f"{x.best_mean:.2f}", f"{x.cost:.2f}", f"{x.luck:+.2f}"),
            ", ".join(["estimated"] * (not x.proved) + ["may run out of tries"] * (not x.safe)),
        )
        for x in found
    ]
    table = output.table(
        ("Guess", "", "Before", "After", "Mean", "Best", "Mean", "Cost", "Luck", ""),
        rows,
        (0, 1, 5, 9),
    )
    cost, luck = sum(x.cost for x in found), sum(x.luck for x in found)
    effect = f"{'saved' if luck >= 0 else 'cost'} {abs(luck):.2f}"
    return f"{table}\n\nThe choices cost {cost:.2f} guesses, and luck {effect}."
