"""A puzzle, and an attempt at one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Puzzle:
    """It holds only text, so `dataclasses.asdict` gives its JSON, and Pydantic reads that back."""

    cgp: str  # the mover's view
    answer: str  # a move that is clearly best, as `Move.text` writes it
    tags: tuple[str, ...] = ()  # such as "bingo", "block", "setup" and "endgame"
    accepted: tuple[str, ...] = ()  # other moves that are known to be as good
    display: str = ""  # the answer as people read it
    reason: str = ""  # why it is best, in a sentence
    lexicon: str = ""  # the name of the word list that it was made with
    source: str = ""  # such as "round-3.gcg, turn 7"
    played: str | None = None  # the mistake that was made there


@dataclass(frozen=True)
class Attempt:
    move: str  # as `Move.text` writes it
    correct: bool  # it is the answer, or is as good
    comment: str  # what to tell the player, in a sentence or two
    win_cost: float = 0  # against the answer
    equity_cost: float = 0
    phonies: tuple[str, ...] = ()  # its words that are not in the list
