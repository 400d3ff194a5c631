"""The chance of winning: a model of it, simulation, inference, and the choice of a move."""
