"""Make the kernels' objects from checked options and boards."""

from functools import cache
from typing import TYPE_CHECKING

from kibitz.core.native import builds
from kibitz.fair.seeded import seed_key
from kibitz.go import grid
from kibitz.go.board import Board, code_of, steps_of
from kibitz.go.points import PASS, vertices
from kibitz.go.search import mogo, weights
from kibitz.go.search.options import AMAF, CHOICES, EYES, POLICIES, Options

if TYPE_CHECKING:
    from kibitz.go.kernels.uncompiled import (
        FastBoard,
        LearnedPolicy,
        Playouts,
        RulePolicy,
        Tree,
        Worker,
    )

_RULES = {"flat": 0, "ucb1": 1, "uct": 1, "rave": 2, "guided": 3}
_CONSTANTS = (
    "exploration", "equivalence", "rave_exploration", "network_share", "caution", "expand",
    "greed", "amaf_power", "temperature", "mercy", "correction",
)  # fmt: skip


@cache
def kernel_points(size: int) -> dict[str, int]:
    """In the order of `vertices`, with the pass last."""
    return {name: at + at // size + size + 2 for at, name in enumerate(vertices(size))} | {PASS: 0}


class Backend:
    def __init__(self, options: Options, size: int, build: str | None = None) -> None:
        self.kernels = builds.load("go", build)
        self.options, self.size, self.points = options, size, kernel_points(size)
        self.names = {point: name for name, point in self.points.items()}

    def stones(self, board: Board, passes: int = 0) -> "FastBoard":
        steps, player = steps_of(board), code_of(board.mover)
        now, before, ko = steps[-1].stones, steps[-2:][0].stones, 0
        if steps[-1].move and now.count(player) == before.count(player) - 1:
            at = next(at for at, kind in enumerate(before) if kind and not now[at])
            if grid.after(now, self.size, at, player) == before:
                ko = self.points[vertices(self.size)[at]]
        recent = [self.points[step.move[1]] if step.move else 0 for step in steps[-2:]]
        if recent[-1] and not board[self.names[recent[-1]]]:  # a suicide left no stone to answer
            recent[-1] = ko = 0
        stones: FastBoard = self.kernels.FastBoard(self.size)
        stones.set_up(now, player, ko, recent[-1], recent[0] if len(recent) > 1 else 0, passes)
        return stones

    def policy(self, seed: int) -> "RulePolicy | LearnedPolicy":
        rules, learned = self._policies(seed)
        return learned or rules

    def playouts(self, seed: int) -> "Playouts":
        playouts: Playouts = self.kernels.Playouts(self.size, *self._policies(seed))
        return playouts

    def _policies(self, seed: int) -> "tuple[RulePolicy, LearnedPolicy | None]":
        options, stream = self.options, self.kernels.Stream(seed_key(seed))
        policy, eyes = str(options.policy), EYES.index(options.eyes)
        patterns = mogo.table() if policy.startswith("mogo") else bytes(1)
        rules = self.kernels.RulePolicy(
            stream, POLICIES.index(policy), eyes, options.eye_limit, options.punish, patterns
        )
        learned = None
        if policy == "learned":
            table = weights.playout_table(weights.load(options.weights), options.nakade)
            learned = self.kernels.LearnedPolicy(self.size, stream, table)
        return rules, learned

    def worker(self, tree: "Tree", seed: int) -> "Worker":
        options, power = self.options, CHOICES.index(self.options.choice)
        constants = {name: getattr(options, name) for name in _CONSTANTS} | {
            "amaf": AMAF.index(str(options.amaf)),
            "size": self.size,
            "power": power,
            "floor": power == 1,
            "slope": options.slope if power == 1 else 1,
        }
        stream = self.kernels.Stream(seed_key(seed)[::-1])
        selection = self.kernels.Selection(stream, _RULES[options.search], constants)
        network = None
        if options.search == "guided":
            network = self.kernels.Network(self.size, weights.load(options.weights).network)
        playouts = self.playouts(seed)
        worker: Worker = self.kernels.Worker(tree, playouts, selection, network, constants)
        return worker
