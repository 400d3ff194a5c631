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
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.solver.prover import OverBudget, Prover
from kibitz.scrabble.solver.spots import Spot, joined
from kibitz.scrabble.solver.worlds import World

WIN = 2
_FIRST_REPLIES = 6
_TESTS_IN_BUDGET = 200
_MOST_REMEMBERED = 50_000
Vector = tuple[int, ...]
_Search = Callable[[Vector, int], list[Vector]]


class Scene(NamedTuple):
    """What the mover sees."""

    board: bytes
    rack: bytes
    spread: int  # its lead
    passes: int  # how many more would end the game


class Table:
    """What all the searches of one position share."""

    def __init__(self, prover: Prover, rack_size: int, worth: Callable[[bytes], float]) -> None:
        self.prover, self.rack_size, self._worth = prover, rack_size, worth
        self.outcomes: dict[tuple[Spot, int], int] = {}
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

    def __init__(self, table: Table, budget: float) -> None:
        self._table, self._moving = table, table.prover.moving
        self._budget, self._patience = budget, _TESTS_IN_BUDGET * budget
        self.exact = True

    def after_mine(
        self, scene: Scene, play: Play, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        if not play.code:
            if scene.passes == 1:
                return self._all_passed(scene, worlds, caps, need)
            return self._their_turn(
                scene._replace(passes=min(scene.passes - 1, 2)), worlds, caps, need
            )
        count, leave = self._table.drawn(scene.rack, play), without(scene.rack, play.used)
        board, spread = self._moving.board_after(scene.board, play), scene.spread + play.score
        groups = defaultdict(list)
        for index, world in enumerate(worlds):
            groups[joined(leave, world.bag[:count])].append(index)
        front = [caps]
        for rack, indexes in groups.items():
            after = Scene(board, rack, spread, self._passes_after_a_play)
            seen = [worlds[i]._replace(bag=worlds[i].bag[count:]) for i in indexes]
            front = _narrowed(front, worlds, indexes, need, partial(self._their_turn, after, seen))
        return front

    def outcome(self, scene: Scene, other: bytes, my_turn: bool, cap: int) -> int:
        """Of an endgame, or `cap` if that is less."""
        racks = (scene.rack, other) if my_turn else (other, scene.rack)
        spot, known = Spot(scene.board, *racks, scene.passes), self._table.outcomes
        while cap:
            # To reach the cap, the mover must end with a spread of `cap - 1` or more.
            goal = cap - 1 - scene.spread if my_turn else scene.spread - cap + 2
            if (value := known.get((spot, goal))) is None:
                try:
                    value = self._test(spot, goal)
                except OverBudget:
                    self.exact = False
                    return cap
            if (value >= goal) == my_turn:
                return cap
            cap = min(cap - 1, _result(scene.spread + (value if my_turn else -value)))
        return 0

    def _test(self, spot: Spot, goal: int) -> int:
        prover, known = self._table.prover, self._table.outcomes
        before = prover.nodes
        try:
            value = prover.test(spot, goal, budget=self._budget)[0]
        finally:
            self._patience -= (prover.nodes - before) / prover.threads
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        known[spot, goal] = value
        return value

    @property
    def _passes_after_a_play(self) -> int:
        return min(self._moving.rules.scoreless_limit, 2)

    def _my_turn(
        self, scene: Scene, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        front: list[Vector] = []
        plays, bag = self._table.plays(scene.board, scene.rack), len(worlds[0].bag)
        slow = [play for play in plays if self._table.drawn(scene.rack, play) < bag]
        for play in *(x for x in plays if self._table.drawn(scene.rack, x) >= bag), *slow, PASS:
            found = self.after_mine(scene, play, worlds, caps, need)
            if caps in found:
                return [caps]
            front = _unbeaten(front + found)
        return front

    def _their_turn(
        self, scene: Scene, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        if not worlds[0].bag:  # so there is one rack for the opponent
            result = self.outcome(scene, worlds[0].other, False, max(caps))
            return _useful(tuple(min(cap, result) for cap in caps), worlds, need)
        # A few likely replies in every world may settle it, before all the replies in any.
        lowered = list(caps)
        for replies in slice(_FIRST_REPLIES), slice(_FIRST_REPLIES, None):
            for index, world in enumerate(worlds):
                lowered[index] = self._after_emptying(scene, world, replies, lowered[index])
                if _total(lowered, worlds) < need:
                    return []
        movers = defaultdict(list)
        for index, world in enumerate(worlds):
            for play in (
                (*self._table.plays(scene.board, world.other), PASS) if lowered[index] else ()
            ):
                if self._table.drawn(world.other, play) < len(world.bag):
                    movers[play].append(index)
        front = [tuple(lowered)]
        for play, indexes in movers.items():
            search = partial(self._after_theirs, scene, play, [worlds[i] for i in indexes])
            front = _narrowed(front, worlds, indexes, need, search)
        return front

    def _after_emptying(self, scene: Scene, world: World, replies: slice, cap: int) -> int:
        plays = self._table.plays(scene.board, world.other) if cap else []
        emptying = [x for x in plays if self._table.drawn(world.other, x) >= len(world.bag)]
        for play in emptying[replies]:
            if not cap:
                break
            if self._patience < 0:
                raise OverBudget
            other = joined(without(world.other, play.used), world.bag)
            cap = self.outcome(self._scene_after(scene, play), other, True, cap)
        return cap

    def _after_theirs(
        self, scene: Scene, play: Play, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        if self._patience < 0:
            raise OverBudget
        if not play.code:
            if scene.passes == 1:
                return self._all_passed(scene, worlds, caps, need)
            return self._my_turn(scene._replace(passes=scene.passes - 1), worlds, caps, need)
        count = self._table.drawn(worlds[0].other, play)
        after = [
            World(joined(without(x.other, play.used), x.bag[:count]), x.bag[count:], x.weight)
            for x in worlds
        ]
        return self._my_turn(self._scene_after(scene, play), after, caps, need)

    def _scene_after(self, scene: Scene, reply: Play) -> Scene:
        board = self._moving.board_after(scene.board, reply)
        return Scene(board, scene.rack, scene.spread - reply.score, self._passes_after_a_play)

    def _all_passed(
        self, scene: Scene, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        spread, points = scene.spread - self._moving.points(scene.rack), self._moving.points
        results = (_result(spread + points(world.other)) for world in worlds)
        return _useful(tuple(map(min, caps, results)), worlds, need)


def _result(spread: int) -> int:
    return 1 + (spread > 0) - (spread < 0)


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
