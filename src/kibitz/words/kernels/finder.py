"""The word searches: every word that fits some squares and a rack."""

from cython import cclass, cfunc, compiled, final, gil, nogil, void

if not compiled:
    from kibitz.core.kernels.machine import bit
    from kibitz.words.kernels.walk import Walk


@final
@cclass
class WordFinder(Walk):
    words: list[bytes]

    def find(self, squares: list[int], rack: bytes) -> list[bytes]:
        """`squares` holds 2 to 21 sets of letters. A 0 on the rack is a blank."""
        self.words = []
        self.length = len(squares)
        self.filled = self.in_stock = 0
        for tile in range(64):
            self.stock[tile] = rack.count(tile)
            if self.stock[tile]:
                self.in_stock |= bit(tile)
        for place, letters in enumerate(squares):
            self.allowed[place] = letters
            # With a blank for every square, a square of one letter is as good as filled.
            if letters.bit_count() == 1 and self.stock[0] >= self.length:
                self.filled |= bit(place)
        with nogil:
            self.find_words()
        return self.words

    @cfunc
    @nogil
    def found(self) -> void:
        with gil:
            self.words.append(bytes([self.word[place] for place in range(self.length)]))
