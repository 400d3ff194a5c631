"""What a move can be sure to win, with tiles in the bag, against an opponent who sees everything.

The mover knows only which worlds fit what it has seen, and must make one choice for them all. Its
result is then a vector: 2 for a win, 1 for a tie or 0 in each world. Choices that win in different
worlds cannot be ranked until the rest of the tree is known, so each search returns a *front*: all
the vectors that no other beats.

A search is given `caps`, what is still to be had in each world, and `need`, the weighted total
below which a vector is of no use. The kernel searches whatever empties the bag, so only the few
turns that leave tiles in it are taken here. After an exchange, the bag falls in the worst order.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import permutations
from operator import ge, mul
from typing import TYPE_CHECKING

from kibitz.core.tasks.executors import Stopped
from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.rules.tiles import joined, without
from kibitz.scrabble.solver.prover import OverBudget
from kibitz.scrabble.solver.trials import AS_LOST, AS_WON, InfoState, SearchContext, Trial
from kibitz.scrabble.solver.worlds import World

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.preendgame.outcomes import Worlds

_BUDGETS_IN_ALL = 30
_STEP_WORK = 50  # what a step in Python is charged
Vector = tuple[int, ...]
_Search = Callable[[Sequence[World], Vector, int], list[Vector]]
# A rack for the opponent and a bag that may follow a turn, with the worlds that they may follow.
_Sequels = dict[tuple[bytes, bytes], list[int]]


class Guarantee:
    """One search. A world that takes over `budget` is taken to be won if the search is `hopeful`,
    and else lost. The result is then only a bound, and `exact` is false. Many such worlds raise
    `OverBudget`."""

    def __init__(self, context: SearchContext, budget: int, hopeful: bool) -> None:
        self._context, self._maker = context, context.prover.maker
        self._budget, self._hopeful = budget, hopeful
        self.work, self.exact = 0, True

    def after_mine(
        self,
        info: InfoState,
        play: Play,
        worlds: Sequence[World],
        caps: Vector,
        need: int,
        packed: "Worlds | None" = None,
    ) -> list[Vector]:
        self._charge(_STEP_WORK)
        if not is_last_turn(info, play):
            trial = Trial(self._context, info, play, packed or self._context.packed(worlds), caps)
            self.work += trial.prove(need, self._budget, AS_WON if self._hopeful else AS_LOST)
            if total(trial.highs, worlds) < need:
                return []
            self.exact &= trial.lows == trial.highs
            caps = tuple(trial.highs if self._hopeful else trial.lows)
        front = [caps] if total(caps, worlds) >= need else []
        if not front or self._context.empties(info.rack, play, len(worlds[0].bag)):
            return front
        count, leave = self._context.drawn(info.rack, play), without(info.rack, play.used)
        by_rack: dict[bytes, _Sequels] = defaultdict(lambda: defaultdict(list))
        for index, world in enumerate(worlds):
            for bag in _bags_after(play, world.bag[count:]):
                by_rack[joined(leave, world.bag[:count])][world.other, bag].append(index)
        after = self._after(info, play, play.score, len(worlds[0].bag))
        for rack, sequels in by_rack.items():
            search = partial(self._their_turn, after._replace(rack=rack))
            front = _narrowed(front, worlds, sequels, need, search)
        return front

    def _my_turn(
        self, info: InfoState, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        if not info.passes:
            return self._all_passed(info, worlds, caps, need)
        front: list[Vector] = []
        bag, packed = len(worlds[0].bag), self._context.packed(worlds)

        def is_slow(play: Play) -> tuple[bool, bool]:
            return not is_last_turn(info, play), not self._context.empties(info.rack, play, bag)

        for play in sorted(self._context.moves(info.board, info.rack, bag), key=is_slow):
            found = self.after_mine(info, play, worlds, caps, need, packed)
            if caps in found:
                return [caps]
            front = _unbeaten(front + found) if found else front
        return front

    def _their_turn(
        self, info: InfoState, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        """The replies that empty the bag are already in the caps."""
        if not info.passes:
            return self._all_passed(info, worlds, caps, need)
        bag = len(worlds[0].bag)
        by_sight: dict[Play | int, tuple[Play, _Sequels]] = {}
        for index, world in enumerate(worlds):
            self._charge(_STEP_WORK)
            if self._context.prover.stopped:
                raise Stopped
            moves = self._context.slow_moves(info.board, world.other, bag) if caps[index] else []
            for play in moves:
                count = play.size  # all that the mover sees of an exchange
                sight = play if play.is_placement else count
                sequels = by_sight.setdefault(sight, (play, defaultdict(list)))[1]
                other = joined(without(world.other, play.used), world.bag[:count])
                for rest in _bags_after(play, world.bag[count:]):
                    sequels[other, rest].append(index)
        front = [caps]
        for play, sequels in by_sight.values():
            search = partial(self._my_turn, self._after(info, play, -play.score, bag))
            front = _narrowed(front, worlds, sequels, need, search)
        return front

    def _after(self, info: InfoState, play: Play, gain: int, bag: int) -> InfoState:
        """But for the rack. Unless tiles can be exchanged, a run of passes is cut to two, as a
        player who passes again has the same choices as before."""
        if play.is_placement:
            board, bag = self._maker.board_after(info.board, play), bag - play.size
            passes = self._maker.rules.scoreless_limit
        else:
            board, passes = info.board, info.passes - 1
        passes = passes if self._context.may_exchange(bag) else min(passes, 2)
        return InfoState(board, info.rack, info.spread + gain, passes)

    def _charge(self, work: int) -> None:
        self.work += work
        if self.work > _BUDGETS_IN_ALL * self._budget:
            raise OverBudget

    def _all_passed(
        self, info: InfoState, worlds: Sequence[World], caps: Vector, need: int
    ) -> list[Vector]:
        vector = tuple(map(min, caps, passed_out(self._context, info, worlds)))
        return [vector] if total(vector, worlds) >= need else []


def is_last_turn(info: InfoState, play: Play) -> bool:
    """Whether a move ends the game by scoreless turns."""
    return info.passes == 1 and not play.is_placement


def passed_out(context: SearchContext, info: InfoState, worlds: Sequence[World]) -> Vector:
    """The results if the game ends with the racks as they are."""
    points = context.prover.maker.points
    spreads = (info.spread - points(info.rack) + points(world.other) for world in worlds)
    return tuple(2 if spread > 0 else 1 if spread == 0 else 0 for spread in spreads)


def total(vector: Iterable[int], worlds: Sequence[World]) -> int:
    return sum(map(mul, vector, (world.weight for world in worlds)))


def _bags_after(play: Play, rest: bytes) -> list[bytes]:
    if not play.is_exchange:
        return [rest]
    return sorted(set(map(bytes, permutations(rest + play.used))))


def _unbeaten(vectors: list[Vector]) -> list[Vector]:
    kept: list[Vector] = []
    for vector in sorted(set(vectors), reverse=True):
        if not any(all(map(ge, other, vector)) for other in kept):
            kept.append(vector)
    return kept


def _narrowed(
    front: list[Vector], worlds: Sequence[World], sequels: _Sequels, need: int, search: _Search
) -> list[Vector]:
    """The front, once a search has had its say about what may follow some of the worlds.

    A world gets the worst result of its sequels. It lends its weight to the first of them alone, so
    that the search's totals are never too low.
    """
    unlent = {i: worlds[i].weight for origins in sequels.values() for i in origins}
    touched = unlent.copy()
    after = [World(*x, sum(unlent.pop(i, 0) for i in origins)) for x, origins in sequels.items()]
    found = []
    for caps in front:
        own = tuple(max(caps[i] for i in origins) for origins in sequels.values())
        elsewhere = total(caps, worlds) - sum(caps[i] * weight for i, weight in touched.items())
        for vector in search(after, own, need - elsewhere) if any(own) else [own]:
            merged = list(caps)
            for origins, result in zip(sequels.values(), vector, strict=True):
                for index in origins:
                    merged[index] = min(merged[index], result)
            if total(merged, worlds) >= need:
                found.append(tuple(merged))
    return _unbeaten(found)
