"""The bag. Nothing in this file is told who is drawing, what they hold, or the score."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from typing import Generic, Self, TypeVar

from kibitz.core.errors import InputError, whole_number
from kibitz.fair.sources import Source, SystemSource

Item = TypeVar("Item")


class TooFewItemsError(InputError):
    """A draw of more items than are left. The bag is unchanged."""


class Bag(Generic[Item]):
    """Items that are drawn at random. Each one that is left is exactly as likely as any other."""

    def __init__(self, items: Iterable[Item], source: Source | None = None) -> None:
        self._items = list(items)
        self._source = SystemSource() if source is None else source
        if not hasattr(self._source, "below"):
            raise InputError("a source needs a method below(limit), as SeededSource(seed) has")

    def draw(self, count: int = 1) -> list[Item]:
        if whole_number("the number to draw", count, 0) > len(self):
            raise TooFewItemsError(f"cannot draw {count:,}: the bag holds {len(self):,}")
        return [self._take() for _ in range(count)]

    def _take(self) -> Item:
        """One step of a Fisher-Yates shuffle: swap any item to the end, and take it off."""
        items = self._items
        chosen = self._source.below(len(items))
        items[chosen], items[-1] = items[-1], items[chosen]
        return items.pop()

    def put_back(self, items: Iterable[Item]) -> None:
        self._items += list(items)

    def exchange(self, items: Iterable[Item]) -> list[Item]:
        """Draw as many new items, and only then put the old ones back."""
        old = list(items)
        new = self.draw(len(old))
        self.put_back(old)
        return new

    def counts(self) -> Counter[Item]:
        return Counter(self._items)

    def __copy__(self) -> Self:
        """The same items. A seeded copy will draw just as this one does."""
        twin = type(self)(self._items)
        twin._source = copy(self._source)
        return twin

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)}>"


class FixedBag(Bag[Item]):
    """For solvers and replays: items come out in the order given, then those put back."""

    def __init__(self, items: Iterable[Item]) -> None:
        super().__init__(items)

    def _take(self) -> Item:
        return self._items.pop(0)
