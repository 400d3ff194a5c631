"""A strategy as a JSON file, for other programs to read."""

from typing import Literal

from pydantic import BaseModel


class StrategyFile(BaseModel):
    format: Literal["kibitz-wordle-strategy"] = "kibitz-wordle-strategy"
    version: Literal[1] = 1
    total: int
    hard: bool
    tries: int
    games: dict[str, list[str]]  # the guesses that are made for each answer
