"""Remember that a large file was found sound, for as long as it cannot have changed.

A stamp beside the file names its device, inode, size and times. The system moves a file's change
time at each write, and no program can set it back. A failing disk moves nothing, so a stamp
lasts only a day.
"""

import mmap
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_LIFE = 24 * 60 * 60  # seconds
_TICK = 0.02  # seconds: longer than a step of most file systems' clocks


def check_once(path: Path, descriptor: int, check: Callable[[], object]) -> None:
    """Run `check`, which raises if the open file is damaged, unless it has passed as it is."""
    stamp, identity = path.with_name(f"{path.name}.checked"), _identity(descriptor)
    with suppress(OSError):
        if stamp.read_bytes() == identity and 0 <= time.time() - stamp.stat().st_mtime < _LIFE:
            return
    is_watched = notices_writes(path.parent)
    check()
    if is_watched:
        with suppress(OSError):
            stamp.write_bytes(identity)


def notices_writes(folder: Path) -> bool:
    """Whether any write from now on will give a file in the folder a new change time.

    It is tried, with the write that is hardest to notice: Windows keeps no such time, and a file
    system in memory misses writes through a map. Success also shows that the clock has moved on
    from every earlier change, so that a later one cannot share its time.
    """
    from tempfile import TemporaryFile

    try:
        with TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"\0")
            with mmap.mmap(file.fileno(), 1) as trial:
                flipped, before = trial[0] ^ 1, os.fstat(file.fileno()).st_ctime_ns
                time.sleep(_TICK)
                trial[0] = flipped
                trial.flush()
                return os.fstat(file.fileno()).st_ctime_ns > before
    except (OSError, ValueError):
        return False


def _identity(descriptor: int) -> bytes:
    x = os.fstat(descriptor)
    return f"1 {x.st_dev} {x.st_ino} {x.st_size} {x.st_mtime_ns} {x.st_ctime_ns}\n".encode()
