"""The pieces of requests. Each has a bound, and none is a path."""

import base64
import binascii
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from kibitz.core.errors import InputError, printable, quoted

Short = Annotated[str, Field(max_length=100)]
Cgp = Annotated[str, Field(max_length=5000, description="A position")]
ListName = Annotated[Short | None, Field(description="A kept word list; by default, the usual one")]
Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Challenge = Literal["void", "single", "double", "triple", "5pt", "10pt"]
Score = Annotated[int, Field(ge=-(10**7), le=10**7)]
Note = Annotated[str, Field(max_length=100_000)]
Key = Annotated[Short | None, Field(description="Requests with the same key make one game")]
Revision = Annotated[int, Field(ge=0, le=10**9, description="Of the game, as it was last seen")]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class At(Form):
    cgp: Cgp | None = None
    lexicon: ListName = None


class Upload(Form):
    name: str = Field(max_length=300, description="Only for messages")
    content: str = Field(description="In base 64")

    @property
    def label(self) -> str:
        return printable(self.name.replace("\\", "/").rpartition("/")[2]) or "the file"

    @property
    def data(self) -> bytes:
        try:
            return base64.b64decode(self.content, validate=True)
        except (binascii.Error, ValueError):
            raise InputError(f"the content of {quoted(self.label)} is not base 64") from None


class Seen(Form):
    revision: Revision


class Move(Seen):
    move: Short


class Problem(BaseModel):
    detail: str
