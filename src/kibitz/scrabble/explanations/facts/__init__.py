"""The facts behind the parts of a difference, each with its sentence and its squares."""
