"""The seeded stream and the bag, for engines to include in their units."""
