"""Plain solvers for tiny positions: every move, every draw, and every pass up to the limit.

They list each position's plays afresh with `Engine.moves`, which other tests hold against a plain
generator, and share nothing with the real solvers.
"""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import permutations
from operator import ge

from kibitz.scrabble import Position


@cache
def less(rack, tiles):
    return "".join(sorted((Counter(rack) - Counter(tiles)).elements()))


def plus(rack, tiles):
    return "".join(sorted(rack + tiles))


@cache
def squares(row):
    return re.sub("[0-9]+", lambda run: "." * int(run[0]), row)


@cache
def with_tile(row, column, tile):
    filled = squares(row)[:column] + tile + squares(row)[column + 1 :]
    return re.sub(r"\.+", lambda run: str(len(run[0])), filled)


def placed(board, move):
    rows = board.split("/")
    for step, tile in enumerate(move.text.split()[1]):
        if tile != ".":
            row, column = move.row + step * (not move.across), move.column + step * move.across
            rows[row] = with_tile(rows[row], column, tile)
    return "/".join(rows)


class Exhaustive:
    """A board is the first field of a CGP."""

    def __init__(self, engine, rack_size=7):
        self.engine, self.rack_size, self.limit = engine, rack_size, engine.rules.scoreless_limit
        tiles = engine.rules.tiles
        self.values = dict(zip(("?", *tiles.alphabet.letters), tiles.points, strict=True))
        for name in "plays", "value", "mine", "theirs":
            setattr(self, name, cache(getattr(self, name)))

    def points(self, rack):
        return sum(self.values[tile] for tile in rack)

    def plays(self, board, rack):
        """By text: the score, the leave and the new board."""
        position = Position(f"{board} {rack}/ 0/0 0", rules=self.engine.rules)
        return {
            move.text: (move.score, move.leave, placed(board, move))
            for move in self.engine.moves(position, None)
            if move.kind == "play"
        }

    # With an empty bag.

    def move_values(self, board, rack, other, zeros):
        values = {"-": self.points(other) - self.points(rack)}
        if zeros + 1 < self.limit:
            values["-"] = -self.value(board, other, rack, zeros + 1)
        for text, (score, leave, after) in self.plays(board, rack).items():
            values[text] = score + (
                -self.value(after, other, leave, 0) if leave else 2 * self.points(other)
            )
        return values

    def value(self, board, rack, other, zeros):
        return max(self.move_values(board, rack, other, zeros).values())

    # With tiles in the bag. A world is the opponent's rack and the bag in order. A strategy gives
    # 0, 0.5 or 1 in each, and each function returns the results of all that are worth having.

    def chances(self, board, rack, known, pool, spread, zeros):
        orders = permutations(pool, len(known + pool) - self.rack_size)
        weights = Counter((plus(known, less(pool, "".join(bag))), "".join(bag)) for bag in orders)
        return {
            move: max(
                sum(map(float.__mul__, results, map(float, weights.values()))) for results in front
            )
            / weights.total()
            for move in (*self.plays(board, rack), "-")
            for front in [self.after_mine(move, board, rack, spread, zeros, tuple(weights))]
        }

    def mine(self, board, rack, spread, zeros, worlds):
        if zeros == self.limit:
            return self.passed_out(rack, spread, worlds)
        if not worlds[0][1]:
            return [tuple(result(spread + self.value(board, rack, x, zeros)) for x, _ in worlds)]
        moves = (*self.plays(board, rack), "-")
        return unbeaten(
            x for move in moves for x in self.after_mine(move, board, rack, spread, zeros, worlds)
        )

    def after_mine(self, move, board, rack, spread, zeros, worlds):
        if move == "-":
            return self.theirs(board, rack, spread, zeros + 1, worlds)
        score, leave, after = self.plays(board, rack)[move]
        count, seen = self.rack_size - len(leave), defaultdict(dict)
        for index, (other, bag) in enumerate(worlds):
            seen[plus(leave, bag[:count])][index] = other, bag[count:]
        parts = [
            (group, self.theirs(after, new, spread + score, 0, tuple(group.values())))
            for new, group in seen.items()
        ]
        return worst_of(parts, len(worlds))

    def theirs(self, board, rack, spread, zeros, worlds):
        if zeros == self.limit:
            return self.passed_out(rack, spread, worlds)
        if not worlds[0][1]:
            return [tuple(result(spread - self.value(board, x, rack, zeros)) for x, _ in worlds)]
        seen = defaultdict(dict)
        for index, (other, bag) in enumerate(worlds):
            for score, leave, after in self.plays(board, other).values():
                count = self.rack_size - len(leave)
                seen[after, score][index] = plus(leave, bag[:count]), bag[count:]
        parts = [(range(len(worlds)), self.mine(board, rack, spread, zeros + 1, worlds))]
        for (after, score), group in seen.items():
            parts.append((group, self.mine(after, rack, spread - score, 0, tuple(group.values()))))
        return worst_of(parts, len(worlds))

    def passed_out(self, rack, spread, worlds):
        return [tuple(result(spread - self.points(rack) + self.points(x)) for x, _ in worlds)]


def result(spread):
    return 1.0 if spread > 0 else 0.5 if spread == 0 else 0.0


def unbeaten(strategies):
    found = set(strategies)
    return [x for x in found if not any(y != x and all(map(ge, y, x)) for y in found)]


def worst_of(parts, size):
    """The mover has a strategy for each thing that it may see; a world gets the worst of them."""
    combined = [(1.0,) * size]
    for indexes, front in parts:
        choices = [dict(zip(indexes, results, strict=True)) for results in front]
        combined = unbeaten(
            tuple(min(x, choice.get(i, 1.0)) for i, x in enumerate(results))
            for results in combined
            for choice in choices
        )
    return combined
