"""Shuffles that make every order exactly as likely."""

from collections.abc import Callable, Iterable
from typing import Any

from kibitz.core.errors import InputError, quoted
from kibitz.fair.bag import Bag, Item
from kibitz.fair.sources import Source, SystemSource


def shuffle(
    items: Iterable[Item], source: Source | None = None, method: str = "fisher-yates"
) -> list[Item]:
    """A new list. `method` is "fisher-yates", "random-keys" or "insertion"."""
    if method not in METHODS:
        raise InputError(f"{quoted(str(method))} is not a fair shuffle; use {', '.join(METHODS)}")
    return METHODS[method](list(items), SystemSource() if source is None else source)


def _fisher_yates(items: list[Item], source: Source) -> list[Item]:
    """Draw everything from a bag."""
    return Bag(items, source).draw(len(items))


def _random_keys(items: list[Item], source: Source) -> list[Item]:
    """Sort by random keys. A tie would keep the old order, so no key is given out twice."""
    keyed: dict[int, Item] = {}
    while len(keyed) < len(items):
        keyed.setdefault(source.below(1 << 32), items[len(keyed)])
    return [keyed[key] for key in sorted(keyed)]


def _insertion(items: list[Item], source: Source) -> list[Item]:
    """Insert each item at a random place among those before it."""
    order: list[Item] = []
    for item in items:
        order.insert(source.below(len(order) + 1), item)
    return order


METHODS: dict[str, Callable[[list[Any], Source], list[Any]]] = {
    "fisher-yates": _fisher_yates,
    "random-keys": _random_keys,
    "insertion": _insertion,
}
