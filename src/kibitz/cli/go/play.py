"""`kibitz go play`: a game in the terminal."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from kibitz.cli import options, output, writing
from kibitz.cli.go import options as go_options
from kibitz.cli.go import view as go_view
from kibitz.core.errors import InputError, printable
from kibitz.core.io import files

if TYPE_CHECKING:
    from kibitz.go import Board, Player
    from kibitz.go.human_game import HumanGame

_HELP = """\
D4       play there; also: pass, resign
undo     take back your last move
hint     the best moves, and their chances
score    who is likely to own each point
board    show it again
quit     the game is saved after every move"""


@click.command(cls=writing.Command)
@go_options.size(9)
@go_options.rules("area")
@click.option("--komi", type=float, metavar="K", help="[default: the rules'; 0.5 with a handicap]")
@click.option("--handicap", default=0, metavar="N", help="Black's stones.  [default: 0]")
@click.option(
    "--colour", "--color", type=click.Choice(["black", "white"]), help="Yours.  [default: black]"
)
@click.option(
    "--save", type=writing.CLAIMED, help="An SGF.  [default: one in Kibitz's data folder]"
)
@click.option("--resume", metavar="FILE", help="Go on from the end of any SGF.")
@go_options.line
@go_options.player
@options.encoding
@options.as_json
def play(
    size: int,
    rules: str | None,
    komi: float | None,
    handicap: int,
    colour: str | None,
    save: str | None,
    resume: str | None,
    variation: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Play against Kibitz. The game is saved after every move; type help for the commands."""
    from kibitz.go import Board
    from kibitz.go.human_game import BOT, PERSON, HumanGame
    from kibitz.go.points import colour_of
    from kibitz.go.record import FIRST_ENDING

    number, source = given.pop("game"), click.get_current_context().get_parameter_source
    player = go_options.player_of(**given)
    path = Path(save) if save else files.new_game_path(".sgf")
    writing.outputs().claim(path, exclusive=True, hint="take a game up with --resume, ")
    if resume is None:
        if ParameterSource.COMMANDLINE in map(source, ("game", "variation")):
            raise click.UsageError("--game and --variation are for --resume")
        komi = 0.5 if komi is None and handicap else komi
        board = Board(size, komi, handicap, "area" if rules is None else rules)
        game = HumanGame(board, colour_of(colour or "black"))
    else:
        if ParameterSource.COMMANDLINE in map(source, ("size", "komi", "handicap")):
            raise click.UsageError("a game that is resumed keeps its size, komi and handicap")
        record = go_options.record_of(resume, number, variation, None)
        colour = colour or {BOT: "white", PERSON: "black"}.get(record.names[0], record.board.mover)
        board = record.board if rules is None else record.board.with_rules(rules)
        game = HumanGame(board, colour_of(colour), source=record)
        if result := printable(record.result):
            output.notice(f"That game ended {result}; this goes on from its last move.")
        # Any other file, and one that has gained notes since, goes on in a copy.
        is_ours = record.program.startswith("Kibitz:") and set(record.names) == {PERSON, BOT}
        notes = [x for x in record.comments.values() if not x.startswith(FIRST_ENDING)]
        if not save and resume != "-" and is_ours and record.games == 1 and not notes:
            writing.outputs().claim(path := Path(resume), known=True, exclusive=True)
    terminal = _Terminal(game, player, path, as_json)
    terminal.save()
    try:
        terminal.run()
    finally:
        resuming = f"kibitz go play --resume {shlex.quote(str(path))}"
        resuming += f" --game {number}" if number > 1 else ""
        more = "" if game.result else f" To go on: {resuming}"
        output.notice(f"\nThe game is saved as {path}.{more}")
    if as_json:
        fields = {"result": game.result or None, "moves": len(game.board.moves), "sgf": str(path)}
        output.report(True, fields, "")


@dataclass
class _Terminal:
    game: "HumanGame"
    bot: "Player"
    path: Path
    aside: bool  # whether it talks on stderr

    def run(self) -> None:
        """Until the game is over, or the player leaves."""
        game, sign = self.game, "O" if self.game.colour == "white" else "X"
        self._say(f"You are {game.colour.title()}, {sign}, under {go_view.terms(game.board)}.")
        self._say("Type a move, such as D4; or help.")
        while not game.result:
            if game.is_persons_turn:
                if not self._my_turn():
                    return
            elif move := game.reply(self.bot):
                self._say("Kibitz resigns." if move == "resign" else f"Kibitz plays {move}.")
            self.save()
        self._say(f"\n{game.board.draw(dict.fromkeys(game.dead, '#'))}")
        won = game.result[0] == game.colour[0].upper()
        verdict = "A draw" if game.result == "0" else "You win" if won else "You lose"
        legend = "# is dead. " if game.dead else ""
        self._say(f"{legend}{verdict}: {game.result}.")

    def save(self) -> None:
        files.write_atomically(self.path, [self.game.record().to_sgf().encode()])

    def _say(self, text: str) -> None:
        click.echo(text, err=self.aside)

    def _my_turn(self) -> bool:
        self._say(f"\n{self.game.board}")
        if self.game.board.rules.territory:
            black, white = self.game.board.prisoners.values()
            self._say(f"Prisoners: Black has taken {black}, and White {white}.")
        while True:
            click.echo("> ", nl=False, err=self.aside)
            word = (line := sys.stdin.readline() if sys.stdin else "").strip().lower()
            if not line or word in ("quit", "exit", "save", "q"):
                return False
            if word in ("help", "?", "", "hint", "score", "board"):
                self._say(self._answer(word, self.game.board))
                continue
            try:
                self.game.play(word)
                return True
            except InputError as error:
                self._say(f"That will not do: {error}.")

    def _answer(self, word: str, board: "Board") -> str:
        if word == "hint":
            return go_view.candidates(self.bot.analyze(board), 5)
        if word == "score":
            found = self.bot.analyze(board)
            return f"{go_view.ownership(board, found)}\nAbout {go_view.lead(found.lead)}."
        return str(board) if word == "board" else _HELP
