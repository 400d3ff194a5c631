"""A game's rules and komi, from the ways in which servers write them."""

import re

from kibitz.core.errors import InputError, quoted
from kibitz.go.rules import AREA, CHINESE, JAPANESE, Rules, rules_of
from kibitz.go.sgf.nodes import Node, first
from kibitz.go.sgf.writing import VERSION

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,9}[.,]?|[0-9]{0,9}[.,][0-9]+)")
_IN_WORDS = re.compile(r"\D{0,4}?([0-9]{1,2})\s*[目집]([半반])?")  # as in 黒6目半
_TERRITORY_KOMIS = (4.5, 5.5, 6.5)
_TERRITORY_SERVERS = re.compile(r"\bIGS\b|pandanet|tygem|wbaduk|cyberoro", re.IGNORECASE)
_LARGEST = 1000
_FOX = re.compile("foxwq|yuanyu", re.IGNORECASE)  # as AP names the programs that export its games
_HALF_POINT = re.compile(r"[BW]\+[0-9]+\.50*")


def terms_of(
    nodes: list[Node], handicap: int, chosen: Rules | None, warnings: list[str]
) -> tuple[Rules, float, bool]:
    """The rules and the komi, and whether the rules had to be assumed."""
    text, unknown = first(nodes, "RU"), ""
    try:
        named = rules_of(text) if text else None
    except InputError:
        named, unknown = None, text
    if named is CHINESE and first(nodes, "AP").startswith("Kibitz:") and VERSION not in nodes[0]:
        named = AREA if handicap else named  # version 0.1.0 gave nothing for handicap stones
    usual = JAPANESE if _TERRITORY_SERVERS.search(first(nodes, "PC")) else AREA
    komi = _komi(nodes, handicap, named or chosen or usual, warnings)
    if rules := chosen or named:
        return rules, komi, False
    rules = JAPANESE if komi in _TERRITORY_KOMIS else usual
    if unknown:
        warnings.append(
            f"Kibitz does not know its rules, {quoted(unknown)}, so it counts by "
            + ("territory" if rules.territory else "area")
        )
    return rules, komi, True


def _komi(nodes: list[Node], handicap: int, rules: Rules, warnings: list[str]) -> float:
    """Korean and Japanese servers write KO for KM."""
    text, usual = first(nodes, "KM") or first(nodes[:1], "KO"), 0.5 if handicap else rules.komi
    is_fox = any(map(_FOX.search, nodes[0].get("AP")))
    komi = _number(text)
    if komi is None:
        cause = f"its komi, {quoted(text)}, is not a number" if text else "it gives no komi"
    elif is_fox and not komi and not handicap:  # Fox marks a game without komi by HA[1]
        cause = "its komi is 0, which Fox writes for the usual komi of the rules"
    elif not komi and rules.territory and _HALF_POINT.fullmatch(result := first(nodes, "RE")):
        cause = f"its komi is 0, with which it could not have ended {result}"
    else:
        komi = _in_points(komi, is_fox, rules)
        if abs(komi) >= 100:
            warnings.append(f"its komi, {komi:g}, is very large")
        return komi
    warnings.append(f"{cause}, so {usual:g} is used")
    return usual


def _number(text: str) -> float | None:
    if words := _IN_WORDS.fullmatch(text):
        return int(words[1]) + (0.5 if words[2] else 0)
    number = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
    return None if number is None or abs(number) > _LARGEST else number


def _in_points(komi: float, is_fox: bool, rules: Rules) -> float:
    """Fox writes hundredths, and Chinese rules count in stones, which are two points each."""
    in_hundredths = komi % 25 == 0 and (is_fox or 275 <= komi <= 750)
    if in_hundredths:
        komi /= 100
    in_stones = komi in (2.75, 3.25, 3.75) or (in_hundredths and komi == 3.5 and rules == CHINESE)
    return 2 * komi if in_stones else komi
