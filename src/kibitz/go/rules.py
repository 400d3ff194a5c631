"""The rule sets, and the names that files and other programs give them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from kibitz.core.errors import InputError, quoted, suggestion


@dataclass(frozen=True)
class Rules:
    """`title` is as SGF writes it, and `komi` is what is usual in an even game."""

    title: str = field(compare=False)
    komi: float = field(compare=False, default=7.5)
    territory: bool = False  # it counts territory and prisoners, and not area
    seki_counts: bool = True  # the eyes of stones in seki are points
    ko: Literal["simple", "positional", "situational"] = "positional"
    suicide: bool = False
    compensation: Literal["0", "N", "N-1"] = "0"  # White's points for N handicap stones
    cleanup: bool = False  # every stone that is left on the board is alive

    def __str__(self) -> str:
        return self.title


AREA = Rules("Area")
CHINESE = Rules("Chinese", compensation="N")
JAPANESE = Rules("Japanese", 6.5, territory=True, seki_counts=False, ko="simple")
RULES = {
    "chinese": CHINESE,
    "japanese": JAPANESE,
    "korean": replace(JAPANESE, title="Korean"),
    "aga": Rules("AGA", ko="situational", compensation="N-1"),
    "new-zealand": Rules("NZ", 7, ko="situational", suicide=True),
    "tromp-taylor": Rules("Tromp-Taylor", suicide=True, cleanup=True),
    "area": AREA,
}
_OTHER_NAMES = {
    "chinese": "cn china chineseogs chinesekgs 中国 中國 중국",
    "japanese": "jp jpn japan 日本 일본",
    "korean": "kr kor korea 韩国 韓國 韓国 한국",
    "aga": "american bga french",
    "new-zealand": "nz newzealand",
    "tromp-taylor": "tt tromptaylor",
}
_NAMED = RULES | {x: RULES[name] for name, others in _OTHER_NAMES.items() for x in others.split()}
_FILLER = re.compile(r"[\W_]|rules?|规则|規則|ルール|룰")
# How KataGo writes any rules as one word.
_SPELLED = re.compile(
    r"ko(?P<ko>[A-Z]+)score(?P<scoring>[A-Z]+)(tax(?P<tax>[A-Z]+))?sui(?P<suicide>[01])"
    r"(button(?P<hasButton>[01]))?(whb(?P<whiteHandicapBonus>N-1|N|0))?"
    r"(fpok(?P<friendlyPassOk>[01]))?"
)
_FLAG = {"TRUE": True, "1": True, "FALSE": False, "0": False}
# Each of KataGo's settings: the field that it sets, and what its values mean.
_SETTINGS: dict[str, tuple[str, dict[str, Any]]] = {
    "ko": ("ko", {x.upper(): x for x in ("simple", "positional", "situational")}),
    "scoring": ("territory", {"AREA": False, "TERRITORY": True}),
    "tax": ("seki_counts", {"NONE": True, "SEKI": False}),
    "suicide": ("suicide", _FLAG),
    "whiteHandicapBonus": ("compensation", {x: x for x in ("0", "N", "N-1")}),
    "friendlyPassOk": ("cleanup", {word: not flag for word, flag in _FLAG.items()}),
    "hasButton": ("", {"FALSE": None, "0": None}),
}


def rules_of(name: str | Rules) -> Rules:
    """Raises `InputError`, which names rules that are not known."""
    if isinstance(name, Rules):
        return name
    text = str(name).strip()
    if spelled := _SPELLED.fullmatch(text):
        given = {key: value for key, value in spelled.groupdict().items() if value}
        return with_settings(AREA, {"friendlyPassOk": False} | given)
    if rules := _NAMED.get(_FILLER.sub("", text.lower())):
        return rules
    raise InputError(f"Kibitz does not know the rules {quoted(text)}{suggestion(text, RULES)}")


def settings_of(rules: Rules) -> dict[str, str | bool]:
    """As KataGo's `kata-get-rules` gives them."""
    return {
        "friendlyPassOk": not rules.cleanup,
        "hasButton": False,
        "ko": rules.ko.upper(),
        "scoring": "TERRITORY" if rules.territory else "AREA",
        "suicide": rules.suicide,
        "tax": "NONE" if rules.seki_counts else "SEKI",
        "whiteHandicapBonus": rules.compensation,
    }


def with_settings(rules: Rules, settings: Mapping[str, object]) -> Rules:
    """With some of KataGo's settings changed."""
    for key, value in settings.items():
        name, meanings = _SETTINGS.get(key, ("", {}))
        if str(value).upper() not in meanings:
            raise InputError(f"Kibitz does not know the rule {quoted(f'{key} {value}')}")
        if name:
            rules = replace(rules, **{name: meanings[str(value).upper()]})
    # Capturing dead stones would cost points of territory, so they are always taken off.
    rules = replace(rules, cleanup=rules.cleanup and not rules.territory)
    return next((x for x in RULES.values() if x == rules), replace(rules, title=spelled(rules)))


def spelled(rules: Rules) -> str:
    """In KataGo's one word, for rules that have no name that other programs know."""
    word = "ko{ko}score{scoring}tax{tax}sui{suicide:d}".format_map(settings_of(rules))
    word += "" if rules.compensation == "0" else f"whb{rules.compensation}"
    return word if rules.cleanup else f"{word}fpok1"
