"""WRONG shuffles, to show what the auditor finds. Never deal a game with one.

No bag, dealer or game can be given one of these: only `kibitz fair shuffle` and the Fairness page
import this file.
"""

import random
from collections import deque
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from typing import Any

from kibitz.fair.bag import Item
from kibitz.fair.sources import Source

__all__ = ["clock_shuffle"]

_DAY = 86_400_000  # milliseconds


def clock_shuffle(items: Iterable[Item], milliseconds: int | None = None) -> list[Item]:
    """WRONG: a sound shuffle, seeded with the time since local midnight. None is now."""
    if milliseconds is None:
        now = datetime.now()
        milliseconds = ((now.hour * 60 + now.minute) * 60 + now.second) * 1000
        milliseconds += now.microsecond // 1000
    order = list(items)
    random.Random(milliseconds).shuffle(order)
    return order


def _few_seeds(seeds: int, items: list[Item], source: Source) -> list[Item]:
    return clock_shuffle(items, source.below(seeds))


def _swapping(partner: Callable[[int, int, Source], int]) -> Callable[..., list[Any]]:
    """Fisher-Yates, but place `i` of `n` is swapped with `partner(i, n, source)`."""

    def shuffle(items: list[Item], source: Source) -> list[Item]:
        order = list(items)
        for i in reversed(range(len(order))):
            j = partner(i, len(order), source)
            order[i], order[j] = order[j], order[i]
        return order

    return shuffle


def _tied_keys(items: list[Item], source: Source) -> list[Item]:
    return sorted(items, key=lambda _: source.below(256))


def _ten_riffles(items: list[Item], source: Source) -> list[Item]:
    """Gilbert, Shannon and Reeds's model: a coin for each place says which half drops there."""
    for _ in range(10):
        coins = "".join(f"{source.below(1 << 32):032b}" for _ in range(0, len(items), 32))
        coins = coins[: len(items)]
        cut = coins.count("0")
        halves = {"0": deque(items[:cut]), "1": deque(items[cut:])}
        items = [halves[coin].popleft() for coin in coins]
    return items


def _fixed_swaps(items: list[Item], source: Source) -> list[Item]:
    order, n = list(items), len(items)
    for _ in range(6 * n if n > 1 else 0):
        i = source.below(n)
        j = (i + 1 + source.below(n - 1)) % n
        order[i], order[j] = order[j], order[i]
    return order


METHODS: dict[str, Callable[[list[Any], Source], list[Any]]] = {
    "broken-swap-any": _swapping(lambda i, n, source: source.below(n)),
    "broken-sattolo": _swapping(lambda i, n, source: source.below(i) if i else 0),
    "broken-modulo": _swapping(lambda i, n, source: source.below(256) % (i + 1)),
    "broken-tied-keys": _tied_keys,
    "broken-riffles": _ten_riffles,
    "broken-fixed-swaps": _fixed_swaps,
    "broken-20-bit-seed": partial(_few_seeds, 1 << 20),
    "broken-32-bit-seed": partial(_few_seeds, 1 << 32),
    "broken-clock-seed": partial(_few_seeds, _DAY),  # at a random time of day
}
