"""Exact chances, for people who feel unlucky."""

import math
from collections import deque
from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import TypeVar

from kibitz.core.errors import InputError, chance, quoted, whole_number

MOST_TRIALS = 10_000_000
MOST_DRAWN = 1000
_Kind = TypeVar("_Kind", bound=Hashable)


def draw_chance(
    bag: Mapping[_Kind, int], wanted: Mapping[_Kind, int], draws: int, *, any_of: bool = False
) -> Fraction:
    """The chance that `draws` items from `bag` include all of `wanted`. Both are counts by kind.

    With `any_of`, it is enough to get the wanted number of one kind.

    >>> draw_chance({"?": 2, "other": 98}, {"?": 1}, 7)
    Fraction(112, 825)
    """
    for what, counts in ("the bag", bag), ("what is wanted", wanted):
        for kind, count in counts.items():
            whole_number(f"the count of {quoted(str(kind))} in {what}", count, 0, MOST_TRIALS)
    size = sum(bag.values())
    if whole_number("the number to draw", draws, 0, MOST_DRAWN) > size:
        raise InputError(f"cannot draw {draws:,}: the bag holds {size:,}")
    # ways[n] counts the sets of n items of the kinds so far. For `any_of`, those that all miss.
    ways = [math.comb(size - sum(bag.get(kind, 0) for kind in wanted), n) for n in range(draws + 1)]
    for kind, least in wanted.items():
        held = bag.get(kind, 0)
        most = min(held, draws)
        taken = range(min(least, most + 1)) if any_of else range(least, most + 1)
        choices = {n: math.comb(held, n) for n in taken}
        ways = [
            sum(count * ways[total - n] for n, count in choices.items() if n <= total)
            for total in range(draws + 1)
        ]
    share = Fraction(ways[draws], math.comb(size, draws))
    return 1 - share if any_of else share


def at_least_once(probability: float | Fraction, tries: int) -> float:
    """The chance that something happens in at least one of some independent tries."""
    each = chance("the probability", probability)
    whole_number("the number of tries", tries, 0, 10**18)
    if each == 1:
        return 1.0 if tries > 0 else 0.0
    return 0 - math.expm1(tries * math.log1p(-each))


def streak_chance(flips: int, run: int) -> float:
    """The chance of `run` or more equal faces in a row, in `flips` tosses of a fair coin."""
    whole_number("the number of flips", flips, 1, MOST_TRIALS)
    whole_number("the run", run, 1)
    return _run_chance(flips - 1, run - 1, 0.5)  # each toss after the first matches, or not


def losing_streak_chance(win_rate: float, games: int, run: int) -> float:
    """The chance of losing `run` or more in a row, somewhere in `games` independent games."""
    whole_number("the number of games", games, 1, MOST_TRIALS)
    whole_number("the losing streak", run, 1)
    return _run_chance(games, run, 1 - chance("the win rate", win_rate))


def series_chance(win_rate: float, wins: int, losses: int, *, or_worse: bool = False) -> float:
    """The chance of this score in `wins + losses` games; or of at most this many wins."""
    from scipy.stats import binom

    rate = chance("the win rate", win_rate)
    games = whole_number("the wins", wins, 0) + whole_number("the losses", losses, 0)
    whole_number("the number of games", games, 1, MOST_TRIALS)
    return float((binom.cdf if or_worse else binom.pmf)(wins, games, rate))


def format_chance(chance: float, sure: bool) -> str:
    """Unless the outcome is `sure` either way, a chance of 0 or 1 has only been rounded to that."""
    if sure:
        return f"{chance:.0%}"
    if chance == 0:
        return "under 1e-300"
    if chance > 0.99995:
        return "over 99.99%"
    rarity = f" (1 in {1 / chance:,.{1 if chance > 0.01 else 0}f})" if 1e-15 < chance < 0.5 else ""
    if chance < 1e-6 and rarity:  # a percentage would need an exponent
        return f"1 in {1 / chance:,.0f}"
    return f"{100 * chance:.4g}%{rarity}"


def among_players(chance: float, players: int) -> tuple[float, str]:
    """The chance that it happens to somebody, since that is whose story gets told."""
    anyone = at_least_once(chance, whole_number("the number of players", players, 1, 10**12))
    text = format_chance(anyone, False) if anyone else "next to none"
    return anyone, f"To at least one of {players:,} such players: {text}"


def _run_chance(trials: int, run: int, rate: float) -> float:
    """The chance of `run` successes in a row. It only adds, so tiny chances keep their digits."""
    if run > trials:
        return 0.0
    # The first run ends at a trial if it follows a failure, and no run had ended before that.
    whole = rate**run
    found = whole
    earlier = deque([0.0] * run)
    for _ in range(trials - run):
        earlier.append(found)
        found += (1 - earlier.popleft()) * (1 - rate) * whole
    return min(found, 1.0)
