"""Audit a file of deals, some deals, or a shuffle function."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from kibitz.core.errors import InputError, expect, whole_number
from kibitz.core.io import files
from kibitz.core.tasks.progress import Progress, silent
from kibitz.fair.auditor.deals import LARGEST_DECK, MOST_DEALS, clean, collect
from kibitz.fair.auditor.reading.lines import read_deals
from kibitz.fair.auditor.result import Audit
from kibitz.fair.auditor.verdict import FEWEST_DEALS, judge


def audit(
    deals: files.PathLike | Iterable[Iterable[Any]] | Callable[[list[Any]], Iterable[Any] | None],
    deck: Iterable[Any] | None = None,
    *,
    count: int = 20_000,
    fields: Sequence[str] = (),
    columns: Iterable[int] = (),
    hands: int | Iterable[int] | None = None,
    replacement: bool = False,
    progress: Progress = silent,
) -> Audit:
    """Test a file of deals, some deals, or a shuffle function. Items are told apart by `str`.

    `deck` is what should be there, in its starting order. A function is called `count` times with
    a fresh copy of it, and returns the deal or shuffles in place. In a file, `fields` name the
    arrays of a JSON object that make up a deal, and `columns` number its columns, from 1.

    `hands` gives the sizes of the sorted hands along a deal; the last size repeats, and 1 means
    that nothing was sorted. With `replacement`, each item is a draw from the full deck, as a
    die's roll is.
    """
    if deck is not None:
        expect("the deck", deck, Iterable, "its items, such as range(52)")
    items = None if deck is None else list(deck)
    stated = None if items is None else list(map(clean, items))
    sizes = None
    if hands is not None:
        given = hands if isinstance(hands, Iterable) else [hands]
        sizes = [whole_number("the size of a hand", size, 1, LARGEST_DECK) for size in given]
    if isinstance(deals, str | os.PathLike):
        with files.open_file(deals, "deals") as file:
            found = read_deals(file, str(deals), stated, fields, list(columns))
    else:
        dealt = _shuffled(deals, items, count) if callable(deals) else deals
        found = collect(enumerate(map(_spelled, dealt), 1), "the deals", "deal")
    return judge(found, stated, progress, hands=sizes, replacement=replacement)


def _spelled(deal: Iterable[Any]) -> list[str]:
    return list(map(str, deal.tolist() if isinstance(deal, np.ndarray) else deal))


def _shuffled(
    shuffle: Callable[[list[Any]], Iterable[Any] | None], items: list[Any] | None, count: int
) -> Iterator[Iterable[Any]]:
    if items is None:
        raise InputError("a shuffle function needs a deck to shuffle")
    for _ in range(whole_number("count", count, FEWEST_DEALS, MOST_DEALS)):
        copy = list(items)
        dealt = shuffle(copy)
        yield copy if dealt is None else dealt
