"""The auditor's settings, as they are typed for the command or on the page."""

import re

from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.fair import items
from kibitz.fair.auditor.deals import LARGEST_DECK, Deals, clean


def typed_deck(text: str) -> list[str] | None:
    """From "cards", a range, a size or a list. None is for any other name, such as a tile set's."""
    if span := re.fullmatch(r"(?:([0-9]{1,9})(?:-|\.\.))?([0-9]{1,9})", text):
        first, last = int(span[1] or 1), int(span[2])
        whole_number("the size of the deck", last - first + 1, 2, LARGEST_DECK)
        return list(map(str, range(first, last + 1)))
    if text == "cards":
        return items.CARDS
    listed = items.parse_items(text, "the deck", [])
    return list(map(clean, listed)) if len(listed) > 1 else None


def numbered_as(deals: Deals, deck: list[str] | None, text: str | None) -> list[str] | None:
    """A deck that was typed as a size counts from 1, unless the deals count from 0."""
    is_a_size = deck and text and text.isdigit() and deck[-1] == text
    return ["0", *deck[:-1]] if deck and is_a_size and "0" in deals.names else deck


def typed_columns(text: str | None) -> list[int]:
    columns: list[int] = []
    for part in text.split(",") if text else ():
        span = re.fullmatch(r" *([1-9][0-9]{0,3})(?:-([1-9][0-9]{0,3}))? *", part)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise InputError(f"columns are numbered from 1, as in 2-6 or 1,3, not {quoted(part)}")
        columns += range(int(span[1]), int(span[2] or span[1]) + 1)
    return columns


def typed_hands(text: str | None) -> list[int]:
    if text and not re.fullmatch(r" *[1-9][0-9]{0,3} *(?:, *[1-9][0-9]{0,3} *)*", text):
        raise InputError(f"hands are given by their sizes, as in 13 or 2,2,5, not {quoted(text)}")
    return list(map(int, text.split(","))) if text else []
