"""Wordle for a person at a terminal. Colours are also shown by brackets."""

import sys
import textwrap
from collections.abc import Callable
from string import ascii_lowercase

import click

from kibitz.cli import output
from kibitz.core.errors import printable
from kibitz.wordle import Game, GuessError, Hint, ReviewedGuess, Solution, WordLists, hint
from kibitz.wordle.clues import GREEN, GREY, YELLOW, plain_word
from kibitz.wordle.hints import LEVELS
from kibitz.wordle.knowledge import Knowledge

_LOOKS = {GREEN: ("[{}]", "green"), YELLOW: ("({})", "yellow"), GREY: (" {} ", "white")}
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_MOST_SHOWN, _MOST_WEIGHED, _WIDTH = 200, 60, 96
_JOINER = "\N{NO-BREAK SPACE}"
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


def hint_text(found: Hint, every_word: bool = False) -> str:
    lines = []
    if found.candidates:
        lines.append(_listed(found.candidates, "likely answer", found.chances, every_word))
    if found.others:
        noun = "other possible word" if found.candidates else "possible word"
        lines.append(_listed(found.others, noun, found.chances, every_word))
    parts = ["\n".join(lines)] if lines else []
    notes = found.notes
    if found.suggestions:
        parts.append(_suggested(found))
        best = (
            "No guess is better than the first." if found.proved else "There may be a better guess."
        )
        notes = [best, *notes]
    if notes:
        parts.append(_paragraph(notes))
    return "\n\n".join(parts)


def _suggested(found: Hint) -> str:
    is_weighed = found.suggestions[0].risk is not None
    rows = [
        (
            x.word,
            *(
                (f"{x.total:,}", f"{x.mean:.3f}")
                if x.risk is None
                else (f"{x.mean:.3f}", _share(x.risk))
            ),
            "proved" if x.proved else "estimated",
            "may be the answer" if x.candidate else "",
        )
        for x in found.suggestions
    ]
    headings = ("Mean", "Risk") if is_weighed else ("Total", "Mean")
    table = output.table(("Guess", *headings, "", ""), rows, (0, 3, 4))
    if found.about == "all":
        return table
    about = "likely answers" if found.about == "candidates" else "possible words"
    return f"If the answer is among the {about}:\n{table}"


def _share(chance: float) -> str:
    """Never rounded to nothing, or to certainty."""
    if 0 < chance < 0.001 or 0.995 <= chance < 1:
        return "<0.1%" if chance < 0.5 else ">99%"
    return f"{chance:.1%}" if 0 < chance < 0.0995 else f"{chance:.0%}"


def _listed(words: list[str], noun: str, chances: dict[str, float], every_word: bool) -> str:
    """The likeliest first, with their chances unless those are all the same."""
    words = sorted(words, key=lambda word: -chances.get(word, 0))
    is_weighed = len(set(chances.values())) > 1 and words[0] in chances
    shown = words if every_word else words[: _MOST_WEIGHED if is_weighed else _MOST_SHOWN]
    if is_weighed:
        shown = [f"{x}{_JOINER}{_share(chances.get(x, 0))}" for x in shown]
    text = f"{output.counted(len(words), noun)}: {(', ' if is_weighed else ' ').join(shown)}"
    if len(shown) < len(words):
        text += f" and {len(words) - len(shown):,} more, which `kibitz wordle hint --all` lists"
    return textwrap.fill(text, _WIDTH).replace(_JOINER, " ")


def _paragraph(sentences: list[str]) -> str:
    return textwrap.fill(
        printable(" ".join(sentences)), _WIDTH, break_on_hyphens=False, break_long_words=False
    )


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
    how_far = (
        f"{found.settled:,} of {found.of:,} {'groups' if opener_given else 'openers'} are settled"
    )
    if found.total is None and found.proved:
        result = f"no strategy finds every answer within {tries}."
    elif found.total is None:
        result = f"no strategy has yet been seen to find every answer within {tries}."
        result += f" So far {how_far}."
    else:
        guesses = "1 guess" if found.total == 1 else f"{found.total:,} guesses"
        result = f"it takes {guesses} for {output.counted(found.answers, 'answer')}"
        result += f", a mean of {found.mean:.4f}. "
        result += (
            "That is proved to be the least." if found.proved else f"It is not proved: {how_far}."
        )
    if found.opener:
        result = f"With {found.opener.upper()}, {result}"
    return f"{result[0].upper()}{result[1:]}\n{_paragraph(found.notes)}"


def review_notes(found: list[ReviewedGuess], lists: WordLists, answer: str) -> list[str]:
    answer = plain_word(answer, lists.length)
    notes = [f"The figures and proofs are about {lists.answers_name} only."]
    if not lists.is_stated:
        notes = ["Each word that fitted is weighed by how likely a person is to choose it."]
    elif first := next((x.guess for x in found if x.about == "others"), None):
        notes.append(
            f"From {first.upper()} on, none of those fitted, so the figures are about the other "
            "allowed words that did."
        )
    if answer not in lists.answers:
        notes.append(f"{answer.upper()} is not among the likely answers.")
    for word in dict.fromkeys([*(x.guess for x in found), answer]):
        if word not in lists.guesses:
            notes.append(f"{word.upper()} is not in the word list; it is reviewed all the same.")
    return notes


def review_text(found: list[ReviewedGuess], notes: list[str]) -> str:
    if not found:
        return "No guess was reviewed."
    rows = [
        (
            *(x.guess, x.colours, _counts(x.candidates, x.others), _counts(x.left, x.others_left)),
            *(f"{x.mean:.2f}", x.best, f"{x.best_mean:.2f}", f"{x.cost:.2f}", f"{x.luck:+.2f}"),
            _remarks(x),
        )
        for x in found
    ]
    headings = "Guess", "", "Before", "After", "Mean", "Best", "Mean", "Cost", "Luck", ""
    cost, luck = sum(x.cost for x in found), sum(x.luck for x in found)
    effect = f"{'saved' if luck >= 0 else 'cost'} {abs(luck):.2f}"
    key = "Before and After count the likely answers + the other words that fit."
    return "\n\n".join(
        [
            output.table(headings, rows, (0, 1, 5, 9)),
            f"The choices cost {cost:.2f} guesses, and luck {effect}.",
            _paragraph([key, *notes]),
        ]
    )


def _counts(likely: int, others: int) -> str:
    return f"{likely:,} + {others:,}" if others else f"{likely:,}"


def _remarks(guess: ReviewedGuess) -> str:
    remarks = []
    if not guess.proved:
        remarks.append("estimated")
    if not guess.safe:
        remarks.append("may run out of tries")
    return ", ".join(remarks)
