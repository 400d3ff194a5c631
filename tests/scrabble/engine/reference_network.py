"""The value network and its inputs, worked out plainly from text, for the English tiles.

The inputs are those of an engine that uses no affixes.
"""

from collections import Counter, defaultdict
from itertools import product
from math import perm, prod
from typing import NamedTuple

import numpy as np

from kibitz.scrabble.engine.network import layers_of
from tests.scrabble.engine.reference import LETTER_PREMIUM, WORD_PREMIUM

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
BARS = (16, 21, 26, 32, 40, 50), (-10, 16, 26, 40), (-10, 16, 26, 55)


def forward(network, inputs, standing, bag):
    """The chance and the spread."""
    first, second, last, temperature = (x.astype(float) for x in layers_of(network))
    for layer in first, second:
        inputs = np.maximum(inputs @ layer[:-1] + layer[-1], 0)
    change, slope, offset = (inputs @ last[:-1] + last[-1]).T
    odds = (standing + change) * np.maximum(slope, 0) / (22 + 0.4 * bag) + offset
    odds /= np.interp(bag, (0, 100), temperature)
    return 1 / (1 + np.exp(-odds)), standing + change


class Space(NamedTuple):
    line: tuple
    word: str  # with dots for its free squares
    checks: dict  # by place in the word: the letters that a cross word allows
    chance: float
    score: float
    face: int

    @property
    def size(self):
        return self.word.count(".")


class Reference:
    def __init__(self, engine):
        tiles, self.words, self.leaves = engine.rules.tiles, set(engine.lexicon), engine.leaves
        self.points = dict(zip("?" + LETTERS, tiles.points, strict=True))
        self.frequency = dict(zip("?" + LETTERS, np.divide(tiles.counts, 100), strict=True))
        self.anagrams = {"".join(sorted(x)) for x in self.words}
        self.spelled = defaultdict(float)  # the chance of drawing a word, and one with a letter
        for word in self.words:
            self.spelled[len(word)] += (chance := prod(self.frequency[x] for x in word))
            for place, letter in enumerate(word):
                self.spelled[len(word), place, letter] += chance

    def inputs(self, position, move, their_leave=None):
        other, leave, after = their_leave or "", move.leave, position.after(move)
        pool = Counter(position.unseen) - Counter(other)
        share = {x: pool[x] / pool.total() for x in self.points}
        draws, their_draws = min(7 - len(leave), position.bag_size), 7 - len(other)
        bag = position.bag_size - draws * (move.kind == "play")
        mine = {x: leave.count(x) + draws * share[x] for x in share}
        theirs = {x: other.count(x) + their_draws * share[x] for x in share}
        my_spaces = list(self.spaces(after, leave, pool, draws))
        their_spaces = list(self.spaces(after, other, pool, their_draws))
        alone = {x: self.leaves[x] for x in share}
        lead, size = position.scores[0] - position.scores[1] + move.equity, len(leave) + draws

        def total(weights, values):
            return sum(weights[x] * values[x] for x in share)

        def squashed(points):
            ahead = (points - 20) / (30 + 0.6 * bag)
            return [ahead / (1 + abs(ahead) / 3), 1 / (1 + ahead**2)]

        def synergy(tile):
            pairs = {x: self.leaves[x + tile] - alone[x] - alone[tile] for x in share}
            return total(share, pairs)

        vowel = {x: x in "AEIOU" for x in share}
        prized = {x: x != "?" and alone[x] > 5 for x in share}
        burden, worth = total(share, {x: alone[x] < -8 for x in share}), total(share, alone)
        mixing = total(share, {x: synergy(x) for x in share})
        spells, completing = self.spellings(leave)
        chance = 7 * sum(share[x] for x in completing)
        standing = squashed(lead - self.leaves[other])
        fits = self.playable(after)
        stuck = {x: self.points[x] * (x not in fits) for x in share}
        return [
            *self.openness(their_spaces), *self.openness(my_spaces), *squashed(lead),
            min(move.score, 100), move.kind == "play", draws, size, bag,
            *(max(0, x - bag) for x in (1, 2, 4, 8, 14, 25)),
            self.leaves[leave], self.face(leave), len(leave), leave.count("?"),
            spells, spells + len(completing), chance, chance * (len(leave) == 6),
            total(mine, vowel), (total(mine, vowel) - 0.4 * size) ** 2, 7 * total(share, vowel),
            7 * total(share, self.points), 7 * worth, 7 * worth * draws,
            7 * draws * sum(share[x] for x in leave), min(0, 0, *(alone[x] for x in leave)),
            *self.bingos(leave, size, share, self.through(my_spaces)),
            *standing, max(standing[0], 0), *(bag == x for x in range(2, 14)),
            their_leave is not None, self.leaves[other], len(other), other.count("?"),
            self.face(other), (total(theirs, vowel) - 2.8) ** 2, worth * their_draws,
            draws * sum(map(synergy, leave)), their_draws * sum(map(synergy, other)),
            mixing * draws * (draws - 1), mixing * their_draws * (their_draws - 1),
            pool["?"], share["?"], share["?"] * draws, total(share, prized), burden, burden * draws,
            sum(prized[x] for x in leave),
            sum(max(alone[x] + 4, 0) for x in self.through(their_spaces)),
            total(mine, stuck), total(theirs, stuck),
            (total(mine, stuck) - total(theirs, stuck)) * 8 / (8 + bag),
            *self.hot_spots(their_spaces, share),
        ]  # fmt: skip

    def face(self, text):
        return sum(self.points.get(x, 0) for x in text)

    def is_word(self, letters):
        return "".join(sorted(letters)) in self.anagrams

    def spellings(self, leave):
        if not leave or "?" not in leave:
            return self.is_word(leave), [x for x in LETTERS if leave and self.is_word(leave + x)]
        rest = leave.replace("?", "")
        return leave.count("?") > 1 or any(self.is_word(rest + x) for x in LETTERS), LETTERS

    def bingos(self, leave, size, share, through):
        if "?" in leave or size < 7 or len(leave) not in (5, 6):
            return 0, 0
        draws = [(leave + "".join(x), x) for x in product(LETTERS, repeat=7 - len(leave))]
        racks = [(rack, prod(share[x] for x in drawn)) for rack, drawn in draws]
        eights = sum(x for rack, x in racks if any(self.is_word(rack + y) for y in through))
        return sum(x for rack, x in racks if self.is_word(rack)), eights

    def fitting(self, line, place):
        before, after = line[:place].rpartition(".")[2], line[place + 1 :].partition(".")[0]
        fits = {
            x for x in LETTERS if not before + after or f"{before}{x}{after}".upper() in self.words
        }
        return fits, before + after

    def playable(self, position):
        (rows, columns), letters = lines_of(position), set()
        for row, column in product(range(15), repeat=2):
            across, beside = self.fitting(rows[row], column)
            down, above = self.fitting(columns[column], row)
            if rows[row][column] == "." and beside + above:
                letters |= across & down
        return letters

    def spaces(self, position, kept, pool, draws):
        """Every stretch of every line."""
        copies = {x: kept.count(x) + pool[x] * draws / pool.total() for x in LETTERS}
        rate = draws / (pool.total() - 0.75 * draws)
        hazard = {x: 4 * kept.count(x) + pool[x] * rate for x in self.points}

        def square(column, row, premium):
            fits, beside = self.fitting(column, row)
            h = hazard["?"] / 4 + sum(hazard[x] for x in fits)
            count, total, squares = (
                sum(copies[x] * self.points[x] ** n for x in fits) for n in range(3)
            )
            usual = total / (count + 1e-9)
            letter, word = LETTER_PREMIUM.get(premium, 1), WORD_PREMIUM.get(premium, 1)
            cross, fit = word * bool(beside), 1 - 1 / (1 + h + h**2 / 2 + h**3 / 6)
            dearer = squares / (total + 1e-18) - usual
            numbers = fit, usual, dearer, letter, word, cross * letter, cross * self.face(beside)
            return numbers, fits

        rows, columns = lines_of(position)
        for (lines, others), at in product([(rows, columns), (columns, rows)], range(15)):
            line, premiums = lines[at], position.rules.layout.squares[at]
            free = {n: square(others[n], at, premiums[n]) for n in range(15) if line[n] == "."}
            for start, end in product(range(15), range(16)):
                used, word = {n - start: free[n] for n in free if start <= n < end}, line[start:end]
                whole = f".{line}"[start] == f"{line}."[end] == "." and len(word) > 1
                if not (whole and 0 < len(used) <= len(kept) + draws):
                    continue
                numbers = np.array([x for x, _ in used.values()])
                fit, usual, dearer, letter, times, cross, base = numbers.T
                is_joined = len(word) > len(used) or cross.any()
                listed_across = lines is columns and len(used) == 1 and cross.any()
                if is_joined and not listed_across and all(x for _, x in used.values()):
                    along = self.face(word) + usual @ letter + max(0, *(dearer * letter))
                    across = usual @ cross + base.sum() + max(0, *(dearer * cross))
                    checks = {n: x for (n, (_, x)), y in zip(used.items(), cross, strict=True) if y}
                    score, place = prod(times) * along + across, (lines is rows, at)
                    yield Space(place, word.upper(), checks, prod(fit), score, self.face(word))

    def openness(self, spaces):
        bests = defaultdict(lambda: np.zeros((5, 3)))
        for x in spaces:
            gain = max(0, x.score + (30 if x.size == 7 else -8))
            group = [0, 0, 1, 2, 3, 3, 4][x.size - 1], min(len(x.word) - x.size, 2)
            worth = x.chance * gain**2 / (gain + 20) / (x.face + 3)
            bests[x.line][group] = max(bests[x.line][group], worth)
        lines = [x.ravel() for x in bests.values()]
        return [*np.sum(lines, 0), *np.max(lines, 0)]

    def through(self, spaces):
        return {
            x.word.strip(".") for x in spaces if len(x.word) == 8 == x.size + 1 and x.chance > 0.3
        }

    def hot_spots(self, spaces, share):
        def odds(length, place, letter):
            return (
                self.spelled[length, place, letter] / self.spelled[length] / self.frequency[letter]
            )

        rates = defaultdict(lambda: [np.zeros(len(x)) for x in BARS])
        for x in spaces:
            if (length := len(x.word)) > 10 or max(map(len, x.word.split("."))) > 1:
                continue
            rate = self.spelled[length] * perm(7, x.size)
            rate *= prod(odds(length, n, y) for n, y in enumerate(x.word) if y != ".")
            rate *= prod(
                sum(odds(length, n, y) * share[y] for y in ys) for n, ys in x.checks.items()
            )
            kind = 0 if x.size < 7 else 1 if length == 7 else 2
            rates[x.line][kind] += (
                rate / (1 + rate) * (0.1 * (x.score - np.array(BARS[kind]))).clip(0, 1)
            )
        return sum(x / (1 + x) for x in map(np.concatenate, rates.values()))


def lines_of(position):
    rows = ["".join(x or "." for x in row) for row in position.board]
    return rows, ["".join(x) for x in zip(*rows, strict=True)]
