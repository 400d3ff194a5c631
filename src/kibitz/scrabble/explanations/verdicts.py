"""Say which of two moves is better, and put the facts in order."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kibitz.core.chances import share_of
from kibitz.scrabble.explanations.facts.lines import line_facts, parts_of, played_out
from kibitz.scrabble.explanations.facts.prospects import later_facts, next_turn_facts
from kibitz.scrabble.explanations.facts.racks import leave_facts, score_facts
from kibitz.scrabble.explanations.facts.replies import reply_facts
from kibitz.scrabble.explanations.pair import Pair
from kibitz.scrabble.explanations.results import Explanation, Fact
from kibitz.scrabble.explanations.sample import Gap, Sample, gap_in
from kibitz.scrabble.explanations.wording import outcome, percent, points, sentence
from kibitz.scrabble.solver.results import EndgameMove

# The least gaps that count, in the chance of winning and in points. Those that come from estimates
# of endgames have an error that more deals do not reduce.
_LEAST, _LEAST_LATE = (0.002, 1), (0.01, 3)
_TRIFLE = 0.25  # of that in the chance: a smaller loss does not count against a gain in points
_EVEN, _TELLING_SCORE = 1, 3  # points
_DETAIL = ("draws", "line")  # kinds of fact that give no reason


class Proof(NamedTuple):
    """Of both moves' chances, with tiles in the bag."""

    wins: tuple[float, float]
    facts: Sequence[Fact]


def by_rollouts(sample: Sample, seed: int, proof: Proof | None = None) -> Explanation:
    pair, win, equity = sample.pair, gap_in(sample.wins), gap_in(sample.equities)
    least_win, least_points = _LEAST_LATE if sample.is_late else _LEAST
    wins = proof.wins if proof else sample.wins.mean(axis=0).tolist()
    by_win = wins[0] != wins[1] if proof else win.is_clear(least_win)
    is_contrary = not proof and win.side != equity.side and win.is_clear(_TRIFLE * least_win)
    by_points = equity.is_clear(least_points) and not is_contrary
    side = equity.side if by_points and not by_win else int(wins[1] > wins[0])
    better = side if by_win or by_points else None
    summary = f"{pair.titles[side]} is better than {pair.titles[1 - side]}"
    if by_win:
        summary += f": it wins {_share(wins[side])} against {_share(wins[1 - side])}, "
        summary += _in_points(equity, side)
    elif by_points:
        summary += f" on spread: {_alike((wins[side], wins[1 - side]), bool(proof))}, "
        summary += f"but it is worth {points(equity.mean, 'more')}"
    else:
        summary = f"{pair.titles[0]} and {pair.titles[1]} cannot be told apart: "
        summary += _alike(wins, bool(proof))
    if not (facts := _ending_facts(pair, side, equity.mean)):
        facts = [*leave_facts(sample), *reply_facts(sample), *next_turn_facts(sample)]
        facts += later_facts(sample, None if proof else better)
    facts = [*score_facts(pair), *facts]
    facts = [*(proof.facts if proof else ()), *_ordered(facts, side)]
    if better is not None and not reason_for(facts, better):
        facts.insert(0, no_one_reason(pair, side))
    equities = sample.equities.mean(axis=0).tolist()
    errors = [x.error if x.error < float("inf") else None for x in (equity, win)]
    return Explanation(
        (pair.compared(0, wins[0], equities[0]), pair.compared(1, wins[1], equities[1])),
        equities[0] - equities[1],
        sample.parts,
        better,
        sentence(summary),
        _reason(facts, better),
        tuple(facts),
        "preendgame" if proof else "simulation",
        bool(proof),
        errors[0],
        None if proof else errors[1],
        sample.deals,
        seed,
        list(pair.problem.notes),
    )


def by_lines(pair: Pair, moves: Sequence[EndgameMove], seed: int) -> Explanation:
    """Each move must have its line."""
    lines, side = [played_out(pair, x) for x in moves], int(moves[1].value > moves[0].value)
    good, bad, spread = moves[side], moves[1 - side], pair.problem.spread
    proved, gap = good.proved and bad.proved, good.value - bad.value
    is_sure = good.low is not None and bad.high is not None and good.low > bad.high
    name, other = pair.titles[side], pair.titles[1 - side]
    results = (
        f"{outcome(spread + good.value)}, and {pair.names[1 - side]} {outcome(spread + bad.value)}"
    )
    if is_sure and proved:
        summary = f"{name} is better than {other} by {points(gap)}: it {results}"
    elif is_sure:
        summary = f"{name} is better than {other}: in the best lines found it {results}"
    elif proved:
        summary = f"{name} and {other} cannot be told apart: each {outcome(spread + good.value)}"
    else:
        summary = f"{name} and {other} cannot be told apart by a proof; in the best lines found, "
        summary += f"{pair.names[side]} {results}"
    facts = [*_ending_facts(pair, side, gap), *score_facts(pair), *line_facts(pair, lines, side)]
    facts = _ordered(facts, side)
    facts.sort(key=lambda x: x.kind == "line")
    first, second = (
        pair.compared(n, share_of(spread + x.value), x.value) for n, x in enumerate(moves)
    )
    notes = list(pair.problem.notes)
    if not proved:
        notes.append(
            "The search ended before a proof, so the lines and their values are estimates."
        )
    better = side if is_sure else None
    return Explanation(
        (first, second),
        first.equity - second.equity,
        parts_of(*lines),
        better,
        sentence(summary),
        _reason(facts, better),
        tuple(facts),
        "endgame",
        proved,
        None,
        None,
        0,
        seed,
        notes,
    )


def _ending_facts(pair: Pair, side: int, gap: float) -> list[Fact]:
    """If just one of the moves ends the game by scoring nothing, that outweighs all else."""
    scoreless = [not x.squares for x in pair.laid]
    if pair.problem.passes_left > 1 or sum(scoreless) != 1:
        return []
    ender, lead = scoreless.index(True), pair.problem.spread
    standing = f"{points(lead)} {'ahead' if lead > 0 else 'behind'}" if lead else "level"
    text = f"{pair.names[ender]} ends the game, as the last scoreless turn allowed: you are "
    text += f"{standing}, and each side then loses the value of its rack"
    weight = max(abs(gap), *(x.score + 1 for x in pair.moves))
    return [Fact("ends", side, weight, sentence(text), ender)]


def _in_points(equity: Gap, side: int) -> str:
    if not equity.is_clear(_EVEN):
        return "with no clear gap in points"
    if equity.side == side:
        return f"and is worth {points(equity.mean, 'more')}"
    return f"though it gives up {points(equity.mean)}"


def _alike(wins: Sequence[float], is_proved: bool) -> str:
    """The `wins` are in the order in which the moves are named."""
    if is_proved and wins[0] in (0, 1):
        return f"both {'win' if wins[0] else 'lose'} whatever is in the bag"
    first, second = map(_share, wins)
    if first == second:
        return f"each wins {first}"
    return f"their chances, {first} and {second}, are within the noise"


def _share(win: float) -> str:
    return f"{win:.0%}" if win in (0, 1) else percent(win, 1)


def _ordered(facts: Iterable[Fact], side: int) -> list[Fact]:
    """Those that bear on one part keep their order. A point or two of score is left out, where
    there is more to say for the move."""
    ranked = sorted(facts, key=lambda x: (x.favours != side, -x.points))
    return [
        fact
        for fact in ranked
        if fact.kind != "score"
        or fact.points >= _TELLING_SCORE
        or not any(x.favours == fact.favours and x.points > fact.points for x in ranked)
    ]


def reason_for(facts: Iterable[Fact], side: int) -> Fact | None:
    """The main one in favour of a move."""
    own = [x for x in facts if x.favours == side]
    return next((x for x in own if x.kind not in _DETAIL), own[0] if own else None)


def no_one_reason(pair: Pair, side: int) -> Fact:
    text = f"No one lane or tile stands out: {pair.names[side]} just leads to better positions "
    return Fact("position", side, 0, f"{text}than {pair.names[1 - side]}.", side)


def _reason(facts: Iterable[Fact], better: int | None) -> str | None:
    fact = None if better is None else reason_for(facts, better)
    return fact.text if fact else None
