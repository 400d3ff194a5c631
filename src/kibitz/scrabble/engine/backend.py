"""Turn checked rules, words and leaves into kernel objects, a set for each thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, cast

from kibitz.core.io.tables import zeros
from kibitz.core.native import builds
from kibitz.scrabble.rules.layout import PREMIUMS, Layout, is_mirrored
from kibitz.scrabble.rules.rules import Rules
from kibitz.words.lexicon import Lexicon, tables_of
from kibitz.words.word_tables import open_graph, open_index

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.board.spaces import Spaces
    from kibitz.scrabble.kernels.endgame.finishing.finisher import Finisher
    from kibitz.scrabble.kernels.evaluation.letter_odds import LetterOdds
    from kibitz.scrabble.kernels.movegen.search import Search

_RUN_MEMORY = 8 << 20  # bytes
_EXPOSURE = 350  # thousandths of a point, for each step of premium beside an opening vowel
_MOST_BLANKS_FOR_INDEX = 2


class Techniques(NamedTuple):
    """Ways of working that change only the speed. The defaults measured fastest."""

    affixes: bool = True
    virtual_filling: bool = True
    ceilings: bool = True
    updates: bool = True  # of just the anchors and lines that a move touches
    blanks_for_graph: int = 3  # racks with fewer blanks go to the index
    build: str | None = None


class Workspace:
    """The kernel objects that one thread works with."""

    def __init__(self, kernels: ModuleType, spaces: "Spaces") -> None:
        self._kernels, self.spaces = kernels, spaces
        self.search: Search = kernels.Search(spaces)

    @cached_property
    def finisher(self) -> "Finisher":
        """It takes 2 MB, which most work does not need."""
        return cast("Finisher", self._kernels.Finisher(self.spaces))


class Backend:
    """The compiled kernels for one word list and set of rules. Threads may share it."""

    def __init__(self, lexicon: Lexicon, rules: Rules, techniques: Techniques) -> None:
        self.rules = rules
        self.kernels = builds.load("scrabble", techniques.build)
        self._graph = open_graph(self.kernels, tables_of(lexicon))
        self._index = open_index(self.kernels, tables_of(lexicon))
        self._idle: list[Workspace] = []
        tiles, layout = rules.tiles, rules.layout
        vowels = sum(2 << i for i, x in enumerate(tiles.alphabet.letters) if x in tiles.vowels)
        self.config = self.kernels.GameConfig()
        self.config.set_tiles(list(tiles.counts), list(tiles.points), vowels)
        self.config.set_board(_squares(layout), layout.start, not is_mirrored(layout))
        self.config.set_limits(rules.bingo_bonus, rules.exchange_limit, rules.scoreless_limit)
        blanks = min(techniques.blanks_for_graph, _MOST_BLANKS_FOR_INDEX + 1)
        self.config.set_techniques(*techniques[:4], blanks)

    @cached_property
    def letter_odds(self) -> "LetterOdds":
        odds: LetterOdds = self.kernels.LetterOdds(self._graph, list(self.rules.tiles.counts))
        return odds

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        """A workspace that no other thread is using."""
        try:
            workspace = self._idle.pop()
        except IndexError:
            runs = self.kernels.Runs(self._graph, self._index, zeros(_RUN_MEMORY).cast("Q"))
            spaces = self.kernels.Spaces(self.kernels.Board(self.config, runs))
            workspace = Workspace(self.kernels, spaces)
        yield workspace
        self._idle.append(workspace)


def _squares(layout: Layout) -> list[list[tuple[int, ...]]]:
    steps = {
        (row, column): max(0, sum(PREMIUMS[square]) - 2)
        for row, line in enumerate(layout.squares)
        for column, square in enumerate(line)
    }
    return [
        [
            (
                *PREMIUMS[square],
                _EXPOSURE * (steps.get((row - 1, column), 0) + steps.get((row + 1, column), 0)),
                _EXPOSURE * (steps.get((row, column - 1), 0) + steps.get((row, column + 1), 0)),
            )
            for column, square in enumerate(line)
        ]
        for row, line in enumerate(layout.squares)
    ]
