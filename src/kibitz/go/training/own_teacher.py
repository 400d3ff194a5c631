"""The default player as a teacher: a search knows more than the network that guides it."""

import numpy as np

from kibitz.go.board import Board
from kibitz.go.player import Player
from kibitz.go.points import PASS, Colour, vertices
from kibitz.go.training.games import Evaluation


class OwnTeacher:
    def __init__(self, player: Player) -> None:
        self._player, self._board = player, Board()

    def begin(self, size: int) -> None:
        self._board = Board(size)

    def evaluate(self, colour: Colour, komi: float) -> Evaluation:
        found = self._player.analyze(self._board.with_komi(komi))
        visits = {candidate.move: candidate.visits for candidate in found.candidates}
        policy = np.array(
            [visits.get(x, 0) for x in (*vertices(self._board.size), PASS)], np.float32
        )
        ownership = np.array(list(found.ownership.values()), np.float32)
        win = found.win if colour == "black" else 1 - found.win
        return Evaluation(policy / policy.sum(), ownership, win, found.lead)

    def play(self, colour: Colour, move: str) -> None:
        self._board = self._board.play(move, colour)
