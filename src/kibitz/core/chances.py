"""Results as chances."""

Z95 = 1.96  # standard errors, to each side of a 95% interval


def share_of(lead: float) -> float:
    """Of the win: 1, 0.5 or 0."""
    return 1.0 if lead > 0 else 0.5 if lead == 0 else 0.0
