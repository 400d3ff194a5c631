"""What a move can be sure to win, with tiles in the bag, against an opponent who sees everything.

The mover knows only which worlds fit what it has seen, and must make one choice for them all. Its
result is then a vector: 2 for a win, 1 for a tie or 0 in each world. Choices that win in different
worlds cannot be ranked until the rest of the tree is known, so each search returns a *front*: all
the vectors that no other beats.

A search is given `caps`, what is still to be had in each world, and `need`, the weighted total
below which a vector is of no use. Once the bag is empty, each world is an endgame.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import ge, mul
from typing import NamedTuple

from kibitz.scrabble.position.packed import PASS, Play
from kibitz.scrabble.rules.tiles import joined, without
from kibitz.scrabble.solver.prover import OverBudget, Prover
from kibitz.scrabble.solver.states import WorldState
from kibitz.scrabble.solver.worlds import World

WIN = 2
_FIRST_REPLIES = 6
_TESTS_IN_BUDGET = 200
_MOST_REMEMBERED = 50_000
Vector = tuple[int, ...]
_Search = Callable[[Vector, int], list[Vector]]


class InfoState(NamedTuple):
    """What the mover sees."""

    board: bytes
    rack: bytes
    spread: int  # its lead
    passes: int  # how many more would end the game


class SearchContext:
    """What all the searches of one position share."""

    def __init__(self, prover: Prover, rack_size: int, worth: Callable[[bytes], float]) -> None:
        self.prover, self.rack_size, self._worth = prover, rack_size, worth
        self.outcomes: dict[tuple[WorldState, int], int] = {}
        self._plays: dict[tuple[bytes, bytes], list[Play]] = {}
        self._listed = 0

    def plays(self, board: bytes, rack: bytes) -> list[Play]:
        """By static equity."""
        if (plays := self._plays.get((board, rack))) is None:
            plays = self.prover.plays(board, rack)
            plays.sort(key=lambda play: -self.equity(rack, play))
            if self._listed > _MOST_REMEMBERED:
                self._plays, self._listed = {}, 0
            self._plays[board, rack] = plays
            self._listed += len(plays) + 1
        return plays

    def equity(self, rack: bytes, play: Play) -> float:
        return play.score + self._worth(without(rack, play.used))

    def drawn(self, rack: bytes, play: Play) -> int:
        """How many tiles a play would draw from a full bag."""
        return self.rack_size - len(rack) + len(play.tiles) if play.code else 0


class Guarantee:
    """One search. An endgame that takes over `budget` positions is taken to be won, so the result
    is an upper bound, and `exact` is then false."""

    def __init__(self, context: SearchContext, budget: float) -> None:
        self._context, self._maker = context, context.prover.maker
        self._budget, self._patience = budget, _TESTS_IN_BUDGET * budget
        self.exact = True

    def after_mine(
        self, info: InfoState, play: Play, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        if not play.code:
            if info.passes == 1:
                return self._all_passed(info, worlds, caps, need)
            return self._their_turn(
                info._replace(passes=min(info.passes - 1, 2)), worlds, caps, need
            )
        count, leave = self._context.drawn(info.rack, play), without(info.rack, play.used)
        board, spread = self._maker.board_after(info.board, play), info.spread + play.score
        groups = defaultdict(list)
        for index, world in enumerate(worlds):
            groups[joined(leave, world.bag[:count])].append(index)
        front = [caps]
        for rack, indexes in groups.items():
            after = InfoState(board, rack, spread, self._passes_after_a_play)
            seen = [worlds[i]._replace(bag=worlds[i].bag[count:]) for i in indexes]
            front = _narrowed(front, worlds, indexes, need, partial(self._their_turn, after, seen))
        return front

    def outcome(self, info: InfoState, other: bytes, my_turn: bool, cap: int) -> int:
        """Of an endgame, or `cap` if that is less."""
        racks = (info.rack, other) if my_turn else (other, info.rack)
        state, known = WorldState(info.board, *racks, info.passes), self._context.outcomes
        while cap:
            # To reach the cap, the mover must end with a spread of `cap - 1` or more.
            goal = cap - 1 - info.spread if my_turn else info.spread - cap + 2
            if (value := known.get((state, goal))) is None:
                try:
                    value = self._test(state, goal)
                except OverBudget:
                    self.exact = False
                    return cap
            if (value >= goal) == my_turn:
                return cap
            cap = min(cap - 1, _result(info.spread + (value if my_turn else -value)))
        return 0

    def _test(self, state: WorldState, goal: int) -> int:
        prover, known = self._context.prover, self._context.outcomes
        before = prover.nodes
        try:
            value = prover.test(state, goal, budget=self._budget)[0]
        finally:
            self._patience -= (prover.nodes - before) / prover.threads
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        known[state, goal] = value
        return value

    @property
    def _passes_after_a_play(self) -> int:
        return min(self._maker.rules.scoreless_limit, 2)

    def _my_turn(
        self, info: InfoState, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        front: list[Vector] = []
        plays, bag = self._context.plays(info.board, info.rack), len(worlds[0].bag)
        slow = [play for play in plays if self._context.drawn(info.rack, play) < bag]
        for play in *(x for x in plays if self._context.drawn(info.rack, x) >= bag), *slow, PASS:
            found = self.after_mine(info, play, worlds, caps, need)
            if caps in found:
                return [caps]
            front = _unbeaten(front + found)
        return front

    def _their_turn(
        self, info: InfoState, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        if not worlds[0].bag:  # so there is one rack for the opponent
            result = self.outcome(info, worlds[0].other, False, max(caps))
            return _useful(tuple(min(cap, result) for cap in caps), worlds, need)
        # A few likely replies in every world may settle it, before all the replies in any.
        lowered = list(caps)
        for replies in slice(_FIRST_REPLIES), slice(_FIRST_REPLIES, None):
            for index, world in enumerate(worlds):
                lowered[index] = self._after_emptying(info, world, replies, lowered[index])
                if _total(lowered, worlds) < need:
                    return []
        movers = defaultdict(list)
        for index, world in enumerate(worlds):
            for play in (
                (*self._context.plays(info.board, world.other), PASS) if lowered[index] else ()
            ):
                if self._context.drawn(world.other, play) < len(world.bag):
                    movers[play].append(index)
        front = [tuple(lowered)]
        for play, indexes in movers.items():
            search = partial(self._after_theirs, info, play, [worlds[i] for i in indexes])
            front = _narrowed(front, worlds, indexes, need, search)
        return front

    def _after_emptying(self, info: InfoState, world: World, replies: slice, cap: int) -> int:
        plays = self._context.plays(info.board, world.other) if cap else []
        emptying = [x for x in plays if self._context.drawn(world.other, x) >= len(world.bag)]
        for play in emptying[replies]:
            if not cap:
                break
            if self._patience < 0:
                raise OverBudget
            other = joined(without(world.other, play.used), world.bag)
            cap = self.outcome(self._info_after(info, play), other, True, cap)
        return cap

    def _after_theirs(
        self, info: InfoState, play: Play, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        if self._patience < 0:
            raise OverBudget
        if not play.code:
            if info.passes == 1:
                return self._all_passed(info, worlds, caps, need)
            return self._my_turn(info._replace(passes=info.passes - 1), worlds, caps, need)
        count = self._context.drawn(worlds[0].other, play)
        after = [
            World(joined(without(x.other, play.used), x.bag[:count]), x.bag[count:], x.weight)
            for x in worlds
        ]
        return self._my_turn(self._info_after(info, play), after, caps, need)

    def _info_after(self, info: InfoState, reply: Play) -> InfoState:
        board = self._maker.board_after(info.board, reply)
        return InfoState(board, info.rack, info.spread - reply.score, self._passes_after_a_play)

    def _all_passed(
        self, info: InfoState, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        spread, points = info.spread - self._maker.points(info.rack), self._maker.points
        results = (_result(spread + points(world.other)) for world in worlds)
        return _useful(tuple(map(min, caps, results)), worlds, need)


def _result(spread: int) -> int:
    return 2 if spread > 0 else 1 if spread == 0 else 0


def _total(vector: Iterable[int], worlds: Sequence[World]) -> int:
    return sum(map(mul, vector, (world.weight for world in worlds)))


def _useful(vector: Vector, worlds: Sequence[World], need: int) -> list[Vector]:
    return [vector] if _total(vector, worlds) >= need else []


def _unbeaten(vectors: list[Vector]) -> list[Vector]:
    kept: list[Vector] = []
    for vector in sorted(set(vectors), reverse=True):
        if not any(all(map(ge, other, vector)) for other in kept):
            kept.append(vector)
    return kept


def _narrowed(
    front: list[Vector], worlds: Sequence[World], indexes: list[int], need: int, search: _Search
) -> list[Vector]:
    """The front, once a search has had its say about some of the worlds."""
    found = []
    for caps in front:
        own = tuple(caps[i] for i in indexes)
        elsewhere = _total(caps, worlds) - _total(own, [worlds[i] for i in indexes])
        for vector in search(own, need - elsewhere) if any(own) else [own]:
            merged = list(caps)
            for index, result in zip(indexes, vector, strict=True):
                merged[index] = result
            found.append(tuple(merged))
    return _unbeaten(found)


def best_of(front: list[Vector], worlds: Sequence[World]) -> tuple[int, Vector]:
    return max((_total(vector, worlds), vector) for vector in front)
