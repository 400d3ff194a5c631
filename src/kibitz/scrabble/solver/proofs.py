"""Prove which moves of a pre-endgame are best, by spending effort where it is likely to tell.

The *leaders* are the best moves if every guess is right, and the last of them sets the *mark*. They
must be valued exactly. Each *rival*, which might pass the mark, need only be shown not to, and that
often takes one lost draw. The two jobs take turns, with about as much work each. Both give every
draw a budget that grows by rounds, so easy proofs come first.
"""

import heapq
from collections.abc import Callable, Sequence
from functools import partial

from kibitz.scrabble.position.packed import PASS
from kibitz.scrabble.solver.candidates import MOST_WORLDS, Branch, Candidate, Root
from kibitz.scrabble.solver.guarantees import passed_out, total
from kibitz.scrabble.solver.trials import AS_GUESSED, EVERY_WORLD

# In positions searched: a budget is for one draw, and an effort for all of a leader's.
_FIRST_BUDGET, _FIRST_EFFORT, _MOST_BUDGET = 300, 10_000, 1 << 40
_GROWTH, _LEADERS_GROWTH = 4, 2
_FEWEST_SCOUTS, _EFFORT_PER_SCOUT = 2, 1500
_SPLIT_FROM = 2000  # the budget from which threads may share one move's draws
_LESSER = 16  # divides the budget of a draw that is unlikely to help rule its move out


def is_settled(candidates: Sequence[Candidate], count: int) -> bool:
    """Whether so many are proved, and no other can be better."""
    best = heapq.nlargest(count, candidates, key=lambda x: (x.high, x.proved))
    return all(candidate.proved for candidate in best)


class Proof:
    """Of the best `count` among some `candidates`, which come likeliest first. They are `complete`
    if they are all the moves that there are. `tell` is called after each step. A `wins_only` proof
    is given up once no move seems to win every draw."""

    def __init__(
        self,
        root: Root,
        candidates: list[Candidate],
        count: int,
        complete: bool,
        tell: Callable[[], None],
        wins_only: bool,
    ) -> None:
        self._root, self._candidates, self._count, self._tell = root, candidates, count, tell
        self._prover = root.context.prover
        self._provable = candidates
        if len(root.worlds(True)) > MOST_WORLDS:
            self._provable = [x for x in candidates if x.empties]
        self._marks: list[int] = []  # a heap of the leaders' likely totals
        self._proved = sorted(x.low for x in candidates if x.proved)[-count:]  # a heap too
        self._work, self._floor = 0, root.whole - 1 if wins_only else -1

        # If the opponent passes too, the mover has the same plays again, or can end the game.
        self._passing = next((x for x in candidates if x.play == PASS), None)
        self._passed_out = root.whole
        if complete and not root.context.may_exchange(root.unseen.bag):
            worlds = root.worlds(False)
            self._passed_out = total(passed_out(root.context, root.info, worlds), worlds)

    def run(self) -> bool:
        """False if it is given up, or needs more worlds than can be searched."""
        budget, effort = _FIRST_BUDGET, _FIRST_EFFORT
        balance = 0  # the work on the leaders, less that on the rivals
        while not is_settled(self._candidates, self._count):
            leaders, began = self._ranked()[: self._count], self._work
            rivals = self._rivals(leaders)
            wanted = min(self._count, len(self._provable))
            is_led = len(leaders) == wanted and all(x.proved for x in leaders)
            if (is_led and not rivals) or all(x.likely <= self._floor for x in self._provable):
                return False
            if rivals and (is_led or balance > 0):
                self._search([(x, budget) for x in rivals], 1)
                budget = min(budget * _GROWTH, _MOST_BUDGET)
                balance -= self._work - began
            else:
                self._scout(effort // _EFFORT_PER_SCOUT // len(self._root.worlds(False)))
                self._advance(effort)
                effort = min(effort * _LEADERS_GROWTH, _MOST_BUDGET)
                balance += self._work - began
            self._cap_the_pass()
        return True

    @property
    def _mark(self) -> int:
        return max(self._marks[0] if len(self._marks) == self._count else -1, self._floor)

    def _ranked(self) -> list[Candidate]:
        """Those that have been surveyed, best first. It sets the mark afresh."""
        ranked = [x for x in self._provable if x.surveyed or x.proved]
        ranked.sort(key=lambda x: (-x.likely, not x.proved, not x.empties, x.doubt))
        self._marks = sorted(x.likely for x in ranked[: self._count])
        return ranked

    def _rivals(self, leaders: list[Candidate]) -> list[Candidate]:
        spared = set(leaders)
        if self._passing and self._count == 1 and self._passed_out <= self._mark:
            spared.add(self._passing)
        rivals = [x for x in self._provable if x.high > self._mark and not x.proved]
        return sorted((x for x in rivals if x not in spared), key=lambda x: not x.empties)

    def _cap_the_pass(self) -> None:
        if self._passing:
            others = (x.high for x in self._candidates if x is not self._passing)
            self._passing.cap(max(self._passed_out, max(others, default=0)))

    def _scout(self, more: int) -> None:
        """Look for other leaders. One that only ties the mark may be easier to prove."""
        fresh = [x for x in self._provable if not (x.surveyed or x.proved)]
        fresh = [x for x in fresh if x.likely >= self._mark]
        fresh.sort(key=lambda x: not x.empties)
        lacking = self._count - len(self._marks)
        self._search([(x, _FIRST_BUDGET) for x in fresh[: max(more, lacking, _FEWEST_SCOUTS)]], 0)

    def _advance(self, effort: int) -> None:
        """Each leader divides the effort among its draws. Those that tie get less and less."""
        jobs = []
        for place, candidate in enumerate(x for x in self._ranked() if x.likely >= self._mark):
            behind = max(place + 1 - self._count, 0)
            own = effort // (behind + 1) ** 2 // max(candidate.open_worlds, 1)
            if not candidate.proved and (own > _FIRST_BUDGET or not behind):
                jobs.append((candidate, max(own, _FIRST_BUDGET)))
        self._search(jobs, 0)

    def _search(self, jobs: list[tuple[Candidate, int]], over: int) -> None:
        """With its budget, value each move, or show that it is not so far `over` the mark."""
        threads, pieces = self._prover.threads, []
        for place, (candidate, budget) in enumerate(jobs):
            if threads > 1 and budget >= _SPLIT_FROM and candidate.surveyed and place < 4 * threads:
                trial, seems_short = candidate.trial, candidate.likely < self._mark + over
                for world in trial.unsettled():
                    is_lesser = seems_short and trial.seems_won(world)
                    pieces.append((candidate, budget // _LESSER if is_lesser else budget, world))
            else:
                pieces.append((candidate, budget, EVERY_WORLD))
        copies = max(threads // max(len(pieces), 1), 1)  # spare threads join in
        sweep = partial(self._sweep, over, copies > 1)
        self._take([(x, partial(sweep, x, *rest)) for x, *rest in pieces * copies])
        self._take(
            [
                (x, partial(self._branch, over, x, budget, branch))
                for x, budget in jobs
                if not x.empties and x.surveyed and x.likely >= self._mark + over
                for branch in x.ready_branches()
            ]
        )

    def _sweep(self, over: int, shared: bool, candidate: Candidate, budget: int, world: int) -> int:
        if self._is_idle(candidate, over):
            return 0
        return candidate.trial.prove(self._mark + over, budget, AS_GUESSED, world, shared)

    def _branch(self, over: int, candidate: Candidate, budget: int, branch: Branch) -> int:
        if self._is_idle(candidate, over):
            return 0
        return candidate.search_branch(branch, self._mark + over, budget)

    def _is_idle(self, candidate: Candidate, over: int) -> bool:
        """Whether the steps since this one was planned have left it nothing to do."""
        is_matched = len(self._proved) == self._count and candidate.high <= self._proved[0]
        return is_matched or candidate.high < self._mark + over

    def _take(self, steps: list[tuple[Candidate, Callable[[], int]]]) -> None:
        def done(step: tuple[Candidate, Callable[[], int]], work: int | None) -> None:
            candidate = step[0]
            was_surveyed, was_proved = candidate.surveyed, candidate.proved
            self._work += work or 0
            candidate.take_stock()
            if candidate.surveyed and not was_surveyed:
                _keep_best(self._marks, candidate.likely, self._count)
            if candidate.proved and not was_proved:
                _keep_best(self._proved, candidate.low, self._count)
            self._tell()

        self._prover.each(lambda step: step[1](), steps, done)


def _keep_best(heap: list[int], total: int, count: int) -> None:
    (heapq.heappush if len(heap) < count else heapq.heappushpop)(heap, total)
