"""Skill and luck: what each draw and move did to a game, its story, and a season's luck."""
