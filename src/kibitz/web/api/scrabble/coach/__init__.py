"""The coach: reasons, reviews and practice."""
