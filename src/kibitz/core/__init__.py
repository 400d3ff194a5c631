"""What every game shares: errors, users' files, stored tables, progress and kernel loading."""

from kibitz.core.errors import FileFormatError, InputError
from kibitz.core.tasks.progress import Progress
from kibitz.core.tasks.task import Interrupted

__all__ = ["FileFormatError", "InputError", "Interrupted", "Progress"]
