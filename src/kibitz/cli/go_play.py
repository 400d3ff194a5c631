"""`kibitz go play`: a game in the terminal."""

import shlex
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from kibitz.cli import go_options, go_view, options, output
from kibitz.core import files
from kibitz.core.errors import InputError

if TYPE_CHECKING:
    from kibitz.go import Board, Player

_HELP = """\
D4       play there; also: pass, resign
undo     take back your last move
hint     the best moves, and their chances
score    who is likely to own each point
board    show it again
quit     the game is saved after every move"""
_BOT = "Kibitz"


@click.command()
@go_options.size(9)
@click.option("--komi", type=float, metavar="K", help="[default: 7.5; 0.5 with a handicap]")
@click.option("--handicap", default=0, metavar="N", help="Black's stones.  [default: 0]")
@click.option(
    "--colour", "--color", type=click.Choice(["black", "white"]), help="Yours.  [default: black]"
)
@click.option("--save", metavar="FILE", help="An SGF.  [default: one in Kibitz's data folder]")
@click.option("--resume", metavar="FILE", help="Go on from the end of any SGF.")
@go_options.player
@options.as_json
def play(
    size: int,
    komi: float | None,
    handicap: int,
    colour: str | None,
    save: str | None,
    resume: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Play against Kibitz. The game is saved after every move; type help for the commands."""
    from kibitz.go import Board, GameRecord

    player, path = go_options.player_of(**given), Path(save) if save else _new_path()
    if files.exists(path):
        raise InputError(f"{path} is there already; take it up with --resume, or name another")
    if resume is None:
        board = Board(size, (0.5 if handicap else 7.5) if komi is None else komi, handicap)
    else:
        source = click.get_current_context().get_parameter_source
        if ParameterSource.COMMANDLINE in map(source, ("size", "komi", "handicap")):
            raise click.UsageError("a game that is resumed keeps its size, komi and handicap")
        record = go_options.record_of(resume)
        board = record.board
        colour = colour or {_BOT: "white", "Player": "black"}.get(record.names[0], board.mover)
        # Another program's file has variations and comments, which saving would lose.
        ours = GameRecord.from_board(board, _names(colour)).to_sgf().encode()
        if not save and resume != "-" and files.read_bytes(resume, 10**8, "a game") == ours:
            path = Path(resume)
    table = _Table(board, player, colour or "black", path, as_json)
    table.save()
    try:
        table.run()
    finally:
        more = (
            "" if table.result else f" To go on: kibitz go play --resume {shlex.quote(str(path))}"
        )
        output.notice(f"\nThe game is saved as {path}.{more}")
    if as_json:
        fields = {"result": table.result or None, "moves": len(table.board.moves), "sgf": str(path)}
        output.report(True, fields, "")


def _new_path() -> Path:
    stamp = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{time.time_ns() // 10**6 % 1000:03}"
    return files.data_folder() / "games" / f"{stamp}.sgf"


def _names(mine: str) -> tuple[str, str]:
    return ("Player", _BOT) if mine == "black" else (_BOT, "Player")


@dataclass
class _Table:
    board: "Board"
    bot: "Player"
    mine: str
    path: Path
    aside: bool  # whether it talks on stderr
    result: str = ""

    def run(self) -> None:
        """Until the game is over, or the player leaves."""
        sign = "XO"[self.mine == "white"]
        self._say(f"You are {self.mine.title()}, {sign}. Type a move, such as D4; or help.")
        while not self.result:
            if self.board.over:
                self._count()
            elif self.board.mover != self.mine:
                move = self.bot.choose(self.board)
                self._say(f"{_BOT} resigns." if move == "resign" else f"{_BOT} plays {move}.")
                self._play(move)
            elif not self._my_turn():
                return
            self.save()
        winner = {"B": "black", "W": "white"}.get(self.result[0])
        verdict = "A draw" if not winner else "You win" if winner == self.mine else "You lose"
        self._say(f"{verdict}: {self.result}.")

    def save(self) -> None:
        from kibitz.go import GameRecord

        record = GameRecord.from_board(self.board, _names(self.mine), self.result)
        files.write_atomically(self.path, [record.to_sgf().encode()])

    def _say(self, text: str) -> None:
        click.echo(text, err=self.aside)

    def _play(self, move: str) -> None:
        if move == "resign":
            self.result = "W+R" if self.board.mover == "black" else "B+R"
        else:
            self.board = self.board.play(move)

    def _count(self) -> None:
        from kibitz.go.board import result_of

        dead = self.bot.dead_stones(self.board)
        self._say(f"\n{self.board.draw(dict.fromkeys(dead, '#'))}" + "\n# is dead." * bool(dead))
        self.result = result_of(self.board.score(dead))

    def _my_turn(self) -> bool:
        self._say(f"\n{self.board}")
        while True:
            click.echo("> ", nl=False, err=self.aside)
            word = (line := sys.stdin.readline() if sys.stdin else "").strip().lower()
            if not line or word in ("quit", "exit", "save", "q"):
                return False
            try:
                if word in ("help", "?", "", "hint", "score", "board"):
                    self._say(self._answer(word))
                    continue
                self._undo() if word == "undo" else self._play(word)
                return True
            except InputError as error:
                self._say(f"That will not do: {error}.")

    def _answer(self, word: str) -> str:
        if word == "hint":
            return go_view.candidates(self.bot.analyze(self.board), 5)
        if word == "score":
            found = self.bot.analyze(self.board)
            return f"{go_view.ownership(self.board, found)}\nAbout {go_view.lead(found.lead)}."
        return str(self.board) if word == "board" else _HELP

    def _undo(self) -> None:
        board = self.board
        while board.moves and board.moves[-1][0] != self.mine:
            board = board.undo()
        self.board = board.undo().set_up(mover=self.mine)
