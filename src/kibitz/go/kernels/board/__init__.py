"""The board that playouts run on, and what is read from it: eyes, ataris, ladders and nakade."""
