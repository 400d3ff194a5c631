"""The study box: cards that are asked again just before they would be forgotten."""
