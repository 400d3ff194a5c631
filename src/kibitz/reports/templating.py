"""The one Jinja2 environment. Whatever a template is given stays text, unless it is `Markup`."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kibitz.core.errors import printable

if TYPE_CHECKING:
    from jinja2 import Environment, Template


def template(name: str) -> "Template":
    """`name` is the path of a file within the `kibitz` package."""
    return _environment().get_template(name)


def macros(name: str) -> Any:
    """The macros of a template, as functions that return `Markup`."""
    return template(name).module


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
