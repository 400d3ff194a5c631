"""Games that were played: GCG files, held against the board."""
