"""The conversation of a game in the terminal."""

import math
import sys
import time
from collections import Counter

import click

from kibitz.arena.experiments.run import Lineup
from kibitz.arena.players.bots import BotFailure
from kibitz.arena.players.seats import Seat
from kibitz.cli import output
from kibitz.cli.scrabble.view import show_board
from kibitz.core.errors import InputError, printable
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble import Event, IllegalMoveError, MoveSyntaxError, View
from kibitz.scrabble.game.saved import SavedGame
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.position.referee import unseen_tiles
from kibitz.words.alphabet import codec

_HELP = """\
8G CAT      play across; G8 CAT goes down. Lower case is a blank.
-QV         exchange; also: exchange QV
pass        also: challenge, accept, resign
hint        the best moves, and their chances
unseen      the tiles that you cannot see
board       show it again; also: history
quit        also: save. The game is saved after every move"""
_PATIENCE = 3600  # seconds
_HINT_TIME = 1.0


class Table:
    def __init__(self, game: SavedGame, bot: Seat, lineup: Lineup, aside: bool) -> None:
        """With `aside`, it talks on stderr."""
        self._game, self._bot, self._lineup, self._aside = game, bot, lineup, aside
        self._me = 1 - game.facts["bot_seat"]
        self._names = list(map(printable, game.facts["names"]))
        self._names[self._me] = "You"
        self._told = max(len(game.events) - 2, 0)
        self._began = 0.0  # this turn, by the monotonic clock

    def run(self) -> None:
        """Until the game is over, or the player leaves."""
        game, seed = self._game, self._game.facts["seed"]
        self._say("Type a move, such as 8G CAT; or help.")
        while not game.over:
            self._began = time.monotonic() - game.thought
            if game.mover != self._me:
                self._bot_turn(fresh_seed() if seed is None else int(seed) + len(game.events))
            elif not self._my_turn():
                return
        self._say(f"\n{show_board(game.view(self._me).position)}\n")
        self._tell_news()
        share = 1 - game.result if self._me and game.result is not None else game.result
        verdict = "You win" if share == 1 else "A tie" if share else "You lose"
        self._say(f"{verdict}: {game.scores[self._me]} to {game.scores[1 - self._me]}.")

    @property
    def _thought(self) -> float:
        return time.monotonic() - self._began

    def _say(self, text: str) -> None:
        click.echo(text, err=self._aside)

    def _bot_turn(self, seed: int) -> None:
        try:
            self._bot.begin(seed, _PATIENCE)
            self._game.play(self._bot.choose(self._game.view(), _PATIENCE), self._thought)
        except (BotFailure, IllegalMoveError, MoveSyntaxError) as failure:
            raise InputError(f"the bot failed: {printable(str(failure))}") from None

    def _my_turn(self) -> bool:
        """False if the player leaves."""
        moves = len(self._game.facts["moves"])
        try:
            return self._converse(self._game.view())
        finally:
            if self._game.time_left is not None and len(self._game.facts["moves"]) == moves:
                self._game.pause(self._thought)

    def _converse(self, view: View) -> bool:
        self._show(view)
        while True:
            clock = f"{_on_the_clock(view.clocks[0] - self._thought)} " if view.clocks else ""
            click.echo(f"{clock}> ", nl=False, err=self._aside)
            word = (line := sys.stdin.readline() if sys.stdin else "").strip().lower()
            if (left := self._game.time_left) is not None and self._thought > left:
                self._game.play("pass", self._thought)  # the referee ends the game
                return True
            if not line or word in ("quit", "exit", "save", "q"):
                return False
            if word in ("help", "?", "hint", "unseen", "board", "history", ""):
                self._answer(word, view)
                continue
            try:
                self._game.play(line.strip(), self._thought)
                return True
            except (IllegalMoveError, MoveSyntaxError) as error:
                self._say(f"That will not do: {error}")

    def _answer(self, word: str, view: View) -> None:
        if word == "hint":
            self._say(self._hint(view))
        elif word == "unseen":
            self._say(_tracking(view))
        elif word == "board":
            self._show(view)
        elif word == "history":
            self._say("\n".join(map(self._sentence, view.events)) or "Nothing has happened yet.")
        elif word:
            self._say(_HELP)

    def _hint(self, view: View) -> str:
        from kibitz.cli.scrabble.analysis.chances import choice_text
        from kibitz.scrabble import best

        if not view.position.unseen:
            return "All that is left is to accept the play, or to challenge it."
        position, model = view.position, self._lineup.contest.given_wins
        with output.stoppable() as stopped:
            choice = best(position, view.engine, time=_HINT_TIME, model=model, stop=stopped)
        notes = map(self._lineup.game.plainly, choice.notes)
        return "\n".join([*notes, choice_text(position, choice)])

    def _show(self, view: View) -> None:
        position = view.position
        self._say(f"\n{show_board(position)}\n\n{_tracking(view)}")
        self._tell_news()
        if view.challengeable:
            ending = "" if position.unseen else "; or accept"
            self._say(f"You may challenge {', '.join(view.challengeable)}{ending}.")
        if view.clocks:
            yours, its = map(_on_the_clock, (view.clocks[0] - self._thought, view.clocks[1]))
            self._say(f"You have {yours} left, and the bot has {its}.")
        rack = click.style(position.rack, bold=True, reverse=True)
        mine, theirs = position.scores
        self._say(f"Score {mine} to {theirs}, {position.bag_size} in the bag. Your rack: {rack}")

    def _tell_news(self) -> None:
        events = self._game.view(self._me).events
        for event in events[self._told :]:
            self._say(self._sentence(event))
        self._told = len(events)

    def _sentence(self, event: Event) -> str:
        what = {
            "play": event.display,
            "exchange": f"exchange {event.move[1:]}",
            "withdrawn": f"{event.display} is challenged off",
            "challenge": "the play is challenged, and stands",
            "out": f"out, against {event.move}",
            "rack": f"left with {event.move}",
            "forfeit": event.move,
            "time": "over time",
        }.get(event.kind, event.kind)
        score = f", {event.score:+}" if event.score else ""
        return f"{self._names[event.seat]}: {what}{score}"


def _on_the_clock(seconds: float) -> str:
    """Overtime has a minus sign."""
    minutes, rest = divmod(math.ceil(abs(seconds)), 60)
    return f"{'-' if seconds < 0 else ''}{minutes}:{rest:02}"


def _tracking(view: View) -> str:
    tiles = view.position.rules.tiles
    counts = Counter(unseen_tiles(raw_of(view.position), view.position.rules))
    names = {tile: codec(tiles.alphabet).exact(bytes([tile])) for tile in counts}
    vowels = sum(n for tile, n in counts.items() if names[tile] in tiles.vowels)
    listed = " ".join(names[tile] * n for tile, n in counts.items())
    return f"{counts.total()} unseen, with {output.counted(vowels, 'vowel')}: {listed}"
