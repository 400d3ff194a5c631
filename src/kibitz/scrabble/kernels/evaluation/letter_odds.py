"""Which letters a word list favours at each place in its words.

Words count by how likely they are to be drawn. For each length, place and letter, the table has how
many times likelier a draw is to spell a word if that letter is given at that place.
"""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import ConstI32, F64Buffer, Ints, f64, i32, zero_fields
    from kibitz.scrabble.kernels.arrays import Reals
    from kibitz.scrabble.kernels.evaluation.prospects import KINDS_OF_TILE
    from kibitz.words.kernels.graph import RIGHTWARD, Graph

LONGEST_TABLED = declare(ConstI32, 10)  # letters


@cfunc
@inline
@nogil
def odds_row(length: i32, place: i32) -> i32:
    """At the place just past the word is one number: the chance that so many draws spell one."""
    return KINDS_OF_TILE * (length * (LONGEST_TABLED + 1) + place)


@final
@cclass
class LetterOdds:
    graph: Graph
    frequency: Reals  # by letter, among the tiles
    word: Ints
    table: F64Buffer

    def __init__(self, graph: Graph, counts: list[int]) -> None:
        zero_fields(self)
        self.graph = graph
        self.table = memoryview(bytearray(8 * odds_row(LONGEST_TABLED + 1, 0))).cast("d")
        total: f64 = max(sum(counts), 1)
        for letter, count in enumerate(counts):
            self.frequency[letter] = max(count, 0.1) / total  # a blank can be any letter
        with nogil:
            for length in range(2, LONGEST_TABLED + 1):
                self.add_words(self.graph.root(RIGHTWARD, length - 1), 0, length, 1)
                self.make_relative(length)

    @cfunc
    @nogil
    def add_words(self, node: i32, place: i32, length: i32, chance: f64) -> void:
        if not node or not self.graph.may_end(node, length - place):
            return
        if place == length:
            self.table[odds_row(length, length)] += chance
            for earlier in range(length):
                self.table[odds_row(length, earlier) + self.word[earlier]] += chance
            return
        for arc in range(self.graph.arcs_start(node), self.graph.arcs_end(node)):
            letter = self.graph.letter(arc)
            self.word[place] = letter
            self.add_words(
                self.graph.target(arc), place + 1, length, chance * self.frequency[letter]
            )

    @cfunc
    @nogil
    def make_relative(self, length: i32) -> void:
        whole_chance: f64 = self.table[odds_row(length, length)]
        for place in range(length):
            for letter in range(KINDS_OF_TILE):
                if self.table[odds_row(length, place) + letter]:
                    self.table[odds_row(length, place) + letter] /= (
                        whole_chance * self.frequency[letter]
                    )
