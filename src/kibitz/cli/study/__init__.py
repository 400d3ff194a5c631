"""`kibitz study`."""
