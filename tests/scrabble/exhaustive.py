"""Plain solvers for tiny positions: every move, every draw, and every pass up to the limit.

They list each position's plays afresh with `Engine.moves`, which other tests hold against a plain
generator, and share nothing with the real solvers.
"""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, permutations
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
        for name in "plays", "moves", "value", "mine", "theirs":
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

    def moves(self, board, rack, bag):
        """As `plays`, with the exchanges and the pass."""
        most = bag if bag >= self.engine.rules.exchange_limit else 0
        thrown = {"".join(x) for size in range(most + 1) for x in combinations(rack, size)}
        return self.plays(board, rack) | {f"-{x}": (0, less(rack, x), board) for x in thrown}

    def turn(self, move, leave, bag):
        """The new rack, and each order in which the bag may then lie."""
        count, returned = self.rack_size - len(leave), move[1:] if move[0] == "-" else ""
        rests = map("".join, permutations(bag[count:] + returned)) if returned else [bag[count:]]
        return plus(leave, bag[:count]), sorted(set(rests))

    def chances(self, board, rack, known, pool, spread, zeros):
        bag = len(known + pool) - self.rack_size
        orders = map("".join, permutations(pool, bag))
        weights = Counter((plus(known, less(pool, order)), order) for order in orders)
        return {
            move: max(
                sum(map(float.__mul__, results, map(float, weights.values()))) for results in front
            )
            / weights.total()
            for move in self.moves(board, rack, bag)
            for front in [self.after_mine(move, board, rack, spread, zeros, tuple(weights))]
        }

    def mine(self, board, rack, spread, zeros, worlds):
        if zeros == self.limit:
            return self.passed_out(rack, spread, worlds)
        if not worlds[0][1]:
            return [tuple(result(spread + self.value(board, rack, x, zeros)) for x, _ in worlds)]
        moves = self.moves(board, rack, len(worlds[0][1]))
        return unbeaten(
            x for move in moves for x in self.after_mine(move, board, rack, spread, zeros, worlds)
        )

    def after_mine(self, move, board, rack, spread, zeros, worlds):
        score, leave, after = self.moves(board, rack, len(worlds[0][1]))[move]
        zeros, seen = zeros + 1 if move[0] == "-" else 0, defaultdict(list)
        for index, (other, bag) in enumerate(worlds):
            new, rests = self.turn(move, leave, bag)
            seen[new] += [(index, (other, rest)) for rest in rests]
        parts = [
            (group, self.theirs(after, new, spread + score, zeros, distinct(group)))
            for new, group in seen.items()
        ]
        return worst_of(parts, len(worlds))

    def theirs(self, board, rack, spread, zeros, worlds):
        if zeros == self.limit:
            return self.passed_out(rack, spread, worlds)
        if not worlds[0][1]:
            return [tuple(result(spread - self.value(board, x, rack, zeros)) for x, _ in worlds)]
        seen = defaultdict(list)
        for index, (other, bag) in enumerate(worlds):
            for move, (score, leave, after) in self.moves(board, other, len(bag)).items():
                new, rests = self.turn(move, leave, bag)
                sight = after, score, zeros + 1 if move[0] == "-" else 0, len(leave)
                seen[sight] += [(index, (new, rest)) for rest in rests]
        parts = [
            (group, self.mine(after, rack, spread - score, run, distinct(group)))
            for (after, score, run, _), group in seen.items()
        ]
        return worst_of(parts, len(worlds))

    def passed_out(self, rack, spread, worlds):
        return [tuple(result(spread - self.points(rack) + self.points(x)) for x, _ in worlds)]


def result(spread):
    return 1.0 if spread > 0 else 0.5 if spread == 0 else 0.0


def unbeaten(strategies):
    found = set(strategies)
    return [x for x in found if not any(y != x and all(map(ge, y, x)) for y in found)]


def distinct(group):
    return tuple(sorted({world for _, world in group}))


def worst_of(parts, size):
    """The mover has a strategy for each thing that it may see; a world gets the worst of them."""
    combined = [(1.0,) * size]
    for group, front in parts:
        choices = []
        for results in front:
            by_world, worst = dict(zip(distinct(group), results, strict=True)), [1.0] * size
            for index, world in group:
                worst[index] = min(worst[index], by_world[world])
            choices.append(worst)
        combined = unbeaten(tuple(map(min, x, choice)) for x in combined for choice in choices)
    return combined
