"""What every game shares: errors, users' files, stored tables, progress and kernel loading."""

from kibitz.core.errors import FileFormatError, InputError
from kibitz.core.interrupts import Interrupted
from kibitz.core.progress import Progress

__all__ = ["FileFormatError", "InputError", "Interrupted", "Progress"]
