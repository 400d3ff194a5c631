"""The one main reason for a verdict that has been reached already, with little work."""

from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.explanations.comparer import Comparer
from kibitz.scrabble.explanations.facts.racks import leave_fact, score_facts
from kibitz.scrabble.explanations.pair import Pair
from kibitz.scrabble.explanations.results import Fact
from kibitz.scrabble.explanations.verdicts import no_one_reason, reason_for
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.solver.solve import leave_worth

_PLAIN_POINTS = 8


def main_reason(comparer: Comparer, better: Move, worse: Move, cost: float) -> Fact:
    """No rollout is needed if the scores alone are far apart, and cover the `cost` in points."""
    pair, problem = Pair(comparer.problem, better, worse), comparer.problem
    is_plain = better.score - worse.score >= max(cost, _PLAIN_POINTS) and cost > 0
    if is_plain and problem.knowledge.bag > RACK_SIZE:
        return next(score_facts(pair))
    return reason_for(comparer.compare(better, worse).facts, 0) or no_one_reason(pair, 0)


def static_reason(problem: Problem, better: Move, worse: Move) -> Fact:
    """From the scores and the values of the leaves alone."""
    pair, worth = Pair(problem, better, worse), leave_worth(problem.engine)
    leave = worth(pair.leaves[0]) - worth(pair.leaves[1])
    if better.score > worse.score and (better.score - worse.score >= leave or worse.kind == "pass"):
        return next(score_facts(pair))
    return leave_fact(pair, 0, leave) if leave >= 1 else no_one_reason(pair, 0)
