"""Tell a failure of the machine from a fault in the program that met it."""

import errno

from kibitz.core.errors import InputError

_SHORTAGES = {
    errno.ENOMEM: "memory ran out",
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk quota is used up",
    errno.EFBIG: "a file reached the system's limit of size",
    errno.ENFILE: "the system has too many files open",
    errno.EIO: "the disk could not be read or written",
}


class MachineFailure(InputError):
    """Work ended through no fault of the user's: memory ran out, say, or a process was killed."""


def machine_failure(error: BaseException | None) -> str | None:
    """What the machine did, if that lies behind this error or one that led to it."""
    while error is not None:
        if isinstance(error, MachineFailure):
            return str(error)
        if isinstance(error, MemoryError):
            return _SHORTAGES[errno.ENOMEM]
        if isinstance(error, OSError) and error.errno in _SHORTAGES:
            return _SHORTAGES[error.errno]
        if isinstance(error, RuntimeError) and str(error) == "can't start new thread":
            return "the system would not start another thread"
        error = error.__context__
    return None
