"""Perfect play when the bag is empty, or nearly so."""
