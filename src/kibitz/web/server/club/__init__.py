"""Games between people: who holds each seat, the clocks, and who is listening."""
