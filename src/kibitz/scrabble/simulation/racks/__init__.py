"""The racks that an opponent may hold: what players keep, and which racks fit a move."""
