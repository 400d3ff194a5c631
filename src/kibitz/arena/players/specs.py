"""Specs, such as `scrabble:static,leaves=FILE`, and the options that a class takes."""

import inspect
import math
import re
import sys
import typing
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kibitz.core.contest import File
from kibitz.core.errors import InputError, quoted, suggestion

ENGINE = "gtp:"  # all that follows is a command line
MAGPIE = "magpie:"  # then its folder, and any options
_FROM_FILE = re.compile(r"python:(.+?):([^\W\d]\w*)(?=,|$)")
_KINDS = {int: "int", float: "float", bool: "bool", str: "text", Path: "file"}
_NAMES = {"int": "a whole number", "float": "a number", "bool": "true or false"}
_NAMES |= {"function": "a function in a file, written FILE.py:FUNCTION"}
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}


class Spec(NamedTuple):
    name: str
    options: dict[str, str]

    @property
    def file_and_class(self) -> tuple[str, str] | None:
        match = _FROM_FILE.fullmatch(self.name)
        return (match[1], match[2]) if match else None

    def with_options(self, options: Mapping[str, object]) -> "Spec":
        return Spec(self.name, self.options | {_key(x): str(y) for x, y in options.items()})

    def __str__(self) -> str:
        return ",".join([self.name, *(f"{x}={y}" for x, y in sorted(self.options.items()))])


class Option(NamedTuple):
    kind: str  # int, float, bool, text, file, function; or any, for the first of those that fits
    default: str | None
    required: bool


def parse(text: str) -> Spec:
    """A comma starts an option only before `name=`, so a file's name may hold one."""
    if not isinstance(text, str):
        raise InputError(f"a spec is text, such as python:FILE:CLASS, not {quoted(repr(text))}")
    text = text.strip()
    if not text.isprintable():
        raise InputError(f"the spec {quoted(text)} holds a character that cannot be printed")
    if text.startswith(ENGINE):
        return Spec(text, {})
    if match := _FROM_FILE.match(text):
        name = match[0]
    elif text.startswith("python:") or re.fullmatch(r"[^,=]+\.py(:\w+)?", text):
        raise InputError(f"{quoted(text)}: name a class in a file as python:FILE:CLASS")
    else:
        name = text.partition(",")[0]
    stray, *pairs = re.split(r",\s*(?=[\w-]+\s*=)", text[len(name) :].rstrip(","))
    if stray:
        raise InputError(f"{quoted(text)}: write an option as name=value, not {quoted(stray[1:])}")
    options = {_key(x): y.strip() for x, _, y in (pair.partition("=") for pair in pairs)}
    if len(options) < len(pairs):
        raise InputError(f"{quoted(text)}: an option is given twice")
    return Spec(name.strip(), options)


def _key(name: str) -> str:
    return name.strip().replace("-", "_")


def options_of(cls: type) -> dict[str, Option]:
    options = {}
    for name, parameter in inspect.signature(cls).parameters.items():
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            hint, default = _resolved(parameter.annotation, cls), parameter.default
            required = default is parameter.empty
            types = (
                hint,
                *typing.get_args(hint),
                Path if isinstance(default, Path) else type(default),
            )
            kind = next((_KINDS[x] for x in types if isinstance(x, type) and x in _KINDS), "any")
            if name == getattr(cls, "function_option", None):
                kind = "function"
            options[name] = Option(
                kind, None if required or default is None else str(default), required
            )
    return options


def _resolved(annotation: object, cls: type) -> object:
    """Each by itself, as some may name what is imported only for a type checker."""
    with suppress(Exception):
        names = vars(sys.modules[cls.__init__.__module__])  # type: ignore[misc]
        return (
            eval(annotation, {"Path": Path} | names) if isinstance(annotation, str) else annotation
        )
    return None


def values(spec: Spec, options: Mapping[str, Option]) -> dict[str, Any]:
    """The spec's options, checked, as the constructor's arguments. Files are read."""
    for name, option in options.items():
        if option.required and name not in spec.options:
            raise InputError(f"{spec.name} needs the option {name}")
    found: dict[str, Any] = {}
    for name, text in spec.options.items():
        if name not in options:
            raise InputError(f"{spec.name} has no option {quoted(name)}{suggestion(name, options)}")
        kind = options[name].kind
        if kind == "file":
            found[name] = File.read(Path(text).expanduser(), f"the {name} of {spec.name}")
        elif (value := _value(text, kind)) is None:
            raise InputError(f"{spec.name}: {name} must be {_NAMES[kind]}, not {quoted(text)}")
        else:
            found[name] = value
    return found


def _value(text: str, kind: str) -> object:
    if kind == "bool":
        return _TRUTHS.get(text.lower())
    if kind == "function":
        return text if re.fullmatch(r".+:[^\W\d]\w*", text) else None
    for name, read in ("int", int), ("float", float):
        with suppress(ValueError, OverflowError):
            if kind in (name, "any") and math.isfinite(number := read(text)):
                return number
    return text if kind in ("text", "any") else None
