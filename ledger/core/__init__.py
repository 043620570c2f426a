"""A game, its history, its dice, and playing a round. Knows no particular game."""
