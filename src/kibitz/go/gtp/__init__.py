"""The Go Text Protocol, from both ends."""
