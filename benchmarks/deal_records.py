"""The ways in which people write deals down, and the ways in which a dealer might rig a hand."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from kibitz.fair.items import CARDS
from kibitz.scrabble import TileSet
from kibitz.scrabble.rules.tiles import tile_names

Deals = list[list[str]]
Order = Callable[[list[str]], list[str]]
DECKS = {
    "cards": CARDS,
    "numbers": [str(n + 1) for n in range(52)],
    "english": tile_names(TileSet.load("english")),
    "spanish": tile_names(TileSet.load("spanish")),
}
# The deck, the sizes of the hands along a line, and how many unsorted items follow them.
GAMES = {
    "two cards": ("cards", [2], 0),
    "poker": ("cards", [5], 0),
    "a bridge hand": ("cards", [13], 0),
    "four poker hands": ("cards", [5] * 4, 0),
    "hold 'em": ("cards", [2] * 3, 5),
    "bridge": ("cards", [13] * 4, 0),
    "a lottery": ("numbers", [6], 0),
    "numbered bridge": ("numbers", [13] * 4, 0),
    "a rack": ("english", [7], 0),
    "two racks": ("english", [7, 7], 0),
    "two racks and the bag": ("english", [7, 7], 86),
    "a Spanish rack": ("spanish", [7], 0),
}


def by(key: Callable[[str], Any], reverse: bool = False) -> Order:
    return lambda hand: sorted(hand, key=key, reverse=reverse)


def rank(card: str) -> int:
    return "23456789TJQKA".index(card[0])


def commonest_first(part: int) -> Order:
    def arrange(hand: list[str]) -> list[str]:
        counts = Counter(card[part] for card in hand)
        return sorted(hand, key=lambda x: (-counts[x[part]], x[part], -rank(x)))

    return arrange


_TILE_ORDERS = {
    "alphabetically": by(str),
    "descending": by(str, reverse=True),
    "blanks last": by(lambda x: (x == "?", x)),
    "only the blanks first": by(lambda x: x != "?"),
    "vowels first": by(lambda x: (x not in "AEIOU", x == "?", x)),
    "only the vowels first": by(lambda x: x not in "AEIOU"),
    "by value": by(lambda x: ("?AEIOULNRSTDGBCMPFHVWYKJXQZ".find(x), x)),
}
ORDERS = {
    "cards": {
        "alphabetically": by(str),
        "by rank": by(rank),
        "by rank, descending": by(lambda x: (rank(x), x[1]), reverse=True),
        "by suit": by(lambda x: "SHCD".index(x[1])),
        "by suit and rank": by(lambda x: ("SHDC".index(x[1]), -rank(x))),
        "as a new pack": by(CARDS.index),
        "pairs first": commonest_first(0),
        "longest suit first": commonest_first(1),
    },
    "numbers": {
        "ascending": by(int),
        "descending": by(int, reverse=True),
        "as text": by(str),
        "by rank": by(lambda x: (int(x) - 1) % 13),
        "in an order of one's own": by(lambda x: int(x) * 23 % 53),
    },
    "english": _TILE_ORDERS,
    "spanish": _TILE_ORDERS,
}
# By its heading, a column's value on line n.
COLUMNS: dict[str, Callable[[Generator, int], str]] = {
    "id": lambda rng, n: str(n + 1),
    "game": lambda rng, n: str(n // 4 + 1),
    "table": lambda rng, n: str(rng.integers(1, 5)),
    "board": lambda rng, n: "1",
    "seat": lambda rng, n: "NESW"[n % 4],
    "player": lambda rng, n: ("Ann", "Bob", "Mary Jo")[rng.integers(3)],
    "side": lambda rng, n: "AB"[n % 2],
    "time": lambda rng, n: f"2026-03-01 {n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}",
    "score": lambda rng, n: str(rng.integers(500)),
    "points": lambda rng, n: str(rng.binomial(40, 0.3)),
    "remarks": lambda rng, n: "checked",
    "notes": lambda rng, n: "dealt again, by Bob" if rng.random() < 0.05 else "",
}


def deal(rng: Generator, game: str, count: int) -> tuple[Deals, int]:
    name, sizes, rest = GAMES[game]
    return rng.permuted(np.tile(DECKS[name], (count, 1)), axis=1).tolist(), sum(sizes) + rest


def fair_deals(rng: Generator, game: str, count: int) -> Deals:
    decks, length = deal(rng, game, count)
    return [deck[:length] for deck in decks]


def rigged_deals(rng: Generator, game: str, count: int, share: float) -> Deals:
    """In this share of the deals, one of the deck's first kind is moved into the first hand."""
    decks, length = deal(rng, game, count)
    name, (size, *_), _ = GAMES[game]
    for deck in decks:
        if rng.random() < share and (old := deck.index(DECKS[name][0])) >= size:
            new = int(rng.integers(size))
            deck[old], deck[new] = deck[new], deck[old]
    return [deck[:length] for deck in decks]


def sort_hands(
    rng: Generator, deals: Deals, game: str, arrange: Order, share: float = 1.0
) -> Deals:
    """`share` is that of the lines which are sorted."""
    for line in deals:
        if rng.random() < share:
            for start, stop in pairwise(accumulate(GAMES[game][1], initial=0)):
                line[start:stop] = arrange(line[start:stop])
    return deals


def written(
    rng: Generator,
    deals: Deals,
    separator: str = ",",
    column: str | None = None,
    leading: bool = True,
    header: bool = False,
    joined: int = 0,
) -> str:
    """A file's text. `joined` is the size of the hands that are written without spaces."""
    if joined:
        deals = [["".join(x[n : n + joined]) for n in range(0, len(x), joined)] for x in deals]
    rows = [[f"c{n + 1}" for n in range(len(deals[0]))]] if header else []
    rows += deals
    if column:
        values = ([column] if header else []) + [COLUMNS[column](rng, n) for n in range(len(deals))]
        values = [f'"{x}"' if separator == "," and "," in x else x for x in values]
        rows = [[x, *row] if leading else [*row, x] for x, row in zip(values, rows, strict=True)]
    return "".join(separator.join(row) + "\n" for row in rows)
