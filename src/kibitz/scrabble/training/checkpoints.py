"""The file in which a run of leave training is kept, so that it can go on later."""

from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, NonNegativeInt, ValidationError

from kibitz.core.errors import FileFormatError
from kibitz.core.io import tables

FORMAT = tables.Format("training", 1)


class Header(BaseModel, strict=True):
    letters: list[str]
    depth: int  # of the leaves that it plays with
    subject: str  # a digest of the words, the tiles and the rules
    seed: int
    games: NonNegativeInt


class Checkpoint(NamedTuple):
    header: Header
    values: memoryview  # the leaves that the current round plays with
    totals: memoryview  # as the kernel's `Tally` keeps them


def save(checkpoint: Checkpoint, path: Path) -> None:
    arrays = {"values": checkpoint.values, "totals": checkpoint.totals}
    tables.save(FORMAT, tables.Tables(checkpoint.header.model_dump(), arrays), path)


def load(path: Path) -> Checkpoint:
    facts, arrays = tables.load(FORMAT, path)
    try:
        return Checkpoint(Header.model_validate(facts), arrays["values"], arrays["totals"])
    except (ValidationError, KeyError):
        raise FileFormatError(f"{path}: the training file is damaged") from None
