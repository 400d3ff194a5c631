"""The files that a review writes: one HTML page, a CSV of its turns, and notes in a GCG."""
