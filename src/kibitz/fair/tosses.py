"""Tell a coin's tosses from a sequence that someone made up."""

import re
from dataclasses import dataclass
from itertools import groupby
from operator import ne

from scipy.special import betainc

from kibitz.core.errors import InputError, quoted
from kibitz.fair.odds import MOST_TRIALS, streak_chance

FEWEST = 20
FALSE_ALARMS = 0.05
_LONGEST_PATTERN = 24
_TOKEN = re.compile(r"heads?|tails?|[^\s,;\"'\[\]]")
_HEADER = re.compile(r"\A\W*(?:toss|flip|coin|result|face|side|outcome)\w*\W*\n")
_FACES = {"h": True, "1": True, "t": False, "0": False}


@dataclass(frozen=True)
class Tosses:
    """`probability` is at least the chance that a fair coin looks this odd."""

    verdict: str  # "tossed" or "made up"
    probability: float
    flips: int
    heads: int
    changes: int
    longest_run: int
    reasons: list[str]


def judge_tosses(sequence: str) -> Tosses:
    """Judge H and T, heads and tails, or 1 and 0. At most 1 real sequence in 20 is misjudged."""
    faces = _faces(sequence)
    flips, heads = len(faces), sum(faces)
    runs = [len(list(run)) for _, run in groupby(faces)]
    changes, longest = len(runs) - 1, max(runs)
    shorter = 1 - streak_chance(flips, longest + 1)
    longer = streak_chance(flips, longest)
    lags = range(2, min(_LONGEST_PATTERN, flips // 2) + 1)
    differences = {lag: sum(map(ne, faces, faces[lag:])) for lag in lags}
    lag = min(lags, key=lambda lag: _two_sided(differences[lag], flips - lag))
    # Each test has a share of the false alarms. People avoid long runs, so those get the most.
    tests = [
        (
            min(shorter / 0.45, longer / 0.05),
            f"The longest run is {longest:,}; a coin's is this "
            f"{'short' if shorter < longer else 'long'} with chance {min(shorter, longer):.2g}.",
        ),
        (
            _two_sided(changes, flips - 1) / 0.35,
            f"The face changes {changes:,} times; a coin averages {(flips - 1) / 2:,g}.",
        ),
        (
            _two_sided(heads, flips) / 0.1,
            f"There are {heads:,} heads; a coin averages {flips / 2:,g}.",
        ),
    ]
    pattern = _two_sided(differences[lag], flips - lag) * len(lags) / 0.05
    if pattern <= FALSE_ALARMS:
        same = flips - lag - differences[lag]
        tests += [(pattern, f"{same:,} of {flips - lag:,} tosses match the one {lag} before.")]
    probability = min(1.0, pattern, *(p for p, _ in tests))
    made_up = probability <= FALSE_ALARMS
    reasons = [reason for p, reason in sorted(tests) if p <= FALSE_ALARMS or not made_up]
    verdict = "made up" if made_up else "tossed"
    return Tosses(verdict, probability, flips, heads, changes, longest, reasons)


def _faces(sequence: str) -> list[bool]:
    tokens = _TOKEN.findall(_HEADER.sub("", sequence.lower()))
    if len(tokens) > MOST_TRIALS // 10:
        raise InputError(f"too many tosses; the limit is {MOST_TRIALS // 10:,}")
    for number, token in enumerate(tokens, 1):
        if token[0] not in _FACES:
            raise InputError(f"toss {number:,} is {quoted(token)}; use H and T, or 1 and 0")
    if len(tokens) < FEWEST:
        raise InputError(f"{len(tokens)} tosses are too few to judge; give at least {FEWEST}")
    return [_FACES[token[0]] for token in tokens]


def _two_sided(count: int, trials: int) -> float:
    fewer = min(count, trials - count)
    return min(1.0, 2 * float(betainc(trials - fewer, fewer + 1, 0.5)))
