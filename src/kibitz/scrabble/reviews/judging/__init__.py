"""Give each turn of a game its verdict, by what the player could know."""
