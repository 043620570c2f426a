"""Reading and writing mail. Knows no game."""
