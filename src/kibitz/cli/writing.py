"""How a command declares the files that it writes, which puts them under the output rule.

    @click.command(cls=writing.Command)
    @click.option("--report", type=writing.OUTPUT, help="Write a page.")

The command gains --force, and each OUTPUT is checked before the command's function is called.
"""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from kibitz.core.io.outputs import Outputs

_OUTPUTS, _FORCE = "kibitz.outputs", "kibitz.force"


class Output(click.types.StringParamType):
    """A file that is written whole.

    `hint` is advice for when it is refused. `is_own` recognises, by its content, a file that the
    command wrote with no record kept. With `dash`, - stands for standard output.
    """

    name = "file"

    def __init__(
        self, hint: str = "", is_own: Callable[[Path], bool] = lambda _: False, dash: bool = False
    ) -> None:
        self.hint, self.is_own, self.dash = hint, is_own, dash


class Claimed(click.types.StringParamType):
    """A folder or a game, whose files the command itself passes to `outputs().claim`."""

    name = "file"


class Store(click.types.StringParamType):
    """A database or a key. It is never replaced, and its reader refuses any other kind of file."""

    name = "file"


OUTPUT, CLAIMED, STORE = Output(), Claimed(), Store()


class Command(click.Command):
    """A command that writes files. Whatever its other options and arguments name is an input."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        force = click.Option(
            ["--force"],
            is_flag=True,
            expose_value=False,
            callback=lambda ctx, _, value: ctx.meta.update({_FORCE: value}),
            help="Replace a file that this command did not write.",
        )
        self.params.append(force)

    def invoke(self, ctx: click.Context) -> Any:
        from kibitz.core.io.outputs import Outputs

        rule = ctx.meta[_OUTPUTS] = Outputs(ctx.command_path, ctx.meta[_FORCE])
        given = list(self._texts(ctx))
        with rule.enforced():
            for kind, text in given:
                if not isinstance(kind, Output | Claimed):
                    for path in _paths_in(text):
                        rule.add_input(path)
            for kind, text in given:
                if isinstance(kind, Output) and not (kind.dash and text == "-"):
                    unrecorded = os.path.isfile(text) and not rule.has_written(text)  # noqa: PTH113
                    rule.claim(text, known=unrecorded and kind.is_own(Path(text)), hint=kind.hint)
            return super().invoke(ctx)

    def _texts(self, ctx: click.Context) -> Iterator[tuple[object, str]]:
        for parameter in self.params:
            value = ctx.params.get(parameter.name or "")
            for item in value if isinstance(value, tuple) else [value]:
                if isinstance(item, str):
                    yield parameter.type, item


def outputs() -> "Outputs":
    """The rule for the command that is running."""
    rule: Outputs = click.get_current_context().meta[_OUTPUTS]
    return rule


def _paths_in(text: str) -> list[str]:
    """The text itself, and what it may name if it is a spec, such as go:default,weights=FILE."""
    if ":" not in text and "=" not in text:
        return [text]
    return [text, *re.split("[,=]", text), *re.split("[,=:]", text), *re.split("[:\\s'\"]", text)]
