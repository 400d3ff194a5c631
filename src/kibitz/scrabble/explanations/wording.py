"""Small pieces of sentences."""

from collections.abc import Iterable


def points(amount: float, before: str = "") -> str:
    """As in "3 points" or "1 more point"."""
    whole = round(abs(amount))
    return " ".join(filter(None, [str(whole), before, "point" if whole == 1 else "points"]))


def percent(chance: float, decimals: int = 0) -> str:
    """A chance that was seen is never rounded to nothing, or to certainty."""
    form, step = f".{decimals}%", 0.01 / 10**decimals
    if 0 < chance <= step / 2:
        return f"under {step:{form}}"
    return f"over {1 - step:{form}}" if 1 - step / 2 <= chance < 1 else f"{chance:{form}}"


def listed(items: Iterable[str], word: str = "and") -> str:
    *most, last = items
    return f"{', '.join(most)} {word} {last}" if most else last


def sentence(text: str) -> str:
    """A word's first letter may be a blank, so only the names of other moves get a capital."""
    is_named = text.startswith(("exchanging ", "passing", "losing "))
    return f"{text[0].upper() if is_named else text[0]}{text[1:]}."


def outcome(spread: int) -> str:
    return f"wins by {spread}" if spread > 0 else f"loses by {-spread}" if spread else "ties"
