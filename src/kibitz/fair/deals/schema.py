"""The exact shapes of the protocol's messages.

The models only check. What is hashed, signed and stored is the plain dictionary that was checked.
"""

import re
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from kibitz.core.errors import quoted
from kibitz.fair.deals.messages import ProtocolError

MOST_ITEMS = 100_000
HASH = re.compile(r"[0-9a-f]{64}")
_Entry = TypeVar("_Entry")

Hash = Annotated[str, Field(pattern=f"^{HASH.pattern}$")]
Signature = Annotated[str, Field(pattern="^[0-9a-f]{128}$")]
Text = Annotated[str, Field(min_length=0)]  # any constraint makes Pydantic refuse lone surrogates
Count = Annotated[int, Field(ge=0, lt=1 << 53)]
List = Annotated[list[_Entry], Field(max_length=MOST_ITEMS)]

# By Pydantic's type of error, or by the pattern that did not match.
_EXPECTED = {
    "model_type": "an object",
    "list_type": "a list",
    "too_long": f"a list of at most {MOST_ITEMS:,}",
    "string_type": "text",
    "string_unicode": "text",
    "^[0-9a-f]{64}$": "64 hex digits in lower case",
    "^[0-9a-f]{128}$": "128 hex digits in lower case",
    **dict.fromkeys(("int_type", "greater_than_equal", "less_than"), "a whole number, 0 or more"),
}


class Model(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)


class Signed(Model):
    signature: Signature


class SeatEntry(Model):
    name: Text
    commitment: Hash


class HeaderBody(Model):
    game: Text
    host_key: Hash
    commitment: Hash
    seats: List[SeatEntry]
    items: List[Text]


class Header(Signed, HeaderBody):
    pass


class ReceiptBody(Model):
    number: Count
    previous: Hash
    seat: Text | None
    note: Text
    play: List[Text]
    discard: Count
    exchange: Count
    draw: Count
    hidden: Hash


class Receipt(Signed, ReceiptBody):
    pass


class Hidden(Model):
    salt: Hash
    discard: List[Text]
    exchange: List[Text]


class Offer(Model):
    """What the host sends each seat when it fixes a move."""

    receipt: Receipt
    hidden: Hidden | None


class Slip(Signed):
    number: Count
    receipt: Hash
    items: List[Text]


class Step(Model):
    receipt: Receipt
    hidden: Hidden
    links: List[Hash] | None
    drawn: List[Text] | None


class Ending(Signed):
    previous: Hash
    drawn: Count
    secret: Hash


class Record(Model):
    """The parts are checked as the replay reaches them, so that a fault is laid to its step."""

    header: Any
    steps: List[Any]
    ending: Any


class KeptMove(Offer):
    slip: Slip | None


class Receipts(Model):
    seat: Text
    header: Header
    moves: List[KeptMove]


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def check_shape(value: object, shape: Any, name: str) -> None:
    """`shape` is a model, or a type such as `Hash`. The error names the first wrong field."""
    try:
        _adapter(shape).validate_python(value)
    except ValidationError as errors:
        error = errors.errors()[0]
        path = [name, *(f"[{x}]" if isinstance(x, int) else f".{x}" for x in error["loc"])]
        if error["type"] in ("missing", "extra_forbidden", "invalid_key"):
            has = "no field" if error["type"] == "missing" else "an unknown field,"
            message = f"{''.join(path[:-1])} has {has} {quoted(str(error['loc'][-1]))}"
        elif expected := _EXPECTED.get(error.get("ctx", {}).get("pattern", error["type"])):
            message = f"{''.join(path)} must be {expected}, not {quoted(str(error['input']))}"
        else:
            message = f"{''.join(path)} is wrong: {error['msg']}"
        raise ProtocolError(message) from None
