"""A person's game against the player."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass

from kibitz.core.errors import InputError
from kibitz.go.board import Board, result_of
from kibitz.go.player import Player
from kibitz.go.points import RESIGN, Colour
from kibitz.go.record import GameRecord

PERSON, BOT = "Player", "Kibitz"


@dataclass
class HumanGame:
    board: Board
    colour: Colour  # the person's
    result: str = ""
    dead: tuple[str, ...] = ()
    source: GameRecord | None = None  # the file that the game goes on from, which is kept whole

    @property
    def is_persons_turn(self) -> bool:
        return self.board.mover == self.colour and not self.board.over

    def play(self, move: str) -> None:
        """The person's: a point or pass; or at any time, resign or undo."""
        if (word := move.strip().lower()) == "undo":
            board = self.board
            while board.moves and board.moves[-1][0] != self.colour:
                board = board.undo()
            self.board, self.result, self.dead = board.undo().set_up(mover=self.colour), "", ()
        elif word == RESIGN and not self.result:
            self._resign(self.colour)
        elif self.result or not self.is_persons_turn:
            raise InputError("the game is over" if self.result else "it is not your turn")
        else:
            self._make(word)

    def reply(self, player: Player, stop: Callable[[], bool] = bool) -> str | None:
        """The bot's move; or, after two passes, none, as it counts the game."""
        if self.result or self.is_persons_turn:
            raise InputError("the game is over" if self.result else "it is your turn")
        if not self.board.over:
            self._make(move := player.choose(self.board, stop=stop))
            return move
        self.dead = tuple(player.dead_stones(self.board))
        self.result = result_of(self.board.score(self.dead))
        return None

    def record(self) -> GameRecord:
        if self.source:
            record = copy(self.source)
            record.board, record.result = self.board, self.result
            return record
        names = (PERSON, BOT) if self.colour == "black" else (BOT, PERSON)
        return GameRecord.from_board(self.board, names, self.result)

    def _make(self, move: str) -> None:
        if move == RESIGN:
            self._resign(self.board.mover)
        else:
            self.board = self.board.play(move)

    def _resign(self, colour: Colour) -> None:
        self.result = "W+R" if colour == "black" else "B+R"
