"""Finished reviews, kept in the cache, so that a long run can be taken up again."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from kibitz.core.errors import FileFormatError
from kibitz.core.io import files, tables
from kibitz.core.tasks.executors import Stop
from kibitz.core.versions import fingerprint, package_fingerprint
from kibitz.scrabble.reviews.results import Review, as_fields, from_fields

_FORMAT = tables.Format("review", 1)


def kept_or_made(file: str, subject: object, make: Callable[[], Review], stop: Stop) -> Review:
    """`subject` is all that the review depends on. One that was stopped is not kept."""
    path = files.cache_folder() / "reviews" / fingerprint(package_fingerprint(), subject)
    with suppress(FileFormatError):
        packed = tables.load(_FORMAT, path).arrays["json"]
        return replace(from_fields(json.loads(zlib.decompress(packed))), file=file)
    review = make()
    if not stop():
        content = memoryview(zlib.compress(json.dumps(as_fields(review)).encode(), 1))
        with suppress(FileFormatError):
            tables.save(_FORMAT, tables.Tables({}, {"json": content}), path)
    return review
