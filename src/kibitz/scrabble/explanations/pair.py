"""The two moves that are compared."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.explanations.geometry import Cause, Laid
from kibitz.scrabble.explanations.results import ComparedMove, Square
from kibitz.scrabble.explanations.wording import percent, points
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.rules.layout import is_mirrored, square_name
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.rollouts import candidate
from kibitz.scrabble.simulation.wins import Floats
from kibitz.scrabble.solver.states import MoveMaker
from kibitz.words.alphabet import codec


def is_bingo(play: Play) -> bool:
    return play.is_placement and len(play.tiles) == RACK_SIZE


def is_same(problem: Problem, one: Move, other: Move) -> bool:
    """One tile can be written either across or down, and so can an opening."""
    pair, layout = Pair(problem, one, other), problem.rules.layout
    first, second = (set(x.tiles) for x in pair.laid)
    if not any(problem.raw.board) and is_mirrored(layout) and one.across != other.across:
        second = {x._replace(row=x.column, column=x.row) for x in second}
    return first == second and pair.leaves[0] == pair.leaves[1]


class Pair:
    def __init__(self, problem: Problem, first: Move, second: Move, title: str = "") -> None:
        """`title` is what to call the first, if not by its own name."""
        self.problem, self.moves, self.maker = problem, (first, second), MoveMaker(problem.rules)
        candidates = [candidate(x, problem) for x in self.moves]
        self.leaves = [x.leave for x in candidates]
        self.laid = [Laid(self.maker, problem.raw.board, x.play) for x in candidates]
        self.titles = [title or title_of(first), title_of(second)]  # for a first mention
        words = [x.spelled(x.word) if x.squares else "" for x in self.laid]
        is_plain = words[0].upper() != words[1].upper()
        self.names = [x if x and is_plain else y for x, y in zip(words, self.titles, strict=True)]
        tiles = problem.rules.tiles
        self.vowels = [n for n, x in enumerate(tiles.alphabet.letters, 1) if x in tiles.vowels]
        self.consonants = [x for x in range(1, len(tiles.counts)) if x not in self.vowels]

    def compared(self, side: int, win: float, equity: float) -> ComparedMove:
        move, laid = self.moves[side], self.laid[side]
        return ComparedMove(
            move.text, laid.display, move.score, move.leave, win, equity, laid.tiles
        )

    def cause(self, later: Laid, side: int) -> Cause:
        """Of a placement that is made some time after one of the moves."""
        made, unmade = self.laid[side], self.laid[1 - side]
        own, others = (
            {x for x in each.squares if made.after[x] != unmade.after[x]} for each in (made, unmade)
        )
        return later.cause(own, others)

    def contrast(
        self, side: int, values: Floats, form: Callable[[float], str], unit: str = ""
    ) -> str:
        """As in "41 after JOE, and 33 after JERK"."""
        own, other = form(values[side]), form(values[1 - side])
        return f"{own}{unit} after {self.names[side]}, and {other} after {self.names[1 - side]}"

    def how_often(self, side: int, happened: NDArray[np.bool_]) -> str:
        """From a row for each deal."""
        return self.contrast(side, happened.mean(axis=0), percent, " of the time")

    def late_gain(self, side: int, gain: float) -> str:
        name, other = self.names[side], self.names[1 - side]
        return f"In the last turns of the game, {name} gains {points(gain)} on {other}."

    def squares(self, indexes: Iterable[int]) -> tuple[Square, ...]:
        return tuple(divmod(x, self.problem.rules.layout.columns) for x in sorted(indexes))

    def square_name(self, index: int) -> str:
        return square_name(*divmod(index, self.problem.rules.layout.columns))

    def tile_name(self, tile: int) -> str:
        return self.spelled(bytes([tile])) if tile else "blank"

    def spelled(self, tiles: bytes) -> str:
        return codec(self.problem.rules.tiles.alphabet).exact(tiles)


def title_of(move: Move) -> str:
    if move.kind == "play":
        return move.display
    return f"exchanging {move.text[1:]}" if move.kind == "exchange" else "passing"
