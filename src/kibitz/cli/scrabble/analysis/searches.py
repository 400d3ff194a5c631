"""Run a search on each of a command's positions, and print its answers."""

import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from kibitz.cli import output
from kibitz.cli.scrabble.setup import Setup
from kibitz.cli.scrabble.view import show_position
from kibitz.scrabble import Engine, Position
from kibitz.scrabble.engine.problem import Problem


def answer_each(
    search: Callable[..., Any],
    pose: Callable[[Position, Engine], Problem],
    describe: Callable[[Position, Any], str],
    position: str,
    rack: str | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """`pose` checks a position, and gives the one that the search will see."""
    given = Setup(**setup)
    asked = given.positions(position, rack, pose)
    with output.stoppable() as stopped:
        for engine, each, _ in asked:
            seen = pose(each, engine).position
            with output.live(partial(describe, seen)) as update:
                answer = search(each, engine, update=update, stop=stopped)
            answer = replace(answer, notes=[*given.assumptions, *answer.notes])
            text = "" if as_json else f"{show_position(seen)}\n\n{describe(seen, answer)}"
            text = given.beside(text, answer.notes, as_json)
            output.report(as_json, asdict(answer), f"{text}\n" if len(asked) > 1 else text)
            if stopped():
                sys.exit(output.INTERRUPTED)
