"""The board, and all that follows from it whatever the rack: cross-checks and play spaces."""
