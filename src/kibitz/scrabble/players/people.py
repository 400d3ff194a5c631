"""Players with people's limits: they know the commoner words, and overlook the harder plays."""

import math
from typing import ClassVar

from kibitz.fair import Source
from kibitz.scrabble.game.view import View
from kibitz.scrabble.players.shared import Shared
from kibitz.scrabble.position.move import Move, play_of
from kibitz.scrabble.position.position import raw_of
from kibitz.scrabble.solver.states import MoveMaker
from kibitz.words.vocabulary.rarity import rarity

_LOOKS = (40, 400, None)  # how many of the best moves to go through
_EASY_TILES = 3


class _Person:
    vocabulary: ClassVar[int]  # the greatest `rarity` of a word that it knows
    studied: ClassVar[int]  # it knows every word of up to so many letters
    eye: ClassVar[float]  # the chance of seeing a play, for each tile past three and cross word
    leave_weight: ClassVar[float]

    def begin(self, contest: Shared, source: Source) -> None:
        self._engine, self._source = contest.engine_with(None, self.leave_weight), source

    def choose(self, view: View) -> Move | str:
        lexicon = view.engine.lexicon
        if any(x not in lexicon for x in view.challengeable) and self._happens(self.eye):
            return "challenge"
        maker, board = MoveMaker(view.position.rules), raw_of(view.position).board
        considered, noticed = 0, dict[str, bool]()
        for count in _LOOKS:
            moves = self._engine.moves(view.position, count)
            for move in moves[considered:]:
                if move.kind != "play":
                    return move
                play = play_of(move, maker.rules)
                words = maker.words(board, play)
                if all(
                    len(x) <= self.studied or rarity(x, lexicon) <= self.vocabulary for x in words
                ):
                    # A word that is not thought of is missed wherever it fits.
                    main, hard = max(words, key=len), max(len(play.tiles) - _EASY_TILES, 0)
                    thought_of = noticed.setdefault(main, self._happens(self.eye**hard))
                    if thought_of and self._happens(self.eye ** (len(words) - 1)):
                        return move
            considered = len(moves)
        return "-"

    def _happens(self, chance: float) -> bool:
        return self._source.below(1 << 20) < math.ceil(chance * (1 << 20))


class Beginner(_Person):
    """Knows everyday words, seldom sees a long play, and thinks only of the score."""

    vocabulary, studied, eye, leave_weight = 20, 0, 0.45, 0.0


class Casual(_Person):
    """Has a reader's vocabulary, and gives the leave a little thought."""

    vocabulary, studied, eye, leave_weight = 35, 0, 0.65, 0.3


class Club(_Person):
    """Has learned the words of two and three letters, and sees most plays."""

    vocabulary, studied, eye, leave_weight = 50, 3, 0.82, 0.7


class Expert(_Person):
    """Knows all but the rarest long words, and seldom misses a play."""

    vocabulary, studied, eye, leave_weight = 70, 5, 0.95, 1.0
