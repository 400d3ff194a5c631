"""Games that static bots play out, from the start or from a candidate move."""
