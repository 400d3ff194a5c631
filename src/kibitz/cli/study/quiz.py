"""The conversation of a quiz in the terminal."""

import sys
from datetime import UTC, datetime

import click

from kibitz.cli import output
from kibitz.cli.scrabble.view import show_position
from kibitz.core.errors import FileFormatError, InputError, printable
from kibitz.scrabble.engine.engine import engine_and_position
from kibitz.scrabble.study import Card, Marking, Solution, StudyBox

_HELP = "An empty line shows the answer. Type skip to leave a card for later, or q to stop."
_HOOKS = "Give each word with its hooks, as in S:CARE:DRSTX."
_WHY = {"new": ", new", "due": "", "changed": ", with more in this list than you have seen"}


class _Left(Exception):
    """The player has left a card, or the quiz."""

    def __init__(self, for_good: bool) -> None:
        self.for_good = for_good


class Quiz:
    def __init__(self, box: StudyBox, hooks: bool, aside: bool) -> None:
        """With `aside`, it talks on stderr."""
        self._box, self._hooks, self._aside = box, hooks, aside
        self._help = f"{_HOOKS}\n{_HELP}" if hooks else _HELP
        self.asked = self.correct = 0

    def run(self, most: int | None) -> None:
        """Until nothing is due, or the player leaves. A card that is left is not marked."""
        skipped: set[int] = set()
        while self.asked != most and (card := self._box.next(skipped)):
            if not (self.asked or skipped):
                self._say(self._help)
            try:
                marking = self._ask(card)
            except _Left as left:
                if left.for_good:
                    return self._say("")
                skipped.add(card.id)
                continue
            self.asked, self.correct = self.asked + 1, self.correct + marking.correct
            self._tell(marking)

    def _say(self, text: str) -> None:
        click.echo(text, err=self._aside)

    def _ask(self, card: Card) -> Marking:
        self._say(f"\n{self._question(card)}")
        given = ""
        while True:
            click.echo("> ", nl=False, err=self._aside)
            if not (line := sys.stdin.readline() if sys.stdin else ""):
                raise _Left(for_good=True)
            attempt, word = f"{given} {line}".strip(), line.strip().lower()
            try:
                if card.kind == "puzzle" or not word or self._is_whole(card, attempt):
                    return self._box.answer(card.id, attempt, hooks=self._hooks)
                given = attempt
            except FileFormatError:
                raise
            except InputError as error:  # commands come second, as QUIT and SKIP are words too
                if word in ("q", "quit", "exit", "skip"):
                    raise _Left(for_good=word != "skip") from None
                self._say(self._help if word in ("help", "?") else f"That will not do: {error}")

    def _question(self, card: Card) -> str:
        if card.kind == "alphagram":
            letters = click.style(card.question, bold=True)
            return f"{letters} ({output.counted(card.count, 'word')}{_WHY[card.why]})"
        engine, position = engine_and_position(self._box.engine, card.question)
        asked = f"Puzzle {card.id}: what is the best move in {printable(engine.lexicon.name)}?"
        return f"{show_position(position)}\nUnseen: {position.unseen}\n{asked}"

    def _is_whole(self, card: Card, attempt: str) -> bool:
        marking = self._box.mark(card.id, attempt)
        if (found := sum(x.found for x in marking.solutions)) < card.count:
            self._say(f"{found} of {card.count} so far.")
        return found == card.count

    def _tell(self, marking: Marking) -> None:
        verdict = "Right." if marking.correct else "Wrong."
        lines = [f"{verdict} {marking.attempt.comment}" if marking.attempt else verdict]
        if marking.phonies:
            lines[0] += f" Not in {self._box.engine.lexicon.name}: {', '.join(marking.phonies)}."
        if marking.solutions:
            rows = [_row(x, x.word in marking.wrong_hooks) for x in marking.solutions]
            lines += output.table(rows[0], rows[1:], (0, 2, 3, 4)).split("\n")
        assert marking.due
        lines.append(f"It comes back {when(marking.due)}.")
        self._say("\n".join(map(printable, lines)))


def when(due: datetime) -> str:
    minutes = max(1, round((due - datetime.now(UTC)).total_seconds() / 60))
    if minutes < 90:
        return f"in {output.counted(minutes, 'minute')}"
    hours = round(minutes / 60)
    return f"in {hours} hours" if hours < 24 else f"in {output.counted(round(hours / 24), 'day')}"


def _row(word: Solution, wrong_hooks: bool) -> list[str]:
    """Hooks are in lower case, on either side of the word."""
    slip = "wrong hooks" if wrong_hooks else "" if word.found else "missed"
    gap = " " if any(len(x) > 1 for x in word.front + word.back) else ""
    front, back = (gap.join(x).lower() for x in (word.front, word.back))
    return [slip, front, word.word + word.symbols, back, word.definition]
