"""What is known of each move of a pre-endgame, and the steps that add to it."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.rules.tiles import joined, without
from kibitz.scrabble.solver.guarantees import Guarantee, Vector, is_last_turn, total
from kibitz.scrabble.solver.prover import MtdSearch, OverBudget
from kibitz.scrabble.solver.results import Draw, PreEndgameMove
from kibitz.scrabble.solver.states import WorldState
from kibitz.scrabble.solver.trials import WIN, InfoState, SearchContext, Trial, chance_of
from kibitz.scrabble.solver.worlds import Unseen, World

if TYPE_CHECKING:
    from kibitz.scrabble.kernels.preendgame.outcomes import Worlds

MOST_WORLDS = 5000
_ROUGH_ERROR = 25  # points


class Root:
    """The position that is to be solved, with its worlds in the forms that its moves share."""

    def __init__(self, context: SearchContext, info: InfoState, unseen: Unseen) -> None:
        self.context, self.info, self.unseen = context, info, unseen
        self.whole = WIN * unseen.weight  # the total of a move that always wins
        self._worlds: dict[bool, tuple[list[World], Worlds]] = {}

    def worlds(self, ordered: bool) -> list[World]:
        """If they are over `MOST_WORLDS`, only the first are given."""
        if ordered not in self._worlds:
            worlds = list(islice(self.unseen.worlds(ordered), MOST_WORLDS + 1))
            self._worlds[ordered] = worlds, self.context.packed(worlds)
        return self._worlds[ordered][0]

    def trial(self, play: Play, ordered: bool) -> Trial:
        caps = [WIN] * len(self.worlds(ordered))
        return Trial(self.context, self.info, play, self._worlds[ordered][1], caps)


@dataclass(eq=False)
class Branch:
    """The worlds that the mover cannot tell apart, after a move that leaves tiles in the bag."""

    indexes: list[int]
    high: int
    results: Vector  # that the mover can be sure of
    low: int = 0


class Candidate:
    """`low` and `high` are proved totals of weighted results. `likely` trusts the guesses."""

    def __init__(self, root: Root, play: Play) -> None:
        self._root, self.play = root, play
        self.empties = root.context.empties(root.info.rack, play, root.unseen.bag)
        self.low, self.likely, self.high = 0, root.whole, root.whole
        # Until there is time for better: the opponent is about to score too.
        self.estimate = chance_of(root.info.spread + play.score - _ROUGH_ERROR, _ROUGH_ERROR)
        self.rounds = 0  # of sampled playouts that it was in
        self.surveyed = False  # whether every world is proved or guessed
        self.open_worlds, self.doubt = 0, 0.0
        self.spread: float | None = None
        self.spread_is_exact = False
        self._branches: list[Branch] = []

    @property
    def proved(self) -> bool:
        return self.low == self.high

    @property
    def chance(self) -> float:
        """An estimate is no finer than this, so that near ties go to the move with more proved."""
        whole = self._root.whole
        return min(max(round(self.estimate, 3), self.low / whole), self.high / whole)

    @property
    def worlds(self) -> list[World]:
        return self._root.worlds(not self.empties)

    @cached_property
    def trial(self) -> Trial:
        trial = self._root.trial(self.play, not self.empties)
        if is_last_turn(self._root.info, self.play):  # so there is no reply
            trial.lows[:] = trial.highs
        return trial

    def take_stock(self) -> None:
        """Once its trial or its branches have been searched."""
        if "trial" not in vars(self):
            return
        low, likely, high, blind = self.trial.totals()
        if self._branches:
            low, high = sum(x.low for x in self._branches), sum(map(self._most, self._branches))
        self.low, self.high = low if self.empties or self._branches else 0, min(self.high, high)
        self.likely, self.surveyed = max(min(likely, self.high), self.low), not blind
        if self.surveyed:
            self.estimate = self.trial.chance(self.worlds)
            self.open_worlds, self.doubt = len(self.trial.unsettled()), self.trial.doubt()
        elif not self.rounds:
            self.estimate = min(self.estimate, self.likely / self._root.whole)

    def cap(self, high: int) -> None:
        self.high, self.likely = min(self.high, high), min(self.likely, high)

    def ready_branches(self) -> list[Branch]:
        """Those not proved, in which every reply that empties the bag has been settled."""
        if not self._branches:
            count, seen = (
                self._root.context.drawn(self._root.info.rack, self.play),
                defaultdict(list),
            )
            for index, world in enumerate(self.worlds):
                seen[bytes(sorted(world.bag[:count]))].append(index)
            self._branches = [Branch(x, self._root.whole, (0,) * len(x)) for x in seen.values()]
        lows, highs = self.trial.lows, self.trial.highs
        return [
            branch
            for branch in self._branches
            if branch.low < self._most(branch) and all(lows[i] == highs[i] for i in branch.indexes)
        ]

    def search_branch(self, branch: Branch, need: int, budget: int) -> int:
        """Learn its value, or that it keeps the move below `need`. Returns the work done."""
        worlds = [self.worlds[i] for i in branch.indexes]
        caps, work = tuple(self.trial.highs[i] for i in branch.indexes), 0
        need -= sum(self._most(x) for x in self._branches if x is not branch)
        need = max(need, branch.low + 1)
        for hopeful in False, True:
            search = Guarantee(self._root.context, budget, hopeful)
            with suppress(OverBudget):
                front = search.after_mine(self._root.info, self.play, worlds, caps, need)
                best, results = max(((total(x, worlds), x) for x in front), default=(need - 1, ()))
                if front and (search.exact or not hopeful):
                    branch.results, branch.low = results, best
                if search.exact or hopeful:
                    branch.high = min(branch.high, best)
            work += search.work
            if self._most(branch) < max(need, branch.low + 1):
                break
        return work

    def measure_spread(self, budget: int) -> None:
        """Of a move that empties the bag."""
        prover, info = self._root.context.prover, self._root.info
        board, leave = (
            prover.maker.board_after(info.board, self.play),
            without(info.rack, self.play.used),
        )
        lost, proved = 0, True
        for world in self.worlds:
            passes = prover.maker.rules.scoreless_limit
            state = WorldState(board, world.other, joined(leave, world.bag), passes)
            reply = MtdSearch(state, guess := MtdSearch(state, 0).run(prover, 1).low)
            with suppress(OverBudget):
                reply.run(prover, budget=budget)
            lost += world.weight * min(max(guess, reply.low), reply.high)
            proved &= reply.low == reply.high
        self.spread, self.spread_is_exact = (
            self.play.score - lost / self._root.unseen.weight,
            proved,
        )

    def as_move(self) -> PreEndgameMove:
        maker, whole = self._root.context.prover.maker, self._root.whole
        draws = [
            Draw(maker.tiles(world.bag), WIN * world.weight / whole, result / WIN)
            for world, result in sorted(self._results(), key=lambda x: x[0].bag)
        ]
        return PreEndgameMove(
            maker.text(self._root.info.board, self.play),
            self.play.score,
            self.chance,
            self.proved,
            not self.empties,
            self.low / whole,
            self.high / whole,
            self.spread,
            self.spread_is_exact,
            draws,
        )

    def _results(self) -> list[tuple[World, int]]:
        """Those that are proved."""
        if self.empties and "trial" in vars(self):
            bounds = zip(self.worlds, self.trial.lows, self.trial.highs, strict=True)
            return [(world, low) for world, low, high in bounds if low == high]
        if not self.proved:
            return []
        sure = {
            i: x for each in self._branches for i, x in zip(each.indexes, each.results, strict=True)
        }
        return [(world, sure.get(i, 0)) for i, world in enumerate(self.worlds)]

    def _most(self, branch: Branch) -> int:
        worlds, highs = self.worlds, self.trial.highs
        return min(branch.high, sum(worlds[i].weight * highs[i] for i in branch.indexes))
