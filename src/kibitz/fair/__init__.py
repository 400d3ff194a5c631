"""Fair dealing for any items: a bag, deals that anyone can verify, an auditor, and odds."""

from typing import TYPE_CHECKING

from kibitz.core.lazy import loader
from kibitz.fair.bag import Bag, FixedBag, TooFewItemsError
from kibitz.fair.seeded import SeededSource
from kibitz.fair.shuffles import shuffle
from kibitz.fair.sources import Source, SystemSource

if TYPE_CHECKING:
    from kibitz.fair.auditor.audit import audit
    from kibitz.fair.auditor.result import Audit
    from kibitz.fair.deals.dealer import Dealer
    from kibitz.fair.deals.keys import HostKey
    from kibitz.fair.deals.messages import ProtocolError
    from kibitz.fair.deals.seat import Seat
    from kibitz.fair.deals.verifier import Verification, verify
    from kibitz.fair.odds import (
        at_least_once,
        draw_chance,
        losing_streak_chance,
        series_chance,
        streak_chance,
    )
    from kibitz.fair.tosses import Tosses, judge_tosses
else:
    __getattr__ = loader(
        __name__,
        {
            "auditor.audit": "audit",
            "auditor.result": "Audit",
            "deals.dealer": "Dealer",
            "deals.keys": "HostKey",
            "deals.messages": "ProtocolError",
            "deals.seat": "Seat",
            "deals.verifier": "Verification verify",
            "odds": "at_least_once draw_chance losing_streak_chance series_chance streak_chance",
            "tosses": "Tosses judge_tosses",
        },
    )

__all__ = [
    "Audit",
    "Bag",
    "Dealer",
    "FixedBag",
    "HostKey",
    "ProtocolError",
    "Seat",
    "SeededSource",
    "Source",
    "SystemSource",
    "TooFewItemsError",
    "Tosses",
    "Verification",
    "at_least_once",
    "audit",
    "draw_chance",
    "judge_tosses",
    "losing_streak_chance",
    "series_chance",
    "shuffle",
    "streak_chance",
    "verify",
]
