"""Improve a player's numeric options by play."""

import math
from collections.abc import Mapping, Sequence

from kibitz.arena.experiments.run import Run, derived_seed
from kibitz.arena.players.recipes import Recipe
from kibitz.arena.players.specs import Spec
from kibitz.arena.statistics.results import Tuning
from kibitz.core.errors import InputError
from kibitz.fair import SeededSource

_MOST_ROUNDS = 200
_FEWEST_PAIRS = 4  # in a round
_REACH = 0.2  # how far each side of a round stands from the middle, as a share of the range
_FIRST_STEP = 0.15  # likewise


def tune(
    run: Run, spec: Spec, ranges: Mapping[str, Sequence[float]], pairs: int, seed: int
) -> Tuning:
    """Spall's simultaneous perturbation. Each round plays two nudged copies against each other,
    and steps toward the winner; the answer is the mean of the later rounds.

    A fifth of the games are kept back, to check it.
    """
    code, options = run.lineup.players[0], run.lineup.entries[spec.name].options

    def values_at(point: Sequence[float]) -> dict[str, float]:
        values = (
            low + min(max(x, 0), 1) * (high - low)
            for x, (low, high) in zip(point, ranges.values(), strict=True)
        )
        return {
            name: round(value)
            if options[name].kind == "int"
            else round(value, _digits(*ranges[name]))
            for name, value in zip(ranges, values, strict=True)
        }

    def player_at(point: Sequence[float]) -> Recipe:
        return run.lineup.variant(spec.with_options(values_at(point)), code)

    point = [_start(spec.options.get(x, options[x].default), *ranges[x]) for x in ranges]
    reaches = [
        max(_REACH, 0.5 / (high - low)) if options[name].kind == "int" else _REACH
        for name, (low, high) in ranges.items()
    ]
    missing = {
        x: y for x, y in values_at(point).items() if options[x].required and x not in spec.options
    }
    start = run.lineup.variant(spec.with_options(missing), code)
    checking = pairs // 5
    rounds = min(_MOST_ROUNDS, (pairs - checking) // _FEWEST_PAIRS, math.isqrt(pairs))
    rng, visited, squares = SeededSource(derived_seed(seed, "nudges")), [point], 0.0
    for number in range(rounds):
        nudges = [reach * (2 * rng.below(2) - 1) / (1 + number / rounds) for reach in reaches]
        up, down = (
            player_at([x + sign * y for x, y in zip(point, nudges, strict=True)])
            for sign in (1, -1)
        )
        size = (pairs - checking + number) // rounds
        match = run.match(up, down, size, derived_seed(seed, "round", number), tuning=True)
        if not match.finished:
            break
        # Steps are measured against the usual size of a round's lead, whatever the game.
        squares += (match.score - 0.5) ** 2
        lead = (match.score - 0.5) / math.sqrt(squares / (number + 1) or 1)
        step = _FIRST_STEP * lead / (1 + number / 3) ** 0.6
        point = [
            min(max(x + step * math.copysign(1, y), 0), 1)
            for x, y in zip(point, nudges, strict=True)
        ]
        visited.append(point)
        run.task.progress("Tuning", number + 1, rounds)
    later = visited[len(visited) // 2 :]
    point = [sum(column) / len(later) for column in zip(*later, strict=True)]
    tuned, check = player_at(point), None
    if len(visited) > rounds:
        check = run.match(tuned, start, checking, derived_seed(seed, "check"), stage="Checking")
    return Tuning(tuned.spec, values_at(point), check, seed, bool(check and check.finished))


def _digits(low: float, high: float) -> int:
    return 3 - math.floor(math.log10(high - low))


def _start(value: str | None, low: float, high: float) -> float:
    try:
        return 0.5 if value is None else min(max((float(value) - low) / (high - low), 0), 1)
    except ValueError:
        raise InputError(f"only a number can be tuned, not {value!r}") from None
