"""What a player practises: words in the order in which to learn them, puzzles, and a study box."""

from typing import TYPE_CHECKING

from kibitz.core.lazy import loader

if TYPE_CHECKING:
    from kibitz.scrabble.study.box.box import StudyBox
    from kibitz.scrabble.study.box.cards import Added, Card, Marking, Solution, Status
    from kibitz.scrabble.study.puzzles.attempts import judge_attempt
    from kibitz.scrabble.study.puzzles.making import puzzles_from_review, puzzles_from_self_play
    from kibitz.scrabble.study.puzzles.puzzle import Attempt, Puzzle
    from kibitz.scrabble.study.ranking.ranking import RankedAlphagram, Ranking, rank_words
else:
    __getattr__ = loader(
        __name__,
        {
            "box.box": "StudyBox",
            "box.cards": "Added Card Marking Solution Status",
            "puzzles.attempts": "judge_attempt",
            "puzzles.making": "puzzles_from_review puzzles_from_self_play",
            "puzzles.puzzle": "Attempt Puzzle",
            "ranking.ranking": "RankedAlphagram Ranking rank_words",
        },
    )

__all__ = [
    "Added", "Attempt", "Card", "Marking", "Puzzle", "RankedAlphagram", "Ranking", "Solution",
    "Status", "StudyBox", "judge_attempt", "puzzles_from_review", "puzzles_from_self_play",
    "rank_words",
]  # fmt: skip
