"""What a player practises: words in the order in which to learn them, puzzles, and a study box."""

from typing import TYPE_CHECKING

from kibitz.core.lazy import loader

if TYPE_CHECKING:
    from kibitz.scrabble.study.box.box import StudyBox
    from kibitz.scrabble.study.box.cards import Added, Card, Marking, Solution, Status
    from kibitz.scrabble.study.ranking.ranking import RankedAlphagram, Ranking, rank_words
else:
    __getattr__ = loader(
        __name__,
        {
            "box.box": "StudyBox",
            "box.cards": "Added Card Marking Solution Status",
            "ranking.ranking": "RankedAlphagram Ranking rank_words",
        },
    )

__all__ = [
    "Added", "Card", "Marking", "RankedAlphagram", "Ranking", "Solution", "Status", "StudyBox",
    "rank_words",
]  # fmt: skip
