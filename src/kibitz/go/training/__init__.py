"""Learn the default player's weights from a teacher."""
